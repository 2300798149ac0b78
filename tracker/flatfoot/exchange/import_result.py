"""What an import read: its creatures and encounters, and the records that failed."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from flatfoot.bestiary.building import Built
from flatfoot.bestiary.readers.common.found_creatures import CreatureDraft, Found, FoundEncounter
from flatfoot.bestiary.text.prose import paragraphs, tidy
from flatfoot.fight.state import Squad
from flatfoot.library.encounter import Encounter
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


class Failure(Struct, frozen=True):
    name: str
    cause: str


class ImportResult(Struct, frozen=True):
    format: str
    creatures: Sequence[ImportedCreature]
    encounters: Sequence[Encounter] = ()
    failures: Sequence[Failure] = ()
    notes: Sequence[str] = ()  # about the file as a whole
    rules: RuleSet | None = None  # those that the party's wounds are counted under; None is the table's


class ImportProgress:
    """Counts records as they are read, and keeps the failures."""

    def __init__(self, total: int, progress: Progress | None) -> None:
        self._done, self._total, self._progress = 0, total, progress
        self.failures: list[Failure] = []

    def attempt(self, name: str, read: Callable[[], T]) -> T | None:
        if self._progress and not self._done % _PROGRESS_EVERY:
            self._progress(self._done, self._total)
        self._done += 1
        try:
            return read()
        except (Refusal, msgspec.MsgspecError, UnicodeError) as error:
            self.failures.append(Failure(tidy(name)[:MAX_NAME] or f"Record {self._done}", str(error)))
            return None


class ImportedCreatures:
    """Holds each creature once. A different one with a name that is taken gets a number."""

    def __init__(self) -> None:
        self.catches: list[ImportedCreature] = []
        self._names: set[tuple[bool, str]] = set()
        self._numbers: Counter[str] = Counter()
        self._seen: dict[tuple[bool, bytes], Creature] = {}
        self._kin: dict[bytes, Creature] = {}

    def add(self, catch: ImportedCreature) -> Creature:
        creature, joins = catch.creature, catch.member is not None
        key = (
            joins,
            msgspec.json.encode(catch.member and replace(catch.member, lost=0, earlier_health=None))
            + msgspec.json.encode(creature),
        )
        if key in self._seen:
            return self._seen[key]
        name = printed = catch.member.name if catch.member else creature.name
        while (joins, name.casefold()) in self._names:
            self._numbers[printed.casefold()] += 1
            name = f"{printed[: MAX_NAME - 10]} ({self._numbers[printed.casefold()] + 1})"
        if name != printed:
            note = f"Another creature in the file is also called {quoted(printed)}, so this one has a number."
            renamed = replace(creature, name=name)
            member = catch.member and replace(catch.member, creature=renamed, nickname="", number=0)
            catch = ImportedCreature(renamed, (*catch.unread, note), member)
        self._names.add((joins, name.casefold()))
        self._seen[key] = catch.creature
        self._kin.setdefault(_but_for_hit_points(creature), catch.creature)
        self.catches.append(catch)
        return catch.creature

    def add_copy(self, catch: ImportedCreature) -> Creature:
        """A copy in an encounter may have had its hit points rolled. That does not make it another creature."""
        if catch.member and (True, catch.member.name.casefold()) in self._names:
            return catch.creature  # the character as it was when the encounter was saved
        known = self._kin.get(_but_for_hit_points(catch.creature))
        return replace(known, hp=catch.creature.hp) if known else self.add(catch)


def gather(found: Found, progress: Progress | None) -> ImportResult:
    reckoning = ImportProgress(len(found.drafts) + sum(len(lineup.members) for lineup in found.lineups), progress)
    roster = ImportedCreatures()
    for catch in _caught(found.drafts, reckoning):
        if catch:
            roster.add(catch)
    encounters = [encounter for lineup in found.lineups if (encounter := _encounter(lineup, roster, reckoning)).squads]
    return ImportResult(found.format, roster.catches, encounters, reckoning.failures, found.notes, RuleSet())


def as_party(imported: ImportResult) -> ImportResult:
    """For a table of characters that has nothing in it to say that they are."""
    catches = []
    for catch in imported.creatures:
        creature = replace(catch.creature, character=True)
        if creature.ac is not None:
            creature = split_ac(creature, creature.ac, printed_game(creature), character=True)
        catches.append(
            catch if catch.member else ImportedCreature(creature, catch.unread, Combatant(0, creature, "character"))
        )
    return replace(imported, creatures=catches)


def _caught(drafts: Iterable[CreatureDraft], reckoning: ImportProgress) -> Iterator[ImportedCreature | None]:
    for draft in drafts:
        built = reckoning.attempt(draft.name, partial(_storable, draft))
        yield (
            ImportedCreature(built.creature, built.unread, _member(built.creature, draft.current_hp)) if built else None
        )


def _storable(draft: CreatureDraft) -> Built:
    """A number past the limits must fail here, alone, and not when the whole import is stored."""
    built = draft.build()
    _STORED.decode(msgspec.json.encode(built.creature))
    return built


def _member(creature: Creature, current_hp: str) -> Combatant | None:
    """A character at 0 comes with 1, since other programs do not say whether it is dying, stable or just unset."""
    if not creature.character:
        return None
    current_hp = current_hp.partition("/")[0].strip()
    known = creature.hp and current_hp.isdecimal() and len(current_hp) < 7
    lost = max(0, (creature.hp or 0) - max(1, int(current_hp))) if known else 0
    return Combatant(0, creature, "character", lost=lost)


def _encounter(lineup: FoundEncounter, roster: ImportedCreatures, reckoning: ImportProgress) -> Encounter:
    squads: dict[bytes, Squad] = {}
    for member, catch in zip(lineup.members, _caught((one.draft for one in lineup.members), reckoning), strict=True):
        creature = catch and roster.add_copy(catch)
        if creature and not creature.character:
            squad = Squad(creature, 1, member.side, member.concealed, tidy(member.alias))
            key = msgspec.json.encode(squad)
            squads[key] = replace(squad, count=squads[key].count + 1) if key in squads else squad
    name = tidy(lineup.name)[:MAX_NAME] or "Encounter"
    return Encounter(name, tidy(lineup.folder), paragraphs(lineup.notes), tuple(squads.values()))


def _but_for_hit_points(creature: Creature) -> bytes:
    return msgspec.json.encode(replace(creature, hp=None))
