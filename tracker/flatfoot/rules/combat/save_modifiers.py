"""What a combatant rolls for a saving throw, and for initiative."""

from msgspec import Struct

from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.character_classes import bx_saves
from flatfoot.rules.creatures.creature import BX_SAVES, Creature
from flatfoot.rules.dice import Dice, parse_dice
from flatfoot.rules.effect import DISADVANTAGE, EXHAUSTION, called_advantage, net_advantage
from flatfoot.rules.ruleset import RuleSet

SAVE_NAMES = {
    "str": "Strength",
    "dex": "Dexterity",
    "con": "Constitution",
    "int": "Intelligence",
    "wis": "Wisdom",
    "cha": "Charisma",
    **{category: category.capitalize() for category in BX_SAVES},
}


class D20Check(Struct, frozen=True):
    """A d20 roll that is not an attack."""

    bonus: Dice
    advantage: int = 0
    target: int = 0
    fails: bool = False  # automatically, with no roll
    reasons: str = ""  # the traits that bear on it, as in "Magic Resistance: advantage"


def saving_throw(
    who: Combatant, ability: str, dc: int | None, rules: RuleSet, cover: int = 0, flags: frozenset[str] = frozenset()
) -> D20Check:
    """Return what a combatant rolls for a save.

    With no DC, a B/X category has its own target number. An ability of "" is a death save.
    """
    creature, effects = who.creature, who.effects_in_force(rules)
    bonus = Dice()
    if ability not in BX_SAVES:
        bonus = bonus.plus(creature.saves.get(ability, rules.game.ability(creature, ability)))
    advantages = called_advantage(flags)
    for effect in effects:
        if effect.to_save:
            bonus = bonus.plus(parse_dice(effect.to_save))
        advantages.append(effect.saves.get(ability, effect.saves.get("all", 0)))
    if ability == "dex":
        bonus = bonus.plus(cover + sum(effect.defense.get("cover", 0) for effect in effects))
    if dc is None:
        dc = bx_target(creature, ability) if ability in BX_SAVES else 10
    advantage = net_advantage(advantages) if rules.game.advantage else 0
    return D20Check(bonus, advantage, dc, fails=any(ability in effect.fails for effect in effects))


def save_bonus_text(who: Combatant, ability: str, check: D20Check) -> str:
    """Return the save's signed bonus, with a question mark if nobody has given the save or its score."""
    known = ability in (*BX_SAVES, *who.creature.saves, *who.creature.scores)
    sign = "" if str(check.bonus).startswith("-") else "+"
    return f"{sign}{check.bonus}" if known else f"{sign}{check.bonus}?"


def bx_target(creature: Creature, category: str) -> int:
    level = creature.level or int(creature.hd if creature.hd is not None else creature.cr or 1)
    return creature.saves.get(category) or bx_saves(creature.class_name, level)[category]


def share_taken(who: Combatant, ability: str, rules: RuleSet, *, half: bool, passed: bool) -> str:
    """Return how much of a save's damage is taken: "full", "half" or "none". Evasion improves a Dex save for half."""
    evades = half and ability == "dex" and who.creature.action("Evasion") and not who.has("incapacitated", rules)
    if evades:
        return "none" if passed else "half"
    if passed:
        return "half" if half else "none"
    return "full"


def initiative_roll(who: Combatant, rules: RuleSet) -> D20Check:
    creature, game = who.creature, rules.game
    bonus = game.ability(creature, "dex") if creature.initiative is None else creature.initiative
    effects = who.effects_in_force(rules)
    bonus += sum(parse_dice(e.to_save).modifier for e in effects if e.label == EXHAUSTION and e.to_save)  # every d20
    advantages: list[int] = [effect.initiative for effect in effects]
    if who.surprised and not game.surprise_costs_turn:
        advantages.append(DISADVANTAGE)
    return D20Check(Dice((), bonus), net_advantage(advantages) if game.advantage else 0)
