"""What an import read: its creatures and encounters, and the records that failed."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from flatfoot.bestiary.building import BuiltCreature
from flatfoot.bestiary.readers.common.found_creatures import CreatureDraft, FoundEncounter, FoundInFile, Leftover
from flatfoot.bestiary.text.prose import paragraphs, tidy
from flatfoot.exchange.counted_encounters import PendingRooms, PreparedRoom
from flatfoot.fight.state import Squad
from flatfoot.library.encounter import Encounter, all_squads
from flatfoot.rules.armor.printed_ac import printed_game, split_ac
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import MAX_NAME, Creature
from flatfoot.rules.refusal import Refusal, quoted
from flatfoot.rules.ruleset import RuleSet

T = TypeVar("T")
Progress = Callable[[int, int], object]

_PROGRESS_EVERY = 50
_STORED = msgspec.json.Decoder(Creature)


class ImportedCreature(Struct, frozen=True):
    creature: Creature
    unread: tuple[str, ...] = ()
    member: Combatant | None = None  # one who joins the party, and not the bestiary
    lines: range = range(0)  # where it stands in a document
    repeats: tuple[range, ...] = ()  # where the document gives it again
    is_sheet: bool = False  # from another program, so a later one may update it


class Failure(Struct, frozen=True):
    name: str
    cause: str
    lines: range = range(0)


class ImportResult(Struct, frozen=True):
    format: str
    creatures: Sequence[ImportedCreature]
    encounters: Sequence[Encounter] = ()
    failures: Sequence[Failure] = ()
    notes: Sequence[str] = ()  # about the file as a whole
    rules: RuleSet | None = None  # those that the party's wounds are counted under; None is the table's
    rooms: Sequence[PreparedRoom] = ()  # what became of a document's counts
    leftovers: Sequence[Leftover] = ()
    pending: PendingRooms | None = None  # until every file is read, since one may count another's creatures
    text: str | None = None  # of the one document that was read
    name: str = ""  # that document's


class EmptyImport(Refusal):
    """The refusal of a file with nothing to import. It keeps what was read, so that the text can be mended."""

    def __init__(self, message: str, imported: ImportResult) -> None:
        super().__init__(message)
        self.imported = imported


def encounter_lines(imported: ImportResult) -> list[str]:
    """Return a line for each encounter, with who is in it."""
    lines = []
    for one in imported.encounters:
        counts = Counter(squad.creature.name for squad in all_squads(one) for _ in range(squad.count))
        lines.append(f"{one.name}: encounter: " + ", ".join(f"{count} × {name}" for name, count in counts.items()))
    return lines


def as_failure(leftover: Leftover) -> Failure:
    cause = f"{quoted(leftover.text)} has game numbers, but is in no stat block."
    return Failure(leftover.place, cause, range(leftover.line, leftover.line + 1))


def reports(imported: ImportResult) -> list[str]:
    """Return a line for everything that was not read, or not understood."""
    doubtful = [(entry.creature.name, entry.unread) for entry in imported.creatures]
    doubtful += ((room.encounter.name, room.unread) for room in imported.rooms)
    return [
        *(f"{name}: not understood: {'; '.join(unread)}" for name, unread in doubtful if unread),
        *(f"{one.name}: not read: {one.cause}" for one in (*imported.failures, *map(as_failure, imported.leftovers))),
        *imported.notes,
    ]


class ImportProgress:
    """Counts records as they are read, and keeps the failures."""

    def __init__(self, total: int, progress: Progress | None) -> None:
        self._done, self._total, self._progress = 0, total, progress
        self.failures: list[Failure] = []

    def attempt(self, name: str, read: Callable[[], T], lines: range = range(0)) -> T | None:
        if self._progress and not self._done % _PROGRESS_EVERY:
            self._progress(self._done, self._total)
        self._done += 1
        try:
            return read()
        except (Refusal, msgspec.MsgspecError, UnicodeError) as error:
            self.failures.append(Failure(tidy(name)[:MAX_NAME] or f"Record {self._done}", str(error), lines))
            return None


class ImportedCreatures:
    """Holds each creature once. A different one with a name that is taken gets a number."""

    def __init__(self) -> None:
        self.creatures: list[ImportedCreature] = []
        self._names: set[tuple[bool, str]] = set()
        self._numbers: Counter[str] = Counter()
        self._seen: dict[tuple[bool, bytes], Creature] = {}
        self._by_stat_block: dict[bytes, Creature] = {}
        self._repeatable: dict[bytes, int] = {}  # places in `creatures`

    def add(self, entry: ImportedCreature) -> Creature:
        """Add a creature unless it is a repeat, and return it under the name that it is stored by."""
        creature, joins_party = entry.creature, entry.member is not None
        key = (
            joins_party,
            msgspec.json.encode(entry.member and replace(entry.member, lost=0, earlier_health=None))
            + msgspec.json.encode(creature),
        )
        if key in self._seen:
            return self._seen[key]
        name = printed = entry.member.name if entry.member else creature.name
        while (joins_party, name.casefold()) in self._names:
            self._numbers[printed.casefold()] += 1
            name = f"{printed[: MAX_NAME - 10]} ({self._numbers[printed.casefold()] + 1})"
        if name != printed:
            note = f"Another creature in the file is also called {quoted(printed)}, so this one has a number."
            renamed = replace(creature, name=name)
            member = entry.member and replace(entry.member, creature=renamed, nickname="", number=0)
            entry = replace(entry, creature=renamed, unread=(*entry.unread, note), member=member)
        self._names.add((joins_party, name.casefold()))
        self._seen[key] = entry.creature
        self._by_stat_block.setdefault(_key_without_hit_points(creature), entry.creature)
        self.creatures.append(entry)
        return entry.creature

    def add_repeatable(self, entry: ImportedCreature) -> Creature:
        """Add a document's creature. A stat line that a later room repeats, with other hit points, is no new one."""
        creature = entry.creature
        hp = None if creature.hd else creature.hp
        at = self._repeatable.setdefault(msgspec.json.encode(replace(creature, hp=hp, lore="")), len(self.creatures))
        if at == len(self.creatures):
            return self.add(entry)
        first = self.creatures[at]
        lore = "\n".join(dict.fromkeys(filter(None, (*first.creature.lore.splitlines(), *creature.lore.splitlines()))))
        merged = replace(first.creature, lore=lore)
        member = first.member and replace(first.member, creature=merged)
        self.creatures[at] = replace(first, creature=merged, member=member, repeats=(*first.repeats, entry.lines))
        return replace(first.creature, hp=creature.hp)

    def add_copy(self, entry: ImportedCreature) -> Creature:
        """Add a creature from an encounter. Rolled hit points alone do not make it another creature."""
        if entry.member and (True, entry.member.name.casefold()) in self._names:
            return entry.creature  # the character as it was when the encounter was saved
        known = self._by_stat_block.get(_key_without_hit_points(entry.creature))
        return replace(known, hp=entry.creature.hp) if known else self.add(entry)


