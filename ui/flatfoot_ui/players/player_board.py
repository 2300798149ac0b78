"""The order of a fight, painted as large as its window allows. It knows only the players' view."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from flatfoot.views.player_view import PlayerRow, PlayerView, Tag
from flatfoot_ui.fight.grid.row_view import SIDE_COLORS
from flatfoot_ui.players.wear_banner import in_two_lines
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme

ONE_COLUMN = 15  # rows
FEWEST = 6  # with fewer, rows grow no taller
_TONES = {"flag": "flag", "condition": "plain", "effect": "magic", "dying": "danger"}
_WORDS = {"Unhurt": "healthy", "Hurt": "yellow", "Bloodied": "warning"}


class PlayerBoard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.view = PlayerView()
        self.setAccessibleName("The order of the fight")
        self.setMinimumSize(320, 200)
        theme.changed.connect(self.update)

    def show_view(self, view: PlayerView) -> None:
        """Repaints only the rows that differ, because it shares a thread with the GM's window."""
        old = self.view
        if view == old:
            return
        self.view = view
        self.setAccessibleDescription(", ".join(row.name for row in view.rows))
        if len(view.rows) != len(old.rows):
            self.update()
            return
        self.update(0, 0, self.width(), self.height() // 8)
        for before, after, box in zip(old.rows, view.rows, self.places(), strict=True):
            if before != after:
                self.update(box.adjusted(-1, -1, 1, 1))

    def places(self) -> list[QRect]:
        count, pad, head = len(self.view.rows), self._pad, self.height() // 8
        columns = 2 if count > ONE_COLUMN and self.width() > self.height() else 1
        down = -(-count // columns)
        width = (self.width() - pad * (columns + 1)) // columns
        height = min((self.height() - head - pad) // max(down, FEWEST), width // 8)
        corners = ((pad + n // down * (width + pad), head + n % down * height) for n in range(count))
        return [QRect(x, y, width, height - max(2, height // 14)) for x, y in corners]

    @property
    def _pad(self) -> int:
        return self.width() // 60

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.color("page"))
            if self.view.wear:
                self._banner(painter)
            else:
                self._heading(painter)
            for row, box in zip(self.view.rows, self.places(), strict=True):
                if event.region().intersects(box):
                    _row(painter, box, row)
            if not self.view.rows:
                _text(painter, self.rect(), "No fight yet", "dim", self.height() / 16, 400, painting.CENTER)

    def _banner(self, painter: QPainter) -> None:
        """Armor has lost a step. It takes the heading's place, so it covers no row."""
        head = self.height() // 8
        box = QRect(self._pad, head // 12, self.width() - 2 * self._pad, head - head // 6)
        broken = any(news.broken for news in self.view.wear)
        painting.block(painter, box, "danger" if broken else "warning", head / 10 / theme.zoom)
        lines = in_two_lines([news.text for news in self.view.wear])
        height = box.height() // len(lines)
        size = height * (0.62 if len(lines) == 1 else 0.72)
        longest = max(theme.width(line, _size(size), 700) for line in lines)
        size *= min(1, max(0.94 * box.width() / longest, 0.4))
        for n, line in enumerate(lines):
            _text(
                painter,
                QRect(box.x(), box.y() + n * height, box.width(), height),
                line,
                "page",
                size,
                700,
                painting.CENTER,
            )

    def _heading(self, painter: QPainter) -> None:
        view, box = self.view, QRect(self._pad, 0, self.width() - 2 * self._pad, self.height() // 8)
        size = min(box.height() * 0.48, box.width() / 28)
        title = f"Round {view.round}" if view.round else "Before the fight" if view.rows else ""
        box.setLeft(box.left() + _text(painter, box, title, "text", size, 700) + round(size))
        more = f"{view.more} more" if view.more else ""
        coming = " · ".join(filter(None, [view.next and f"Next: {view.next}", more]))
        right = box.adjusted(box.width() * 3 // 5, 0, 0, 0)
        box.setRight(box.right() - _text(painter, right, coming, "dim", size * 0.66, 600, painting.RIGHT) - round(size))
        long = theme.width(view.acting, _size(size), 700) / max(box.width(), 1)
        _text(painter, box, view.acting, "turn", size if long <= 1 else size * max(0.95 / long, 0.5), 700)


def _size(pixels: float) -> int:
    """The window's size sets the text's here, so the GM's zoom is taken back out."""
    return max(6, round(pixels / theme.zoom))


def _text(
    painter: QPainter, box: QRect, words: str, color: str, size: float, weight: int, align: int = painting.LEFT
) -> int:
    return painting.text(painter, box, words, color, _size(size), weight, align) if words else 0


def _row(painter: QPainter, box: QRect, row: PlayerRow) -> None:
    size = min(box.height() * 0.46, box.width() / 34)
    gap, radius = round(size / 2), size / 4 / theme.zoom

    def part(start: float, end: float) -> QRect:
        return QRect(box.x() + round(box.width() * start), box.y(), round(box.width() * (end - start)), box.height())

    tags = row.tags
    if row.just_worn:
        painting.block(painter, box, "danger_ground", radius, "danger")  # orange would pass for the acting row's gold
        tags = (Tag("Armor broken" if row.just_worn == "broken" else "Armor damaged", "dying"), *tags)
    elif row.acting:
        painting.block(painter, box, "turn_ground", radius, "gold")
    elif not row.gone:
        painting.block(painter, box, "panel", radius)
    marker = "▶" if row.acting else "▷" if row.next else ""
    _text(painter, part(0.004, 0.036), marker, "turn", size * 0.7, 700, painting.CENTER)
    number = "" if row.initiative is None else str(row.initiative)
    _text(painter, part(0.03, 0.078), number, "turn" if row.acting else "dim", size * 0.85, 700, painting.RIGHT)
    stripe = part(0.088, 0.093).adjusted(0, box.height() // 5, 0, -box.height() // 5)
    painting.block(painter, stripe, "edge" if row.gone else SIDE_COLORS[row.side], 1)
    name = part(0.105, 0.39)
    if row.color:
        painting.block(painter, QRect(name.x(), box.center().y() - gap // 2, gap + 2, gap + 2), row.color, radius)
        name.setLeft(name.left() + gap * 3 // 2 + 2)
    if row.armor:
        _armor(painter, name.adjusted(0, round(box.height() / 2 + size * 0.25), 0, 0), row, size * 0.62)
        name.translate(0, -round(size * 0.4))
    long = theme.metrics(_size(size), 700).horizontalAdvance(row.name) > name.width()
    ink = "dim" if row.gone else "text"
    painting.text(painter, name, row.name, ink, _size(size * (0.75 if long else 1)), 700, struck=bool(row.gone))
    health = part(0.4, 0.545)
    if row.share is not None:
        bar = QRect(health.x(), round(box.center().y() + size * 0.5), health.width() - gap, max(3, gap // 2))
        painting.bar(painter, bar, row.share, painting.health_color(row.share))
        health.translate(0, -round(size * 0.22))
    color = "dim" if row.gone else "text" if row.share is not None else _WORDS.get(row.health, "danger")
    _text(painter, health, row.gone or row.health, color, size * (0.8 if len(row.health) < 11 else 0.64), 600)
    _tags(painter, part(0.555, 0.993), tags, size * 0.68)


def _armor(painter: QPainter, box: QRect, row: PlayerRow, size: float) -> None:
    box.setHeight(round(size * 1.3))
    x, side = box.x() + _text(painter, box, row.armor, "dim", size, 400) + round(size / 2), round(size * 0.7)
    step = side + max(2, side // 3)
    if x + row.limit * step > box.right():
        if row.limit:
            _text(painter, box.adjusted(x - box.x(), 0, 0, 0), f"{row.marks}/{row.limit}", "warning", size, 600)
        return
    for n in range(row.limit):
        pip = QRect(x + n * step, box.center().y() - side // 2 + 1, side, side)
        fill, edge = ("warning", "") if n < row.marks else ("", "dim")
        painting.block(painter, pip, fill, 2, edge)


def _tags(painter: QPainter, box: QRect, tags: tuple[Tag, ...], size: float) -> None:
    """On two lines of smaller text if one will not do. What is left over is counted."""
    words = [f"{tag.text} · {tag.rounds}" if tag.rounds else tag.text for tag in tags]
    small = min(size * 0.85, box.height() * 0.3)
    fitting = [s for s in (size, small) if sum(_chip_width(text, s) + s / 3 for text in words) <= box.width()]
    size, lines = (fitting[0], 1) if fitting else (small, 2)
    height, gap = round(size * 1.5), max(2, round(size / 4))
    x, line = box.x(), 0
    top = box.center().y() + 1 - (lines * height + (lines - 1) * 2) // 2
    for n, (tag, text) in enumerate(zip(tags, words, strict=True)):
        spare = _chip_width("+00", size) if n < len(tags) - 1 else 0
        width = min(_chip_width(text, size), box.width() - spare)
        if line + 1 < lines and x + width > box.right() + 1:
            x, line = box.x(), line + 1
        full = lines > 1 and line + 1 == lines and x + width + spare > box.right() + 1
        if full:
            text = f"+{len(tags) - n}"
        ground, ink = painting.TONES["plain" if full else _TONES[tag.kind]]
        chip = QRect(x, top + line * (height + 2), _chip_width(text, size) if full else width, height)
        painting.block(painter, chip, ground, height / 2 / theme.zoom)
        _text(painter, chip, text, "text" if ink == "dim" else ink, size, 600, painting.CENTER)
        if full:
            return
        x += width + gap


def _chip_width(words: str, size: float) -> int:
    return theme.metrics(_size(size), 600).horizontalAdvance(words) + round(size * 1.1)
