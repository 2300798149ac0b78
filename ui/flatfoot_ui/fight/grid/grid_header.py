"""The grid's headings, and which columns the rules give it."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHeaderView

from flatfoot.rules.armor.systems.registry import system_of
from flatfoot_ui.fight.grid.cell_painting import INDENT
from flatfoot_ui.fight.grid.grid_model import (
    ARMOR,
    COLUMNS,
    DEFENSE,
    FIGURE,
    FLAT,
    HP,
    INIT,
    NAME,
    STATUS,
    TOUCH,
    FightModel,
)
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme

_TEXT_SIZE, _TEXT_WEIGHT = 13, 600
# The least and the preferred width of each column. A heading can make one wider.
_WIDTHS = {
    INIT: (40, 42),
    NAME: (124, 164),
    HP: (84, 112),
    DEFENSE: (42, 44),
    TOUCH: (42, 48),
    FLAT: (42, 46),
    FIGURE: (48, 66),
    ARMOR: (84, 132),
    STATUS: (140, 262),
}
_MOST_SPARE = {NAME: 80, HP: 20, ARMOR: 40}  # what these take of a wide grid; the status has the rest
_LEFT_OUT = (TOUCH, ARMOR)  # of a narrow grid, in this order, so that the status stays in view
_LEFT_OUT_FOR_TOUCH = (FLAT, ARMOR)


class GridHeader(QHeaderView):
    left_aligned: tuple[int, ...] = (NAME, HP, ARMOR, STATUS)

    def __init__(self, model: FightModel) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._model = model
        self.setStretchLastSection(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(20)

    def fit(self, width: int) -> None:
        """Share out the width. A rule that is off has no column."""
        model, rules = self._model, self._model.fight.rules
        used = {TOUCH: rules.touch, FLAT: rules.flat_footed, ARMOR: model.shows_wear}
        used[FIGURE] = bool(system_of(rules).figure_name)
        spans = {column: self._span(column) for column in COLUMNS if used.get(column, True)}
        for column in _LEFT_OUT_FOR_TOUCH if model.touch else _LEFT_OUT:
            if sum(least for least, _ in spans.values()) > width:
                spans.pop(column, None)
        needed, wanted = map(sum, zip(*spans.values(), strict=True))
        share = min(max((width - needed) / (wanted - needed), 0), 1)
        widths = {column: least + int((most - least) * share) for column, (least, most) in spans.items()}
        for column in widths.keys() & _MOST_SPARE.keys():
            most_spare = theme.px(_MOST_SPARE[column])
            widths[column] += min(max(width - wanted, 0) * _MOST_SPARE[column] // 250, most_spare)
        widths[NAME] += min(width - needed, 0) // 2
        widths[STATUS] += width - sum(widths.values())
        for column in COLUMNS:
            self.setSectionHidden(column, column not in widths)
            if column in widths:
                self.resizeSection(column, widths[column])

    def sizeHint(self) -> QSize:
        return QSize(0, theme.px(27))

    def paintSection(self, painter: QPainter, rect: QRect, column: int) -> None:
        painter.fillRect(rect, theme.color("page"))
        painter.fillRect(rect.x(), rect.bottom(), rect.width(), 1, theme.color("line"))
        align, box = painting.CENTER, rect
        if column in self.left_aligned:
            align, box = painting.LEFT, rect.adjusted(theme.px(INDENT), 0, 0, 0)
        elif column == INIT:
            align, box = painting.RIGHT, rect.adjusted(0, 0, -theme.px(4), 0)
        whole, brief = self._headings(column)
        heading = whole if _width(whole) <= box.width() else brief
        painting.text(painter, box, heading, "dim", _TEXT_SIZE, _TEXT_WEIGHT, align, typeface="caps")

    def _headings(self, column: int) -> tuple[str, str]:
        """Return the heading in full, and for a narrow column."""
        whole = self._model.heading(column)
        if " " not in whole:
            return whole, whole
        first, *_, last = whole.split(" ")
        return whole, {HP: "HP", FIGURE: first}.get(column, last.capitalize())

    def _span(self, column: int) -> tuple[int, int]:
        whole, brief = self._headings(column)
        least, preferred = map(theme.px, _WIDTHS[column])
        margin = theme.px(INDENT)
        return max(least, _width(brief) + margin), max(preferred, _width(whole) + margin)


def _width(heading: str) -> int:
    return theme.width(heading, _TEXT_SIZE, _TEXT_WEIGHT, typeface="caps")
