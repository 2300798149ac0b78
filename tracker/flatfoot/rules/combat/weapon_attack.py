"""An attack with a weapon from the table, worked out from the wielder's scores as if proficient."""

from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.creatures.action import Action, AttackStats, Form
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.creatures.gear import find_weapon, weapons
from flatfoot.rules.dice import Dice, die, parse_dice
from flatfoot.rules.editions import Edition
from flatfoot.rules.ruleset import RuleSet


def weapon_action(name: str, creature: Creature, rules: RuleSet, *, thrown: bool = False) -> Action | None:
    found = find_weapon(name)
    if not found:
        return None
    key, magic = found
    game, system = rules.game, system_of(rules)
    weapon = weapons()[key]
    traits = weapon.traits
    unarmed_dice = system.unarmed(key) if "unarmed" in traits else None
    dice = parse_dice(unarmed_dice or weapon.games.get(game.key, weapon.dice))
    monk = key == "unarmed" and creature.class_name == "monk" and game.martial_arts_die > 0
    if monk:
        dice = max(dice, _martial_arts_die(creature, game), key=lambda dice: dice.highest)

    strength, dex = game.ability(creature, "str"), game.ability(creature, "dex")
    thrown = thrown and "thrown" in traits
    ranged = thrown or "ranged" in traits
    if not game.finesse:
        modifier = dex if ranged else strength
    elif monk or "finesse" in traits or (thrown and system.throws_with_dex):
        modifier = max(strength, dex)
    else:
        modifier = dex if "ranged" in traits else strength
    dice = dice.plus(magic)
    if game.ranged_damage_modifier or not ranged:
        dice = dice.plus(modifier)

    applies: dict[Form, bool] = {"ranged": ranged, "magic": magic != 0, "firearm": "firearm" in traits}
    forms = tuple(form for form, holds in applies.items() if holds)
    attack = AttackStats(game.attack_bonus(creature) + modifier + magic, f"{dice} {weapon.type}", forms)
    return Action(key.capitalize() + (f" {magic:+}" if magic else ""), attack=attack)


def _martial_arts_die(monk: Creature, game: Edition) -> Dice:
    """Return a monk's unarmed die, which grows one size at levels 5, 11 and 17."""
    sizes_up = ((monk.level or 1) + 1) // 6
    return die(game.martial_arts_die + 2 * sizes_up)
