"""Which fields the form has under which rules, where, and in what words."""

from flatfoot.fight.facts.field_table import FIELDS, choices_of
from flatfoot.fight.facts.parse_values import FORMS
from flatfoot.rules.armor.systems.registry import SYSTEMS, system_of
from flatfoot.rules.creatures.character_classes import classes
from flatfoot.rules.creatures.creature import ABILITIES
from flatfoot.rules.creatures.gear import armors
from flatfoot.rules.ruleset import RuleSet

# Each field with the number of the six columns that it takes.
BASICS = {"name": 4, "side": 2, "hp": 2, "ac": 2, "level": 2, "class": 3, "armor": 3, "shield": 2}
SPELLS = {"spells": 4, "spell-dc": 2}
MORE = {
    "Defense": {
        **dict.fromkeys(("size", "natural", "shield-bonus", "dodge", "deflection", "dr", "evasion", "coverage"), 3),
        **dict.fromkeys(("combat-bonus", "points", "extra-hp"), 3),
        "saves": 6,
        "resist": 6,
        "immune": 3,
        "vulnerable": 3,
        "immune-conditions": 6,
        **dict.fromkeys(("adamantine", "evades", "paired"), 3),
    },
    "Other": {
        "type": 3,
        **dict.fromkeys(("attacks", "proficiency", "initiative", "perception", "cr", "hd", "xp", "morale"), 3),
        "thac0": 3,
        "crit-range": 3,
        "slots": 3,
        **dict.fromkeys(("legendary", "turns", "turn-gap"), 3),
        "at-zero": 3,
        "lair": 3,
        "retainer": 3,
    },
    "At the table": {"alias": 4, "color": 2, "concealed": 6, "experience": 3, "notes": 6},
    "Overrides": dict.fromkeys(("defense", "touch", "flat", "soak", "armor-value", "limit", "max", "flat-footed"), 3),
}
# Facts of a combatant, not of its creature.
AT_TABLE = ("side", "alias", "color", "concealed", "notes", "retainer", "at-zero", "experience")
# The facts that a character's features depend on, or that the list of them gives.
DERIVING = (
    *("class", "level", *ABILITIES, "proficiency", "ac", "armor", "shield", "feature", "forget"),
    *("uses", "saves", "slots", "attacks", "extra", "crit-range", "spell-dc"),
)
_ONLY = {
    "bx": ("hd", "morale", "retainer", "thac0"),
    "5e": ("proficiency", "cr", "legendary", "lair", "evades", "at-zero", "initiative", "perception", "slots", *SPELLS),
}
_LABELS = {
    "max": "Hit points",
    "dr": "Damage reduction",
    "xp": "XP for defeating it",
    "dodge": "Dodge bonus",
    "deflection": "Deflection bonus",
    "shield-bonus": "Magic shield bonus",
    "adamantine": "Adamantine armor",
    "touch": "Touch AC",
    "flat": "Flat-footed AC",
    "flat-footed": "Is flat-footed",
    "limit": "Marks per step of wear",
    "lair": "Has lair actions",
    "alias": "Name that the players see",
    "color": "Color tag",
    "evades": "Evasion trait",
}
USUAL = {"side": "enemy", "size": "medium"}  # choices that cannot be left empty
_HINTS = {
    "saves": "dex+5, con+3",
    "resist": "fire, cold (or: all but psychic)",
    "dr": "10/magic",
    "armor": "not known",
    "spells": "cure wounds, sacred flame, shield",
    "type": "humanoid",
    "slots": "4, 3, 2",
    "crit-range": "20",
}
_BX_HINTS = {
    "attack": "Mace, or its totals: Sword +3 1d8+3",
    "extra": "Backstab 1d6",
    "saves": "death 12, wands 13, paralysis 14, breath 15, spells 16",
    "ac": "5 or 14",
}
LISTS = {"attack": "Longsword +5 1d8+3 slashing, or just rapier", "extra": "Hex 1d6 necrotic"}
ABOUT_LISTS = {
    "attack": (
        "A name, a bonus and damage, or only a weapon's name.",
        "It is a melee weapon attack unless words after the damage say otherwise: "
        f"{', '.join(FORMS)}. An SRD attack spell gets its own as you type, and you can erase them.",
        "An SRD spell needs only its name, such as cure wounds or fireball.",
        "Any other: “Moon shriek 2nd DC 13 Con 3d6 thunder half”, “Mend 1st heals 2d8+3” or “Smite 2nd 3d8 radiant”.",
    ),
    "extra": ("A name and dice, to switch on for an attack. End it with crit if only a critical hit deals it.",),
}
ABOUT = {
    "resist": "Damage types, with commas. “physical” is the three weapon types; “/magic” after a type lets magic past.",
    "dr": "It comes off each hit's physical damage. “10/magic” lets magic weapons past.",
    "dodge": "A bonus to AC that is lost while flat-footed.",
    "deflection": "A bonus to AC that also holds against touch attacks.",
    "at-zero": "“saves” makes death saves, and “stable” falls unconscious. Empty follows the rules for its side.",
    "evades": "It takes no damage on a successful Dexterity save, and half on a failed one.",
    "turns": "A boss's turns in each round. Recharge, regeneration and ongoing damage come only with the first.",
    "turn-gap": "How many initiative counts later its next turn comes. Empty is 10.",
    "class": "Several classes are written with their levels, the first one first: fighter 5, rogue 2.",
    "spells": "SRD spells by name, with commas. Any other can be cast too.",
    "spell-dc": "Empty follows the class, the level and the casting score.",
    "slots": "How many of each level, from 1 up. Empty follows the class and level.",
    "crit-range": "The lowest face of the d20 that is a critical hit.",
    "hp": "A number, or dice such as 7d10+21 to roll.",
    "experience": "A character's total. Its share is added when a fight ends.",
    "limit": "How many marks its armor takes before it wears down a step.",
}


