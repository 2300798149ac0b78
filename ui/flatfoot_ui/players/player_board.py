"""The order of a fight, painted as large as its window allows. It knows only the players' view."""

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtCore import QEasingCurve, QRect, Qt, QVariantAnimation
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from flatfoot.views.player_view import PlayerView
from flatfoot_ui.players.backdrop import Backdrop
from flatfoot_ui.players.board_rows import RowColumns, columns_for, paint_row
from flatfoot_ui.players.board_text import Words
from flatfoot_ui.players.turn_card import Arrival, paint_band, paint_card, paint_invitation
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme

ONE_COLUMN = 15  # the most rows that stand beside the card
FEWEST = 6  # with fewer, rows grow no taller
MOVEMENT = 240  # ms in which a new actor or an event arrives


class BoardLayout(Struct, frozen=True):
    turn: QRect  # the card or the band
    has_card: bool
    rows: list[QRect]
    columns: RowColumns
    foot: QRect  # the line for the fallen, and for the rows that do not fit


class PlayerBoard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.view, self.backdrop = PlayerView(), Backdrop()
        self.link = ""  # to join by, while the GM shares with phones
        self.moves = True
        self._arriving = False, False  # the actor, and the news
        self.movement = QVariantAnimation(self)
        self.movement.setDuration(MOVEMENT)
        self.movement.setStartValue(0.0)
        self.movement.setEndValue(1.0)
        self.movement.setEasingCurve(QEasingCurve.Type.OutCubic)
        self.movement.valueChanged.connect(self._move_on)
        self._moving = QRect()
        self.setAccessibleName("The order of the fight")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(320, 200)
        theme.changed.connect(self.update)

    def show_link(self, link: str) -> None:
        if link != self.link:
            self.link = link
            self.update()

    def show_view(self, view: PlayerView) -> None:
        """Repaint only the parts that differ, because the board shares a thread with the GM's window."""
        old = self.view
        if view == old:
            return
        before = self.arranged()
        self.view = view
        self.setAccessibleDescription(", ".join(row.name for row in view.rows))
        layout = self.arranged()
        self._set_off(old, layout)
        if layout != before or _foot(old) != _foot(view):
            self.update()
            return
        if replace(old, rows=()) != replace(view, rows=()):
            self.update(layout.turn.adjusted(-2, -2, 2, 2))
        for was, now, box in zip(old.rows, view.rows, layout.rows, strict=True):
            if was != now:
                self.update(box.adjusted(-1, -1, 1, 1))

    def _set_off(self, old: PlayerView, layout: BoardLayout) -> None:
        """Bring in a new actor, a critical hit or worn armor with a brief movement."""
        view = self.view
        event = bool((view.critical and view.critical != old.critical) or (view.wear and view.wear != old.wear))
        if self.moves and old.rows and (view.acting != old.acting or event):
            self._arriving, self._moving = (view.acting != old.acting, event), layout.turn
            self.movement.stop()
            self.movement.start()

    def _move_on(self) -> None:
        self.update(self._moving)

    def _arrival(self) -> Arrival:
        if self.movement.state() != QVariantAnimation.State.Running:
            return Arrival()
        return Arrival(*(self.movement.currentValue() if arrives else 1 for arrives in self._arriving))

    def places(self) -> list[QRect]:
        return self.arranged().rows

    def arranged(self) -> BoardLayout:
        """Return where everything lies. A crowd or an upright window has a band in place of the card."""
        count, width, height = len(self.view.rows), self.width(), self.height()
        margin = min(width, height) // 45
        area = self.rect().adjusted(margin, margin, -margin, -margin)
        wide = width > height * 1.25
        has_card = wide and count <= ONE_COLUMN
        if has_card:
            turn = QRect(area.x(), area.y(), min(round(width * 0.33), round(height * 0.66)), area.height())
            area.setLeft(turn.right() + margin)
        else:
            turn = QRect(area.x(), area.y(), area.width(), min(height // 9, width // 6))
            area.setTop(turn.bottom() + margin // 2)
        across = 2 if width > height and count > ONE_COLUMN else 1
        down = -(-count // across)
        foot_height = min(height // 16, width // 16) if any(_foot(self.view)) else 0
        row_width = (area.width() - margin * (across - 1)) // across
        row_height = min((area.height() - foot_height) // max(down, FEWEST), row_width // 7)
        if has_card:  # a few rows stand level with the actor
            area.setTop(area.top() + (area.height() - foot_height - down * row_height) // 2)
        corners = [(n // down * (row_width + margin), n % down * row_height) for n in range(count)]
        rows = [QRect(area.x() + x, area.y() + y, row_width, row_height) for x, y in corners]
        foot = QRect(area.x(), area.y() + down * row_height, area.width(), foot_height)
        return BoardLayout(turn, has_card, rows, columns_for(self.view.rows, row_width, row_height), foot)

    def paintEvent(self, event: QPaintEvent) -> None:
        view, layout, region = self.view, self.arranged(), event.region()
        with QPainter(self) as painter:
            self.backdrop.paint(painter, self.rect())
            if not view.rows and not any(_foot(view)):
                empty = Words("No fight yet", "dim", self.height() / 16, 400, "book", italic=True)
                empty.draw(painter, self.rect(), painting.CENTER)
                if self.link:
                    side = min(self.width(), self.height()) // 4
                    invitation = QRect((self.width() - side * 3) // 2, self.height() * 3 // 5, side * 3, side)
                    paint_invitation(painter, invitation, self.link)
                return
            if region.intersects(layout.turn):
                (paint_card if layout.has_card else paint_band)(painter, layout.turn, view, self.link, self._arrival())
            for row, box in zip(view.rows, layout.rows, strict=True):
                if region.intersects(box):
                    paint_row(painter, box, row, layout.columns)
            if region.intersects(layout.foot):
                _paint_foot(painter, layout.foot.adjusted(layout.columns.token, 0, 0, 0), view)


def _foot(view: PlayerView) -> tuple[tuple[str, ...], tuple[str, ...], int]:
    return view.fallen, view.fled, view.more


def _paint_foot(painter: QPainter, box: QRect, view: PlayerView) -> None:
    size = box.height() * 0.5
    if view.more:
        more = Words(f"{view.more} more in the fight", "dim", size, 400, "book", italic=True)
        box.setRight(box.right() - more.draw(painter, box, painting.RIGHT) - round(size))
    groups = [(title, names) for title, names in (("Fallen", view.fallen), ("Fled", view.fled)) if names]
    for n, (title, names) in enumerate(groups):
        heading = Words(title, "dim", size, 700, "caps")
        room = box.width() // (len(groups) - n) - heading.width - round(size * 1.5)
        box.setLeft(box.left() + heading.draw(painter, box) + round(size / 2))
        box.setLeft(box.left() + _as_many_as_fit(names, size, room).draw(painter, box) + round(size))


def _as_many_as_fit(names: tuple[str, ...], size: float, room: int) -> Words:
    """Return whole names, and then a count of the rest."""
    for count in range(min(len(names), 12), 0, -1):
        rest = f" and {len(names) - count} more" if count < len(names) else ""
        words = Words(", ".join(names[:count]) + rest, "dim", size, 400, "book", italic=True)
        if words.width <= room:
            return words
    return Words(str(len(names)), "dim", size, 400, "book", italic=True)
