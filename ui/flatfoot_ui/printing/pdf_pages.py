"""HTML as the pages of a PDF, on the paper of the GM's country."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QImage,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)

from flatfoot_ui.theme.colors import LIGHT
from flatfoot_ui.theme.current import theme
from flatfoot_ui.theme.fonts import BOOK_FAMILY

_STYLE = f"""
.title, .part, .column, .book {{ font-family: {BOOK_FAMILY}; }}
.title, .part {{ color: {LIGHT.heading}; font-weight: 600; font-variant: small-caps; }}
.title {{ font-size: 26px; margin: 0; }}
.part {{ font-size: 16px; margin-top: 14px; margin-bottom: 3px; }}
.column {{ color: {LIGHT.dim}; font-size: 11px; font-weight: 600; font-variant: small-caps; }}
"""
GAP = 14  # between cards
SCALES = (1, 0.9, 0.8)  # for a card that is as wide as the page; smaller print could not be read at a table


class PagePiece(Struct, frozen=True):
    """A part of a document, and where on which page it is drawn."""

    document: QTextDocument
    part: QRectF
    page: int
    corner: QPointF
    scale: float = 1

    @property
    def box(self) -> QRectF:
        return QRectF(self.corner, self.part.size() * self.scale)


def pdf(html: str, title: str, widths: Sequence[int], style: str = "", cards: Sequence[str] = ()) -> bytes:
    """Return the PDF. The HTML is laid out at each of the widths in turn, until it fits one page."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageLayout(_paper())
    writer.setTitle(title)
    size, pieces = laid_out(html, _sizes(widths), style, cards)
    with QPainter(writer) as painter:
        painter.scale(writer.width() / size.width(), writer.width() / size.width())
        page = 0
        for piece in sorted(pieces, key=lambda piece: piece.page):
            if piece.page > page:
                page = piece.page
                writer.newPage()
            _draw(piece, painter)
    return bytes(buffer.data().data())


def page_images(html: str, widths: Sequence[int], style: str, pixels: int, most: int) -> tuple[list[QImage], int]:
    """Return the first pages of that PDF as pictures so many pixels wide, and the number of all its pages."""
    size, pieces = laid_out(html, _sizes(widths), style, ())
    sheet, printed, images = _paper().fullRect(), _paper().paintRect(), []
    scale = pixels / sheet.width()
    for piece in pieces[:most]:
        image = QImage(pixels, round(sheet.height() * scale), QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(QColor("white"))
        with QPainter(image) as painter:
            painter.translate(printed.topLeft() * scale)
            painter.scale(printed.width() * scale / size.width(), printed.width() * scale / size.width())
            _draw(piece, painter)
        images.append(image)
    return images, len(pieces)


def _paper() -> QPageLayout:
    letter = QLocale.system().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
    size = QPageSize(QPageSize.PageSizeId.Letter if letter else QPageSize.PageSizeId.A4)
    return QPageLayout(size, QPageLayout.Orientation.Portrait, QMarginsF(15, 14, 15, 14), QPageLayout.Unit.Millimeter)


def _sizes(widths: Sequence[int]) -> list[QSizeF]:
    printed = _paper().paintRect()
    return [QSizeF(width, width * printed.height() / printed.width()) for width in widths]


def _draw(piece: PagePiece, painter: QPainter) -> None:
    context = QAbstractTextDocumentLayout.PaintContext()
    context.palette.setColor(QPalette.ColorRole.Text, QColor("black"))  # whatever the window's theme
    context.clip = piece.part
    painter.save()
    painter.translate(piece.corner)
    painter.scale(piece.scale, piece.scale)
    painter.translate(-piece.part.topLeft())
    painter.setClipRect(piece.part)
    piece.document.documentLayout().draw(painter, context)
    painter.restore()


def laid_out(html: str, sizes: Sequence[QSizeF], style: str, cards: Sequence[str]) -> tuple[QSizeF, list[PagePiece]]:
    """Lay out the HTML, and then each card whole in two columns. A card too long for a column takes a page's width."""
    document = _document(html, style)
    for size in sizes:
        document.setPageSize(size)
        if document.pageCount() == 1:
            break
    pieces, half = _paged(document, 0), (size.width() - GAP) / 2
    for card in (_document(card, style) for card in cards):
        for width, scale in ((half, 1), *((size.width(), scale) for scale in SCALES)):
            card.setTextWidth(width / scale)
            if card.size().height() * scale <= size.height():
                whole = PagePiece(card, QRectF(QPointF(), card.size()), 0, QPointF(), scale)
                pieces.append(_placed(whole, (0, half + GAP) if width == half else (0,), pieces, size.height()))
                break
        else:
            card.setPageSize(size)
            pieces += _paged(card, max(piece.page for piece in pieces) + 1)
    return size, pieces


def _document(html: str, style: str) -> QTextDocument:
    font, document = QFont(theme.font(12)), QTextDocument()
    font.setPixelSize(12)
    document.setDefaultFont(font)
    document.setUseDesignMetrics(True)
    document.setDefaultStyleSheet(_STYLE + style)
    document.setHtml(html)
    _avoid_bold(document)
    return document


def _avoid_bold(document: QTextDocument) -> None:
    """Make bold text semibold. Qt's PDF writer thickens a variable font's bold a second time, which blots it."""
    semibold, cursor = QTextCharFormat(), QTextCursor(document)
    semibold.setFontWeight(QFont.Weight.DemiBold)
    cursor.beginEditBlock()
    block = document.begin()
    while block.isValid():
        for run in block.textFormats():
            if run.format.fontWeight() >= QFont.Weight.Bold:
                cursor.setPosition(block.position() + run.start)
                cursor.setPosition(block.position() + run.start + run.length, QTextCursor.MoveMode.KeepAnchor)
                cursor.mergeCharFormat(semibold)
        block = block.next()
    cursor.endEditBlock()


def _paged(document: QTextDocument, first: int) -> list[PagePiece]:
    size, end = document.pageSize(), document.documentLayout().blockBoundingRect(document.lastBlock()).bottom()
    parts = [QRectF(QPointF(0, n * size.height()), size) for n in range(document.pageCount())]
    parts[-1].setBottom(min(parts[-1].bottom(), max(end, parts[-1].top()) + document.documentMargin()))
    return [PagePiece(document, part, first + n, QPointF()) for n, part in enumerate(parts)]


def _placed(card: PagePiece, lefts: Sequence[float], pieces: Sequence[PagePiece], height: float) -> PagePiece:
    """Return the card at the first place with room, which may be a gap on an earlier page."""
    part, pages = card.box, max(piece.page for piece in pieces) + 1
    for page in range(pages):
        taken = [piece.box for piece in pieces if piece.page == page]
        top, left = min((_floor(taken, left, left + part.width()), left) for left in lefts)
        if top + part.height() <= height:
            return replace(card, page=page, corner=QPointF(left, top))
    return replace(card, page=pages)


def _floor(taken: Sequence[QRectF], left: float, right: float) -> float:
    return max((box.bottom() + GAP for box in taken if box.left() < right and box.right() > left), default=0)
