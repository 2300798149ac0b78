"""The grid's model. It holds no rules, only the rows that it last showed, and reports what changed by id."""

from itertools import groupby
from operator import attrgetter

from msgspec.structs import replace
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal

from flatfoot.fight.public_names import public_names
from flatfoot.fight.state import Fight
from flatfoot.library.shelves import PICTURE_OWNERS, Library
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.initiative_kinds import initiative_of
from flatfoot_ui.fight.grid import tooltips
from flatfoot_ui.fight.grid.row_view import Members, RowView, role_of, row_view_of, shown_member
from flatfoot_ui.fight.grid.status_chips import chips_of
from flatfoot_ui.widgets.basics import tip
from flatfoot_ui.widgets.model_index import ROOT, Index

INIT, NAME, HP, DEFENSE, TOUCH, FLAT, FIGURE, ARMOR, STATUS = COLUMNS = range(9)
MANY = 40  # changed rows from which one signal for all is quicker
_ABOUT_INIT = "Double-click to type it. Drag the row to move it. A click on the token adds the row to the selection."
_NAMING = attrgetter("name", "alias", "concealed", "away", "side")

_Role = Qt.ItemDataRole
_DISPLAY, _EDIT, _TIP = _Role.DisplayRole.value, _Role.EditRole.value, _Role.ToolTipRole.value
_SPOKEN, _DESCRIBED = _Role.AccessibleTextRole.value, _Role.AccessibleDescriptionRole.value
_PLAIN = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE, _NOTHING = _PLAIN | Qt.ItemFlag.ItemIsEditable, Qt.ItemFlag.NoItemFlags


