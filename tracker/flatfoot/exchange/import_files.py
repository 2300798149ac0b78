"""Reads a file or pasted text in any format that Flatfoot knows. Nothing is stored until a plan's command is run."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from flatfoot.bestiary.readers import recognize
from flatfoot.bestiary.readers.common.found_creatures import LARGEST, too_large
from flatfoot.bestiary.readers.common.json_node import load_json
from flatfoot.exchange import export_creatures, own_formats
from flatfoot.exchange.import_plan import Item, Plan, plan
from flatfoot.exchange.import_result import (
    Failure,
    ImportedCreatures,
    ImportResult,
    Progress,
    as_party,
    gather,
)
from flatfoot.fight.change_rules import under_new_rules
from flatfoot.rules.refusal import Refusal, quoted
from flatfoot.rules.ruleset import RuleSet

__all__ = [
    "Failure",
    "ImportResult",
    "Item",
    "Plan",
    "as_party",
    "plan",
    "read_path",
    "read_paths",
    "read_text",
]

_SQLITE = b"SQLite format 3\x00"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_UNNAMED = "Unnamed creature"
_SHOWN_FAILURES = 3


def read_path(path: Path, progress: Progress | None = None) -> ImportResult:
    """`progress(done, total)` is called now and then, and may raise to cancel."""
    try:
        with path.open("rb") as file:
            data = file.read(len(_SQLITE))
            if data == _SQLITE:
                return _with_creatures(own_formats.read_campaign(path, progress))
            if path.stat().st_size > LARGEST or len(data := data + file.read(LARGEST)) > LARGEST:
                raise too_large()
    except OSError as error:
        raise Refusal(f"Could not read {path}: {error.strerror or error}.") from None
    if data.startswith(_WORKBOOKS):
        from flatfoot.bestiary.readers.tables import workbook

        return _with_creatures(gather(workbook.read(data), progress))
    if (text := text_of(data)) is None:
        raise recognize.unknown_format()
    return read_text(text, progress, name=path.stem)


def text_of(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    # Stat lines look like noise to the library, so it is given next to nothing to judge: what decodes is right.
    decoded = from_bytes(data, steps=1, chunk_size=1, threshold=100, cp_isolation=_ENCODINGS).best()
    return None if decoded is None else str(decoded)


def read_paths(paths: Sequence[Path], rules: RuleSet, progress: Progress | None = None) -> ImportResult:
    """Several files as one import, with wounds counted under `rules`. A file that is refused is one failure."""
    if len(paths) == 1:
        return read_path(paths[0], progress)
    hauls, failures, roster = [], [], ImportedCreatures()
    for done, path in enumerate(paths):
        try:
            hauls.append(read_path(path, lambda *_, done=done: progress and progress(done, len(paths))))
        except Refusal as refusal:
            failures.append(Failure(path.name, str(refusal)))
    for imported in hauls:
        failures += imported.failures
        for catch in imported.creatures:
            roster.add(
                replace(catch, member=catch.member and under_new_rules(catch.member, imported.rules or rules, rules))
            )
    formats = ", ".join(dict.fromkeys(imported.format for imported in hauls)) or "no known format"
    encounters = [encounter for imported in hauls for encounter in imported.encounters]
    notes = list(dict.fromkeys(note for imported in hauls for note in imported.notes))
    return _with_creatures(ImportResult(formats, roster.catches, encounters, failures, notes))


@contextmanager
def _uncollected() -> Iterator[None]:
    """A large file is a million objects, and no garbage. The threshold is used, since backups own the switch."""
    usual = gc.get_threshold()
    gc.set_threshold(0)
    try:
        yield
    finally:
        if usual[0]:  # or else another import is under way, and restores it
            gc.set_threshold(*usual)


@_uncollected()
def read_text(text: str, progress: Progress | None = None, *, name: str = _UNNAMED) -> ImportResult:
    """`name` is for a stat block that comes without one."""
    if len(text) > LARGEST:
        raise too_large()
    if not text.strip():
        raise Refusal("There is nothing to import: it is empty.")
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not (json := recognize.json_in(text)):
        return _with_creatures(gather(recognize.find_in_text(text, name), progress))
    document = load_json(json)
    if export_creatures.MARK in document:
        return _with_creatures(own_formats.read_export(document, progress))
    return _with_creatures(gather(recognize.find_in_json(document, name), progress))


def _with_creatures(imported: ImportResult) -> ImportResult:
    if imported.creatures or imported.encounters:
        return imported
    causes = "".join(f" {quoted(failure.name)}: {failure.cause}" for failure in imported.failures[:_SHOWN_FAILURES])
    raise Refusal(f"No creature was found in this file ({imported.format}).{causes}")