def gather(found: FoundInFile, progress: Progress | None) -> ImportResult:
    """Build every creature and encounter that a reader found."""
    tracker = ImportProgress(len(found.drafts) + sum(len(lineup.members) for lineup in found.lineups), progress)
    collected = ImportedCreatures()
    entries = zip(found.drafts, _built_creatures(found.drafts, tracker), strict=True)
    add = collected.add_repeatable if found.document else collected.add
    built = {draft: add(entry) for draft, entry in entries if entry}
    encounters = [encounter for lineup in found.lineups if (encounter := _encounter(lineup, collected, tracker)).squads]
    result = ImportResult(found.format, collected.creatures, encounters, tracker.failures, found.notes, RuleSet())
    return replace(result, leftovers=found.leftovers, pending=PendingRooms(found.rooms, built) if found.rooms else None)


def as_party(imported: ImportResult) -> ImportResult:
    """Return the import with every creature as a player character, for a table that does not say so itself."""
    members = []
    for entry in imported.creatures:
        creature = replace(entry.creature, character=True)
        if creature.ac is not None:
            creature = split_ac(creature, creature.ac, printed_game(creature), character=True)
        members.append(
            entry if entry.member else replace(entry, creature=creature, member=Combatant(0, creature, "character"))
        )
    return replace(imported, creatures=members)


def _built_creatures(drafts: Iterable[CreatureDraft], tracker: ImportProgress) -> Iterator[ImportedCreature | None]:
    for draft in drafts:
        built = tracker.attempt(draft.name, partial(_storable, draft), draft.lines)
        yield (
            ImportedCreature(
                built.creature, built.unread, _party_member(built, draft.current_hp), draft.lines, is_sheet=True
            )
            if built
            else None
        )


def _storable(draft: CreatureDraft) -> BuiltCreature:
    """Build a draft and check that it can be stored.

    A number past the limits must fail here, alone, and not when the whole import is stored.
    """
    built = draft.build()
    _STORED.decode(msgspec.json.encode(built.creature))
    if built.creature.ac is None and built.creature.hp is None and not built.unread:
        return replace(built, unread=("It has no AC and no hit points.",))
    return built


def _party_member(built: BuiltCreature, current_hp: str) -> Combatant | None:
    """Return the combatant that a character joins the party as, or None for a monster.

    A character at 0 comes with 1, since other programs do not say whether it is dying, stable or just unset.
    """
    if not (creature := built.creature).character:
        return None
    current_hp = current_hp.partition("/")[0].strip()
    known = creature.hp and current_hp.isdecimal() and len(current_hp) < 7
    most = creature.hp or 0
    lost = max(0, min(most - int(current_hp) if known else built.wounds, most - 1))
    return Combatant(0, creature, "character", lost=lost)


def _encounter(lineup: FoundEncounter, collected: ImportedCreatures, tracker: ImportProgress) -> Encounter:
    squads: dict[bytes, Squad] = {}
    for member, entry in zip(
        lineup.members, _built_creatures((one.draft for one in lineup.members), tracker), strict=True
    ):
        creature = entry and collected.add_copy(entry)
        if creature and not creature.character:
            squad = Squad(creature, 1, member.side, member.concealed, tidy(member.alias))
            key = msgspec.json.encode(squad)
            squads[key] = replace(squad, count=squads[key].count + 1) if key in squads else squad
    name = tidy(lineup.name)[:MAX_NAME] or "Encounter"
    return Encounter(name, tidy(lineup.folder), paragraphs(lineup.notes), tuple(squads.values()))


def _key_without_hit_points(creature: Creature) -> bytes:
    return msgspec.json.encode(replace(creature, hp=None))
