"""The line under the log, with the buttons that the moment calls for."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from flatfoot.commands.requests import AMENDMENTS, Amend
from flatfoot.encounters.end_fight import is_won
from flatfoot.session.amend_attack import LoggedAttack, last_attacks, offered, why_not
from flatfoot.views.styled_text import Line
from flatfoot_ui.fight.grid.fight_grid import FightGrid
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import row
from flatfoot_ui.widgets.buttons import Button, action_button
from flatfoot_ui.widgets.paragraph import Paragraph

_SETTING_UP = {
    "character": "Character",
    "initiatives": "Type initiatives",
    "surprise": "Surprised",
    "surprise-party": "Party surprised",
    "surprise-enemies": "Enemies surprised",
}
_FIGHTING = {"area": "Area", "volley": "Volley", "wave": "Call the wave", "back": "Back", "end": "End fight"}
# In this order, where there is no room: the menu has them too.
_SPARED = ("volley", "area", "end", "wave", "back", "amend-full", "amend-target", "surprise", "character")
_LEAST_CAPTION = 90  # any narrower, it would name nobody
_PICK = "Click the right target, or select it and press Enter. Esc gives up."


def _last_attack(session: QtSession) -> LoggedAttack | None:
    attacks = last_attacks(session.campaign)
    return attacks[-1] if attacks else None


class RetargetMenu(QObject):
    """Gives the last attack to the selected row, or waits for the GM to pick one."""

    changed = Signal()

    def __init__(self, session: QtSession, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.grid: FightGrid | None = None  # while it waits
        session.changed.connect(self._stop)

    def ask(self, grid: FightGrid) -> None:
        """Asked again with no row picked, it gives up."""
        hit, picked = _last_attack(self._session), grid.selected()
        if hit and picked and picked[0] not in (hit.opening.who, hit.opening.by):
            self._give(picked[0])
        elif self.grid:
            self._stop()
        else:
            self.grid = grid
            grid.installEventFilter(self)
            grid.viewport().installEventFilter(self)
            grid.setFocus()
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
                self._stop()
                return True
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and grid.selected():
                self._give(grid.selected()[0])
                return True
        return False

    def _give(self, who: int) -> None:
        hit = _last_attack(self._session)
        self._stop()
        if hit and who != hit.opening.who:
            self._session.perform(Amend("target", who))

    def _stop(self) -> None:
        grid, self.grid = self.grid, None
        if grid:
            grid.removeEventFilter(self)
            grid.viewport().removeEventFilter(self)
            self.changed.emit()


class ShortcutBar(QWidget):
    amends: list[str]  # the ids of the actions that the last attack allows

    def __init__(self, session: QtSession, actions: dict[str, QAction]) -> None:
        super().__init__()
        self._session, self.caption, self.retarget = session, Paragraph(), RetargetMenu(session, self)
        self._fitted: tuple[object, ...] = ()
        self._amends = {f"amend-{how}": actions[f"amend-{how}"].iconText() for how in AMENDMENTS}
        self._keys = {actions[f"amend-{how}"].shortcut().toString(): how for how in AMENDMENTS}
        named = {**_SETTING_UP, **self._amends, **_FIGHTING}
        self.buttons: dict[str, Button] = {
            key: action_button(actions[key], text, look="quiet") for key, text in named.items()
        }
        left = [button for key, button in self.buttons.items() if key not in _FIGHTING]
        self.setLayout(row(self.caption, *left, None, *(self.buttons[key] for key in _FIGHTING), gap=2))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        session.changed.connect(self._follow)
        theme.changed.connect(self._follow)
        self.retarget.changed.connect(self._follow)
        self._follow()

    def explain(self, key: str) -> None:
        """Says why an amending key does nothing."""
        if key in self._keys and (why := why_not(_last_attack(self._session), self._keys[key], self._session.fight)):
            self._session.told.emit(why, True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        fight, attack = self._session.fight, _last_attack(self._session)
        self.amends = amends = [f"amend-{how}" for how in offered(attack, fight)] if attack else []
        shown = set(amends)
        if fight.round:
            shown |= {key for key in _FIGHTING if key != "wave" or fight.waves}
        elif fight.combatants and not amends:
            shown = set(_SETTING_UP)
        line: Line = (("", attack.caption),) if attack and amends else ()
        if self.retarget.grid:
            shown, line = {"amend-target"}, (("accent", _PICK),)
        self.caption.show_line(line)
        won = is_won(fight)
        if won != (self.buttons["end"].look == "primary"):
            self.buttons["end"].look = "primary" if won else "quiet"
            self.buttons["end"].updateGeometry()
        if (shown, won, line, self.width(), theme.zoom) != self._fitted:
            self._fitted = shown, won, line, self.width(), theme.zoom
            self._fit(set(shown), [key for key in _SPARED if key != "end" or not won])

    def _fit(self, shown: set[str], spared: list[str]) -> None:
        lack = sum(self.buttons[key].sizeHint().width() + 2 for key in shown) - self.width()
        wanted = self.caption.wanted() + theme.px(10)
        width = min(wanted, -lack - 2)
        captioned = bool(self.caption.line) and width >= min(wanted, theme.px(_LEAST_CAPTION))
        for key in spared:
            if lack > 0 and key in shown:
                shown.remove(key)
                lack -= self.buttons[key].sizeHint().width() + 2
        if captioned:
            self.caption.setFixedWidth(width)
        self.caption.setVisible(captioned)
        for key, button in self.buttons.items():
            button.setVisible(key in shown)
