"""A creature in JSON or YAML whose fields say what they are: Open5e's, Obsidian's, or those of a GM's own script."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial

from msgspec.structs import replace

from flatfoot.bestiary.building import Passage
from flatfoot.bestiary.parse5e.block_body import legendary_count
from flatfoot.bestiary.parse5e.builder_5e import Printed
from flatfoot.bestiary.readers.common.field_names import header_from_facts, match_columns, squeezed
from flatfoot.bestiary.readers.common.found_creatures import CreatureDraft, FoundInFile
from flatfoot.bestiary.readers.common.json_node import NOTHING, Node
from flatfoot.bestiary.readers.common.markup import (
    ABILITY_NAMES,
    attack_wording,
    damage_wording,
    passage,
    plain_paragraphs,
    with_note,
    without_markup,
)
from flatfoot.bestiary.readers.five_etools_text import entry_text, untagged
from flatfoot.rules.creatures.action import Kind

_SECTION_KEYS: dict[Kind, str] = {
    "trait": "traits trait specialabilities specialtraits features abilities",
    "action": "actions action attacks",
    "bonus": "bonusactions bonus",
    "reaction": "reactions reaction",
    "legendary": "legendaryactions legendary mythicactions",
    "lair": "lairactions",
}
_SECTIONS = {key: kind for kind, keys in _SECTION_KEYS.items() for key in keys.split()}
_ACTION_TYPES: dict[str, Kind] = {"bonusaction": "bonus", "reaction": "reaction", "lairaction": "lair"}
_ACTION_TYPES["legendaryaction"] = "legendary"
_SCORE_GROUPS = ("stats", "abilityscores", "abilities", "scores", "attributes", "ability")
_TEXTS = ("desc", "description", "text", "content")
_INTRODUCTIONS = ("legendary_desc", "legendary_description")


def knows(record: Node) -> bool:
    fields = _fields(_keys(record))
    return "name" in fields and ("ac" in fields or "hp" in fields)


def read(records: list[Node], file_name: str) -> FoundInFile:
    drafts = [
        CreatureDraft(record[_fields(_keys(record))["name"]].text, partial(printed, record)) for record in records
    ]
    keys = dict.fromkeys(_keys(record) for record in records)
    unused = dict.fromkeys(key for some in keys for key in some if not _is_read(key, _fields(some).values()))
    notes = [f"These fields were not read: {', '.join(unused)}."] if unused else []
    return FoundInFile("JSON stat block", drafts, notes=notes)


def printed(record: Node) -> Printed:
    groups = [(squeezed(key), value) for key, value in record.items() if value]
    scores = next((value for key, value in groups if key in _SCORE_GROUPS and _holds_scores(value)), NOTHING)
    listed = list(scores) if isinstance(scores.value, list) else []
    whole = len(listed) == len(ABILITY_NAMES)
    facts = _facts(record["proficiencies"]) | _facts(scores) | _facts(record)
    facts |= dict(zip(ABILITY_NAMES, listed, strict=True)) if whole else {}
    sections = ((_SECTIONS[key], value) for key, value in groups if key in _SECTIONS and value is not scores)
    found = header_from_facts(facts)
    return replace(
        found,
        ac=without_markup(str(found.ac)),
        perception=found.perception or record["senses.passive_perception"].text,
        legendary=legendary_count(record.inner(*_INTRODUCTIONS).text),
        passages=[entry for kind, section in sections for entry in passages(section, kind)],
        lore=plain_paragraphs(facts.get("lore", NOTHING).joined(joint="\n\n")),
        unread=[f"Its stats are {len(listed)} values, not six scores."] if listed and not whole else [],
    )


def passages(section: Node, kind: Kind) -> Iterator[Passage]:
    if isinstance(section.value, int | float):  # a count, or "is legendary"
        return
    numbered = [entry for key, entry in section.items() if key.isdecimal()]  # how Obsidian's plugin saves some lists
    for entry in sorted(numbered or section, key=lambda entry: entry["order_in_statblock"].text.zfill(4)):
        if "name" in entry or "desc" in entry:
            yield _named(entry, kind)
        elif entry.mapping:
            yield from (passage(name, rejoined(text), kind) for name, text in entry.items())
        else:
            name, *text = [rejoined(piece) for piece in entry] or [""]
            yield passage(name, ", ".join(text), kind) if text else passage("", name, kind)


def rejoined(node: Node) -> str:
    """Return the unquoted text that YAML has split at its commas and colons."""
    if node.mapping:
        return ", ".join(f"{key}: {rejoined(value)}" for key, value in node.items())
    return ", ".join(map(rejoined, node)) if isinstance(node.value, list) else node.text


def _keys(record: Node) -> tuple[str, ...]:
    """Return the keys that have a value, except a note's `tags`, which are not the creature's."""
    return tuple(key for key, value in record.items() if value.stated and key != "tags")


@lru_cache(maxsize=256)
def _fields(keys: Sequence[str]) -> dict[str, str]:
    return {field: keys[at] for field, at in match_columns(keys).items()}


def _facts(record: Node) -> dict[str, Node]:
    return {field: Node(record.value[key]) for field, key in _fields(_keys(record)).items()}


def _is_read(key: str, matched: Iterable[str]) -> bool:
    return key in (*matched, *_INTRODUCTIONS, "id") or squeezed(key) in (*_SECTIONS, *_SCORE_GROUPS)


def _holds_scores(group: Node) -> bool:
    """Return whether the group holds ability scores. "Abilities" may as well be traits."""
    return "dex" in _facts(group) if group.mapping else any(one.text.strip().isdecimal() for one in group)


def _named(entry: Node, kind: Kind) -> Passage:
    kind = _ACTION_TYPES.get(squeezed(entry["action_type"].text), kind)
    name, cost = untagged(entry["name"].text), entry["legendary_action_cost"].text
    costs = f"Costs {cost} Actions" if kind == "legendary" and cost not in ("", "0", "1") else ""
    notes = (entry["limited_to_form"].text, _usage(entry["usage"] | entry["usage_limits"]), costs)
    text = rejoined(entry.inner(*_TEXTS)) or entry_text(entry["entries"]).replace("\n", "\n\n")
    if text.rstrip().endswith(":"):
        text = "\n\n".join((text, *_spell_lists(entry["spellcasting.spells"])))
    elif not any(map(str.isdigit, text)):
        text = f"{_stored_attack(_facts(entry))}\n\n{text}".strip()
    return passage(name if "(" in name else with_note(name, "; ".join(filter(None, notes))), text, kind)


def _stored_attack(facts: dict[str, Node]) -> str:
    """Word the attack that is stored as numbers.

    It is only for a text with no numbers, since those that are stored beside a text are often wrong.
    """
    bonus, dice, extra, kind = (facts.get(key, NOTHING) for key in ("to_hit", "damage", "damage_bonus", "damage_type"))
    if not dice or dice.mapping or isinstance(dice.value, list) or not bonus.stated:
        return ""
    return attack_wording(bonus.text, damage_wording(dice.text, extra.text, kind.text))


def _spell_lists(spells: Node) -> list[str]:
    """Return the lists of spells, which the 5e API's records of 2024 leave out of the prose."""
    lists: dict[str, list[str]] = {}
    for spell in spells:
        limit = _usage(spell["usage"])
        version = f"level {spell['level'].text} version" if spell["level"] else ""
        lists.setdefault(f"{limit} Each" if limit else "At Will", []).append(with_note(spell["name"].text, version))
    return [f"{heading}: {', '.join(names)}" for heading, names in lists.items()]


def _usage(usage: Node) -> str:
    if not usage.mapping:
        return usage.text
    kind, number = usage["type"].text.lower(), (usage["min_value"] | usage["times"] | usage["param"]).text
    if "rest" in kind:
        return f"Recharges after a {usage['rest_types'].joined(joint=' or ').title() or 'Short or Long'} Rest"
    if "recharge" in kind:
        return "Recharge 6" if number == "6" else f"Recharge {number}–6"
    return f"{number}/Day" if "day" in kind else ""
