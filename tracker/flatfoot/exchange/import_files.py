"""Reads a file or pasted text in any format that Flatfoot knows. Nothing is stored until a plan's command is run."""

import gc
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from flatfoot.bestiary.building import UNNAMED
from flatfoot.bestiary.readers import recognize
from flatfoot.bestiary.readers.common.found_creatures import LARGEST, too_large
from flatfoot.bestiary.readers.common.json_node import load_json
from flatfoot.exchange import export_creatures, own_formats
from flatfoot.exchange.counted_encounters import CreatureNames, KnownCreatures, prepared
from flatfoot.exchange.import_result import (
    EmptyImport,
    Failure,
    ImportedCreatures,
    ImportResult,
    Progress,
    gather,
)
from flatfoot.fight.change_rules import under_new_rules
from flatfoot.rules.refusal import Refusal, quoted
from flatfoot.rules.ruleset import RuleSet
from flatfoot.windows_files import reason

_SQLITE = b"SQLite format 3\x00"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_SIGNATURE = 1024  # bytes, within which a PDF names itself
_BUNDLED = KnownCreatures()
_OTHER_BREAKS = re.compile("[\v\f\x85\u2028\u2029]")
_GARBLED = re.compile("[À-ÖØ-öø-ÿ]{5}")
_OTHER_ALPHABET = (
    "Some words look garbled, as those of another alphabet do when read as Windows-1252. Save the file as UTF-8."
)
_SHOWN_FAILURES = 3


def read_path(path: Path, progress: Progress | None = None, known: KnownCreatures = _BUNDLED) -> ImportResult:
    """Read one file. `progress(done, total)` is called now and then, and may raise to cancel."""
    return _finished(_read_file(path, progress), known)


def _read_file(path: Path, progress: Progress | None) -> ImportResult:
    try:
        with path.open("rb") as file:
            data = file.read(len(_SQLITE))
            if data == _SQLITE:
                return own_formats.read_campaign(path, progress)
            if path.stat().st_size > LARGEST or len(data := data + file.read(LARGEST)) > LARGEST:
                raise too_large()
    except OSError as error:
        raise Refusal(f"Could not read {path}: {reason(error)}.") from None
    if data.startswith(_WORKBOOKS):
        from flatfoot.bestiary.readers.tables import workbook

        return gather(workbook.read(data), progress)
    if b"%PDF-" in data[:_SIGNATURE]:
        raise Refusal("This is a PDF, which is not read. Select its text in your viewer, copy it, and paste that.")
    if (text := text_of(data)) is None:
        raise recognize.unknown_format()
    imported = _read(text, progress, path.stem)
    return replace(imported, notes=[*imported.notes, _OTHER_ALPHABET]) if _GARBLED.search(text) else imported


def text_of(data: bytes) -> str | None:
    """Decode a file's bytes, or return None if they are not text."""
    from charset_normalizer import from_bytes

    # Stat lines look like noise to the library, so it is given next to nothing to judge: what decodes is right.
    decoded = from_bytes(data, steps=1, chunk_size=1, threshold=100, cp_isolation=_ENCODINGS).best()
    return None if decoded is None else str(decoded)


def read_paths(
    paths: Sequence[Path], rules: RuleSet, progress: Progress | None = None, known: KnownCreatures = _BUNDLED
) -> ImportResult:
    """Read several files as one import, with wounds counted under `rules`. A file that is refused is one failure."""
    if len(paths) == 1:
        return read_path(paths[0], progress, known)
    results, failures, collected = {}, [], ImportedCreatures()
    for done, path in enumerate(paths):
        try:
            results[path] = _read_file(path, lambda *_, done=done: progress and progress(done, len(paths)))
        except Refusal as refusal:
            failures.append(Failure(path.name, str(refusal)))
    everyone = [entry.creature for imported in results.values() for entry in imported.creatures]
    known, whole = replace(known, own=[*everyone, *known.own]), ImportResult("", [])
    formats = []
    for path, unfinished in results.items():
        try:
            imported = _finished(unfinished, known)
        except Refusal as refusal:
            failures.append(Failure(path.name, str(refusal)))
            continue
        formats.append(imported.format)
        failures += imported.failures
        for entry in imported.creatures:
            member = entry.member and under_new_rules(entry.member, imported.rules or rules, rules)
            collected.add(replace(entry, member=member))
        whole = replace(
            whole,
            encounters=[*whole.encounters, *imported.encounters],
            notes=list(dict.fromkeys([*whole.notes, *imported.notes])),
            rooms=[*whole.rooms, *imported.rooms],
            leftovers=[*whole.leftovers, *(replace(one, file=path.name) for one in imported.leftovers)],
        )
    title = ", ".join(dict.fromkeys(formats)) or "no known format"
    return _refuse_if_empty(replace(whole, format=title, creatures=collected.creatures, failures=failures))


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


def read_text(
    text: str, progress: Progress | None = None, *, name: str = UNNAMED, known: KnownCreatures = _BUNDLED
) -> ImportResult:
    """Read pasted text or a file's text. `name` is for a stat block that comes without one."""
    return _finished(_read(text, progress, name), known)


@_garbage_collection_paused()
def _read(text: str, progress: Progress | None, name: str) -> ImportResult:
    if len(text) > LARGEST:
        raise too_large()
    if not text.strip():
        raise Refusal("There is nothing to import: it is empty.")
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not (json := recognize.json_in(text)):
        text = _OTHER_BREAKS.sub("\n", text)
        found = recognize.find_in_text(text, name)
        return replace(gather(found, progress), text=text if found.document else None, name=name)
    document = load_json(json)
    if export_creatures.FORMAT_KEY in document:
        return own_formats.read_export(document, progress)
    return gather(recognize.find_in_json(document, name), progress)


def _finished(imported: ImportResult, known: KnownCreatures) -> ImportResult:
    """Return the import with its rooms made into encounters."""
    if imported.pending:
        names = CreatureNames((entry.creature for entry in imported.creatures), known)
        rooms = list(prepared(imported.pending, names))
        encounters = [room.encounter for room in rooms if room.encounter.squads]
        used = {mention.line for room in rooms for mention in room.used if mention.hit_points}
        leftovers = [one for one in imported.leftovers if one.line not in used or one.text.lower().count("hp") > 1]
        imported = replace(imported, encounters=encounters, rooms=rooms, leftovers=leftovers, pending=None)
    return _refuse_if_empty(imported)


def _refuse_if_empty(imported: ImportResult) -> ImportResult:
    if imported.creatures or imported.encounters:
        return imported
    causes = [f"{quoted(failure.name)}: {failure.cause}" for failure in imported.failures]
    causes += (cause for room in imported.rooms for cause in room.unread)
    if imported.text is not None and not causes:
        raise EmptyImport(str(recognize.nothing_in(imported.leftovers)), imported)
    opening = f"No creature was found in this file ({imported.format})."
    raise EmptyImport(" ".join([opening, *causes[:_SHOWN_FAILURES]]), imported)
