"""Reads a picture from a file, a drop or the clipboard, and scales it down to a token."""

from pathlib import Path, PurePosixPath

from PySide6.QtCore import QBuffer, QByteArray, QIODevice, QMimeData, QRect, QSize, Qt
from PySide6.QtGui import QColorSpace, QImage, QImageReader, QImageWriter, QPainter

from flatfoot.rules.refusal import Refusal, quoted
from flatfoot.windows_files import reason

MOST_MEGABYTES = 20
MOST_MEGAPIXELS = 50
TOKEN_PIXELS = 384  # enough for the acting token on a TV
_JPEG_QUALITY = 88
_FORMATS = ("jpeg", "png", "webp", "gif", "bmp", "tiff")
SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff")
_UNREAD_SUFFIXES = (".avif", ".heic", ".jxl", ".psd", ".svg")  # meant as pictures, so they get a picture's refusal
_KINDS = "Use a JPEG, PNG, WebP, GIF, BMP or TIFF file."


def offers_picture(data: QMimeData) -> bool:
    """Return whether a drop or the clipboard is meant as a picture, and not as something to import.

    A spreadsheet or a word processor copies a picture of the text along with the text.
    """
    if urls := data.urls():
        if PurePosixPath(urls[0].path()).suffix.lower() in SUFFIXES + _UNREAD_SUFFIXES:
            return True
        return not urls[0].isLocalFile() and _has_image(data)
    return _has_image(data) and (not data.text().strip() or data.text().startswith(("http", "data:")))


def picture_in(data: QMimeData) -> bytes:
    """Return the token's picture from a drop or the clipboard."""
    return _as_token(image_in(data, TOKEN_PIXELS))


def picture_from_file(path: Path) -> bytes:
    return _as_token(image_from_file(path, TOKEN_PIXELS))


def image_in(data: QMimeData, pixels: int) -> QImage:
    """Return the picture from a drop or the clipboard. A file's is read with at most `pixels` on its shorter side."""
    files = [url.toLocalFile() for url in data.urls() if url.isLocalFile()]
    if len(files) > 1:
        raise Refusal(f"One picture is wanted, and these are {len(files)} files.")
    if files:
        return image_from_file(Path(files[0]), pixels)
    for kind in _FORMATS:
        if data.hasFormat(f"image/{kind}"):
            return _image_from_bytes(data.data(f"image/{kind}"), "That picture", pixels)
    if data.hasImage() and isinstance(image := data.imageData(), QImage) and not image.isNull():
        _check_pixels(image.size(), "That picture")
        return image
    if data.hasUrls():
        raise Refusal("That is only a link to a picture. Copy the picture itself, or save it and drop the file.")
    raise Refusal("There is no picture to paste. Copy one first.")


def image_from_file(path: Path, pixels: int) -> QImage:
    name = quoted(path.name)
    try:
        if not path.is_file():
            raise Refusal(f"{name} is not a file.")
        _check_bytes(path.stat().st_size, name)
        content = path.read_bytes()
    except OSError as error:
        raise Refusal(f"{name} cannot be read: {reason(error)}.") from None
    return _image_from_bytes(QByteArray(content), name, pixels)


def _has_image(data: QMimeData) -> bool:
    return data.hasImage() or any(data.hasFormat(f"image/{kind}") for kind in _FORMATS)


def _image_from_bytes(content: QByteArray, name: str, pixels: int) -> QImage:
    _check_bytes(content.size(), name)
    buffer = QBuffer()
    buffer.setData(content)
    buffer.open(QIODevice.OpenModeFlag.ReadOnly)
    reader = QImageReader(buffer)
    try:
        return _decoded(reader, name, pixels)
    finally:
        reader.setFileName("")  # ends the decoder now: TIFF's crashes if the buffer is freed first


def _decoded(reader: QImageReader, name: str, pixels: int) -> QImage:
    """Read the size from the header first, so that a huge picture is refused before it is decoded."""
    reader.setAutoTransform(True)
    if reader.format().toStdString() not in _FORMATS:
        raise Refusal(f"{name} is not a picture that Flatfoot can read. {_KINDS}")
    size = reader.size()
    _check_pixels(size, name)
    if min(size.width(), size.height()) > pixels:
        reader.setScaledSize(size.scaled(pixels, pixels, Qt.AspectRatioMode.KeepAspectRatioByExpanding))
    image = QImage() if size.isEmpty() else reader.read()
    if image.isNull():
        raise Refusal(f"{name} is damaged, and cannot be read as a picture.")
    return image


def _check_bytes(count: int, name: str) -> None:
    if count > MOST_MEGABYTES * 2**20:
        raise Refusal(f"{name} is larger than {MOST_MEGABYTES} MB, the most for a picture.")


def _check_pixels(size: QSize, name: str) -> None:
    if size.width() * size.height() > MOST_MEGAPIXELS * 10**6:
        raise Refusal(
            f"{name} is {size.width():,} by {size.height():,} pixels. "
            f"A picture can have {MOST_MEGAPIXELS} megapixels at most."
        )


def _as_token(image: QImage) -> bytes:
    """Cut a square from the middle, or from near the top of a tall picture, where the face is. Drop any metadata."""
    side = min(image.width(), image.height())
    square = image.copy(QRect((image.width() - side) // 2, (image.height() - side) // 5, side, side))
    if side > TOKEN_PIXELS:
        square = square.scaled(TOKEN_PIXELS, TOKEN_PIXELS, mode=Qt.TransformationMode.SmoothTransformation)
    square.setDevicePixelRatio(1)
    clean = QImage(square.size(), QImage.Format.Format_ARGB32)
    clean.fill(Qt.GlobalColor.transparent)
    if square.colorSpace().isValid():
        square.convertToColorSpace(QColorSpace(QColorSpace.NamedColorSpace.SRgb))
    with QPainter(clean) as painter:
        painter.drawImage(0, 0, square)
    opaque = clean == clean.convertToFormat(QImage.Format.Format_RGB32).convertToFormat(QImage.Format.Format_ARGB32)
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QImageWriter(buffer, b"jpeg" if opaque else b"png")
    if opaque:
        writer.setQuality(_JPEG_QUALITY)
    if not writer.write(clean):
        raise Refusal(f"The picture could not be scaled down: {writer.errorString()}.")
    return bytes(buffer.data().data())
