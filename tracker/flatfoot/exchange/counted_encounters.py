"""Makes prepared encounters of what a document counts. A name that matches no creature is listed, never guessed."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise, takewhile
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.bestiary import catalog
from flatfoot.bestiary.name_search import search_form, synonyms
from flatfoot.bestiary.readers.common.found_creatures import CountedRoom, CreatureDraft, Mention
from flatfoot.bestiary.readers.documents.block_names import COUNTS, singular
from flatfoot.bestiary.text.prose import SMALL_WORDS, paragraphs, singulars, tidy
from flatfoot.fight.state import MAX_COMBATANTS, Squad
from flatfoot.library.encounter import Encounter
from flatfoot.rules.armor.printed_ac import printed_game, split_ac
from flatfoot.rules.creatures.creature import MAX_NAME, Creature
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.refusal import Refusal, quoted

# Words that say how a creature is found, and do not make it another one.
_PLAIN = re.compile(
    "additional|alert|angry|armed|bored|captive|drunk|drunken|enraged|fighting|hidden|hostile|hungry|more|nervous|other"
    "|remaining|ravenous|sleeping|sleepy|snarling|starving|surviving|vicious|wounded"
)
_THINGS = re.compile(
    r"(?i)(?:[cesgp]p|xp|hp|ac|hd|ft|gold|silver|copper|feet|foot|mile|minute|hour|day|week|year|round|turn|time|level|point"
    r"|potion|scroll|damage|success|failure|check|save|player|character|pc|action|attack|charge|slot|door|gem|coin)e?s?\b"
)
_AFTER_NAME = SMALL_WORDS - {"of"} | {"are", "is", "who", "that", "will"}
_UNNAMED = "Encounter"
_TOGETHER = 4  # lines


class KnownCreatures(Struct, frozen=True):
    """Whom a document may name besides its own creatures."""

    own: Iterable[Creature] = ()  # gone through at most once, and only if a document counts creatures
    source: str = "srd51"  # the bundled one that is preferred


class PendingRooms(NamedTuple):
    rooms: Sequence[CountedRoom]
    built: Mapping[CreatureDraft, Creature]  # the document's own stat blocks


class PreparedRoom(NamedTuple):
    encounter: Encounter  # it has no squads if no name matched
    unread: tuple[str, ...]
    used: tuple[Mention, ...]
    lines: range
    unknown: tuple[Mention, ...] = ()  # the names that match no creature


class _Match(NamedTuple):
    creature: Creature
    mention: Mention


class CreatureNames:
    """Finds a creature by its whole name: the import's own first, then the GM's, then the bundled ones."""

    def __init__(self, imported: Iterable[Creature], known: KnownCreatures) -> None:
        self._source = known.source
        self._own: dict[str, Creature] = {}
        for creature in (*imported, *known.own):
            for name in (creature.name, singular(creature.name), creature.name.partition(" (")[0]):
                self._own.setdefault(search_form(name), creature)

    @cached_property
    def _bundled(self) -> dict[str, catalog.CatalogEntry]:
        sources = sorted(catalog.SOURCES, key=lambda key: key != self._source)
        names: dict[str, catalog.CatalogEntry] = {}
        for source in sources:
            entries = catalog.entries(source)
            plain = [search_form(entry.name) for entry in entries]
            others = Counter(name for entry in entries for name in set(synonyms(entry.name)))
            for entry in entries:
                names.setdefault(search_form(entry.name), entry)
            for entry in entries:
                for name in synonyms(entry.name):
                    if others[name] == 1 and (" " in name or source == self._source):
                        names.setdefault(name, entry)
                tail = search_form(entry.name.rpartition(", ")[2])  # "Elf, Drow", but not "Giant, Fire"
                if source == self._source and tail not in names and not any(n.startswith(f"{tail} ") for n in plain):
                    names[tail] = entry
        return names

    def find(self, words: Sequence[str], *, plural: bool | None) -> Creature | None:
        """Return the creature of this name. Unless it is counted as one, the name may be its plural."""
        at = words.index("of") - 1 if "of" in words[1:] else len(words) - 1
        forms = singulars(words[at])
        for form in forms[:1] if plural is False else forms:
            name = " ".join([*words[:at], form, *words[at + 1 :]])
            if name in self._own:
                return self._own[name]
            if name in self._bundled:
                return catalog.load(self._bundled[name])
        return None


def prepared(pending: PendingRooms, names: CreatureNames) -> Iterator[PreparedRoom]:
    """Yield an encounter for each room that counts a creature."""
    taken: dict[str, list[str]] = {}
    for room in pending.rooms:
        unread: list[str] = []
        unknown: list[Mention] = []
        matches = list(_matches(room, pending.built, names, unread, unknown))
        unread[:0] = (f"{_as_written(mention)} matches no creature, so it was left out." for mention in unknown)
        squads = [squad for match in matches for squad in _squads(match, unread)]
        if sum(squad.count for squad in squads) > MAX_COMBATANTS:
            squads, unread = [], [f"It counts more than the {MAX_COMBATANTS:,} combatants that a fight can hold."]
        if squads or unread:
            name = tidy(room.name).strip("?-–— ")[: MAX_NAME - 10] or _UNNAMED
            namesakes = taken.setdefault(f"{room.folder}\n{name}".casefold(), [])
            namesakes.append(f"{name} {len(namesakes) + 1}" if namesakes else name)
            encounter = Encounter(namesakes[-1], tidy(room.folder), paragraphs(room.notes), tuple(squads))
            used = tuple(match.mention for match in matches)
            yield PreparedRoom(encounter, tuple(dict.fromkeys(unread)), used, room.lines, tuple(unknown))


def _matches(
    room: CountedRoom,
    built: Mapping[CreatureDraft, Creature],
    names: CreatureNames,
    unread: list[str],
    unknown: list[Mention],
) -> Iterator[_Match]:
    """Yield each creature once, with the first count that the room gives for it."""
    counted: dict[str, _Match] = {}
    uncounted: dict[str, _Match] = {}
    strangers: list[Mention] = []
    blocks = [mention for mention in room.mentions if mention.draft]
    block_lines = {mention.line for mention in blocks}
    stated = {_kind(mention.name) for mention in blocks if mention.count}
    nouns = {(mention.count, _kind(mention.name).rpartition(" ")[2]) for mention in blocks if mention.count}

    def is_stated(match: _Match) -> bool:
        """Return whether a stat block has this count already, as "4 Gate Orcs" has that of "4 orcs"."""
        kind = _kind(match.creature.name)
        return kind in stated or (match.mention.count, kind) in nouns

    for mention in room.mentions:
        if mention.form == "prose" and mention.line in block_lines and blocks[1:] and not room.fight:
            continue  # a bestiary's remark, such as "has 4 guards"
        match = _match(mention, built, names)
        if not isinstance(match, _Match):
            one = _is_article(mention.count) and not (room.fight or mention.name.islower())
            unknown += [match] if match and mention.line not in block_lines and not one else []
            strangers += [mention] if not match and mention.line not in block_lines else []
        elif match.creature.character or (not mention.draft and is_stated(match)):
            continue
        elif mention.form == "named":
            counted[str(len(counted))] = match
        elif not mention.count:
            if mention.draft or mention.line not in block_lines:
                uncounted.setdefault(match.creature.name, match)
        else:
            key = f"{mention.line} {mention.name}" if mention.draft else match.creature.name
            if key not in counted or _is_article(counted[key].mention.count):  # "a goblin camp"
                counted[key] = match
            first = counted[key].mention
            if _number(mention.count) not in (1, _number(first.count)):
                unread.append(f"It also counts {_as_written(match.mention)}. Only {_as_written(first)} was taken.")
    yield from counted.values()
    if room.fight or counted:
        unknown += filter(None, map(_as_proper_plural, strangers))
    kinds = {_kind(match.creature.name) for match in counted.values()}
    is_fight = room.fight or any(match.mention.form != "prose" or not blocks[1:] for match in counted.values())
    is_fight = is_fight or any(match.mention.form == "item" for match in uncounted.values())
    for name, match in uncounted.items() if room.name and is_fight else ():
        mention = match.mention
        if _kind(name) not in kinds or (mention.draft and _kind(name) in stated):
            if singular(mention.name) != mention.name or not (counted or len(blocks) == 1 or mention.form == "item"):
                unread.append(f"{quoted(mention.name)} has no count, so there is one of it.")
            yield match
    mentions = [match.mention for match in counted.values()]
    passing = all(mention.form == "prose" or _is_article(mention.count) for mention in mentions)
    if counted and passing and not room.fight:
        unread.append("Its creatures are only mentioned in passing. Untick it if it is no fight.")
    elif is_fight and _are_scattered([match.mention for match in counted.values()], room):
        unread.append("It gathers creatures from several passages. If they are separate fights, give each a heading.")


def _are_scattered(mentions: list[Mention], room: CountedRoom) -> bool:
    """Return whether the counts lie in separate passages, under a heading that is not a room's."""
    if room.fight:
        return False
    blocks = {mention.line for mention in mentions if mention.draft}
    lines = sorted(mention.line for mention in mentions if mention.form != "named")
    return len(blocks) > 1 or any(below - above > _TOGETHER for above, below in pairwise(lines))


