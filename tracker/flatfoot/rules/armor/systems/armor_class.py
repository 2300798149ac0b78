"""Armor class, with Tactical AC's touch and flat-footed AC. Every other system overrides only what it changes."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.rules.armor import worn_armor as parts
from flatfoot.rules.armor.printed_ac import unarmored_ability
from flatfoot.rules.armor.worn_armor import WornArmor, armor_of
from flatfoot.rules.attack import Attack
from flatfoot.rules.breakdown import (
    ARMOR,
    BASE,
    CON,
    COVER,
    DEX,
    PENALTY,
    SHIELD,
    WEAR,
    Breakdown,
    Term,
    total,
)
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.damage import DamageParts
from flatfoot.rules.damage_roll import ArmorReduction, Damage, DamageRoll
from flatfoot.rules.dice import Dice, die
from flatfoot.rules.ruleset import RuleSet

ALWAYS = (BASE, PENALTY, COVER)


class ArmorFigure(Struct, frozen=True):
    """What a system shows about armor beside the defenses: a soak die, an armor value."""

    text: str
    detail: str
    lacks: str = ""
    overridden: bool = False


class ArmorClass:
    key = "ac"
    title = "Armor class"
    defense_name = "AC"
    figure_name = ""  # the heading of its armor column, if it has one
    figure_field = ""  # the field that overrides that column
    options: tuple[str, ...] = ("size", "light-cap")
    fields: tuple[str, ...] = ()  # facts that only this system uses
    dice_decide = False  # armor meets what the damage dice show, so a total tells it nothing
    printed = True  # its defense is the AC that books print and players call
    armor_turns_blows = True  # armor is part of the defense, so a miss may have struck it
    scale = 1  # book hit points to one of its own
    subtracts_dr = True
    throws_with_dex = False  # a thrown weapon may use Dex

    # Defenses

    def defense(self, who: Combatant, rules: RuleSet) -> Breakdown:
        creature, armor = who.creature, armor_of(who, rules)
        dex = parts.dexterity(who, rules, armor.weight)
        if armor.weight == "light" and rules.light_cap != "off":
            dex = replace(dex, value=min(dex.value, rules.light_cap))
        ability = unarmored_ability(creature, rules.game)
        unarmored = Term(ability, ability.capitalize(), rules.game.ability(creature, ability))
        armored = self.armor_terms(who, armor)
        return parts.defense_of(who, rules, *armored, dex, parts.shield(who, rules), *parts.agility(who), unarmored)

    def touched(self, defense: Breakdown, who: Combatant, rules: RuleSet) -> Breakdown:
        bare = defense.without(ARMOR, WEAR, SHIELD, CON, DEX)
        return bare.plus(parts.dexterity(who, rules), parts.size(who, rules))

    def caught(self, defense: Breakdown, who: Combatant, rules: RuleSet) -> Breakdown:
        """Being caught off guard never raises a defense."""
        still = defense.only(*ALWAYS, ARMOR, WEAR, SHIELD).plus(parts.size(who, rules))
        return min(still, defense, key=total)

    def armor_terms(self, who: Combatant, armor: WornArmor) -> tuple[Term, Term]:
        worn = min(who.steps, max(armor.bonus, 0)) if armor.wears else 0
        return Term(ARMOR, armor.name or "armor", armor.bonus, parts.missing_fact(who, "armor")), Term(
            WEAR, "wear", -worn
        )

    def defended(self, who: Combatant, swing: Attack, rules: RuleSet) -> tuple[Combatant, Combatant]:
        """The target as it meets this attack, and as it is afterwards, hit or miss."""
        return who, who

    def figure(self, who: Combatant, rules: RuleSet) -> ArmorFigure | None:
        return None

    def badges(self, who: Combatant, rules: RuleSet) -> dict[str, str]:
        """State that it keeps between blows, for the grid to show, each with what it means."""
        return {}

    # Hit points

    def hit_points(self, who: Combatant, rules: RuleSet) -> Breakdown | None:
        return None if who.creature.hp is None else Breakdown((Term(BASE, "maximum", who.creature.hp),))

    def healing(self, dice: Dice) -> Dice:
        """What is rolled for healing or temporary hit points that the book gives as `dice`."""
        return dice

    def hit_die(self, who: Combatant, rules: RuleSet) -> Dice | None:
        """What one hit die heals. None if neither a class nor a stat block gives the die."""
        sides = rules.game.resting_die(who.creature)
        return die(sides).plus(rules.game.ability(who.creature, "con")) if sides else None

    # Damage

    def unarmed(self, weapon: str) -> str | None:
        """Its own dice for an unarmed strike."""
        return None

    def attack_damage(
        self, damage: DamageParts, swing: Attack, attacker: Combatant, target: Combatant, rules: RuleSet
    ) -> DamageParts:
        """The damage of an attack, with what the system changes about it."""
        return damage

    def known(self, damage: DamageParts, swing: Attack, attacker: Combatant, rules: RuleSet) -> DamageParts:
        """The attacker's own dice, as a typed total is compared with them."""
        return damage

    def total_note(self, rules: RuleSet) -> str:
        """What a weapon's typed total is taken to include."""
        return ""

    def thrown(self, damage_rolls: Sequence[DamageRoll], blow: Damage, rules: RuleSet) -> Sequence[DamageRoll]:
        return damage_rolls

    def armor_reduction(self, who: Combatant, blow: Damage, rules: RuleSet) -> ArmorReduction:
        return ArmorReduction()

    def divisor(self, who: Combatant, blow: Damage, rules: RuleSet) -> int:
        return 1

    def defers(self, rules: RuleSet) -> bool:
        """An attacker's hits wait for the end of its turn, to be divided together."""
        return False

    def exposes(self, rules: RuleSet) -> bool:
        """A weapon hit helps later attacks on the same target."""
        return False

    # Wear

    def most_steps(self, armor: WornArmor) -> int:
        return armor.bonus

    def worn(self, armor: WornArmor, steps: int, rules: RuleSet) -> str:
        """What this many steps leave of the armor, in a word or two."""
        return f"−{steps}"
