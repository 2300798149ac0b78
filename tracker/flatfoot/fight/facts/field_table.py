"""Every fact that can be given to a combatant. The command language, the form and cell edits all read this table."""

from typing import Any, get_args

from msgspec.structs import replace

from flatfoot.bestiary import catalog
from flatfoot.bestiary.describe import rating_text
from flatfoot.bestiary.entries.rule_wordings import with_rules
from flatfoot.bestiary.spell_use import bare_spell, spell_named
from flatfoot.fight.facts import character_fields, parse_values
from flatfoot.fight.facts.field_types import Field, choice, defense, entry, number, parsed, toggle
from flatfoot.fight.facts.parse_values import UNSTATED, items, one_of, switch, whole
from flatfoot.fight.facts.spell_lines import spell_of_line
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.combatant import COLORS, MAX_EXPERIENCE, Combatant, Side
from flatfoot.rules.creatures.action import Action, Kind
from flatfoot.rules.creatures.creature import ABILITIES, MAX_TURNS, SIZES
from flatfoot.rules.creatures.gear import armors, find_armor, find_own
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.editions import FIFTH, flip_ac
from flatfoot.rules.effect import conditions
from flatfoot.rules.refusal import Refusal, unknown
from flatfoot.rules.ruleset import RuleSet

MOST = 1_000_000


def field_named(word: str) -> str:
    key = word.lower().replace("_", "-")
    if key not in FIELDS:
        raise unknown("field", word, FIELDS)
    return key


def choices_of(key: str, rules: RuleSet) -> tuple[str, ...]:
    """Return the words that a field takes, with the rule set's own armors."""
    return (*FIELDS[key].choices, *rules.armors) if key == "armor" else FIELDS[key].choices


def _score(ability: str) -> Field:
    return entry(ability.capitalize(), "creature.scores", lambda _: ability, 100)


def _change(who: Combatant, **facts: Any) -> Combatant:
    return replace(who, creature=replace(who.creature, **facts))


def _hit_points(who: Combatant, text: str, rules: RuleSet) -> Combatant:
    """Give a number, or dice. Dice give their average until a command rolls them, and become a monster's hit dice."""
    dice = parse_values.hit_point_dice(text)
    if not dice:
        return _HIT_POINTS.give(who, text, rules)
    who = _HIT_POINTS.give(who, str(min(max(1, dice.average), MOST)), rules)
    return who if who.character else _change(who, hit_dice=str(dice))


def _armor(who: Combatant, text: str, rules: RuleSet) -> Combatant:
    if text.lower() in ("", "auto", "?"):
        return _change(who, armor=None, own_armor=None, armor_magic=0)
    worn = {who.creature.armor: who.creature.own_armor} if who.creature.armor and who.creature.own_armor else {}
    name, own = text.lower().replace("adamantine", "").replace("mithral", ""), worn | rules.armors
    found = find_own(text, own) or find_armor(name) or find_own(name, own)
    if not found:
        raise unknown("armor", text, (*armors(), *own))
    adamantine = who.creature.adamantine or "adamantine" in text.lower()
    return _change(who, armor=found[0], own_armor=own.get(found[0]), armor_magic=found[1], adamantine=adamantine)


def _armor_text(who: Combatant, rules: RuleSet) -> str:
    name, magic = who.creature.armor or "", who.creature.armor_magic
    return f"{name} {magic:+}" if magic else name


def _dr(who: Combatant, text: str, rules: RuleSet) -> Combatant:
    amount, *past = ("0" if text.lower() in UNSTATED else text).split("/")
    unless = tuple(one_of("attack form", form, parse_values.FORMS) for form in past)
    return _change(who, dr=whole("Damage reduction", amount.strip(), 0, 1000), dr_unless=unless)


def _thac0(who: Combatant, text: str, rules: RuleSet) -> Combatant:
    """Give a THAC0, which is stored as the attack bonus. The combatant's attacks move with it."""
    old, game = who.creature, rules.game
    if not game.has_thac0:
        raise Refusal(f"{game.title} has no THAC0. Give an attack's bonus instead, or switch to the B/X rules.")
    new = replace(old, proficiency=None if text.lower() in UNSTATED else flip_ac(whole("THAC0", text, -20, 40)))
    if new == old:
        return who
    ranked = who.character or old.proficiency is not None or old.hd is not None or old.level
    typed = [action.attack.bonus for action in old.attacks if action.attack]
    shift = game.attack_bonus(new) - (game.attack_bonus(old) if ranked or not typed else typed[0])
    moved = (replace(a, attack=a.attack and replace(a.attack, bonus=a.attack.bonus + shift)) for a in old.actions)
    return replace(who, creature=replace(new, actions=tuple(moved)))


