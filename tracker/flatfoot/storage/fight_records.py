"""The fight as stored records, and back. A record is a kind, an id and JSON."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec
from msgspec.structs import fields, replace

from flatfoot.fight.state import Fight, in_order
from flatfoot.library.shelves import SHELVES
from flatfoot.rules.classes.sheet import as_stated, with_own_features
from flatfoot.rules.combatant import NOBODY, Combatant
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.refusal import Refusal

FIGHT, COMBATANT, BLOCK = FIGHT_KINDS = "fight", "combatant", "block"
Row = tuple[str, str, bytes | None]  # None deletes

_EMPTY = Fight()
_FIELDS = {field.encode_name: msgspec.json.Decoder(field.type) for field in fields(Fight) if field.name != "combatants"}
_ATTRIBUTES = {field.encode_name: field.name for field in fields(Fight) if field.encode_name in _FIELDS}
_DECODERS: dict[str, msgspec.json.Decoder[Any]] = {
    COMBATANT: msgspec.json.Decoder(Combatant),
    BLOCK: msgspec.json.Decoder(Creature),
}


def changed(old: Fight, new: Fight) -> Iterator[Row]:
    """Return the records that turn one fight into the other. Unchanged values are found by identity."""
    for key, name in _ATTRIBUTES.items():
        value = getattr(new, name)
        if value is not getattr(old, name):
            yield row(FIGHT, key, None if value == getattr(_EMPTY, name) else value)
    before = old.combatants
    for who in new.combatants.values():
        was = before.get(who.id)
        if was is not who:
            yield row(COMBATANT, str(who.id), replace(who, creature=NOBODY))
            if was is None or was.creature is not who.creature:
                yield row(BLOCK, str(who.id), as_stated(who.creature))
    for gone in before.keys() - new.combatants.keys():
        yield COMBATANT, str(gone), None
        yield BLOCK, str(gone), None


def rows_of(records: Mapping[tuple[str, str], object | None]) -> list[Row]:
    return [row(kind, key, value) for (kind, key), value in records.items()]


def row(kind: str, key: str, value: object | None) -> Row:
    """Nothing is written that could not be read again."""
    if value is None:
        return kind, key, None
    try:
        body = msgspec.json.encode(value)
        decoded(kind, key, body)
    except (msgspec.ValidationError, UnicodeError, OverflowError) as error:
        raise Refusal(f"That cannot be stored: {error}") from None
    return kind, key, body


def patched(fight: Fight, rows: Iterable[Row]) -> Fight:
    """Return the fight with these records in place. Records of other kinds are only checked."""
    found: dict[str, dict[str, Any]] = {kind: {} for kind in FIGHT_KINDS}
    for kind, key, body in rows:
        value = None if body is None else decoded(kind, key, body)
        if kind in found:
            found[kind][key] = value
    combatants = dict(fight.combatants)
    for key in found[COMBATANT].keys() | found[BLOCK].keys():
        was = combatants.pop(int(key), None)
        who = found[COMBATANT].get(key, was)
        if who is None:
            continue
        block = found[BLOCK].get(key) or (was.creature if was else None)
        if block is None:
            raise msgspec.ValidationError(f"combatant {key} has no stat block")
        combatants[who.id] = replace(who, creature=block)
    values = {_ATTRIBUTES[key]: value for key, value in found[FIGHT].items()}
    fight = replace(fight, **{name: getattr(_EMPTY, name) if v is None else v for name, v in values.items()})
    for number in list(combatants) if "rules" in values else combatants.keys() & map(int, found[BLOCK]):
        combatants[number] = with_own_features(combatants[number], fight.rules)
    return replace(fight, combatants=in_order(combatants.values(), fight.rules))


def decoded(kind: str, key: str, body: bytes) -> Any:
    if kind != FIGHT:
        if kind not in _DECODERS and kind not in SHELVES:
            raise msgspec.ValidationError(f"Unknown kind of record `{kind}`")
        decoder = _DECODERS.get(kind) or SHELVES[kind].decoder
        return decoder.decode(body)
    if key not in _FIELDS:
        raise msgspec.ValidationError(f"Unknown field of a fight `{key}`")
    return _FIELDS[key].decode(body)
