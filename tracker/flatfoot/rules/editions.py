"""What differs between 5e (2014), 5e (2024) and B/X."""

from bisect import bisect_right
from math import ceil
from typing import Literal

from msgspec.structs import replace

from flatfoot.rules.creatures.character_classes import BX_ATTACK_BONUS, bx_class, class_of, classes
from flatfoot.rules.creatures.creature import ABILITIES, BX_SAVES, Creature
from flatfoot.rules.creatures.gear import Armor, Category, armors


class Edition:
    """5e as of 2014. The others override what they change."""

    key = "2014"
    title = "5e (2014)"
    family = "5e"  # the key of its gear, classes and presets in the rule tables
    source = "srd51"  # the bundled monsters that it prefers
    saves: tuple[str, ...] = ABILITIES
    shield = 2
    round_seconds = 6
    advantage = True
    dying = True  # characters at 0 make death saves
    concentration = True
    concentration_cap = 1_000_000
    morale = False
    dead_share_xp = True
    surprise_costs_turn = True
    least_damage = 0
    ranged_damage_modifier = True
    revised_conditions = False
    old_school_conditions = False
    daily_healing = 0  # hit points; with none, a long rest heals all wounds
    plays_waited_rounds = False  # regeneration and timed damage go on while the clock is moved
    retainers_share = 0.0  # of XP
    half_casters_begin = 2  # the level at which paladins and rangers get spell slots
    finesse = True  # a weapon may use the better of Str and Dex
    has_thac0 = False  # attack bonuses come from one number, and AC may descend
    has_srd_spells = True  # and so the ready-made effects that are named for them
    has_dungeon_turns = False  # time is told in turns of ten minutes
    has_short_rests = True  # with hit dice to spend
    has_perception = True  # an ambush is Stealth against passive Perception, and not a d6
    has_readied_actions = True
    rolls_hit_points = False  # monsters usually get rolled hit points, and not the average
    first_hit_die_is_full = True
    has_class_features = True
    xp_for_levels: tuple[int, ...] = (
        *(0, 300, 900, 2_700, 6_500, 14_000, 23_000, 34_000, 48_000, 64_000, 85_000, 100_000, 120_000, 140_000),
        *(165_000, 195_000, 225_000, 265_000, 305_000, 355_000),
    )
    strength: Literal["cr", "hd"] = "cr"  # the fact that measures how strong a monster is

    def modifier(self, score: int) -> int:
        return (score - 10) // 2

    def ability(self, creature: Creature, name: str) -> int:
        if name in creature.scores:
            return self.modifier(creature.scores[name])
        return (creature.inferred_dex or 0) if name == "dex" else 0

    def armor(self, creature: Creature) -> Armor | None:
        """Return the armor that the creature has on, mage armor included."""
        return None if creature.armor == "none" else armors().get(creature.armor or "", creature.own_armor)

    def dex_in(self, category: Category, dex: int) -> int:
        """Return the part of a Dex modifier that the book lets count in this armor."""
        if category == "heavy":
            return 0
        return min(dex, 2) if category == "medium" else dex

    def ascending(self, typed_ac: int) -> int:
        return typed_ac

    def resting_die(self, creature: Creature, spent: int = 0) -> int:
        """Return the sides of the next hit die spent on a rest: the class's, or else the stat block's, or else 0.

        Of several classes' dice, the largest are spent first.
        """
        dice = sorted((classes()[name].die, level) for name, level in creature.levels.items() if name in classes())
        for sides, count in reversed(dice):
            spent -= count
            if spent < 0 or sides == dice[0][0]:
                return sides
        return self.hit_die(creature) or creature.printed_hit_dice[1]

    def hit_die(self, creature: Creature) -> int | None:
        known = class_of(creature)
        return known.die if known else None

    def attack_bonus(self, creature: Creature) -> int:
        """Return what training adds to a weapon's attack roll."""
        return creature.proficiency_bonus

    def hit_dice_regained(self, level: int) -> int:
        """Return how many hit dice a long rest gives back."""
        return max(1, level // 2)


class Edition2024(Edition):
    key = "2024"
    title = "5e (2024)"
    source = "srd52"
    concentration_cap = 30
    surprise_costs_turn = False
    revised_conditions = True
    half_casters_begin = 1

    def hit_dice_regained(self, level: int) -> int:
        return level


class BasicExpert(Edition):
    key = "bx"
    title = "B/X"
    family = "bx"
    source = "bfrpg"
    saves = BX_SAVES
    shield = 1
    round_seconds = 10
    advantage = False
    dying = False
    concentration = False
    morale = True
    dead_share_xp = False
    least_damage = 1
    ranged_damage_modifier = False
    finesse = False
    has_thac0 = True
    has_srd_spells = False
    old_school_conditions = True
    daily_healing = 1
    plays_waited_rounds = True
    retainers_share = 0.5
    has_dungeon_turns = True
    has_short_rests = False
    has_perception = False
    has_readied_actions = False
    rolls_hit_points = True
    first_hit_die_is_full = False
    has_class_features = False
    xp_for_levels = ()  # each class has its own
    strength = "hd"

    _BONUS_AND_PRICE = {"light": (2, 20), "medium": (4, 40), "heavy": (6, 60)}

    def modifier(self, score: int) -> int:
        return bisect_right((4, 6, 9, 13, 16, 18), score) - 3

    def armor(self, creature: Creature) -> Armor | None:
        armor = super().armor(creature)
        if not armor or armor.category == "none" or armor is creature.own_armor:
            return armor
        category = armor.bx or armor.category
        bonus, price = self._BONUS_AND_PRICE[category]
        return replace(armor, category=category, bonus=bonus, price=price)

    def dex_in(self, category: Category, dex: int) -> int:
        return dex

    def ascending(self, typed_ac: int) -> int:
        return flip_ac(typed_ac) if typed_ac <= 9 else typed_ac

    def hit_die(self, creature: Creature) -> int | None:
        return bx_class(creature.class_name).die if class_of(creature) else None

    def attack_bonus(self, creature: Creature) -> int:
        if creature.proficiency is not None:
            return creature.proficiency
        if creature.hd is not None and not creature.class_name:
            return hit_dice_attack_bonus(creature.hd)
        return BX_ATTACK_BONUS[bx_class(creature.class_name).rank(creature.level or 1)]


def flip_ac(number: int) -> int:
    """Convert descending AC to ascending, THAC0 to an attack bonus, or either one back."""
    return 19 - number


def hit_dice_attack_bonus(hit_dice: float) -> int:
    """B/X's monster attack table: +1 for each hit die past the first, and for every two past the seventh."""
    whole = max(1, ceil(hit_dice))
    return whole - 1 if whole <= 7 else min(14, 7 + (whole - 8) // 2)


FIFTH, BASIC = Edition(), BasicExpert()
EDITIONS: dict[str, Edition] = {game.key: game for game in (FIFTH, Edition2024(), BASIC)}
