"""A day's forecast as a row of cards, one for each fight and rest."""

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from flatfoot.encounters.run_encounter import present
from flatfoot.fight.state import Fight
from flatfoot.forecast.planning.day_result import StopForecast
from flatfoot_ui.forecast.chart_data import short
from flatfoot_ui.forecast.forecast_board import verdict_color
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import tip
from flatfoot_ui.widgets.buttons import Button

_HEAD, _LINE = 42, 19
ROW_NAMES = {
    "hp": "Hit points",
    "slots": "Spell slots",
    "hit_dice": "Hit dice",
    "armor": "Armor",
    "drops": "Anyone drops",
}


def rows_for(fight: Fight) -> list[str]:
    """Return the keys of the rows that say something about this fight's party."""
    party = present(fight)
    unwanted = {
        "slots": not any(any(who.creature.slots) for who in party),
        "hit_dice": not (fight.rules.game.has_short_rests and any(who.hit_dice for who in party)),
        "armor": not fight.rules.wear,
    }
    return [key for key in ROW_NAMES if not unwanted.get(key)]


def _height(rows: list[str]) -> int:
    return theme.px(_HEAD + _LINE * len(rows) + 4)


class RowNames(QWidget):
    """The column before the cards: how many days have been played, and the name of each row."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[str] = []
        self.progress: tuple[str, ...] = ()  # two short lines, beside the cards' titles
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        theme.changed.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        return QSize(theme.width(ROW_NAMES["drops"], 12) + theme.px(4), _height(self.rows))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for n, words in enumerate(self.progress):
                painting.text(painter, QRect(0, theme.px(6 + 15 * n), self.width(), theme.px(15)), words, "dim", 11)
            for n, key in enumerate(self.rows):
                box = QRect(0, theme.px(_HEAD + _LINE * n), self.width(), theme.px(_LINE))
                painting.text(painter, box, ROW_NAMES[key], "dim", 12)


class StopCard(Button):
    """One fight or rest, with what the party has left after it."""

    def __init__(self) -> None:
        super().__init__()
        self.stop, self._number = StopForecast(""), 0
        self.is_open = self.turns_deadly = self._known = False
        self._rows: list[str] = []
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def show_stop(self, stop: StopForecast, number: int, rows: list[str], *, known: bool) -> None:
        """`number` counts the fights, and is 0 for a rest. `known` is whether it has been forecast yet."""
        self.stop, self._number, self._rows, self._known = stop, number, rows, known
        self.setAccessibleName(f"{stop.title} in the day")
        self.setAccessibleDescription(stop.sentence if known else "")
        self.setToolTip(tip(stop.sentence if known else stop.title))
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(theme.px(200 if self._number else 140), _height(self._rows))

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(150 if self._number else 120), _height(self._rows))

    def paintEvent(self, event: QPaintEvent) -> None:
        stop, px = self.stop, theme.px
        inner = self.rect().adjusted(px(10), 0, -px(10), 0)
        with QPainter(self) as painter:
            fill = "raised" if self.underMouse() else "panel" if self._number else ""
            edge = (
                "text"
                if self.hasFocus()
                else "character"
                if self.is_open
                else "danger"
                if self.turns_deadly
                else "line"
            )
            painting.block(painter, self.rect(), fill, 5, edge)
            title = f"{self._number}  {stop.title}" if self._number else stop.title
            box = QRect(inner.x(), px(5), inner.width() - px(14), px(19))
            painting.text(painter, box, title, "text", 14, 700, typeface="book")
            if self.menu():
                painting.glyph(painter, inner.right() - px(10), px(15), "chevron-down", "dim", 12)
            words, color = self._subtitle()
            painting.text(painter, QRect(inner.x(), px(23), inner.width(), px(16)), words, color, 12)
            for n, key in enumerate(self._rows):
                self._paint_row(painter, QRect(inner.x(), px(_HEAD + _LINE * n), inner.width(), px(_LINE)), key)

    def _subtitle(self) -> tuple[str, str]:
        stop = self.stop
        if stop.found and self.turns_deadly and "deadly" not in stop.found.possible_verdicts:
            return f"{stop.found.verdict_text.capitalize()}; risks add up", "danger"
        if stop.found:
            return stop.found.verdict_text.capitalize(), verdict_color(stop.found)
        if not stop.left:
            return "Never reached" if self._known else "…", "dim"
        return stop.spending if round(stop.hit_dice_spent) else "", "dim"

    def _paint_row(self, painter: QPainter, box: QRect, key: str) -> None:
        found, left, px = self.stop.found, self.stop.left, theme.px
        if key == "drops":
            painting.text(painter, box, short(found, found.any_down) if found else "", "text", 12)
        elif left and key == "armor":
            worn = ", ".join(left.armor)
            if len(left.armor) > 1 and theme.width(worn, 12) > box.width():
                worn = f"{len(left.armor)} suits worn down"
            words = ("Not mended" if worn and not self._number else worn) or "Holds"
            painting.text(painter, box, words, "danger" if worn and self._number else "text", 12)
        elif left and (share := getattr(left, key)) is not None:
            track = QRect(box.x(), box.center().y() - px(2), box.width() - px(42), px(6))
            painting.bar(painter, track, share, painting.health_color(share))
            painting.text(painter, box, f"{share:.0%}", "text", 12, 600, painting.RIGHT)
