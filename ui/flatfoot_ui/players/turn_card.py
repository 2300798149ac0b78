"""Paints whose turn it is on the players' screen: a framed card beside the rows, or a band above them."""

from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPen, QRadialGradient

from flatfoot.views.player_view import PlayerView
from flatfoot.views.tokens import Token
from flatfoot_ui.players.board_text import Words, draw_run
from flatfoot_ui.players.wear_banner import in_two_lines
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.colors import DARK
from flatfoot_ui.theme.current import theme
from flatfoot_ui.tokens.token_pixmap import draw_token

_GLOWS = {"enemy": "enemy", "character": "character", "ally": "healthy"}


def paint_card(painter: QPainter, box: QRect, view: PlayerView) -> None:
    unit = min(box.height() / 100, box.width() / 68)
    inner = box.adjusted(round(3.2 * unit), 0, -round(3.2 * unit), 0)

    def band(top: float, height: float) -> QRect:
        """Return a strip of the card, by percentages of a card of the usual shape."""
        return QRect(inner.x(), round(box.center().y() + (top - 48) * unit), inner.width(), round(height * unit))

    side = round(30 * unit) // 8 * 8
    token = QRect(0, 0, side, side)
    token.moveCenter(band(15, 32).center())
    _acting_token(painter, box, token, view.acting_token or Token("character", "", "swords"))
    painter.setBrush(painting.NO_BRUSH)
    painter.setPen(QPen(_faded("gold", 0.45), max(1, unit / 6)))
    for inset in (0, round(0.5 * unit)):
        painter.drawRect(box.adjusted(inset, inset, -inset, -inset))
    heading = Words(_round_title(view), "text", 5 * unit, 600, "caps").shrunk_to(inner.width())
    heading.draw(painter, band(3, 7), painting.CENTER)
    _flourishes(painter, band(3, 7), heading.width / 2 + 2.5 * unit, unit)
    Words(view.acting, "turn", 12 * unit, 700, "caps").shrunk_to(inner.width(), 0.3).draw(
        painter, band(50, 13), painting.CENTER
    )
    _next(painter, band(65, 7), view, centered=True)
    if lines := _news(view):
        painter.fillRect(band(77, 0).adjusted(0, 0, 0, max(1, round(unit / 6))), _faded("gold", 0.35))
        _paint_news(painter, band(79, 18), lines)


def paint_band(painter: QPainter, box: QRect, view: PlayerView) -> None:
    """Paint the same on two lines. News takes the place of the second, or of who is next in a wide band."""
    height, wide = box.height(), box.width() > 9 * box.height()
    left = 0
    if view.acting_token:
        side = round(height * 0.86)
        draw_token(painter, QRect(box.x(), box.y() + (height - side) // 2, side, side), view.acting_token)
        left = side + height // 5
    main = box.adjusted(left, 0, -box.width() // 2 if wide else 0, 0)
    upper = QRect(main.x(), main.y(), main.width(), round(height * 0.34))
    lower = main.adjusted(0, upper.height(), 0, 0)
    aside = box.adjusted(box.width() // 2, 0, 0, 0) if wide else upper.adjusted(round(height * 1.3), 0, 0, 0)
    lines = _news(view)
    if lines and not wide:
        _paint_news(painter, main, lines)
        return
    Words(_round_title(view), "text", height * 0.25, 600, "caps").draw(painter, upper)
    Words(view.acting, "turn", height * 0.56, 700, "caps").shrunk_to(lower.width(), 0.4).draw(painter, lower)
    if lines:
        _paint_news(painter, aside, lines)
    else:
        _next(painter, aside.adjusted(0, height // 4, 0, -height // 4) if wide else aside, view, centered=False)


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


def _paint_news(painter: QPainter, box: QRect, lines: list[list[Words]]) -> None:
    leading = 1.3
    scale = box.height() / max(1, sum(line[0].pixels * leading for line in lines))
    top = box.y()
    for line in lines:
        height = round(line[0].pixels * scale * leading)
        draw_run(
            painter, QRect(box.x(), top, box.width(), height), [words.scaled(scale) for words in line], centered=True
        )
        top += height
