"""What storing an import would do, and the one step that does it."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from hashlib import sha256
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.exchange.counted_encounters import KnownCreatures
from flatfoot.exchange.import_result import Failure, ImportResult, as_failure
from flatfoot.exchange.sheet_update import updated
from flatfoot.fight.change_rules import under_new_rules
from flatfoot.fight.command import Command, StoreRecords, Together
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.facts.set_facts import with_creature
from flatfoot.fight.roster.add_combatants import add_combatants
from flatfoot.fight.state import Fight
from flatfoot.library.encounter import Encounter
from flatfoot.library.shelves import CREATURES, ENCOUNTERS, SHEETS, Library
from flatfoot.phrases import counted, listed
from flatfoot.rules.armor.sheet_ac import reconciled
from flatfoot.rules.classes.sheet import as_stated
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import Creature

Kind = Literal["creature", "character", "encounter"]
Status = Literal["new", "same", "differs", "update"]
TAKEN = ("new", "update")  # unless the GM says otherwise


class Item(Struct, frozen=True):
    """One creature, character or encounter of an import, and how it compares with what is stored."""

    kind: Kind
    name: str
    status: Status
    id: str  # of the record that it is stored as
    record: Creature | Combatant | Encounter
    unread: tuple[str, ...] = ()
    lines: range = range(0)  # where it stands in a document
    sheet: Creature | None = None  # a character as its sheet has it, without the GM's changes
    conflicts: tuple[str, ...] = ()  # between those changes and the sheet's

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.id}"


class AddImportedCharacter(Command, frozen=True):
    """Add a character with its wounds and wear. One that is there already keeps its own, and takes the new sheet."""

    who: Combatant

    def apply(self, draft: FightDraft) -> str:
        if self.who.id:
            draft.put(with_creature(draft[self.who.id], self.who.creature))
        else:
            add_combatants(draft, [self.who])
        return f"adding {self.who.name}"


class Plan(Struct, frozen=True):
    items: Sequence[Item]
    failures: Sequence[Failure] = ()
    passed_over: Sequence[Failure] = ()  # passages of a document that look as if they held something

    def chosen(self, overwrite: Collection[str] = ()) -> list[Item]:
        """Return the new and updated items, and those that differ whose `key` or `name` is in `overwrite`."""
        asked = set(overwrite)
        return [i for i in self.items if i.status in TAKEN or (i.status == "differs" and asked & {i.key, i.name})]

    def command(self, overwrite: Collection[str] = ()) -> Command:
        chosen = self.chosen(overwrite)
        title = f"import of {_counts_text(chosen) or 'nothing'}"
        shelves = {"creature": CREATURES.kind, "encounter": ENCOUNTERS.kind}
        records = {(shelves[item.kind], item.id): item.record for item in chosen if item.kind in shelves}
        sheets = {(SHEETS.kind, item.id): item.sheet for item in chosen if item.sheet}
        store_records = StoreRecords(title, {**records, **sheets})
        return Together(
            (store_records, *(AddImportedCharacter(i.record) for i in chosen if isinstance(i.record, Combatant))), title
        )

    def summary(self, overwrite: Collection[str] = ()) -> str:
        statuses = Counter(item.status for item in self.items)
        replaced = len(self.chosen(overwrite)) - statuses["new"] - statuses["update"]
        new = _counts_text([item for item in self.items if item.status == "new"])
        others = [
            (statuses["update"], "updated"),
            (replaced, "replaced"),
            (statuses["same"], "already here"),
            (statuses["differs"] - replaced, "different here and left alone"),
            (len(self.failures), "not read"),
            (len(self.passed_over), "left as text"),
        ]
        parts = [f"New: {new}" if new else "Nothing new", *(f"{n:,} {words}" for n, words in others if n)]
        return "; ".join(parts) + "."


def known_creatures(fight: Fight, library: Library) -> KnownCreatures:
    """Return whom a chapter may count in this campaign."""
    own = library.all(CREATURES)
    return KnownCreatures(filter(None, map(own.get, own)), fight.rules.game.source)


def plan(imported: ImportResult, fight: Fight, library: Library) -> Plan:
    """Compare an import with the campaign, and return what storing it would do."""
    items, failures = [], list(imported.failures)
    stored = library.all(CREATURES)
    present = {who.creature.name.casefold(): who for who in fight.combatants.values() if who.character}
    present |= {who.name.casefold(): who for who in fight.combatants.values()}
    for entry in imported.creatures:
        creature, member = entry.creature, entry.member
        key = (member or creature).name.casefold()
        if not member:
            items.append(
                Item(
                    "creature",
                    creature.name,
                    _status(creature, stored.get(key)),
                    key,
                    creature,
                    entry.unread,
                    entry.lines,
                )
            )
        elif (here := present.get(key)) and here.side != member.side:
            failures.append(Failure(member.name, "Someone else in the open fight has that name. Rename them first."))
        else:
            if member.character:
                member = replace(member, creature=reconciled(member.creature, fight.rules))
            member = replace(
                under_new_rules(member, imported.rules or fight.rules, fight.rules), id=here.id if here else 0
            )
            item = Item("character", member.name, "new", key, member, entry.unread, entry.lines)
            item = replace(item, sheet=member.creature) if entry.is_sheet else item
            items.append(_over(item, member, as_stated(here.creature), library) if here else item)
    rooms = {id(room.encounter): room for room in imported.rooms}
    for item in _encounter_items(imported.encounters, library.all(ENCOUNTERS)):
        room = rooms.get(id(item.record))
        items.append(replace(item, unread=room.unread, lines=room.lines) if room else item)
    empty = (room for room in imported.rooms if not room.encounter.squads)
    passed_over = [Failure(room.encounter.name, "\n".join(room.unread), room.lines) for room in empty]
    return Plan(items, failures, [*passed_over, *map(as_failure, imported.leftovers)])


def _over(item: Item, member: Combatant, present: Creature, library: Library) -> Item:
    """Return the item for a character who is in the party already. A sheet that was imported before updates it."""
    if not item.sheet:
        return replace(item, status=_status(as_stated(member.creature), present))
    earlier = library.all(SHEETS).get(item.id)
    creature, conflicts = updated(present, earlier, item.sheet)
    status: Status = "same" if creature == present else "update" if earlier else "differs"
    return replace(item, status=status, record=replace(member, creature=creature), conflicts=conflicts)


def _status(record: object, stored: object | None) -> Status:
    if stored is None:
        return "new"
    return "same" if stored == record else "differs"


def _encounter_items(encounters: Sequence[Encounter], stored: Mapping[str, Encounter]) -> Iterator[Item]:
    """Match imported encounters to stored ones by folder and name.

    A new one's id is made from those, so that it is still recognized after it is renamed.
    """
    namesakes: dict[str, list[str]] = {}
    for key, encounter in stored.items():
        namesakes.setdefault(_folder_and_name(encounter), []).append(key)
    seen: Counter[str] = Counter()
    taken: set[str] = set()
    matches = [_claim(namesakes.get(_folder_and_name(one), []), taken, stored, one) for one in encounters]
    for encounter, match in zip(encounters, matches, strict=True):
        key = match or _claim(namesakes.get(_folder_and_name(encounter), []), taken, stored, None)
        while not key:
            seen[_folder_and_name(encounter)] += 1
            made = sha256(f"{_folder_and_name(encounter)}\n{seen[_folder_and_name(encounter)]}".encode()).hexdigest()[
                :16
            ]
            key = _claim([made], taken, stored, None)
        yield Item("encounter", encounter.name, _status(encounter, stored.get(key)), key, encounter)


def _claim(keys: list[str], taken: set[str], stored: Mapping[str, Encounter], equal: Encounter | None) -> str:
    """Take and return the first id that no other encounter of the import has matched, or ""."""
    key = next((key for key in keys if key not in taken and (equal is None or stored[key] == equal)), "")
    taken.add(key)
    return key


def _folder_and_name(encounter: Encounter) -> str:
    return f"{encounter.folder}\n{encounter.name}".casefold()


def _counts_text(items: Sequence[Item]) -> str:
    kinds = [counted(count, kind) for kind, count in Counter(item.kind for item in items).items()]
    return listed(kinds) if kinds else ""