def _is_article(count: str) -> bool:
    return count.lower() in ("a", "an")


def _kind(name: str) -> str:
    return search_form(singular(name.partition(" (")[0]))


def _match(mention: Mention, built: Mapping[CreatureDraft, Creature], names: CreatureNames) -> _Match | Mention | None:
    """Return the creature that is meant, or else the name that is unknown, or None for what is plainly no creature."""
    if mention.draft:
        return _Match(built[mention.draft], mention) if mention.draft in built else None
    words = search_form(mention.name.partition(" (")[0]).split()
    while len(words) > 1 and _PLAIN.fullmatch(words[0]):
        del words[0]
    if not words:
        return None
    several = _number(mention.count) > 1 if mention.count else None
    if mention.form in ("marked", "named", "item"):
        if _is_article(mention.count) and not names.find(words, plural=False) and names.find(words, plural=True):
            return None  # "a Vampires check"
        if creature := names.find(words, plural=several or None):
            return _Match(creature, mention)
        if mention.hit_points and mention.ac is not None:
            return _Match(Creature(mention.name[:MAX_NAME]), mention)
        return mention if mention.form != "marked" or _may_be_creature(mention) else None
    for length in range(len(words), 0, -1):
        if creature := names.find(words[:length], plural=several):
            name = " ".join(words[:length])
            # In "two goblin archers" the plural is another word's, so the goblin is not what is counted.
            # Nor is a Shadow Demon a shadow.
            following = words[length] if length < len(words) and singular(name) == name else ""
            is_proper = following and f" {following.title()}" in mention.name and following not in _AFTER_NAME
            if is_proper or (several and singular(following) != following):
                return replace(mention, name=f"{name} {following}")
            return _Match(creature, replace(mention, name=name))
    if mention.form == "listed" and not _THINGS.match(words[0]):
        name = " ".join(takewhile(lambda word: word not in _AFTER_NAME, mention.name.split()))
        return replace(mention, name=name) if name else None
    for end in range(2, min(len(words), 3) + 1) if several else ():  # "three ice goblins"
        *kind, last = words[:end]
        qualified = not _THINGS.match(kind[0]) and not SMALL_WORDS.intersection(kind)
        if qualified and singular(last) != last and names.find([last], plural=True):
            return replace(mention, name=" ".join([*kind, last]))
    return None