def is_idle(key: str, rules: RuleSet) -> bool:
    """Return whether the field belongs to a house rule that is off. The form then shows it only if it has a value."""
    splits_ac = rules.touch or rules.flat_footed or bool(system_of(rules).figure_name)
    used = {"dodge": splits_ac, "deflection": splits_ac, "dr": splits_ac, "limit": rules.wear}
    return not (used | {"adamantine": rules.crit != "none"}).get(key, True)


def applies(key: str, rules: RuleSet) -> bool:
    system = system_of(rules)
    if not {"touch": rules.touch, "flat": rules.flat_footed, "flat-footed": rules.flat_footed}.get(key, True):
        return False
    if any(key in (*other.fields, other.figure_field) for other in SYSTEMS.values()):
        return key in (*system.fields, system.figure_field)
    return all(key not in keys for family, keys in _ONLY.items() if family != rules.game.family)


def caption(key: str, rules: RuleSet) -> str:
    defense = system_of(rules).defense_name
    return defense if key == "defense" else _LABELS.get(key, FIELDS[key].label).replace(" AC", f" {defense}")


def hint(key: str, rules: RuleSet) -> str:
    if key in MORE["Overrides"]:
        return "by the rules"
    return (_HINTS | LISTS | (_BX_HINTS if rules.game.has_thac0 else {})).get(key, "")


def next_hint(key: str, rules: RuleSet) -> str:
    """Return the example for a list's later lines, since the first has shown the usual kind."""
    later = {"attack": "Fire bolt +7 2d10 fire ranged spell", "extra": "Smite 2nd 3d8 radiant"}
    return later[key] if rules.game.has_srd_spells else hint(key, rules)


def choices(key: str, rules: RuleSet) -> list[str]:
    listed = classes() if key == "class" else armors() if key == "armor" else None
    offered = [
        one
        for one in choices_of(key, rules)
        if not listed or one not in listed or rules.game.family in listed[one].games
    ]
    return offered if key in USUAL else ["", *offered]