class FightModel(QAbstractTableModel):
    typed = Signal(int, int, str)  # a row, a column and the text that was typed into that cell

    def __init__(self, fight: Fight) -> None:
        super().__init__()
        self.fight = fight
        self.library = Library()  # for the pictures; whoever shows the model sets it before `follow`
        self._picture_owners: object = None
        self._flipped: set[str] = set()  # creatures whose copies are folded, or under group initiative unfolded
        self.shows_fallen = False  # the dead and the fled have their rows
        self.fallen: list[Combatant] = []  # the dead and the fled, whether or not they have
        self.rows: list[Members] = self._rows_of(fight)
        self._views: dict[int, RowView] = {}
        self._shown_as = _shown_as(fight)
        self.chips_end = False  # its view lets a click end a chip
        self.touch = False  # the next attack is a touch attack
        self.attacker: int | None = None  # of a side that acts as one

    @property
    def shows_wear(self) -> bool:
        """Whether armor wears under these rules, or someone's is worn all the same."""
        return self.fight.rules.wear or any(who.marks or who.steps for who in self.fight.combatants.values())

    def row_view(self, row: int) -> RowView:
        members = self.rows[row]
        if members[0].id not in self._views:
            shown_as = self._shown_as.get(shown_member(members, self.fight).id, "")
            self._views[members[0].id] = row_view_of(
                members, self.fight, self.library, shown_as=shown_as, touch=self.touch, attacker=self.attacker
            )
        return self._views[members[0].id]

    def who(self, row: int) -> Combatant:
        return shown_member(self.rows[row], self.fight)

    def row_of(self, who: int | None) -> int:
        return next((n for n, members in enumerate(self.rows) for member in members if member.id == who), -1)

    def set_touch(self, touch: bool) -> None:
        """Put the shield on the touch defenses, or on the ordinary ones again."""
        self.touch, self._views = touch, {}
        if self.rows:
            self.dataChanged.emit(self.index(0, DEFENSE), self.index(len(self.rows) - 1, FLAT))

    def set_attacker(self, attacker: int | None) -> None:
        self.attacker, self._views = attacker, {}
        if self.rows:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.rows) - 1, STATUS))

    def flip_fold(self, names: set[str]) -> None:
        self._flipped ^= names

    def follow(self, fight: Fight, in_view: range) -> set[int] | None:
        """Show this fight. Return the rows that changed, or None if rows came, went or moved.

        Only rows in view are derived again: the others' views are dropped, and made when they are next painted.
        """
        old, was, views = self.fight, self.rows, self._views
        rows = self._rows_of(fight)
        moved = self._rearrange(rows)
        self.fight, self.rows, self._views = fight, rows, {}
        if renamed := _may_be_renamed(old, fight):  # and a chip can name another combatant
            self._shown_as = _shown_as(fight)
        owners, self._picture_owners = self._picture_owners, self.library.all(PICTURE_OWNERS)
        if owners is not self._picture_owners or moved or renamed or _setting(old) != _setting(fight):
            changed = set(range(len(rows)))
        else:
            changed = {n for n, (a, b) in enumerate(zip(was, rows, strict=True)) if a[0] is not b[0] or a[1:] or b[1:]}
        turned = {old.turn, fight.turn} if _moment(old) != _moment(fight) else set()
        for n in () if moved else range(len(rows))[in_view.start : in_view.stop]:
            first = rows[n][0]
            view = views.get(first.id)
            counts_down = turned and first.effects
            if view and counts_down and n not in changed and first.id not in turned:
                self._views[first.id] = replace(view, chips=chips_of(first, fight))  # only a countdown can differ
                if self._views[first.id] != view:
                    changed.add(n)
            elif n in changed or first.id in turned or counts_down:
                if view == self.row_view(n):
                    changed.discard(n)
                else:
                    changed.add(n)
            elif view:
                self._views[first.id] = view
        spans = [(min(changed), max(changed))] if len(changed) > MANY else [(n, n) for n in changed]
        for top, bottom in spans:
            self.dataChanged.emit(self.index(top, 0), self.index(bottom, STATUS))
        if old.rules != fight.rules:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, STATUS)
        return None if moved else changed

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(COLUMNS)

    def flags(self, index: Index) -> Qt.ItemFlag:
        column = index.column()
        if column == FIGURE and not system_of(self.fight.rules).figure_field:
            return _PLAIN
        return _NOTHING if column < 0 else _PLAIN if column in (HP, ARMOR, STATUS) else _EDITABLE

    def heading(self, column: int) -> str:
        system = system_of(self.fight.rules)
        armor = "Armor wear" if self.fight.rules.wear else "Armor"
        names = ("Init", "Combatant", "Hit points", system.defense_name, "Touch", "Flat", system.figure_name, armor)
        return (*names, "Status")[column]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> object:
        return self.heading(section) if role == _DISPLAY and orientation == Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = _DISPLAY) -> object:
        if role not in (_DISPLAY, _EDIT, _TIP, _SPOKEN, _DESCRIBED) or not index.isValid():
            return None
        row, column = index.row(), index.column()
        if role in (_TIP, _DESCRIBED):
            said = self._explained(self.who(row), column)
            return tip(*said) if role == _TIP else " ".join(filter(None, said))
        text = _text(self.row_view(row), column)
        if role == _SPOKEN:
            return f"{self.row_view(row).name}, {self.heading(column)}: {text}"
        return (self.who(row).name if column == NAME else text.strip("?–")) if role == _EDIT else text

    def setData(self, index: Index, value: object, role: int = _EDIT) -> bool:
        if role != _EDIT or not index.isValid() or value == self.data(index, _EDIT):
            return False
        self.typed.emit(index.row(), index.column(), str(value).strip())
        return True

    def _explained(self, who: Combatant, column: int) -> list[str]:
        if column in (DEFENSE, TOUCH, FLAT):
            return tooltips.defense(who, self.fight, touch=column == TOUCH, caught=column == FLAT)
        if column == STATUS and self.chips_end and (who.effects or who.concentration):
            return [*tooltips.status(who, self.fight), "To end one, click its chip, and then End."]
        by_column = {HP: tooltips.health, FIGURE: tooltips.figure, ARMOR: tooltips.armor, STATUS: tooltips.status}
        if column in by_column:
            return by_column[column](who, self.fight)
        alias = f"Shown to the players as {self._shown_as[who.id]}" if who.id in self._shown_as else ""
        return [who.name, role_of(who), alias, who.notes] if column == NAME else [_ABOUT_INIT]

    def _rows_of(self, fight: Fight) -> list[Members]:
        """Return the rows to show, and note who has fallen."""
        rows = self._grouped(fight)
        fallen = [
            row
            for row in rows
            if (row[0].away or row[0].state == "dead") and all(_has_fallen(who, fight) for who in row)
        ]
        self.fallen = [who for row in fallen for who in row]
        if not fallen:
            self.shows_fallen = False
        if self.shows_fallen or not fallen:
            return rows
        folded = {row[0].id for row in fallen}
        return [row for row in rows if row[0].id not in folded]

    def _grouped(self, fight: Fight) -> list[Members]:
        present = [who for who in fight.combatants.values() if who.away != "absent"]
        grouped = initiative_of(fight.rules).groups_copies
        if not grouped and not self._flipped:
            return [(who,) for who in present]

        def fold(who: Combatant) -> object:
            folded = grouped != (who.creature.name in self._flipped) and not who.character
            return (who.creature.name, who.side, who.turned, who.initiative, who.concealed) if folded else who.id

        return [tuple(members) for _, members in groupby(present, fold)]

    def _rearrange(self, rows: list[Members]) -> bool:
        """Remove, add and move rows, so that the selection and an open editor stay with their combatants."""
        wanted = [members[0].id for members in rows]
        had = [members[0].id for members in self.rows]
        if wanted == had:
            return False
        places = {key: n for n, key in enumerate(wanted)}
        for kept, run in groupby(reversed(range(len(had))), lambda n: had[n] in places):
            if not kept:
                numbers = list(run)
                self.beginRemoveRows(ROOT, numbers[-1], numbers[0])
                del self.rows[numbers[-1] : numbers[0] + 1]
                self.endRemoveRows()
        if fresh := sorted(places[key] for key in places.keys() - had):
            self.beginInsertRows(ROOT, len(self.rows), len(self.rows) + len(fresh) - 1)
            self.rows += [rows[n] for n in fresh]
            self.endInsertRows()
        if wanted != [members[0].id for members in self.rows]:
            self.layoutAboutToBeChanged.emit()
            held: list[QModelIndex] = self.persistentIndexList()
            targets = [self.index(places[self.rows[index.row()][0].id], index.column()) for index in held]
            self.rows = rows
            self.changePersistentIndexList(held, targets)
            self.layoutChanged.emit()
        return True


