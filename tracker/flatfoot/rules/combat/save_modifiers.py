"""What a combatant rolls for a saving throw, and for initiative."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.character_classes import bx_saves
from flatfoot.rules.creatures.creature import BX_SAVES, Creature
from flatfoot.rules.dice import Dice
from flatfoot.rules.effect import DISADVANTAGE, called_advantage, net_advantage
from flatfoot.rules.features.outcomes import DefenseBonus
from flatfoot.rules.features.predicate import Setting
from flatfoot.rules.held_rules import lasting_modifiers
from flatfoot.rules.moments.modifiers import NO_MODIFIERS, Modifiers, modifiers_at
from flatfoot.rules.moments.moment import Moment
from flatfoot.rules.moments.scene import EmptyScene, Scene
from flatfoot.rules.ruleset import RuleSet

Share = Literal["full", "half", "none"]
PAST_COVER = "past cover"  # among the means of a save: cover does not help
SAVE_NAMES = {
    "str": "Strength",
    "dex": "Dexterity",
    "con": "Constitution",
    "int": "Intelligence",
    "wis": "Wisdom",
    "cha": "Charisma",
    **{category: category.capitalize() for category in BX_SAVES},
    "death": "Death/poison",  # not to be taken for the death save of the dying
}


class D20Check(Struct, frozen=True):
    """A d20 roll that is not an attack."""

    bonus: Dice
    advantage: int = 0
    target: int = 0
    fails: bool = False  # automatically, with no roll
    reasons: str = ""  # the traits that bear on it, as in "Magic Resistance: advantage"
    passes: bool = False  # automatically, with no roll
    modifiers: Modifiers = NO_MODIFIERS


def saving_throw(
    who: Combatant, ability: str, dc: int | None, rules: RuleSet, cover: int = 0, flags: frozenset[str] = frozenset()
) -> D20Check:
    """Return what a combatant rolls for a save with no fight around it. An ability of "" is a death save."""
    return check_at(EmptyScene(rules), Moment("save", who, ability=ability), dc, cover, flags)


def check_at(
    scene: Scene, moment: Moment, dc: int | None, cover: int = 0, flags: frozenset[str] = frozenset()
) -> D20Check:
    """Return what is rolled for the save of this moment. With no DC, a B/X category has its own target number."""
    who, ability, rules, modifiers = moment.who, moment.ability, scene.rules, modifiers_at(scene, moment)
    creature = who.creature
    bonus = Dice()
    if ability not in BX_SAVES:
        bonus = bonus.plus(creature.saves.get(ability, rules.game.ability(creature, ability)))
    advantages = [*called_advantage(flags), *modifiers.advantages]
    bonus = bonus.plus(modifiers.bonus)
    if ability == "dex":
        defenses = lasting_modifiers(who, DefenseBonus, rules)
        covers = [cover, *(m.amount for _, m in defenses if m.part == "cover")]
        bonus = bonus.plus(sum(amount for amount in covers if amount < 0 or PAST_COVER not in moment.means))
    if dc is None:
        dc = bx_target(creature, ability) if ability in BX_SAVES else 10
    advantage = net_advantage(advantages) if rules.game.advantage else 0
    passes = bool(modifiers.verdict("pass"))
    fails = not passes and bool(modifiers.verdict("fail"))
    return D20Check(bonus, advantage, dc, fails, modifiers.reasons(advantage=rules.game.advantage), passes, modifiers)


def save_bonus_text(who: Combatant, ability: str, check: D20Check) -> str:
    """Return the save's signed bonus, with a question mark if nobody has given the save or its score."""
    creature = who.creature
    known = ability in (*BX_SAVES, *creature.scores) or (
        ability in creature.saves and ability not in creature.derived.saves
    )
    sign = "" if str(check.bonus).startswith("-") else "+"
    return f"{sign}{check.bonus}" if known else f"{sign}{check.bonus}?"


def bx_target(creature: Creature, category: str) -> int:
    level = creature.level or int(creature.hd if creature.hd is not None else creature.cr or 1)
    return creature.saves.get(category) or bx_saves(creature.class_name, level)[category]


def share_taken(who: Combatant, ability: str, rules: RuleSet, *, half: bool, passed: bool) -> Share:
    """Return `share_at` with no fight around it."""
    moment = Moment("save", who, means=frozenset(["half"] if half else []), ability=ability)
    return share_at(EmptyScene(rules), moment, passed=passed)


def share_at(scene: Scene, save: Moment, *, passed: bool) -> Share:
    """Return how much of a save's damage is taken, with what the saver's rules make of the result."""
    scales = modifiers_at(scene, replace(save, when="saved" if passed else "save-failed")).scales
    if "none" in scales or (passed and "half" not in save.means):
        return "none"
    return "half" if passed or "half" in scales else "full"


def _initiative_modifiers(scene: Scene, who: Combatant) -> Modifiers:
    """Initiative is a Dexterity check, so what bears on every such check counts, unless it names initiative too."""
    own = modifiers_at(scene, Moment("initiative", who, ability="dex"))
    of_checks = modifiers_at(scene, Moment("check", who, ability="dex"))
    named = {one.held.name for one in own.found}
    return own + Modifiers(tuple(c for c in of_checks.found if c.held.name not in named and not c.held.rule.once))


def initiative_roll(who: Combatant, rules: RuleSet, settings: tuple[Setting, ...] = ()) -> D20Check:
    creature, game = who.creature, rules.game
    bonus = (
        game.ability(creature, "dex") + creature.derived.initiative
        if creature.initiative is None
        else creature.initiative
    )
    modifiers = _initiative_modifiers(EmptyScene(rules, settings=settings), who)
    advantages = modifiers.advantages
    if who.surprised and not game.surprise_costs_turn:
        advantages.append(DISADVANTAGE)
    advantage = net_advantage(advantages) if game.advantage else 0
    return D20Check(modifiers.bonus.plus(bonus), advantage, modifiers=modifiers)
