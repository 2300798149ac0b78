"""The sheets of an Excel or OpenDocument workbook, as tables of text."""

import io
import re
import warnings
import zipfile
import zlib

from python_calamine import CalamineError, CalamineWorkbook

from flatfoot.bestiary.readers.common.found_creatures import LARGEST, FoundInFile, too_large
from flatfoot.bestiary.readers.tables.table_rows import read_tables
from flatfoot.rules.refusal import Refusal

_CELL = re.compile(rb"<(?:\w{1,8}:)?c [^<>]{0,80}?r=\"([A-Z]{1,3})(\d{1,7})\"[^<>]{0,80}(?<!/)>")
_MOST_CELLS = 10_000_000


def read(data: bytes) -> FoundInFile:
    try:
        if data.startswith(b"PK"):
            _check_size(zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # about merged cells, unused here
            sheets = [book.get_sheet_by_name(name).to_python() for name in book.sheet_names]
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise Refusal(f"The file is not a workbook that can be read: {error}.") from None
    return read_tables([[_text(cell) for cell in row] for row in rows] for rows in sheets)


def _check_size(archive: zipfile.ZipFile) -> None:
    """Refuse a workbook that is too large.

    A sheet is loaded as a full rectangle, so one stray cell in a far corner would take gigabytes.
    """
    if sum(member.file_size for member in archive.infolist()) > LARGEST:
        raise too_large()
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and (cells := _CELL.findall(archive.read(name))):
            letters = max((column for column, _ in cells), key=lambda column: (len(column), column))
            width = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
            height = max(int(row) for _, row in cells)
            if width * height > _MOST_CELLS:
                raise Refusal(f"A sheet reaches to {letters.decode()}{height}. Clear the cells outside the table.")


def _text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
