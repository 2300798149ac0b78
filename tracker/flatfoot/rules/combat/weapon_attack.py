"""An attack with a weapon from the table, worked out from the wielder's scores as if proficient."""

from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.combat.weapon_handling import bonuses_for
from flatfoot.rules.creatures.action import Action, AttackStats, Form
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.creatures.gear import find_own, find_weapon, weapons
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.ruleset import RuleSet


def weapon_action(name: str, creature: Creature, rules: RuleSet, *, thrown: bool = False) -> Action | None:
    found = find_weapon(name) or find_own(name, rules.weapons)
    if not found:
        return None
    key, magic = found
    game, system = rules.game, system_of(rules)
    own = rules.weapons.get(key)
    weapon = own or weapons()[key]
    traits = weapon.traits
    unarmed_dice = system.unarmed(key) if "unarmed" in traits else None
    dice = parse_dice(unarmed_dice or weapon.games.get(game.key, weapon.dice))
    bonuses = bonuses_for(creature, key, weapon)
    dice = max([dice, *(parse_dice(bonus.die) for bonus in bonuses if bonus.die)], key=lambda dice: dice.highest)
    finesse = "finesse" in traits or any(bonus.finesse for bonus in bonuses)

    strength, dex = game.ability(creature, "str"), game.ability(creature, "dex")
    thrown = thrown and "thrown" in traits
    ranged = thrown or "ranged" in traits
    if not game.finesse:
        modifier = dex if ranged else strength
    elif finesse or (thrown and system.throws_with_dex):
        modifier = max(strength, dex)
    else:
        modifier = dex if "ranged" in traits else strength
    dice = dice.plus(magic + sum(bonus.damage for bonus in bonuses))
    if game.ranged_damage_modifier or not ranged:
        dice = dice.plus(modifier)

    is_magic = magic != 0 or any(bonus.magic for bonus in bonuses)
    applies: dict[Form, bool] = {"ranged": ranged, "magic": is_magic, "firearm": "firearm" in traits}
    forms = tuple(form for form, holds in applies.items() if holds)
    to_hit = game.attack_bonus(creature) + modifier + magic + sum(bonus.bonus for bonus in bonuses)
    attack = AttackStats(to_hit, f"{dice} {weapon.type}", forms, own_weapon=own)
    return Action(key.capitalize() + (f" {magic:+}" if magic else ""), attack=attack, by_scores=True)
