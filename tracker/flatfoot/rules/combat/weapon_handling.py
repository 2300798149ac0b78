"""How an attack's weapon is held, and what that and its wielder's features do to its dice."""

from msgspec.structs import replace

from flatfoot.rules.attack import TWO_HANDS, Attack
from flatfoot.rules.creatures.action import Action, Rider
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.creatures.derived import WeaponBonus
from flatfoot.rules.creatures.gear import Weapon, weapon_of
from flatfoot.rules.damage import damage_text, parse_damage, with_first_dice
from flatfoot.rules.dice import Dice, Group, parse_dice


def bonuses_for(creature: Creature, weapon: str, known: Weapon, *, two_hands: bool = False) -> list[WeaponBonus]:
    """Return what the creature's features do for a weapon of the table."""
    traits = known.traits
    grip = "two-hands" if two_hands or "two-handed" in traits else "one-hand"
    if "ranged" in traits or "unarmed" in traits:
        grip = ""
    return [
        bonus
        for bonus in creature.derived.weapons
        if (not bonus.names or weapon in bonus.names) and bonus.trait in ("", *traits) and bonus.grip in ("", grip)
    ]


def is_versatile(action: Action) -> bool:
    known = weapon_of(action.name, action.attack.own_weapon)[1] if action.attack else None
    return bool(known and known.versatile) or any(TWO_HANDS in rule.test.by for rule in action.rules)


def as_wielded(attack: Attack, wielder: Creature) -> Attack:
    """Return the attack with a versatile weapon's larger die, and with dice that a fighting style rolls again."""
    if not (TWO_HANDS in attack.flags or wielder.derived.weapons):
        return attack
    weapon, known = weapon_of(attack.name, attack.own_weapon)
    damage = parse_damage(attack.known)
    if not (known and damage and damage[0].dice.groups):
        return attack
    two_hands = TWO_HANDS in attack.flags and known.versatile and attack.melee
    dice, bonuses = damage[0].dice, bonuses_for(wielder, weapon, known, two_hands=two_hands)
    first = dice.groups[0]
    if two_hands and first.sides < (sides := _versatile_die(known, first)):
        lost = sum(bonus.damage for bonus in bonuses_for(wielder, weapon, known) if bonus not in bonuses)
        first, dice = replace(first, sides=sides), dice.plus(-lost)
    for bonus in bonuses:
        reroll, least = max(first.reroll, bonus.reroll), max(first.least, bonus.least)
        first = replace(first, reroll=min(reroll, first.sides), least=min(least, first.sides))
    dice = dice.replacing(0, first)
    return attack if dice == damage[0].dice else replace(attack, known=damage_text(with_first_dice(damage, dice)))


def _versatile_die(known: Weapon, rolled: Group) -> int:
    """Return the die of two hands. One edition's trident is larger, so it goes by the die that one hand rolls."""
    one_hand = {parse_dice(dice).groups[0].sides for dice in (known.dice, *known.games.values())}
    return rolled.sides + 2 if rolled.sides in one_hand else rolled.sides


def weapon_means(attack: Attack, wielder: Creature) -> set[str]:
    """Return the words by which rules know how a weapon attack is made: with Strength, or unarmed."""
    weapon, known = weapon_of(attack.name, attack.own_weapon)
    traits = known.traits if known else ()
    may_use_dex = "finesse" in traits or any(
        bonus.finesse for bonus in (bonuses_for(wielder, weapon, known) if known else ())
    )
    uses_dex = may_use_dex and wielder.scores.get("dex", 10) > wielder.scores.get("str", 10)
    is_shot = "ranged" in attack.flags and "thrown" not in traits
    return {
        word for word, holds in (("strength", not (uses_dex or is_shot)), ("unarmed", "unarmed" in traits)) if holds
    }


def crit_dice(attack: Attack, wielder: Creature) -> list[Rider]:
    """Return the dice of the weapon that its wielder's features add to a critical hit in melee."""
    damage = parse_damage(attack.known) if wielder.derived.crit_dice and attack.melee and attack.with_weapon else ()
    if not (damage and damage[0].dice.groups):
        return []
    more = replace(damage[0].dice.groups[0], count=wielder.derived.crit_dice, keep=0)
    return [Rider("", str(Dice((more,))), crit_only=True)]
