"""The buttons that the moment calls for: those under the log, and those beside the command bar."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from flatfoot.commands.requests import AMENDMENTS, Amend
from flatfoot.encounters.end_fight import is_won
from flatfoot.session.amend_attack import LoggedAttack, last_attacks, offered, why_not
from flatfoot.views.styled_text import Line
from flatfoot.views.text_direction import isolated
from flatfoot_ui.fight.grid.fight_grid import FightGrid
from flatfoot_ui.fight.offer_bar import OfferBar
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import LineLabel, row
from flatfoot_ui.widgets.buttons import Button, action_button
from flatfoot_ui.widgets.controls import Offer, offering

_SETTING_UP = {
    "character": "Character",
    "initiatives": "Type initiatives",
    "surprise": "Surprised",
    "surprise-party": "Party surprised",
    "surprise-enemies": "Enemies surprised",
    "wait-turn": "Wait a turn",
}
_FIGHTING = {
    "cast": "Spell",
    "area": "Area",
    "volley": "Volley",
    "wave": "Call the wave",
    "back": "Previous turn",
    "end": "End fight",
}
_SPARED = ("amend-full", "surprise", "character", "wait-turn", "amend-crit", "amend-target")  # in this order, for room
_PICK = "Click the right target, or select it and press Enter. Esc gives up."
_ANSWER_FIRST = "That key amends the attack before this one. Answer first, or press Esc to leave this for later."
MOST_LISTED = 30  # attacks in the menu


class TargetPicker(QObject):
    """Gives an attack to the selected row, or waits for the GM to pick one."""

    changed = Signal()
    picked = Signal(int)

    def __init__(self, attack: Callable[[], LoggedAttack | None], parent: QObject) -> None:
        super().__init__(parent)
        self._attack = attack
        self.grid: FightGrid | None = None  # while it waits

    def ask(self, grid: FightGrid) -> None:
        """Take the selected row, or start waiting for one. Asked again with none, give up."""
        attack, picked = self._attack(), grid.selected()
        if attack and picked and picked[0] not in (attack.opening.who, attack.opening.by):
            self._give(picked[0])
        elif self.grid:
            self.stop()
        else:
            self.grid = grid
            grid.installEventFilter(self)
            grid.viewport().installEventFilter(self)
            grid.setFocus()
            self.changed.emit()

    def stop(self) -> None:
        grid, self.grid = self.grid, None
        if grid:
            grid.removeEventFilter(self)
            grid.viewport().removeEventFilter(self)
            self.changed.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        grid = self.grid
        if not grid:
            return False
        if isinstance(event, QMouseEvent) and event.button() == Qt.MouseButton.LeftButton and watched is not grid:
            n = grid.rowAt(event.position().toPoint().y())
            if event.type() == QEvent.Type.MouseButtonRelease and n >= 0:
                grid.select(grid.rows.who(n).id)
                self._give(grid.rows.who(n).id)
            return True
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and grid.hasFocus():
            if event.key() == Qt.Key.Key_Escape:
                self.stop()
                return True
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and grid.selected():
                self._give(grid.selected()[0])
                return True
        return False

    def _give(self, who: int) -> None:
        attack = self._attack()
        self.stop()
        if attack and who != attack.opening.who:
            self.picked.emit(who)


class ShortcutBar(QWidget):
    """The line under the log. It amends the last attack, and before a fight it helps to set one up."""

    def __init__(self, session: QtSession, actions: dict[str, QAction]) -> None:
        super().__init__()
        self._session, self._actions = session, actions
        self.attacks: list[LoggedAttack] = []  # of the last step that has any
        self.nth = 0  # which of them is amended, from 1; 0 is the last
        self.amends: list[str] = []  # the ids of the actions that this attack allows
        self._fitted: tuple[object, ...] = ()
        self._keys = {actions[f"amend-{how}"].shortcut().toString(): how for how in AMENDMENTS}
        self.caption, self.retarget = LineLabel(), TargetPicker(lambda: self.attack, self)
        self.offer_bar = OfferBar(session, actions)
        self.which = offering(Button(look="chip", name="Which attack to amend (comma)"), self._attack_offers)
        amending = {f"amend-{how}": actions[f"amend-{how}"].iconText() for how in AMENDMENTS}
        self.buttons: dict[str, Button] = {
            key: action_button(actions[key], text, look="quiet") for key, text in (_SETTING_UP | amending).items()
        }
        setting_up, amend = ([self.buttons[key] for key in keys] for keys in (_SETTING_UP, amending))
        self.setLayout(row(*setting_up, self.caption, self.offer_bar, self.which, *amend, gap=2, margins=(0, 0, 8, 0)))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        session.changed.connect(self._follow)
        session.waits.connect(self._show)
        theme.changed.connect(self._show)
        self.retarget.changed.connect(self._show)
        self.retarget.picked.connect(lambda who: session.perform(Amend("target", who, self.nth)))
        self._follow()

    @property
    def attack(self) -> LoggedAttack | None:
        return self.attacks[self.nth - 1] if self.attacks else None

    def pick_earlier(self) -> None:
        """Turn to the attack before this one in its multiattack or volley, and from the first to the last."""
        self._pick((self.nth or len(self.attacks)) - 1)

    def explain(self, key: str) -> None:
        """Say why an amending key does nothing."""
        if key not in self._keys:
            return
        if (
            why := _ANSWER_FIRST
            if self._session.waiting
            else why_not(self.attack, self._keys[key], self._session.fight)
        ):
            self._session.told.emit(why, True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show()

    def _attack_offers(self) -> Iterator[Offer]:
        for n, attack in list(enumerate(self.attacks, 1))[-MOST_LISTED:]:
            verdict = "miss" if attack.missed else "critical" if attack.critical else "hit"
            words = " · ".join(filter(None, [isolated(attack.caption), attack.opening.action, verdict]))
            yield f"{n}. {words}", partial(self._pick, n), attack is self.attack

    def _pick(self, nth: int) -> None:
        self.nth = nth
        self._show()
        for how in AMENDMENTS:
            self._actions[f"amend-{how}"].setEnabled(f"amend-{how}" in self.amends)

    def _follow(self) -> None:
        earlier, self.attacks = self.attacks, last_attacks(self._session.campaign)
        if len(earlier) != len(self.attacks) or (earlier and earlier[0].step != self.attacks[0].step):
            self.nth = 0
        self.retarget.stop()
        self.offer_bar.follow()
        self._show()

    def _show(self) -> None:
        # While a new action asks for its rolls, Miss and Critical would be taken to mean that one.
        fight, attack = self._session.fight, None if self._session.waiting else self.attack
        count = len(self.attacks) if attack else 0
        self.amends = [f"amend-{how}" for how in offered(attack, fight)] if attack else []
        shown = set(self.amends)
        if fight.combatants and not fight.round and not shown:
            shown = set(_SETTING_UP) - (set() if fight.rules.game.has_dungeon_turns else {"wait-turn"})
        line: Line = (("", isolated(attack.caption)),) if attack else ()
        if self.retarget.grid:
            shown, line = {"amend-target"}, (("accent", _PICK),)
        self.caption.show_line(line)
        which = f"Attack {self.nth or count} of {count}" if count > 1 else ""
        offers = [text for text, _ in self.offer_bar.offers]
        if (shown, which, offers, self.width(), theme.zoom) != self._fitted:
            self._fitted = shown, which, offers, self.width(), theme.zoom
            self.which.setText(which)
            self.which.setVisible(bool(which))
            self._fit(set(shown))

    def _fit(self, shown: set[str]) -> None:
        wanted = bool(shown or self.offer_bar.offers)
        if self.parentWidget() or not wanted:  # without a parent it would show as a window
            self.setVisible(wanted)
        if layout := self.layout():
            layout.setContentsMargins(theme.px(14 if self.amends else 6), 0, 8, 0)
        room = self.width() - theme.px(22) - (self.which.sizeHint().width() if self.which.text() else 0)
        room -= self.offer_bar.sizeHint().width() if self.offer_bar.offers else 0
        for key in _SPARED:
            if sum(self.buttons[one].sizeHint().width() + 2 for one in shown) > room:
                shown.discard(key)
        for key, button in self.buttons.items():
            button.setVisible(key in shown)


class FightButtons(QWidget):
    """The buttons at the right of the command bar, while a fight goes on."""

    def __init__(self, session: QtSession, actions: dict[str, QAction], bar: QWidget) -> None:
        super().__init__()
        self._session, self._bar = session, bar
        self._fitted: tuple[object, ...] = ()
        self.buttons = {key: action_button(actions[key], text, look="quiet") for key, text in _FIGHTING.items()}
        self.setLayout(row(*self.buttons.values(), gap=2))
        session.changed.connect(self.follow)
        theme.changed.connect(self.follow)
        self.follow()

    def follow(self) -> None:
        """Show the buttons that apply, and from the right as many as leave room for a command."""
        fight = self._session.fight
        state = fight.rules.game, bool(fight.round), bool(fight.waves), is_won(fight), self._bar.width(), theme.zoom
        if state == self._fitted:
            return
        self._fitted = state
        self.buttons["end"].look = "primary" if is_won(fight) else "quiet"
        self.buttons["end"].updateGeometry()
        room = self._bar.width() - theme.px(280)
        for key, button in reversed(self.buttons.items()):
            needs = {"wave": bool(fight.waves)}
            applies = bool(fight.round) and needs.get(key, True)
            room -= button.sizeHint().width() if applies else 0
            button.setVisible(applies and (room >= 0 or key == "end"))
