"""What a character of a class and level typically brings, for one who was entered without attacks or hit points."""

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.bestiary import catalog
from flatfoot.fight.facts.set_facts import with_facts
from flatfoot.forecast.policy.habits import habits
from flatfoot.forecast.result import Guess
from flatfoot.rules.classes.sheet import with_own_features
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.hit_points import max_hp
from flatfoot.rules.ruleset import RuleSet


class TypicalKit(Struct, frozen=True):
    attack: str
    damage: str  # {mod} is the ability modifier, and {tier} a cantrip's dice
    armor: str
    bx_weapon: str
    more_attacks: tuple[int, ...] = ()  # the levels that bring one more


_SWORD = "1d8+{mod} slashing"
_FIRE_BOLT = TypicalKit("Fire Bolt", "{tier}d10 fire ranged spell", "none", "dagger")
_ROGUE = TypicalKit("Rapier", "1d8+{mod} piercing", "leather", "shortsword")
_FIGHTER = TypicalKit("Greatsword", "2d6+{mod} slashing", "chain mail", "longsword", (5, 11, 20))
_KITS = {
    "artificer": replace(_FIRE_BOLT, armor="scale mail"),
    "barbarian": TypicalKit("Greataxe", "1d12+{mod} slashing", "scale mail", "battleaxe", (5,)),
    "bard": TypicalKit("Rapier", "1d8+{mod} piercing", "leather", "shortsword"),
    "cleric": TypicalKit("Cantrip", "{tier}d8 radiant ranged spell", "scale mail", "mace"),
    "druid": TypicalKit("Produce Flame", "{tier}d8 fire ranged spell", "hide", "mace"),
    "magic-user": _FIRE_BOLT,
    "monk": TypicalKit("Martial Arts", "1d6+{mod} bludgeoning", "none", "quarterstaff", (5,)),
    "paladin": TypicalKit("Longsword", _SWORD, "chain mail", "longsword", (5,)),
    "ranger": TypicalKit("Longbow", "1d8+{mod} piercing ranged", "scale mail", "longbow", (5,)),
    "rogue": _ROGUE,
    "sorcerer": _FIRE_BOLT,
    "thief": _ROGUE,
    "warlock": TypicalKit("Eldritch Blast", "1d10+{mod} force ranged spell", "leather", "dagger", (5, 11, 17)),
    "wizard": _FIRE_BOLT,
}


def guessed(who: Combatant, rules: RuleSet) -> tuple[Combatant, Guess | None]:
    """Return the character with its gaps filled, and the guess. Hit points are only guessed from a class or level."""
    creature = who.creature
    sides = rules.game.hit_die(replace(creature, class_name=creature.class_name or "fighter")) or 8
    gain = sides // 2 + 1 + rules.game.ability(creature, "con")
    level = creature.level or min(20, max(1, (creature.hp or 0) // max(1, gain + 2)))
    facts: list[tuple[str, str]] = []
    if max_hp(who, rules) is None and (creature.class_name or creature.level):
        first = sides // 2 - 1 if rules.game.first_hit_die_is_full else 0  # 5e gives the whole die at level 1
        facts.append(("hp", str(max(level, first + gain * level))))
    spells = _typical_spells(creature, rules) if who.state in ("up", "dying") else []
    if who.state in ("up", "dying") and not any(action.rolls and not action.feature for action in creature.actions):
        facts += _typical_attack_facts(replace(creature, level=level), rules)
    if spells:
        facts.append(("spells", ",".join(spells)))
    if not facts:
        return who, None
    filled = with_own_features(replace(with_facts(who, tuple(facts), rules), marks=who.marks, steps=who.steps), rules)
    return filled, Guess(who.id, who.name, f"level {level} {creature.class_name or 'fighter'}", tuple(facts))


def _typical_spells(creature: Creature, rules: RuleSet) -> list[str]:
    """Return the usual spells of a caster who has slots and lists no spell."""
    if not any(creature.slots) or any(action.kind == "spell" and not action.feature for action in creature.actions):
        return []
    by_level = habits().spells[rules.game.family].get(creature.class_name or "", [])
    highest = max(level for level, count in enumerate(creature.slots, 1) if count)
    return [name for names in by_level[: highest + 1] for name in names if catalog.spell(name, rules.game.source)]


def _typical_attack_facts(creature: Creature, rules: RuleSet) -> list[tuple[str, str]]:
    kit, level = _KITS.get(creature.class_name or "", _FIGHTER), creature.level or 1
    unarmored = creature.ac is None and creature.armor is None and not creature.natural
    facts = [("armor", kit.armor)] if unarmored else []
    if rules.game.has_thac0:
        return [("attack", kit.bx_weapon), *facts]
    modifier = min(5, 3 + level // 4)
    damage = kit.damage.format(mod=modifier, tier=1 + min(3, (level + 1) // 6))
    attacks = 1 + sum(level >= gained for gained in kit.more_attacks)
    if attacks > 1 and creature.attacks_per_turn == 1:
        facts.insert(0, ("attacks", str(attacks)))
    return [("attack", f"{kit.attack} {creature.proficiency_bonus + modifier:+} {damage}"), *facts]