def _thac0_text(who: Combatant, rules: RuleSet) -> str:
    bonus = who.creature.proficiency
    return "" if bonus is None or not rules.game.has_thac0 else str(flip_ac(bonus))


def _with_action(who: Combatant, new: Action) -> Combatant:
    """Add an attack, or update the one of that name, which keeps its place, text and riders."""
    actions = who.creature.actions
    old = who.creature.action(new.name)
    if not old:
        return _change(who, actions=(*actions, new))
    attack = replace(new.attack, riders=old.attack.riders) if new.attack and old.attack else new.attack
    return _change(
        who, actions=tuple(replace(old, attack=attack, by_scores=new.by_scores) if a is old else a for a in actions)
    )


def _attack(who: Combatant, text: str, rules: RuleSet) -> Combatant:
    """Give an attack, a bundled spell by its name alone, a spell with its DC or healing, or a smite with its slot."""
    if made := spell_of_line(text):
        return _with_spell(who, made, rules)
    if parse_values.is_smite(text):
        return _extra(who, text, rules)
    if not (spell := catalog.spell(text, rules.game.source)):
        return _with_action(who, parse_values.attack(text, who.creature, rules))
    return who if who.creature.action(spell.name) else _with_action(who, bare_spell(spell))


def _with_spell(who: Combatant, new: Action, rules: RuleSet) -> Combatant:
    """Add a spell in place of any of its name. A bundled one keeps its level and its concentration."""
    if spell := catalog.spell(new.name, rules.game.source):
        new = replace(new, name=spell.name, slot=new.slot or spell.level, concentration=spell.concentration)
    others = (action for action in who.creature.actions if action.name.casefold() != new.name.casefold())
    return _change(who, actions=(*others, new))


def _extra(who: Combatant, text: str, rules: RuleSet) -> Combatant:
    rider = parse_values.extra(text)
    return _change(who, extras=(*(r for r in who.creature.extras if r.label.lower() != rider.label.lower()), rider))


def _spells(who: Combatant, text: str, rules: RuleSet) -> Combatant:
    """These become its spells. One that it has already keeps its numbers and uses."""
    names = [] if text.lower() in UNSTATED else [name.strip() for name in text.split(",") if name.strip()]
    spells = {spell.name: spell for spell in (spell_named(name, who.creature, rules.game) for name in names)}
    others = [action for action in who.creature.actions if action.kind != "spell"]
    return _change(who, actions=(*others, *(spell for spell in spells.values() if spell.kind == "spell")))


def _spells_text(who: Combatant, rules: RuleSet) -> str:
    return ", ".join(action.name for action in who.creature.actions if action.kind == "spell")


def _named(kind: Kind, name: str) -> Field:
    """Return a switch that adds or removes the stat block entry of this name."""

    def give(who: Combatant, text: str, rules: RuleSet) -> Combatant:
        others = tuple(action for action in who.creature.actions if action.name != name)
        if not switch(name, text):
            return _change(who, actions=others)
        return _change(who, actions=(*others, who.creature.action(name) or with_rules(Action(name, kind))))

    return Field(name, give, lambda who, _: "on" if who.creature.action(name) else "", "switch")


def _retainer(who: Combatant, text: str, rules: RuleSet) -> Combatant:
    return replace(who, retainer=True, side="ally") if switch("Retainer", text) else replace(who, retainer=False)


def _conditions(text: str) -> tuple[str, ...]:
    return tuple(one_of("condition", name, conditions(FIFTH)) for name in items(text))


def _unread(who: Combatant, rules: RuleSet) -> str:
    return ""