def _as_proper_plural(mention: Mention) -> Mention | None:
    """Return prose cut to its name if that is in capitals and the plural, as in "three Gloom Stalkers wait"."""
    words = list(takewhile(str.istitle, mention.name.split()))
    named = replace(mention, name=" ".join(words))
    is_plural = mention.form == "prose" and words and singular(words[-1]) != words[-1] and _number(mention.count) > 1
    return named if is_plural and _may_be_creature(named) else None


def _may_be_creature(mention: Mention) -> bool:
    words = mention.name.split()
    things = any(map(_THINGS.match, words)) or re.search(r"\d|\b(?:DC|of|or|to)\b", mention.name)
    return bool(mention.count) and not things and len(words) <= 4


def _squads(match: _Match, unread: list[str]) -> list[Squad]:
    creature, mention = match
    count = _number(mention.count) if mention.count else 1
    if mention.ac is not None:
        creature = split_ac(creature, mention.ac, printed_game(creature))
    squad = Squad(creature, count, mention.side, mention.concealed)
    if re.search(r"\d ?[-–d]|^d\d", mention.count):
        unread.append(f"{_as_written(mention)} was taken as {count}, the average.")
    if len(mention.hit_points) >= count:
        totals = Counter(mention.hit_points[:count])
        return [replace(squad, creature=replace(creature, hp=hp), count=alike) for hp, alike in totals.items()]
    if mention.hit_points:
        unread.append(f"{_as_written(mention)} has {len(mention.hit_points)} hit point totals, so they were not used.")
    return [squad] if count else []


def _number(count: str) -> int:
    if span := re.fullmatch(r"(\d+) ?[-–] ?(\d+)", count):
        return (int(span[1]) + int(span[2])) // 2
    try:
        return COUNTS.get(count.lower()) or (1 if _is_article(count) else max(0, parse_dice(count).average))
    except Refusal:
        return 1


def _as_written(mention: Mention) -> str:
    return quoted(f"{mention.count} {mention.name}".strip())
