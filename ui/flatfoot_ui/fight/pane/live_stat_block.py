"""A combatant's stat block in a fight: its names are buttons, and it shows uses left, the target and the odds."""

from functools import lru_cache
from time import perf_counter

from PySide6.QtCore import QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QPainter, QPixmap, QShowEvent
from PySide6.QtWidgets import QWidget

from flatfoot.commands.action_odds import ActionOdds, action_odds, distinct_targets
from flatfoot.fight.effects.limited_uses import is_ready
from flatfoot.fight.state import Fight
from flatfoot.rules.attack import TWO_HANDS
from flatfoot.rules.combatant import Combatant
from flatfoot.views.statblock.action_numbers import Supply
from flatfoot.views.statblock.block_header import heading_of
from flatfoot.views.statblock.block_parts import Entry, Heading, Link, Span, Text
from flatfoot.views.statblock.creature_block import creature_block
from flatfoot.views.statblock.target_line import TargetLine, target_line
from flatfoot_ui.fight.pane.action_runner import ActionRunner
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.statblock.block_layout import BlockLayout
from flatfoot_ui.statblock.block_row import Fold, Row
from flatfoot_ui.statblock.make_rows import CIRCLE_STEP, MOST_CIRCLES
from flatfoot_ui.statblock.stat_block_view import StatBlockView
from flatfoot_ui.statblock.text_box import LINE, TextBox, short_text
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme

AFTER_THE_FRAME = 25  # ms, so that the odds never hold up a turn
_SLICE = 0.003  # seconds of work on odds between two looks at the keyboard
_HINT: Text = (Span("Click a name to use it, its text to read it all", "note"),)
_SHORT_HINT: Text = (Span("Click a name to use it", "note"),)


