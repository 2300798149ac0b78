"""The totals that Foundry works out when it opens an actor, and does not store."""

from collections import Counter
from math import ceil

from flatfoot.bestiary.readers.common.json_node import Node
from flatfoot.bestiary.readers.common.markup import bonuses, with_note
from flatfoot.bestiary.readers.foundry.foundry_actor import FoundryActor, advancement, gear_type, identifier, levels
from flatfoot.bestiary.readers.foundry.foundry_effects import is_attuned, system_of
from flatfoot.rules.creatures.creature import ABILITIES
from flatfoot.rules.creatures.gear import armors, find_armor
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.refusal import Refusal, quoted

_FORMULAS = {
    "mage": "13 + @abilities.dex.mod",
    "draconic": "13 + @abilities.dex.mod",
    "unarmoredMonk": "10 + @abilities.dex.mod + @abilities.wis.mod",
    "unarmoredBarb": "10 + @abilities.dex.mod + @abilities.con.mod",
    "unarmoredBard": "10 + @abilities.dex.mod + @abilities.cha.mod",
    "default": "@attributes.ac.armor + @attributes.ac.dex",
}
_SHARES = {"full": 1, "half": 2, "artificer": 2, "third": 3}  # class levels for each caster level
_SLOT_KEYS = {f"spell{level}": level for level in range(1, 10)}
_SLOTS = (  # by caster level, with a digit for each spell level
    *("", "2", "3", "42", "43", "432", "433", "4331", "4332", "43331", "43332", "433321", "433321", "4333211"),
    *("4333211", "43332111", "43332111", "433321111", "433331111", "433332111", "433332211"),
)


def armor_class(actor: FoundryActor) -> str:
    stored = actor.system["attributes.ac"]
    if (calc := stored["calc"].text) in ("", "flat"):
        if not (flat := stored["flat"] | stored["value"]).stated:
            raise Refusal("The file has neither a number nor a known way to work it out.")
        return str(actor.number(flat))
    equipment = ((system_of(item), item) for item in reversed(actor.owned("equipment")))
    worn = {gear_type(system): item for system, item in equipment if system["equipped"]}
    kind = next((kind for kind in ("heavy", "medium", "light", "natural") if kind in worn), "")
    armor, shield = worn.get(kind), worn.get("shield")
    dex = 0 if kind == "heavy" else actor.modifiers["dex"]
    if armor and (cap := system_of(armor)["armor.dex"]).stated:
        dex = min(dex, actor.number(cap))
    base = _protection(actor, armor) if armor else 10
    formula = {"natural": stored["flat"].text, "custom": stored["formula"].text}.get(calc) or _FORMULAS.get(calc)
    if not formula:
        raise Refusal(f"The way it is worked out, {quoted(calc)}, is unknown or has no number.")
    ac = actor.roll(
        formula, {"attributes.ac.armor": base, "attributes.ac.base": base, "attributes.ac.dex": dex}
    ).average
    ac += (_protection(actor, shield) if shield else 0) + actor.number(stored["bonus"])
    named = {"natural": "natural armor", "mage": "mage armor"}.get(calc, "")
    named = _armor_name(actor, armor) if armor and "attributes.ac.armor" in formula else named
    note = ", ".join(filter(None, (named, "shield" if shield else "")))
    return with_note(str(max(ac, actor.number(stored["min"]))), note)


