"""The line under the grid: the dead and the fled at its left, and what can be done to the selection at its right."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from flatfoot.rules.combatant import Combatant
from flatfoot_ui.fight.grid.fight_grid import FightGrid
from flatfoot_ui.shell.window_context import ActionMenus
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import row, tip
from flatfoot_ui.widgets.buttons import Button, action_button

_VERBS = {"damage": "Damage", "heal": "Heal", "condition": "Condition", "area": "Save"}  # by the action's id
_NOBODY_FALLEN = "Nobody is dead or has fled"
_HEIGHT = 32
_MOST_NAMED = 30


def fallen_text(fallen: list[Combatant]) -> str:
    """Return a line such as "2 dead: Wolf 1, Wolf 2"."""
    dead = [who.name for who in fallen if who.state == "dead"]
    fled = [who.name for who in fallen if who.state != "dead"]
    groups = [(names, word) for names, word in ((dead, "dead"), (fled, "fled")) if names]
    if len(groups) > 1:
        return f"{len(dead)} dead, {len(fled)} fled: {', '.join((dead + fled)[:_MOST_NAMED])}"
    return "".join(f"{len(names)} {word}: {', '.join(names[:_MOST_NAMED])}" for names, word in groups)


class FallenButton(QPushButton):
    """Names the dead and the fled. It is checked while they have their rows."""

    def __init__(self) -> None:
        super().__init__()
        self.words = ""
        self.setAccessibleName(_NOBODY_FALLEN)
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_fallen(self, fallen: list[Combatant], unfolded: bool) -> None:
        words = fallen_text(fallen) if fallen else ""
        self.setChecked(unfolded)
        self.setEnabled(bool(fallen))
        if words != self.words:
            self.words = words
            self.setAccessibleName(words or _NOBODY_FALLEN)
            self.setToolTip(tip(words, "Click to show or hide their rows (Shift+G).") if words else "")
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, theme.px(_HEIGHT - 4))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.words:
            return
        ink = "character" if self.hasFocus() else "text" if self.underMouse() else "dim"
        with QPainter(self) as painter:
            icon = "chevron-down" if self.isChecked() else "chevron-right"
            left = theme.px(12) + painting.glyph(painter, theme.px(6), self.height() // 2, icon, ink, 15)
            painting.text(painter, self.rect().adjusted(left, 0, 0, 0), self.words, ink, 13)


class SelectionName(QWidget):
    """Says who is selected. Its width is fixed, so that a change of selection moves no button."""

    def __init__(self) -> None:
        super().__init__()
        self.words = ""
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def show_selection(self, picked: list[Combatant]) -> None:
        words = picked[0].name if len(picked) == 1 else f"{len(picked)} selected" if picked else ""
        if words != self.words:
            self.words = words
            self.setAccessibleName(words)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(theme.px(128), theme.px(_HEIGHT - 4))

    def paintEvent(self, event: QPaintEvent) -> None:
        ink, weight = ("character", 600) if self.words else ("dim", 400)
        with QPainter(self) as painter:
            box = self.rect().adjusted(0, 0, -theme.px(4), 0)
            painting.text(painter, box, self.words or "Select a row", ink, 13, weight, painting.RIGHT)


class SelectionLine(QWidget):
    def __init__(self, grid: FightGrid, menus: ActionMenus) -> None:
        super().__init__()
        self._grid = grid
        self.fallen, self.name = FallenButton(), SelectionName()
        self.verbs = {key: action_button(menus.actions[key], text, look="quiet") for key, text in _VERBS.items()}
        self.more = Button(look="quiet", icon="ellipsis", name="More for the selected")
        self.more.setMenu(menus.combatant_menu())
        layout = row(self.fallen, self.name, *self.verbs.values(), self.more, gap=0, margins=(8, 2, 6, 2))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.fallen.clicked.connect(grid.show_fallen)
        grid.picked.connect(self.follow)
        grid.fallen_shown.connect(self.follow)
        theme.changed.connect(self._fit)

    def follow(self) -> None:
        rows = self._grid.rows
        picked = [rows.fight.combatants[who] for who in self._grid.selected() if who in rows.fight.combatants]
        self.fallen.show_fallen(rows.fallen, rows.shows_fallen)
        self.name.show_selection(picked)
        self.more.setEnabled(bool(picked))
        self.setVisible(bool(rows.rows or rows.fallen))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), theme.color("page"))
            painter.fillRect(QRect(0, 0, self.width(), 1), theme.color("raised"))

    def _fit(self) -> None:
        """On a narrow line leave out the name, and then the last verbs, which the menu has too."""
        room = self.width() - theme.px(110) - self.more.sizeHint().width()
        for part in (*self.verbs.values(), self.name):
            room -= part.sizeHint().width()
            part.setVisible(room >= 0)
