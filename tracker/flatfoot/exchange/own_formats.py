"""Reads what Flatfoot itself wrote: an export, or another campaign's file. An AC with no parts is split."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from flatfoot.bestiary.building import creature_name
from flatfoot.bestiary.older_fields import without_older_fields
from flatfoot.bestiary.readers.common.json_node import Node, load_json
from flatfoot.bestiary.upgrading import upgraded
from flatfoot.exchange import export_creatures
from flatfoot.exchange.import_result import ImportedCreature, ImportedCreatures, ImportProgress, ImportResult, Progress
from flatfoot.library.encounter import Encounter
from flatfoot.library.shelves import CREATURES, ENCOUNTERS
from flatfoot.rules.armor.printed_ac import book_ac, is_split, printed_game, split_ac
from flatfoot.rules.armor.systems.registry import SYSTEMS
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet
from flatfoot.storage import fight_records, schema

T = TypeVar("T")

_KINDS = (CREATURES.kind, ENCOUNTERS.kind, fight_records.COMBATANT, fight_records.BLOCK)
_LISTS = ("creatures", "party", "encounters")
_NEWER = "A newer Flatfoot wrote this file. Update Flatfoot to import it."


def read_export(document: Node, progress: Progress | None) -> ImportResult:
    version = document[export_creatures.FORMAT_KEY].whole("The version")
    if version > export_creatures.VERSION:
        raise Refusal(_NEWER)
    creatures, party, encounters = (list(document[key]) for key in _LISTS)
    # Flatfoot writes all three lists, and the rules whenever more than one is filled.
    exported = all(key in document for key in _LISTS) and ("rules" in document or not (creatures and encounters))
    adjust: Callable[[Creature], Creature] = _as_written
    if exported:
        adjust = upgraded if version == 1 else _as_exported
    return _import_result("Flatfoot export", creatures, party, encounters, document["rules"], adjust, progress)


def _as_written(creature: Creature) -> Creature:
    """Split an `ac` that was written by hand, unless its parts make it already."""
    game = printed_game(creature)
    if creature.ac is None or creature.ac == book_ac(creature, game):
        return creature
    return split_ac(replace(creature, hide=None), creature.ac, game, character=creature.character)


def _as_exported(creature: Creature) -> Creature:
    """Honor an `ac` that was edited in the file. A character's may follow another table's rules, so it is left."""
    return upgraded(creature) if creature.character or is_split(creature) else _as_written(creature)


def read_campaign(path: Path, progress: Progress | None) -> ImportResult:
    try:
        with closing(sqlite3.connect(schema.read_only_uri(path.resolve()), uri=True, timeout=schema.LOCK_WAIT)) as db:
            if db.execute("PRAGMA application_id").fetchone()[0] != schema.APPLICATION_ID:
                raise Refusal("This is another program's database, not a Flatfoot campaign.")
            if db.execute("PRAGMA user_version").fetchone()[0] > schema.FORMAT:
                raise Refusal(_NEWER)
            rows = db.execute("SELECT kind, id, CAST(body AS TEXT) FROM records").fetchall()
    except sqlite3.Error as error:
        raise Refusal(f"The campaign could not be read: {error}.") from None
    stored: dict[str, dict[str, Node]] = {kind: {} for kind in (*_KINDS, fight_records.FIGHT)}
    for kind, key, body in rows:
        if kind in stored:
            stored[kind][key] = _parsed_record(key, body)
    party = [
        Node({**who.value, "creature": stored[fight_records.BLOCK].get(key, Node()).value})
        for key, who in sorted(stored[fight_records.COMBATANT].items(), key=lambda record: record[0].zfill(12))
        if who["side"].text == "character" or who["retainer"]
    ]
    creatures, encounters = (list(stored[shelf.kind].values()) for shelf in (CREATURES, ENCOUNTERS))
    rules = stored[fight_records.FIGHT].get("rules", Node({}))
    return _import_result("Flatfoot campaign", creatures, party, encounters, rules, upgraded, progress)


def _parsed_record(key: str, body: str) -> Node:
    """Parse a record's JSON. A damaged record is passed on as its id, and then fails under that name."""
    try:
        return load_json(body)
    except Refusal:
        return Node(key)


def _import_result(
    title: str,
    creatures: Sequence[Node],
    party: Sequence[Node],
    encounters: Sequence[Node],
    rules: Node,
    adjust: Callable[[Creature], Creature],
    progress: Progress | None,
) -> ImportResult:
    """Decode the records, passing each creature through `adjust`. One that fails is reported alone."""
    tracker, collected = (
        ImportProgress(len(creatures) + len(party) + len(encounters) + 1, progress),
        ImportedCreatures(),
    )

    def read(nodes: Sequence[Node], shape: type[T]) -> list[T]:
        names = (node.inner("name", "creature.name").text for node in nodes)
        tried = (tracker.attempt(name, partial(_checked, node, shape)) for name, node in zip(names, nodes, strict=True))
        return [record for record in tried if record is not None]

    for creature in read(creatures, Creature):
        collected.add(ImportedCreature(adjust(creature)))
    for who in read(party, Combatant):
        sheet = adjust(replace(who.creature, character=who.character))
        member = replace(who, creature=replace(sheet, character=who.creature.character))
        collected.add(ImportedCreature(sheet, member=export_creatures.without_fight_state(member)))
    prepared = [encounter.with_creatures(adjust) for encounter in read(encounters, Encounter)]
    wound_rules = tracker.attempt("Rules", partial(_checked, rules, RuleSet)) if rules.mapping else None
    return ImportResult(title, collected.creatures, prepared, tracker.failures, rules=wound_rules)


def _checked(node: Node, shape: type[T]) -> T:
    record = msgspec.json.decode(msgspec.json.encode(without_older_fields(node.value)), type=shape)
    if isinstance(record, RuleSet):
        if record.system not in SYSTEMS:
            raise Refusal("The armor system is unknown, so wounds are taken as they are written.")
    elif isinstance(record, Creature | Combatant):
        creature_name(record.name)
    return record