_HIT_POINTS = number("Hit points", "creature.hp", 1, MOST)
_SOAK = parsed("Soak", "creature.overrides.soak", lambda text: str(parse_dice(text)))
FIELDS: dict[str, Field] = {
    "name": Field("Name", lambda who, text, _: who, lambda who, _: who.name),
    "pc": toggle("Character", "side", "character", "enemy"),
    "ally": toggle("Ally", "side", "ally", "enemy"),
    "enemy": toggle("Enemy", "side", "enemy", "ally"),
    "side": choice("Side", "side", get_args(Side)),
    "turned": toggle("Fights for the enemies, but stays in the party", "turned"),
    "retainer": Field("Retainer", _retainer, lambda who, _: "on" if who.retainer else "", "switch"),
    "hp": Field("Hit points", _hit_points, _HIT_POINTS.read, "number"),
    "level": character_fields.LEVEL,
    "class": character_fields.CLASS,
    "cr": parsed("Challenge", "creature.cr", lambda text: parse_values.rating("Challenge", text), rating_text),
    "hd": parsed("Hit dice", "creature.hd", lambda text: parse_values.rating("Hit dice", text), rating_text),
    "xp": number("XP", "creature.xp", 0, MOST),
    "experience": number("Experience points", "experience", 0, MAX_EXPERIENCE),
    **{ability: _score(ability) for ability in ABILITIES},
    "size": choice("Size", "creature.size", SIZES),
    "type": parsed("Type", "creature.kind", str.lower),
    "ac": defense("AC", "creature.ac"),
    "armor": Field("Armor", _armor, _armor_text, choices=tuple(armors())),
    "shield": toggle("Shield", "creature.shield"),
    "shield-bonus": number("Shield's magic", "creature.shield_magic"),
    "adamantine": toggle("Adamantine", "creature.adamantine"),
    "natural": number("Natural armor", "creature.natural", 0),
    "dodge": number("Dodge", "creature.dodge"),
    "deflection": number("Deflection", "creature.deflection"),
    "dr": Field("DR", _dr, lambda who, _: "/".join([str(who.creature.dr or ""), *who.creature.dr_unless])),
    "evasion": number("Evasion", "creature.evasion"),
    "coverage": number("Coverage", "creature.coverage", 0),
    "combat-bonus": number("Combat bonus", "creature.combat_bonus"),
    "points": number("Defense points", "creature.points", 0),
    "extra-hp": number("Extra hit points", "creature.extra_hp", -1000, 1000),
    "paired": toggle("Paired weapons", "creature.paired"),
    "morale": number("Morale", "creature.morale", 2, 12),
    "proficiency": number("Proficiency", "creature.proficiency"),
    "thac0": Field("THAC0", _thac0, _thac0_text, "number"),
    "initiative": number("Initiative bonus", "creature.initiative"),
    "perception": number("Passive Perception", "creature.perception", 0),
    "saves": parsed("Saves", "creature.saves", parse_values.saves, parse_values.saves_text),
    "resist": parsed("Resists", "creature.resist", parse_values.resistances, parse_values.resistances_text),
    "immune": parsed("Immune to", "creature.immune", parse_values.resistances, parse_values.resistances_text),
    "vulnerable": parsed(
        "Vulnerable to", "creature.vulnerable", parse_values.resistances, parse_values.resistances_text
    ),
    "immune-conditions": parsed("Condition immunities", "creature.immune_conditions", _conditions, ", ".join),
    "attack": Field("Attack", _attack, _unread),
    "attacks": character_fields.ATTACKS,
    "crit-range": number("Crits from", "creature.crit_range", 2, 20),
    "turns": number("Turns a round", "creature.turns", 1, MAX_TURNS),
    "turn-gap": number("Initiative between its turns", "creature.turn_gap", 1),
    "extra": Field("Extra", _extra, _unread),
    "forget": character_fields.FORGET,
    "feature": character_fields.FEATURE,
    "uses": character_fields.USES,
    "slots": parsed("Spell slots", "creature.slots", parse_values.slots, lambda slots: ", ".join(map(str, slots))),
    "spell-dc": number("Spell DC", "creature.spell_dc", 1),
    "spells": Field("Spells", _spells, _spells_text),
    "evades": _named("trait", "Evasion"),
    "lair": _named("lair", "Lair action"),
    "legendary": number("Legendary actions", "creature.legendary", 0),
    "at-zero": choice("At 0 hit points", "at_zero", ("saves", "stable")),
    "concealed": toggle("Concealed from the players", "concealed"),
    "alias": parsed("Alias", "alias", str),
    "color": choice("Color", "color", COLORS),
    "notes": parsed("Notes", "notes", str),
    "defense": defense("Defense", "creature.overrides.defense"),
    "touch": defense("Touch", "creature.overrides.touch"),
    "flat": defense("Flat", "creature.overrides.flat"),
    "soak": Field("Soak", lambda who, text, r: _SOAK.give(who, "0" if text.lower() == "none" else text, r), _SOAK.read),
    "armor-value": number("Armor value", "creature.overrides.armor_value", 1),
    "limit": number("Marks to a step", "creature.overrides.limit", 1),
    "flat-footed": parsed(
        "Flat-footed",
        "creature.overrides.flat_footed",
        lambda text: switch("Flat-footed", text),
        lambda on: "on" if on else "off",
        choices=("on", "off"),
    ),
    "max": entry("Maximum hit points", "creature.overrides.max_hp", lambda rules: system_of(rules).scale, MOST),
}
