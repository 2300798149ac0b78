"""The grid's headings, and which columns the rules give it."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHeaderView

from flatfoot.rules.armor.systems.registry import system_of
from flatfoot_ui.fight.grid.cell_delegate import GUTTER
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

_INDENTS = {NAME: 18, HP: 6, ARMOR: 10, STATUS: 8}
# What a column must be able to show, and what it would like to: a text, its size and weight, and the room around it.
_SAMPLES = {
    INIT: ("00", "00", 17, 700, GUTTER + 24),
    NAME: ("Kobold 12", "Adult Red Dragon 12", 15, 700, 22),
    HP: ("000 / 000", "000 / 000 +0", 16, 500, 12),
    DEFENSE: ("00?", "00 ?", 16, 700, 14),
    TOUCH: ("00?", "00 ?", 16, 700, 14),
    FLAT: ("00?", "00 ?", 16, 700, 14),
    FIGURE: ("0d0+0", "0d0kh0+0", 14, 600, 6),
    ARMOR: ("00/00  ", "Studded leather +1, shield", 13, 400, 14),
    STATUS: ("Dying +0 −0  ", "Flat-footed · hasn't acted  Poisoned", 12, 600, 41),
}
_SPARED = (TOUCH, ARMOR)  # in this order, so that the status stays in view; the pane has them too
_SPARED_FOR_TOUCH = (FLAT, ARMOR)


class GridHeader(QHeaderView):
    def __init__(self, model: FightModel) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._model = model
        self.setStretchLastSection(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(20)

    def fit(self, width: int) -> None:
        """A rule that is off takes no room."""
        rules = self._model.fight.rules
        used = {TOUCH: rules.touch, FLAT: rules.flat_footed, FIGURE: bool(system_of(rules).figure_name)}
        spans = {column: self._span(column) for column in COLUMNS if used.get(column, True)}
        for column in _SPARED_FOR_TOUCH if self._model.touch else _SPARED:
            if sum(least for least, _ in spans.values()) > width:
                spans.pop(column, None)
        needed, wanted = map(sum, zip(*spans.values(), strict=True))
        share = min(max((width - needed) / (wanted - needed), 0), 1)
        widths = {column: least + int((most - least) * share) for column, (least, most) in spans.items()}
        widths[NAME] += (width - wanted) * 2 // 5 if width > wanted else min(width - needed, 0) // 2
        widths[STATUS] += width - sum(widths.values())
        for column in COLUMNS:
            self.setSectionHidden(column, column not in widths)
            if column in widths:
                self.resizeSection(column, widths[column])

    def sizeHint(self) -> QSize:
        return QSize(0, theme.px(28))

    def paintSection(self, painter: QPainter, rect: QRect, column: int) -> None:
        painter.fillRect(rect, theme.color("page"))
        painter.fillRect(rect.x(), rect.bottom(), rect.width(), 1, theme.color("line"))
        align = painting.RIGHT if column == INIT else painting.LEFT if column in _INDENTS else painting.CENTER
        box = rect.adjusted(theme.px(_INDENTS.get(column, 0)), 0, -theme.px(8) if column == INIT else 0, 0)
        whole, brief = self._headings(column)
        painting.text(
            painter, box, whole if theme.width(whole, 11, 700) < box.width() else brief, "dim", 11, 700, align
        )

    def _headings(self, column: int) -> tuple[str, str]:
        """In full, and for a narrow column."""
        whole = self._model.heading(column).upper()
        return whole, whole.split(" ")[0] if column == ARMOR else "HP" if column == HP else whole.split(" ")[-1]

    def _span(self, column: int) -> tuple[int, int]:
        *texts, size, weight, around = _SAMPLES[column]
        indent = theme.px(_INDENTS.get(column, 0) + 8)
        least, most = (
            max(theme.width(text, size, weight) + theme.px(around), theme.width(heading, 11, 700) + indent)
            for text, heading in zip(texts, reversed(self._headings(column)), strict=True)
        )
        return least, most
