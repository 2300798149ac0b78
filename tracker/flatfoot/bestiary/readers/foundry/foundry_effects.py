"""Foundry's active effects, written into the actor or item that they change. A changed number becomes a formula."""

from collections.abc import Iterable
from typing import Any

from flatfoot.bestiary.readers.common.json_node import Node

_MODES = {"1": "multiply", "2": "add", "3": "downgrade", "4": "upgrade", "5": "override"}  # in the order applied
_ORDER = {mode: 10 * int(number) for number, mode in _MODES.items()}
_FORMULAS = {"multiply": "({}) * ({})", "add": "{} + {}", "downgrade": "min({}, {})", "upgrade": "max({}, {})"}
_DEEPEST_KEY = 8
_LONGEST_FORMULA = 2000
_MOST_CHANGES = 1000


def system_of(document: Node) -> Node:
    return document["system"] or document["data"]


def is_attuned(system: Node) -> bool:
    """Return whether the item is attuned, or needs no attunement."""
    needs = system["attunement"].value
    return not (needs in (1, "1") or (needs == "required" and not system["attuned"]))


def with_active_effects(actor: Node, items: Iterable[Node]) -> Node:
    """Return the actor with its effects applied. One that is on both the actor and its item counts once."""
    effects = {_label(effect): effect for effect in actor["effects"]}
    for item in items:
        if item["type"].value == "race":
            actor = _with_race(actor, system_of(item))
        for effect in item["effects"]:
            if effect["transfer"].value is False or _enchants(effect):
                continue
            if system_of(item)["equipped"].value is False or not is_attuned(system_of(item)):
                effects.pop(_label(effect), None)
            else:
                effects.setdefault(_label(effect), effect)
    return _applied(actor, effects.values(), ("system", "data", "flags"))


def enchanted(item: Node) -> Node:
    return _applied(item, _enchantments(item), ("system", "name")) if item["effects"] else item


def enchanted_keys(item: Node) -> list[str]:
    return [change["key"].text for effect in _enchantments(item) for change in _changes(effect)]


def _enchantments(item: Node) -> list[Node]:
    """Return the enchantments that change this item.

    One that comes from nowhere else is not on this item: it is what the item puts on others.
    """
    own = ("", item["_id"].text, item["_stats.compendiumSource"].text.rpartition(".")[2])
    active = (effect for effect in item["effects"] if _enchants(effect) and not effect["disabled"])
    return [effect for effect in active if effect["origin"].text.rpartition(".")[2] not in own]


def _enchants(effect: Node) -> bool:
    return "enchantment" in (effect["type"].value, effect["flags.dnd5e.type"].value)


def _with_race(actor: Node, race: Node) -> Node:
    """Return the character with its race's type, speeds and senses, unless it states its own."""
    groups = {"details.type": "type", "attributes.movement": "movement", "attributes.senses": "senses"}
    groups["attributes.senses.ranges"] = "senses.ranges"
    for place, group in groups.items():
        for key, value in race[group].items():
            if value and not value.mapping and not system_of(actor)[f"{place}.{key}"].stated:
                actor = Node(_changed(actor.value, ["system", *place.split("."), key], "override", value))
    return actor


def _applied(document: Node, effects: Iterable[Node], roots: tuple[str, ...]) -> Node:
    changes = [change for effect in effects if not effect["disabled"] for change in _changes(effect)]
    value, system = document.value, "system" if document["system"] else "data"
    for change in sorted(changes[:_MOST_CHANGES], key=_priority):
        root, *path = change["key"].text.split(".", _DEEPEST_KEY)
        if root in roots and _mode(change) in _ORDER and change["value"].stated:
            root = system if root in ("system", "data") else root
            value = _changed(value, [root, *path], _mode(change), change["value"], is_set="traits" in path)
    return Node(value)


def _changed(old: Any, path: list[str], mode: str, change: Node, *, is_set: bool = False) -> Any:
    """Return `old` with the change made at that path. Only what lies on the path is copied."""
    if path:
        group = old if isinstance(old, dict) else {}
        is_set = is_set and path != ["custom"]
        return group | {path[0]: _changed(group.get(path[0]), path[1:], mode, change, is_set=is_set)}
    new, was = change.text.strip('" '), Node(old).text[:_LONGEST_FORMULA]
    if new.lower() in ("true", "false"):
        return new.lower() == "true"
    if mode == "add" and (is_set or isinstance(old, list)):
        return [*(one.value for one in Node(old)), new]
    if mode == "override" or (not was and mode != "multiply"):
        return new.replace("{}", was, 1)
    return _FORMULAS[mode].format(was or 0, new)


def _changes(effect: Node) -> Node:
    return effect["system.changes"] | effect["changes"]


def _mode(change: Node) -> str:
    """Return how the change is applied. Foundry 14 names what earlier versions number."""
    return change["type"].text or _MODES.get(change["mode"].text, "")


def _priority(change: Node) -> int:
    priority = change["priority"].value
    return priority if isinstance(priority, int) else _ORDER.get(_mode(change), 0)


def _label(effect: Node) -> tuple[str, str]:
    return (effect["name"] | effect["label"]).text, _changes(effect).joined("key")
