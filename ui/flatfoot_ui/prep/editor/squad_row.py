"""An encounter's row for one squad: its count, its cost, and how it differs from the usual."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent

from flatfoot.bestiary.describe import rating_text
from flatfoot.encounters.challenge.ratings import measure_of, rating_of
from flatfoot.encounters.challenge.scaling import scaled
from flatfoot.encounters.difficulty import cost, figure, unit_of
from flatfoot.fight.state import MAX_COMBATANTS, Squad
from flatfoot.library.shelves import CREATURES
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import MAX_NAME, Creature
from flatfoot_ui.prep.challenge_slider import ChallengeSlider
from flatfoot_ui.prep.editor.token_view import TokenView
from flatfoot_ui.prep.open_encounter import OpenEncounter
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.arranging import Ruled, breadth, shorten
from flatfoot_ui.widgets.basics import LineLabel, column, field, frame, label, row, tip
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.controls import Offer, Stepper, UndoPass, offering

_LONG_NAME = "Adult Red Dragon"  # the cost and the rating give way to a name up to this length
_INDENT, _GAP = 0, 4


class SquadRow(Ruled):
    picked = Signal(object)  # the Creature, to show

    def __init__(self, open_encounter: OpenEncounter, group: int, at: int) -> None:
        super().__init__()
        self._open_encounter, self._group, self._at, self._squad = open_encounter, group, at, Squad(Creature(""))
        self._shown: object = None
        self.name, self.count, self._cost = LineLabel(15, "book"), Stepper(1, MAX_COMBATANTS, "000"), label("", "dim")
        self._cost.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.options = offering(Button(look="quiet", icon="ellipsis"), self._offers)
        self._remove = Button("", self._drop, look="quiet", icon="x")
        self._chips = (
            Button("ally", partial(self._set, side="enemy"), look="chip", icon="x", name="Ally"),
            Button("concealed", partial(self._set, concealed=False), look="chip", icon="x", name="Concealed"),
            Button("rolled HP", partial(self._set, rolled=False), look="chip", icon="x", name="Rolled"),
            Button("update", self._update, look="chip", icon="refresh-cw", name="Update it from your bestiary"),
        )
        self.alias = field("Alias", "What the players see it as")
        self.alias.setMaxLength(MAX_NAME)
        UndoPass(self.alias)
        self._marks = frame("", row(*self._chips, None, gap=_GAP))
        self._aliased = frame("", row(label("Seen as", "dim"), self.alias))
        self.token = TokenView(26)
        self.rating, self.slider = Button("", self._show_slider, look="quiet", checkable=True), ChallengeSlider()
        self.slider.hide()
        self.slider.picked.connect(self._scale)
        parts = (self.token, self.name, self._cost, self.rating, self.count, self.options, self._remove)
        self._line = row(*parts, gap=_GAP // 2)
        self._lines = column(self._line, self._marks, self._aliased, self.slider, gap=_GAP, margins=(_INDENT, 6, 0, 6))
        self._inline = self._is_rated = False
        self.setLayout(self._lines)
        self.count.chosen.connect(self._count)
        self.alias.editingFinished.connect(self._store_alias)
        open_encounter.settling.connect(self._store_alias)
        open_encounter.settling.connect(self.count.settle)

    def show_squad(self, squad: Squad) -> None:
        self._squad, name, rules = squad, squad.creature.name, self._open_encounter.session.rules
        self.count.show_number(f"Count of {name}", squad.count)
        self.token.show_combatant(Combatant(0, squad.creature, squad.side), self._open_encounter.session.library)
        marks = (squad.side != "enemy", squad.concealed, squad.rolled, self._newer() is not None)
        if self._shown == (shown := (self._open_encounter.key, squad, marks, rules, theme.zoom)):
            return
        self._shown, spent = shown, cost(squad, rules)
        self.name.show_line((("strong", name),))
        self._cost.setText("–" if spent is None or marks[0] else f"{figure(spent)} {unit_of(rules)}")
        for button, words in ((self.options, f"Options of {name}"), (self._remove, f"Remove {name}")):
            button.setAccessibleName(words)
            button.setToolTip(tip(words))
        for chip, marked in zip(self._chips, marks, strict=True):
            chip.setVisible(marked)
        self._marks.setVisible(any(marks))
        rating = rating_of(squad.creature, rules.game) if squad.creature.hp else None
        self.rating.setText(f"{measure_of(squad.creature, rules.game).upper()} {rating_text(rating or 0)}")
        self.rating.setAccessibleName(f"Scale {name}")
        self.rating.setToolTip(tip("Make it stronger or weaker"))
        self._is_rated = rating is not None
        self.slider.setVisible(rating is not None and self.rating.isChecked())
        if not self.slider.isHidden():
            self.slider.show_creature(squad.creature, rules.game)
        self.alias.setText(squad.alias)
        self._aliased.setVisible(bool(squad.alias))
        self._fit()

    def conceal(self) -> None:
        self._set(concealed=not self._squad.concealed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.picked.emit(self._squad.creature)
        if event.button() == Qt.MouseButton.RightButton and (menu := self.options.menu()):
            menu.popup(event.globalPosition().toPoint())

    def _fit(self) -> None:
        """Put the chips beside the name if both are whole there, and else under it."""
        wordings = {self._chips[3]: ("update", ""), self._chips[2]: ("rolled HP", "rolled")}
        shorten(self._chips, _GAP, self.width() - _INDENT, wordings)
        name, marks = theme.width(self.name.text(), 15, 700, "book") + theme.px(4), breadth(self._chips, _GAP)
        controls = (self.token, self.count, self.options, self._remove)
        room = self.width() - _INDENT - breadth(controls, _GAP // 2) - _GAP
        needed = min(name, theme.width(_LONG_NAME, 15, 700, "book"))
        rated = room - self.rating.sizeHint().width() - _GAP // 2
        self.rating.setVisible(self._is_rated and rated >= needed)  # the menu has it too
        room = room if self.rating.isHidden() else rated
        spare = room - self._cost.sizeHint().width()
        self._cost.setVisible(costed := spare >= needed)
        inline = 0 < marks <= (spare if costed else room) - name
        if inline != self._inline:
            self._inline = inline
            layout, place = (self._line, 2) if inline else (self._lines, 1)
            layout.insertWidget(place, self._marks)

    def _offers(self) -> Iterator[Offer]:
        squad, encounter = self._squad, self._open_encounter.encounter
        ally = squad.side != "enemy"
        yield "Concealed from the players", self.conceal, squad.concealed
        yield "An ally of the party", partial(self._set, side="enemy" if ally else "ally"), ally
        yield "Roll its hit points", partial(self._set, rolled=not squad.rolled), squad.rolled
        yield "Seen under an alias…", self._ask_alias, bool(squad.alias)
        if self._is_rated:
            yield "Make it stronger or weaker", self.rating.click, self.rating.isChecked()
        yield None
        places = ["the start", *(wave.label[:40] for wave in encounter.waves)] if encounter else []
        yield from ((f"Move to {p}", partial(self._move, n)) for n, p in enumerate(places) if n != self._group)
        if squad.count > 1:
            yield "Split one off", self._split
        yield "Show its stat block", lambda: self.picked.emit(squad.creature)

    def _newer(self) -> Creature | None:
        if not self._open_encounter.stocked:
            return None
        own = self._open_encounter.session.library.all(CREATURES).get(self._squad.creature.name.casefold())
        return None if own in (self._squad.creature, self._squad.creature.unscaled) else own

    def _put(self, verb: str, *squads: Squad) -> None:
        title = f"{verb} {self._squad.creature.name} in the encounter"
        self._open_encounter.edit(title, lambda encounter: encounter.with_squad(self._group, self._at, *squads))

    def _set(self, **fields: Any) -> None:
        self._open_encounter.settling.emit()
        self._put("changing", replace(self._squad, **fields))

    def _count(self, count: int) -> None:
        self._set(count=count)
        self.show_squad(self._squad)

    def _show_slider(self) -> None:
        self.slider.show_creature(self._squad.creature, self._open_encounter.session.rules.game)
        self.slider.setVisible(self.rating.isChecked())
        (self.slider if self.rating.isChecked() else self.rating).setFocus()

    def _scale(self, rating: float) -> None:
        self._set(creature=scaled(self._squad.creature, rating, self._open_encounter.session.rules.game))

    def _update(self) -> None:
        self._set(creature=self._newer() or self._squad.creature)

    def _drop(self) -> None:
        self._open_encounter.settling.emit()
        self._put("removing")

    def _split(self) -> None:
        self._open_encounter.settling.emit()
        self._put("splitting", replace(self._squad, count=self._squad.count - 1), replace(self._squad, count=1))

    def _move(self, to: int) -> None:
        self._open_encounter.settling.emit()
        self._open_encounter.edit(
            f"moving {self._squad.creature.name}", lambda one: one.moving(self._group, self._at, to)
        )

    def _ask_alias(self) -> None:
        self._aliased.show()
        self.alias.setFocus()

    def _store_alias(self) -> None:
        if self.alias.isModified():
            self.alias.setModified(False)
            self._set(alias=" ".join(self.alias.text().split()))