def hit_points(actor: FoundryActor) -> str:
    stored = actor.system["attributes.hp"]
    if stored["max"] or not actor.classes:
        most = stored["max"] | stored["value"]
        return with_note(str(actor.number(most)) if most.stated else "", stored["formula"].text)
    total = actor.number(stored["bonuses.level"]) * actor.level + actor.number(stored["bonuses.overall"])
    for item in actor.classes:
        system = system_of(item)
        sides = parse_dice((system["hd.denomination"] | system["hitDice"]).text).highest
        rolls = [roll for step in advancement(system, "HitPoints") for _, roll in step["value"].items()]
        if not rolls:
            raise Refusal("A class has no hit points chosen for its levels.")
        for roll in rolls[: levels(item)]:
            gained = {"max": sides, "avg": sides // 2 + 1}.get(roll.text) or roll.whole("A level's hit points")
            total += max(1, gained + actor.modifiers["con"])
    return str(total)


def initiative(actor: FoundryActor) -> str:
    """Return the initiative bonus, or "" if it is just Dex.

    The Alert feat gives 5 under the rules of 2014, and proficiency under 2024's.
    """
    stored = actor.system["attributes.init"]
    alert = actor.proficiency if any(map(is_of_2024, actor.classes)) else 5
    total = actor.modifiers.get(stored["ability"].text or "dex", 0)
    if actor.flags["initiativeAlert"]:
        total += alert
    total += actor.number(stored["bonus"]) + actor.number(stored["value"])
    return "" if total == actor.modifiers["dex"] else str(total)


def saves(actor: FoundryActor) -> str:
    """Return the saves that differ from the ability's modifier."""
    abilities, to_all = actor.system["abilities"], actor.system["bonuses.abilities.save"]
    all_trained = Node(1) if actor.flags["diamondSoul"] else Node()
    totals = {
        ability: actor.trained(ability, times, own, to_all)
        for ability in ABILITIES
        for times, own in [(all_trained or abilities[ability]["proficient"], abilities[ability]["bonuses.save"])]
        if times or own or to_all
    }
    return bonuses((ability, str(total)) for ability, total in totals.items() if total != actor.modifiers[ability])


def caster_level(actor: FoundryActor) -> int:
    return actor.level or actor.number(actor.system["attributes.spell.level"] or actor.system["details.spellLevel"])


def spell_slots(actor: FoundryActor) -> tuple[int, ...]:
    """Return the spell slots from level 1 up.

    What is stored is often only the slots that are left. A warlock's count among the others of their level.
    """
    progressions = [(_progression(actor, item), item) for item in actor.classes]
    casters = [(kind, item) for kind, item in progressions if kind in _SHARES]
    level = 0 if actor.classes else caster_level(actor)
    for kind, item in casters:
        share = levels(item) / _SHARES[kind]
        rounds_up = kind == "artificer" or (kind == "half" and is_of_2024(item)) or (len(casters) == 1 and share >= 1)
        level += ceil(share) if rounds_up else int(share)
    derived = dict(enumerate(map(int, _SLOTS[max(0, min(level, 20))]), 1))
    slots = Counter(derived)
    for key, stored in actor.system["spells"].items():
        count = stored["override"] if level else stored.inner("override", "max", "value")
        if count.stated and key in _SLOT_KEYS:
            slots[_SLOT_KEYS[key]] = actor.number(count)
    if (pact := sum(levels(item) for kind, item in progressions if kind == "pact")) > 0:
        slots[ceil(min(pact, 9) / 2)] += sum(pact >= step for step in (1, 2, 11, 17))
    return tuple(slots[n] for n in range(1, 1 + max((n for n in slots if slots[n]), default=0)))


def is_of_2024(item: Node) -> bool:
    return system_of(item)["source.rules"].text == "2024"


def magic_bonus(actor: FoundryActor, system: Node, path: str) -> int:
    bonus = actor.number(system[path])
    return bonus if is_attuned(system) else 0


def _progression(actor: FoundryActor, item: Node) -> str:
    key = identifier(system_of(item), item["name"])
    subclasses = (one for one in actor.owned("subclass") if system_of(one)["classIdentifier"].value == key)
    stated = (system_of(one)["spellcasting"].inner("progression").text for one in (*subclasses, item))
    return next((kind for kind in stated if kind not in ("", "none")), "")


def _protection(actor: FoundryActor, item: Node) -> int:
    return actor.number(system_of(item)["armor.value"]) + magic_bonus(actor, system_of(item), "armor.magicalBonus")


def _armor_name(actor: FoundryActor, item: Node) -> str:
    """Return the armor's name in the armor table where it has one, since the rules need to know what is worn."""
    system, name = system_of(item), item["name"].text
    found = find_armor(name) or find_armor((system["type.baseItem"] | system["baseItem"]).text)
    alike = (key for key, armor in armors().items() if armor.category == gear_type(system))
    key = found[0] if found else next((k for k in alike if armors()[k].bonus + 10 == system["armor.value"].value), name)
    magic = magic_bonus(actor, system, "armor.magicalBonus") or (found[1] if found else 0)
    return f"{key} {magic:+}" if magic else key
