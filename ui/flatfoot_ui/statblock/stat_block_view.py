"""The one widget that shows a stat block, a spell or a condition."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QMenu, QScrollBar, QSizePolicy, QToolTip, QWidget

from flatfoot.fight.free_roll import RollDice
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.dice import parse_dice
from flatfoot.views.statblock.block_header import heading_of
from flatfoot.views.statblock.block_parts import Entry, Heading, Link, StatBlock, block_words, entry_words
from flatfoot.views.statblock.creature_block import creature_block
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.statblock.block_layout import BlockLayout, Page, Placed
from flatfoot_ui.statblock.block_row import Fold, Row, Spot
from flatfoot_ui.statblock.make_rows import head_row
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import tip

KEPT_LAYOUTS = 16
KEPT_PICTURES = 2  # the one in view and the next turn's; each takes 1.5 MB on a laptop
_SCROLL_BAR = 10
_LONGEST_TOOLTIP = 700
_ARROWS: dict[int, tuple[int, bool]] = {  # the direction, and whether it goes a whole row
    Qt.Key.Key_Left: (-1, False),
    Qt.Key.Key_Right: (1, False),
    Qt.Key.Key_Up: (-1, True),
    Qt.Key.Key_Down: (1, True),
}


class Shown(NamedTuple):
    heading: Heading
    head: Row
    layout: BlockLayout
    page: Page


class StatBlockView(QWidget):
    """Read-only, unless a subclass makes names into buttons.

    Drawing a boss's text takes as long as all the rest of a turn, so the rows are drawn once into a picture.
    """

    looked_up = Signal(object)  # the Link of a spell or a condition
    margins = (0, 0, 14, 0)  # left, top, right and bottom; the scroll bar lies in the right one

    def __init__(self, session: QtSession, *, preview: bool = False) -> None:
        """A `preview`, as in an editor, folds nothing and follows no link."""
        super().__init__()
        self._session, self._preview = session, preview
        self.who: Combatant | None = None
        self.shown: Shown | None = None
        self.placeholder = ""
        self._document: tuple[Heading, StatBlock] | None = None
        self._layouts: list[tuple[tuple[object, ...], BlockLayout]] = []
        self._pictures: list[tuple[tuple[object, ...], QPixmap]] = []
        self._hovered: Spot | None = None
        self._focused: Spot | None = None
        self.scroll_bar = QScrollBar(self)
        self.scroll_bar.setSingleStep(20)
        self.scroll_bar.hide()
        self.scroll_bar.valueChanged.connect(self._scrolled)
        self.setAccessibleName("Stat block")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus if preview else Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(True)
        theme.changed.connect(self._restyle)

    def show_block(self, who: Combatant | None) -> None:
        """For a creature that is in no fight, give `Combatant(0, creature)`."""
        same = who and self.who and who.creature.name == self.who.creature.name
        self.who, self._document = who, None
        self._lay_out(from_top=not same)

    def show_document(self, heading: Heading, block: StatBlock) -> None:
        """Show a spell's or a condition's text."""
        self.who, self._document = None, (heading, block)
        self._lay_out(from_top=True)

    def toPlainText(self) -> str:
        """Return all that it says, folded or not."""
        return block_words(self.shown.heading, self.shown.layout.block) if self.shown else ""

    def rows(self) -> list[Placed]:
        """Return every row at its place in the widget, the head first."""
        if not self.shown:
            return []
        left, top = self._origin(self.shown)
        head = Placed(left, top - self.shown.head.height, self.shown.head)
        return [head, *(Placed(left + x, top + y, row) for x, y, row in self.shown.page.rows)]

    def spots(self) -> Iterator[Spot]:
        """Yield whatever a click or Enter acts on, at its place in the widget."""
        for placed in self.rows():
            yield from filter(self._acts, _spots_of(placed))

    def reveal(self, box: QRect) -> None:
        """Scroll until the box, or its top, is in view."""
        down = min(max(box.bottom() + 1 - self.height(), 0), box.top())
        self.scroll_bar.setValue(self.scroll_bar.value() + down)

    def reveal_entry(self, name: str) -> None:
        for x, y, row in self.rows():
            if row.entry and row.entry.name == name:
                self.reveal(QRect(x, y, row.width, row.height))
                return

    def activate(self, target: Entry | Fold | Link) -> None:
        """Do what a click on the target does."""
        if isinstance(target, Fold) and self.shown:
            self.shown.layout.choose(target)
            self._lay_out()
            self._follow_fold(target._replace(opens=not target.opens))
        elif isinstance(target, Link) and target.kind == "roll":
            self._roll(target.target)
        elif isinstance(target, Link):
            self.looked_up.emit(target)

    def sizeHint(self) -> QSize:
        return QSize(256, 192)

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(120), theme.px(70))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if not self.shown:
                painter.fillRect(self.rect(), theme.color("panel"))
                painting.text(painter, self.rect(), self.placeholder, "dim", 13, align=painting.CENTER)
                return
            left, top = self._origin(self.shown)
            painter.drawPixmap(0, 0, self._picture(self.shown.page, top))
            self.shown.head.draw(painter, left, top - self.shown.head.height)
            self._draw_live(painter, left, top)
            if self._hovered and not isinstance(self._hovered.target, Fold):
                painting.block(painter, _outline(self._hovered), "", 5, "dim")
            if self._focused and self.hasFocus():
                painting.block(painter, _outline(self._focused), "", 5, "character")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.scroll_bar.wheelEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._spot_at(event.position().toPoint()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (spot := self._spot_at(event.position().toPoint())):
            self.activate(spot.target)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second click does nothing, so that a double click does not attack twice."""

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        theme.style(menu)
        menu.addAction("Copy the text", self._copy)
        menu.popup(event.globalPos())

    def focusInEvent(self, event: QFocusEvent) -> None:
        if not self._focused:
            spots = [spot for spot in self.spots() if self.rect().intersects(spot.box)]
            buttons = [spot for spot in spots if isinstance(spot.target, Entry)]
            by_tab = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
            self._focus(next(iter(buttons or (spots if by_tab else [])), None))
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, bar = event.key(), self.scroll_bar
        if key in _ARROWS:
            self._move_focus(*_ARROWS[key])
        elif key in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            bar.setValue(bar.value() + bar.pageStep() * (1 if key == Qt.Key.Key_PageDown else -1))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and self._focused:
            self.activate(self._focused.target)
        elif event.matches(QKeySequence.StandardKey.Copy):
            self._copy()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tip(*self.tooltip_at(event.pos())), self)
            return True
        return super().event(event)

    def tooltip_at(self, point: QPoint) -> tuple[str, ...]:
        for spot in self._spots_at(point):
            if isinstance(spot.target, Entry):
                text = entry_words(spot.target)
                return spot.target.name, text if len(text) <= _LONGEST_TOOLTIP else f"{text[:_LONGEST_TOOLTIP]}…"
            if isinstance(spot.target, Link) and (spot.target.kind == "tooltip" or self._acts(spot)):
                verbs = {"roll": "Roll ", "spell": "Read ", "condition": "Read ", "tooltip": ""}
                return (verbs[spot.target.kind] + spot.target.target,)
        return ()

    def _heading(self, who: Combatant) -> Heading:
        return heading_of(who, self._session.rules)

    def _block_key(self, who: Combatant) -> tuple[object, ...]:
        """Return all that the combatant's block depends on."""
        grants = tuple(effect.grant for effect in who.effects if effect.grant)
        return who.creature, who.side, who.notes, self._session.rules, grants

    def _new_layout(self, who: Combatant, width: int) -> BlockLayout:
        return BlockLayout(creature_block(who, self._session.rules), width)

    def _title_reserve(self) -> int:
        return 0

    def _draw_live(self, painter: QPainter, left: int, top: int) -> None:
        """Draw whatever a fight changes over the picture, whose page starts at this point."""

    def _moved(self) -> None:
        """The rows are somewhere else now."""
        self._hover(None)
        self.update()

    def _text_width(self) -> int:
        return max(self.width() - theme.px(self.margins[0]) - theme.px(self.margins[2]), theme.px(100))

    def _origin(self, shown: Shown) -> tuple[int, int]:
        return theme.px(self.margins[0]), theme.px(self.margins[1]) + shown.head.height - self.scroll_bar.value()

    def _layout_of(self, who: Combatant) -> BlockLayout:
        key = (*self._block_key(who), self._text_width())
        found = next((pair for pair in self._layouts if pair[0] == key), None)
        found = found or (key, self._new_layout(who, self._text_width()))
        self._layouts = [found, *(pair for pair in self._layouts if pair is not found)][:KEPT_LAYOUTS]
        return found[1]

    def _fitted(self, heading: Heading, layout: BlockLayout, *, folds: bool = True) -> Shown:
        head = _head(heading, self._text_width(), self._title_reserve(), theme.zoom, id(theme.colors))
        return Shown(heading, head, layout, layout.page(self._room(head) if folds else None))

    def _room(self, head: Row) -> int:
        return self.height() - theme.px(self.margins[1]) - theme.px(self.margins[3]) - head.height

    def _lay_out(self, *, from_top: bool = False) -> None:
        before, self.shown = self.shown, None
        if self.who:
            self.shown = self._fitted(self._heading(self.who), self._layout_of(self.who), folds=not self._preview)
        elif self._document:
            self.shown = self._fitted(
                self._document[0], BlockLayout(self._document[1], self._text_width()), folds=False
            )
        if not (before and self.shown and before.page is self.shown.page):
            self._focused = None
        more = max(self.shown.page.height - self._room(self.shown.head), 0) if self.shown else 0
        bar = self.scroll_bar
        if more or bar.maximum():
            bar.setGeometry(self.width() - theme.px(_SCROLL_BAR), 0, theme.px(_SCROLL_BAR), self.height())
            bar.setPageStep(self.height())
            bar.setMaximum(more)
            bar.setValue(0 if from_top else bar.value())
            bar.setVisible(more > 0)
        if from_top or not before or not self.shown or before[1:] != self.shown[1:]:
            self._moved()

    def _restyle(self) -> None:
        self._layouts, self._pictures = [], []
        self._lay_out()

    def _scrolled(self) -> None:
        focused = self._focused and self._focused.target
        self._focused = next((spot for spot in self.spots() if spot.target is focused), None) if focused else None
        self._moved()

    def _picture(self, page: Page, top: int) -> QPixmap:
        """Return the widget's whole picture, with the page starting at `top`."""
        ratio = self.devicePixelRatioF()
        key = page, top, self.width(), self.height(), ratio
        found = next((pair for pair in self._pictures if pair[0] == key), None)
        if not found:
            found = key, QPixmap(self.size() * ratio)
            found[1].setDevicePixelRatio(ratio)
            found[1].fill(theme.color("panel"))
            with QPainter(found[1]) as painter:
                for x, y, row in page.rows:
                    if -row.height < top + y < self.height():
                        row.draw(painter, theme.px(self.margins[0]) + x, top + y)
        self._pictures = [found, *(pair for pair in self._pictures if pair is not found)][:KEPT_PICTURES]
        return found[1]

    def _spots_at(self, point: QPoint) -> list[Spot]:
        """Return the spots under the point. A fold covers its whole row, so it comes last."""
        rows = (placed for placed in self.rows() if 0 <= point.y() - placed.y < placed.row.height)
        spots = [spot for placed in rows for spot in _spots_of(placed) if spot.box.contains(point)]
        return sorted(spots, key=lambda spot: isinstance(spot.target, Fold))

    def _acts(self, spot: Spot) -> bool:
        """Return whether a click on the spot does anything. A spell's or a condition's text never folds."""
        if isinstance(spot.target, Link) and spot.target.kind == "tooltip":
            return False
        return not self._preview and not (self._document and isinstance(spot.target, Fold))

    def _spot_at(self, point: QPoint) -> Spot | None:
        return next(filter(self._acts, self._spots_at(point)), None)

    def _hover(self, spot: Spot | None) -> None:
        if spot != self._hovered:
            self._hovered = spot
            self.setCursor(Qt.CursorShape.PointingHandCursor if spot else Qt.CursorShape.ArrowCursor)
            self.update()

    def _focus(self, spot: Spot | None) -> None:
        self._focused = spot
        self.setAccessibleDescription(spot.label if spot else "")
        if spot:
            self.reveal(spot.box)
        self.update()

    def _follow_fold(self, fold: Fold) -> None:
        """Keep what was opened or folded in view, and under the keyboard's focus."""
        if spot := next((spot for spot in self.spots() if spot.target == fold), None):
            self._focus(spot)

    def _move_focus(self, step: int, whole_row: bool) -> None:
        """Go to the next or the previous spot. Past the last one, scroll."""
        rows = [spots for placed in self.rows() if (spots := list(filter(self._acts, _spots_of(placed))))]
        stops = rows if whole_row else [[spot] for spots in rows for spot in spots]
        at = next((n for n, spots in enumerate(stops) if self._focused in spots), -1)
        if 0 <= at + step < len(stops):
            self._focus(stops[at + step][0])
        else:
            self.scroll_bar.setValue(self.scroll_bar.value() + step * 3 * self.scroll_bar.singleStep())

    def _roll(self, dice: str) -> None:
        session, name = self._session, self.shown.heading.name if self.shown else ""
        if refusal := session.guarded(lambda: session.perform(RollDice(parse_dice(dice), name))):
            session.told.emit(refusal, True)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.toPlainText())


@lru_cache(maxsize=32)
def _head(heading: Heading, width: int, reserve: int, _zoom: float, _colors: int) -> Row:
    return head_row(heading, width, reserve)


def _spots_of(placed: Placed) -> list[Spot]:
    return [spot._replace(box=spot.box.translated(placed.x, placed.y)) for spot in placed.row.spots]


def _outline(spot: Spot) -> QRect:
    return spot.box if isinstance(spot.target, Entry) else spot.box.adjusted(-2, 0, 2, 0)