class LiveStatBlock(StatBlockView):
    margins = (18, 8, 16, 4)

    def __init__(self, session: QtSession, runner: ActionRunner, corner: QWidget) -> None:
        """`corner` is a control that stands at the right of the name."""
        super().__init__(session)
        self._runner, self._chips, self._corner = runner, runner.option_chips, corner
        self._fight = session.fight
        self._targets: list[Combatant] = []
        self._next: Combatant | None = None
        self.target_line = TargetLine()
        self.odds: dict[int, ActionOdds | None] = {}  # by the id() of an entry
        self._odds_layout: BlockLayout | None = None  # whose entries those are
        self._stale: set[int] = set()  # odds that stay in view until they are worked out again
        self._chips_key: tuple[object, ...] = ()
        self._chips_size = 0, 0
        self._later = QTimer(self, singleShot=True)
        self._later.timeout.connect(self._work_ahead)
        corner.setParent(self)
        self._chips.setParent(self)
        self._chips.hide()

    def follow(self, fight: Fight, who: Combatant | None, targets: list[Combatant], up_next: Combatant | None) -> None:
        """Show this combatant against these targets. The block of whoever is `up_next` is made ready meanwhile."""
        same_pair = who and self.who and who.id == self.who.id and _ids(targets) == _ids(self._targets)
        spent_before = self.who and self.who.spent
        self._fight, self._targets, self._next = fight, targets, up_next
        line = TargetLine()
        if who:
            line = target_line(fight, who, targets, self._runner.options_for(who), self._chips.menu_choices)
        if line != self.target_line or (who and who.spent != spent_before) or (self.odds and not same_pair):
            self.update()
        self.target_line = line
        self.show_block(who)
        if not same_pair:
            self.odds = {}
        self._stale = set(self.odds)
        self._later.start(AFTER_THE_FRAME)

    def odds_wording(self, row: Row) -> Text:
        """Return the longest wording of the row's odds that fits."""
        odds, box = self.odds.get(id(row.entry)), row.odds_box
        if not (odds and box):
            return ()
        return next((text for text in odds.wordings if short_text(text).first_line_end <= box.width()), ())

    def activate(self, target: Entry | Fold | Link) -> None:
        if isinstance(target, Entry) and self.who:
            self._runner.use(self.who.id, target.action)
        else:
            super().activate(target)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """A right click on an attack charts its damage."""
        row, _ = self._row_at(event.pos())
        action = row.entry.action if row and row.entry else None
        if self.who and action and action.attack and (attack := self._runner.attack_with(self.who, action)):
            self._runner.chart.emit(attack)
        else:
            super().contextMenuEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        self._later.start(AFTER_THE_FRAME)

    def tooltip_at(self, point: QPoint) -> tuple[str, ...]:
        row, inside = self._row_at(point)
        if not (row and self.who and self.shown):
            return ()
        if any(placed and row is placed.row for placed in (self.shown.page.options, self.shown.page.above_options)):
            return self.target_line.arithmetic
        for box, supply in row.supplies:
            if box.contains(inside):
                return (f"{supply.left(self.who)} of {supply.most} left",)
        odds = self.odds.get(id(row.entry))
        if odds and row.odds_box and row.odds_box.contains(inside):
            attack = row.entry and row.entry.action and row.entry.action.attack
            return (*odds.arithmetic, "Right-click for a chart." if attack else "")
        return super().tooltip_at(point)

    def _row_at(self, point: QPoint) -> tuple[Row | None, QPoint]:
        """Return the row under the point, and the point within it."""
        for x, y, row in self.rows():
            if QRect(x, y, row.width, row.height or self._chips.height()).contains(point):
                return row, point - QPoint(x, y)
        return None, point

    def _heading(self, who: Combatant) -> Heading:
        return heading_of(who, self._fight.rules, in_fight=True)

    def _has_keys(self, who: Combatant) -> bool:
        return who is self._next or who.id == self._fight.turn

    def _block_key(self, who: Combatant) -> tuple[object, ...]:
        return *super()._block_key(who), self._has_keys(who)

    def _new_layout(self, who: Combatant, width: int) -> BlockLayout:
        block = creature_block(who, self._session.rules, usable=True, keys=self._has_keys(who))
        layout = BlockLayout(block, width, who)
        layout.options_height = self._options_height(layout)
        return layout

    def _layout_of(self, who: Combatant) -> BlockLayout:
        layout = super()._layout_of(who)
        if who is self.who:
            layout.options_height = self._options_height(layout)
        return layout

    def _options_height(self, layout: BlockLayout) -> int:
        attacker = self._runner.who or self.who
        offered = attacker and (attacker.creature.extras, self._chips.chips[TWO_HANDS].isHidden())
        key = offered, self._session.rules, layout.column_width, theme.zoom
        if key != self._chips_key:
            width = min(self._chips.one_line_width(), layout.column_width)
            self._chips_key, self._chips_size = key, (width, self._chips.heightForWidth(width))
        return self._chips_size[1] + theme.px(4)

    def _title_reserve(self) -> int:
        return self._corner.width()

    def _moved(self) -> None:
        super()._moved()
        layout = self.shown.layout if self.shown else None
        if layout is not self._odds_layout:
            self.odds, self._odds_layout = {}, layout
        options = self.shown and self.shown.page.options
        self._chips.setVisible(bool(options))
        if self.shown and options:
            left, top = self._origin(self.shown)
            width, height = self._chips_size
            self._chips.setGeometry(left + options.x + options.row.width - width, top + options.y, width, height)
            right = self.width() - theme.px(self.margins[2] - 6)
            self._corner.move(right - self._corner.width(), top - self.shown.head.height + theme.px(6))
        self._later.start(AFTER_THE_FRAME)

    def _draw_live(self, painter: QPainter, left: int, top: int) -> None:
        if not (self.shown and self.who):
            return
        who, height = self.who, self.height()
        for x, y, row in self.shown.page.rows:
            if not -row.height < top + y < height:
                continue
            for box, supply in row.supplies:
                _draw_supply(painter, box.translated(left + x, top + y), supply, supply.left(who))
            if who.spent:
                self._dim_spent(painter, row, QPoint(left + x, top + y), who)
            if self.odds and row.odds_box and (wording := self.odds_wording(row)):
                text = short_text(wording)
                text.draw(painter, left + x + row.odds_box.right() - text.first_line_end, top + y + row.odds_box.y())
        self._draw_target_line(painter, left, top)

    def _dim_spent(self, painter: QPainter, row: Row, corner: QPoint, who: Combatant) -> None:
        for box, entry in row.buttons:
            if entry.action and not is_ready(who, entry.action):
                painter.setOpacity(0.55)
                painter.fillRect(box.translated(corner), theme.color("panel"))
                painter.setOpacity(1)

    def _draw_target_line(self, painter: QPainter, left: int, top: int) -> None:
        """It stands at the left of the options. If it is too long for that, it takes the hint's place above them."""
        assert self.shown
        options, heading = self.shown.page.options, self.shown.page.above_options
        if not (options and heading and (free := heading.row.note_box)):
            return
        beside, above = short_text(self.target_line.text), short_text(_HINT)
        room = options.row.width - self._chips_size[0] - theme.px(4)
        if beside.first_line_end > room:
            beside, above = short_text(_SHORT_HINT), beside
        if beside.first_line_end <= room:
            beside.draw(painter, left + options.x, top + options.y + theme.px(2))
        if above.first_line_end > free.width():
            above = TextBox(above.text, free.width(), keep=0)
        box = free.translated(left + heading.x, top + heading.y)
        box.setLeft(box.right() - above.first_line_end)
        painter.fillRect(box.adjusted(-theme.px(8), 0, 1, 0), theme.color("panel"))
        above.draw(painter, box.x(), box.y())

    def _work_ahead(self) -> None:
        """Between keys: work out the odds a few at a time, and then draw the next combatant's picture."""
        if not (self.shown and self.who and self.isVisible()):
            return
        entries = [row.entry for _, _, row in self.shown.page.rows if row.odds_box and row.entry and self._targets]
        missing = [entry for entry in entries if id(entry) not in self.odds or id(entry) in self._stale]
        if not missing:
            self._prepare_next()
            return
        targets, options = distinct_targets(self._targets), self._runner.options_for(self.who)
        stop = perf_counter() + _SLICE
        for entry in missing:
            odds = action_odds(self._fight, self.who, entry.action, targets, options) if entry.action else None
            if odds != self.odds.get(id(entry)):
                self.update()
            self.odds[id(entry)] = odds
            self._stale.discard(id(entry))
            if perf_counter() > stop:
                break
        self._later.start(0)

    def _prepare_next(self) -> None:
        if self._next:
            ahead = self._fitted(self._heading(self._next), self._layout_of(self._next))
            self._picture(ahead.page, theme.px(self.margins[1]) + ahead.head.height)


def _ids(combatants: list[Combatant]) -> list[int]:
    return [who.id for who in combatants]


def _draw_supply(painter: QPainter, box: QRect, supply: Supply, left: int) -> None:
    if supply.most > MOST_CIRCLES:
        painting.text(painter, box, f"{left} of {supply.most}", "text" if left else "dim", 12, align=painting.RIGHT)
    else:
        ratio = painter.device().devicePixelRatioF()
        painter.drawPixmap(box.topLeft(), _circles(left, supply.most, theme.zoom, ratio, theme.colors.text))


@lru_cache(maxsize=64)
def _circles(left: int, most: int, _zoom: float, ratio: float, _ink: str) -> QPixmap:
    """Return a full circle for each use that is left, and an empty one for each that is spent."""
    step, side = theme.px(CIRCLE_STEP), theme.px(8)
    picture = QPixmap(round(step * most * ratio), round(theme.px(LINE) * ratio))
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        for n in range(most):
            box = QRect(n * step + theme.px(2), theme.px(6), side, side)
            painting.block(painter, box, "text" if n < left else "", 4, "" if n < left else "dim")
    return picture
