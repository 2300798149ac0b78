"""Paints whose turn it is on the players' screen: a framed card beside the rows, or a band above them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPen, QRadialGradient

from flatfoot.views.player_view import HitNews, PlayerView
from flatfoot.views.tokens import Token
from flatfoot_ui.players.board_text import Words, draw_run
from flatfoot_ui.players.qr_code import paint_qr_code
from flatfoot_ui.players.wear_banner import in_two_lines
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.colors import DARK
from flatfoot_ui.theme.current import theme
from flatfoot_ui.tokens.token_pixmap import draw_token

_GLOWS = {"enemy": "enemy", "character": "character", "ally": "healthy"}


class Arrival(NamedTuple):
    """How far the actor and the news have come, from 0 to 1."""

    actor: float = 1
    news: float = 1


def paint_card(painter: QPainter, box: QRect, view: PlayerView, link: str, arrival: Arrival) -> None:
    """With a link, the token shrinks to make room for its QR code."""
    lift = 10 if link else 0
    unit = min(box.height() / 100, box.width() / 68)
    pitch = min(box.height() / 100, unit * 1.15)  # a taller card spreads its strips
    inner = box.adjusted(round(3.2 * unit), 0, -round(3.2 * unit), 0)

    def band(top: float, height: float) -> QRect:
        """Return a strip of the card, by percentages of a card of the usual shape."""
        return QRect(
            inner.x(),
            round(box.center().y() + (top + height / 2 - 49) * pitch - height / 2 * unit),
            inner.width(),
            round(height * unit),
        )

    side = round((30 - lift * 0.8) * unit) // 8 * 8
    token = QRect(0, 0, side, side)
    token.moveCenter(band(15 - lift * 0.2, 32 - lift * 0.8).center())
    with _arriving(painter, token, arrival.actor):
        _acting_token(painter, box, token, view.acting_token or Token("character", "", "swords"))
    painter.setBrush(painting.NO_BRUSH)
    painter.setPen(QPen(_faded("gold", 0.45), max(1, unit / 6)))
    for inset in (0, round(0.5 * unit)):
        painter.drawRect(box.adjusted(inset, inset, -inset, -inset))
    heading = Words(_round_title(view), "text", 5 * unit, 600, "caps").shrunk_to(inner.width())
    heading.draw(painter, band(3, 7), painting.CENTER)
    _flourishes(painter, band(3, 7), heading.width / 2 + 2.5 * unit, unit)
    name = Words(view.acting, "turn", 12 * unit, 700, "caps").shrunk_to(inner.width(), 0.3)
    with _arriving(painter, band(50 - lift * 1.1, 13), arrival.actor):
        name.draw(painter, band(50 - lift * 1.1, 13), painting.CENTER)
    _next(painter, band(65 - lift * 1.3, 7), view, centered=True)

    def rule(top: float) -> None:
        painter.fillRect(band(top, 0).adjusted(0, 0, 0, max(1, round(unit / 6))), _faded("gold", 0.35))

    if lines := _news(view) or _last_hit(view):
        rule(77 - lift * 1.6)
        room = band(79 - lift * 1.7, 18 - lift * 0.3)
        with _arriving(painter, room, arrival.news):
            _paint_news(painter, room, lines)
    if link:
        rule(77.5)
        paint_invitation(painter, band(79, 16.5), link)


def paint_invitation(painter: QPainter, box: QRect, link: str) -> None:
    side = box.height()
    paint_qr_code(painter, QRect(box.x(), box.y(), side, side), link)
    upper = box.adjusted(side + side // 6, side // 4, 0, -side // 2)
    Words("Join on your phone", "text", side / 5, 600).shrunk_to(upper.width()).draw(painter, upper)
    Words("Use the table's Wi-Fi", "dim", side / 5).shrunk_to(upper.width()).draw(
        painter, upper.translated(0, side // 4)
    )


def paint_band(painter: QPainter, box: QRect, view: PlayerView, link: str, arrival: Arrival) -> None:
    """Paint the same on two lines. News has the middle of a wide band, and the whole of a narrow one."""
    height, wide = box.height(), box.width() > 9 * box.height()
    if link:
        paint_qr_code(painter, QRect(box.right() - height, box.y(), height, height), link)
        box = box.adjusted(0, 0, -height - height // 4, 0)
    left = 0
    if view.acting_token:
        side = round(height * 0.86)
        token = QRect(box.x(), box.y() + (height - side) // 2, side, side)
        with _arriving(painter, token, arrival.actor):
            draw_token(painter, token, view.acting_token)
        left = side + height // 5
    third = box.width() // 3
    main = box.adjusted(left, 0, -2 * third if wide else 0, 0)
    upper = QRect(main.x(), main.y(), main.width(), round(height * 0.34))
    lower = main.adjusted(0, upper.height(), 0, 0)
    if lines := (_news(view) or _last_hit(view)) if wide else _news(view):
        room = box.adjusted(third + height // 5, 0, -third, 0) if wide else main
        with _arriving(painter, room, arrival.news):
            _paint_news(painter, room, lines)
        if not wide:
            return
    Words(_round_title(view), "text", height * 0.25, 600, "caps").draw(painter, upper)
    Words(view.acting, "turn", height * 0.56, 700, "caps").shrunk_to(lower.width(), 0.4).draw(painter, lower)
    right = box.adjusted(2 * third + height // 5, height // 4, 0, -height // 4)
    _next(painter, right if wide else upper.adjusted(round(height * 1.3), 0, 0, 0), view, centered=False)


@contextmanager
def _arriving(painter: QPainter, box: QRect, share: float) -> Iterator[None]:
    """Paint what has come only this far: fainter, and a little below its place."""
    painter.save()
    painter.setOpacity(0.25 + 0.75 * share)
    painter.translate(0, round((1 - share) * box.height() / 16))
    yield
    painter.restore()


def _round_title(view: PlayerView) -> str:
    return f"Round {view.round}" if view.round else "Before the fight"


def _faded(color: str, alpha: float) -> QColor:
    faded = QColor(theme.color(color))
    faded.setAlphaF(alpha)
    return faded


def _acting_token(painter: QPainter, card: QRect, box: QRect, token: Token) -> None:
    center, radius = QRectF(box).center(), box.width() / 2
    glow = QRadialGradient(center, radius * 2.1)
    glow.setColorAt(0.3, _faded(_GLOWS[token.side], 0.45 if token.side == "enemy" and theme.colors is DARK else 0.18))
    glow.setColorAt(1, _faded(_GLOWS[token.side], 0))
    reach = round(radius * 1.1)
    painter.fillRect(box.adjusted(-reach, -reach, reach, reach) & card, glow)
    painter.setRenderHint(painting.SMOOTH)
    painter.setBrush(painting.NO_BRUSH)
    for share, alpha, width in ((1.09, 1, radius / 50), (1.17, 0.35, 1)):
        painter.setPen(QPen(_faded("gold", alpha), max(1, width)))
        painter.drawEllipse(center, radius * share, radius * share)
    draw_token(painter, box, token)


def _flourishes(painter: QPainter, line: QRect, gap: float, unit: float) -> None:
    """Paint a gold rule that fades outward on each side of a centered heading."""
    center = QRectF(line).center()
    if gap >= line.width() / 2:
        return
    for direction in (-1, 1):
        near = center + QPointF(direction * gap, -unit / 7)
        far = center + QPointF(direction * line.width() / 2, unit / 7)
        fading = QLinearGradient(near, far)
        fading.setColorAt(0, theme.color("gold"))
        fading.setColorAt(1, _faded("gold", 0))
        painter.fillRect(QRectF(near, far).normalized(), fading)


def _next(painter: QPainter, box: QRect, view: PlayerView, *, centered: bool) -> None:
    """Paint who is next, in the middle of the box or at its right."""
    if not view.next_token:
        return
    side, gap = box.height(), box.height() // 4
    lead = Words("Next", "dim", side * 0.72, 400, "book", italic=True)
    room = box.width() - lead.width - side - 2 * gap
    name = Words(view.next, "text", side * 0.72, 700, "book").shrunk_to(room)
    spare = max(room - name.width - 2, 0)
    x = box.x() + (spare // 2 if centered else spare)
    x += lead.draw(painter, QRect(x, box.y(), lead.width + gap, side)) + gap
    draw_token(painter, QRect(x, box.y(), side, side), view.next_token)
    name.draw(painter, box.adjusted(x + side + gap - box.x(), 0, 0, 0))


def _news(view: PlayerView) -> list[list[Words]]:
    """Return the lines that announce a critical hit and worn armor. Their sizes are shares of the room's height."""
    lines = []
    if hit := view.critical:
        amount = f" {hit.damage}" if hit.damage else ""
        lines.append(
            [Words("Critical!", "heading", 0.5, 700, "book", italic=True), Words(amount, "text", 0.5, 700, "book")]
        )
        lines.append([Words(hit.text, "text", 0.2, 400, "book")])
    if view.wear:
        broken = any(news.broken for news in view.wear)
        if not lines:
            lines.append(
                [Words("Armor broken!" if broken else "Armor damaged", "heading", 0.4, 700, "book", italic=True)]
            )
        sentences = in_two_lines([news.text for news in view.wear])
        lines += [[Words(sentence, "text", 0.2, 600, "book")] for sentence in sentences]
    return lines


def _hit_words(hit: HitNews, size: float) -> Words:
    return Words(f"{hit.text} for {hit.damage}" if hit.damage else hit.text, "text", size, 400, "book")


def _last_hit(view: PlayerView) -> list[list[Words]]:
    return [[Words("Last hit", "dim", 0.22, 700, "caps")], [_hit_words(view.hit, 0.26)]] if view.hit else []


def _paint_news(painter: QPainter, box: QRect, lines: list[list[Words]]) -> None:
    leading = 1.3
    scale = box.height() / max(1, sum(line[0].pixels * leading for line in lines))
    top = box.y() + round(box.height() - scale * sum(line[0].pixels * leading for line in lines)) // 2
    for line in lines:
        height = round(line[0].pixels * scale * leading)
        draw_run(
            painter, QRect(box.x(), top, box.width(), height), [words.scaled(scale) for words in line], centered=True
        )
        top += height