def _has_fallen(who: Combatant, fight: Fight) -> bool:
    """Return whether a combatant is dead or has fled, and has no turn to finish."""
    return (who.state == "dead" or who.away == "fled") and who.id != fight.turn and not fight.strikes_back(who)


def _shown_as(fight: Fight) -> dict[int, str]:
    """Return the players' name for each shown combatant that they know by another name or number than the GM."""
    names = public_names(fight)
    shown = (who for who in fight.combatants.values() if not who.concealed)
    return {who.id: names[who.id] for who in shown if names[who.id] != who.name}


def _may_be_renamed(old: Fight, new: Fight) -> bool:
    """Return whether a step can have changed the players' names, which most steps need not work out again."""
    if old.public_numbers != new.public_numbers or old.combatants.keys() != new.combatants.keys():
        return True
    pairs = ((old.combatants[n], who) for n, who in new.combatants.items() if old.combatants[n] is not who)
    return any(_NAMING(was) != _NAMING(who) for was, who in pairs)


def _moment(fight: Fight) -> tuple[int, int | None, int]:
    return fight.round, fight.turn, fight.extra_turn


def _setting(fight: Fight) -> tuple[object, ...]:
    """Return what every row depends on."""
    actor = fight.actor
    side = actor.friendly if actor and fight.is_sides_turn else None
    round_number = fight.round if side is not None else min(fight.round, 2)
    hidden = actor.id if actor and actor.effects and actor.has("hidden", fight.rules) else None
    return fight.rules, round_number, side, hidden


def _text(view: RowView, column: int) -> str:
    if DEFENSE <= column <= FIGURE:
        return view.numbers[column - DEFENSE].text if column - DEFENSE < len(view.numbers) else ""
    if column == ARMOR:
        marks = f"{view.marks} of {view.limit} marks" if view.limit else ""
        pieces = [view.armor, view.worn, "broken" if view.broken else "", "shield" if view.shield else "", marks]
        return ", ".join(filter(None, pieces))
    if column == STATUS:
        acted = ["Acted"] if view.has_acted else []
        return ", ".join([*acted, *(chip.spoken for chip in view.chips)])
    return (view.initiative, view.name, view.gone or f"{view.hp}{view.of} {view.temp}".strip())[column]
