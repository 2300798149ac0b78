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
from flatfoot.exchange.import_result import (
    Failure,
    ImportedCreatures,
    ImportResult,
    Progress,
    gather,
)
from flatfoot.fight.change_rules import under_new_rules
from flatfoot.rules.refusal import Refusal, quoted
from flatfoot.rules.ruleset import RuleSet

_SQLITE = b"SQLite format 3\x00"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_UNNAMED = "Unnamed creature"
_SHOWN_FAILURES = 3


def read_path(path: Path, progress: Progress | None = None) -> ImportResult:
    """Read one file. `progress(done, total)` is called now and then, and may raise to cancel."""
    try:
        with path.open("rb") as file:
            data = file.read(len(_SQLITE))
            if data == _SQLITE:
                return _refuse_if_empty(own_formats.read_campaign(path, progress))
            if path.stat().st_size > LARGEST or len(data := data + file.read(LARGEST)) > LARGEST:
                raise too_large()
    except OSError as error:
        raise Refusal(f"Could not read {path}: {error.strerror or error}.") from None
    if data.startswith(_WORKBOOKS):
        from flatfoot.bestiary.readers.tables import workbook

        return _refuse_if_empty(gather(workbook.read(data), progress))
    if (text := text_of(data)) is None:
        raise recognize.unknown_format()
    return read_text(text, progress, name=path.stem)


def text_of(data: bytes) -> str | None:
    """Decode a file's bytes, or return None if they are not text."""
    from charset_normalizer import from_bytes

    # Stat lines look like noise to the library, so it is given next to nothing to judge: what decodes is right.
    decoded = from_bytes(data, steps=1, chunk_size=1, threshold=100, cp_isolation=_ENCODINGS).best()
    return None if decoded is None else str(decoded)


def read_paths(paths: Sequence[Path], rules: RuleSet, progress: Progress | None = None) -> ImportResult:
    """Read several files as one import, with wounds counted under `rules`. A file that is refused is one failure."""
    if len(paths) == 1:
        return read_path(paths[0], progress)
    results, failures, collected = [], [], ImportedCreatures()
    for done, path in enumerate(paths):
        try:
            results.append(read_path(path, lambda *_, done=done: progress and progress(done, len(paths))))
        except Refusal as refusal:
            failures.append(Failure(path.name, str(refusal)))
    for imported in results:
        failures += imported.failures
        for entry in imported.creatures:
            collected.add(
                replace(entry, member=entry.member and under_new_rules(entry.member, imported.rules or rules, rules))
            )
    formats = ", ".join(dict.fromkeys(imported.format for imported in results)) or "no known format"
    encounters = [encounter for imported in results for encounter in imported.encounters]
    notes = list(dict.fromkeys(note for imported in results for note in imported.notes))
    return _refuse_if_empty(ImportResult(formats, collected.creatures, encounters, failures, notes))


@contextmanager
def _garbage_collection_paused() -> Iterator[None]:
    """Pause the garbage collector, because a large file makes a million objects and no garbage.

    This sets the threshold, since backups use `gc.disable` and `gc.enable`.
    """
    usual = gc.get_threshold()
    gc.set_threshold(0)
    try:
        yield
    finally:
        if usual[0]:  # or else another import is under way, and restores it
            gc.set_threshold(*usual)


@_garbage_collection_paused()
def read_text(text: str, progress: Progress | None = None, *, name: str = _UNNAMED) -> ImportResult:
    """Read pasted text or a file's text. `name` is for a stat block that comes without one."""
    if len(text) > LARGEST:
        raise too_large()
    if not text.strip():
        raise Refusal("There is nothing to import: it is empty.")
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not (json := recognize.json_in(text)):
        return _refuse_if_empty(gather(recognize.find_in_text(text, name), progress))
    document = load_json(json)
    if export_creatures.FORMAT_KEY in document:
        return _refuse_if_empty(own_formats.read_export(document, progress))
    return _refuse_if_empty(gather(recognize.find_in_json(document, name), progress))


def _refuse_if_empty(imported: ImportResult) -> ImportResult:
    if imported.creatures or imported.encounters:
        return imported
    causes = "".join(f" {quoted(failure.name)}: {failure.cause}" for failure in imported.failures[:_SHOWN_FAILURES])
    raise Refusal(f"No creature was found in this file ({imported.format}).{causes}")
