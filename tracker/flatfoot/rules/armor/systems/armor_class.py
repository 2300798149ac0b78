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
from flatfoot.rules.combatant import HIT_DICE, Combatant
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
    description = "Attacks roll against AC, and a hit deals all of its damage."
    defense_name = "AC"
    figure_name = ""  # the heading of its armor column, if it has one
    figure_field = ""  # the field that overrides that column
    options: tuple[str, ...] = ("size", "light-cap")
    fields: tuple[str, ...] = ()  # facts that only this system uses
    dice_decide = False  # armor is compared with what the damage dice show, so a total is not enough
    printed = True  # its defense is the AC that books print and players call
    armor_deflects = True  # armor is part of the defense, so a miss may have struck it
    scale = 1  # book hit points to one of its own
    subtracts_dr = True
    throws_with_dex = False  # a thrown weapon may use Dex

    def formulas(self, rules: RuleSet) -> dict[str, str]:
        """Return what each option comes to under this system, for those who work out their own numbers."""
        size, more = (
            " + size" if rules.size else "",
            " + dodge + deflection" if rules.touch or rules.flat_footed else "",
        )
        return {
            "system": f"AC is 10 + armor + Dex + shield{more}. {self.dex_limits(rules)}",
            "touch": f"Touch AC is 10 + all your Dex + dodge + deflection{size}.",
            "flat-footed": f"Flat-footed AC is 10 + armor + shield{size}, and never above your AC.",
            "wear": "A step costs 1 AC, and armor with no bonus left is broken.",
        }

    def dex_limits(self, rules: RuleSet) -> str:
        """Return the sentence on the Dex that armor allows, in a game that limits it."""
        return "" if rules.game.dex_in("heavy", 1) else "Medium armor allows at most +2 of Dex, and heavy armor none."

    # Defenses

    def defense(self, who: Combatant, rules: RuleSet) -> Breakdown:
        """Return the number that an ordinary attack must reach."""
        creature, armor = who.creature, armor_of(who, rules)
        dex = parts.dexterity(who, rules, armor.weight)
        if armor.weight == "light" and rules.light_cap != "off":
            dex = replace(dex, value=min(dex.value, rules.light_cap))
        ability = unarmored_ability(creature, rules.game)
        unarmored = Term(ability, ability.capitalize(), rules.game.ability(creature, ability))
        armored = self.armor_terms(who, armor)
        of_features = [Term(ARMOR, name, bonus) for name, bonus in creature.derived.armor]
        return parts.defense_of(
            who,
            rules,
            *armored,
            *of_features,
            dex,
            parts.shield(who, rules),
            *parts.dodge_and_deflection(who),
            unarmored,
        )

    def touch_defense(self, defense: Breakdown, who: Combatant, rules: RuleSet) -> Breakdown:
        """Return the defense against a touch attack."""
        bare = defense.without(ARMOR, WEAR, SHIELD, CON, DEX)
        return bare.plus(parts.dexterity(who, rules), parts.size(who, rules))

    def flat_footed_defense(self, defense: Breakdown, who: Combatant, rules: RuleSet) -> Breakdown:
        """Return the defense when flat-footed, which is never the higher one."""
        without_agility = defense.only(*ALWAYS, ARMOR, WEAR, SHIELD).plus(parts.size(who, rules))
        return min(without_agility, defense, key=total)

    def armor_terms(self, who: Combatant, armor: WornArmor) -> tuple[Term, Term]:
        worn_off = min(who.steps, max(armor.bonus, 0)) if armor.wears else 0
        intact = Term(ARMOR, armor.name or "armor", armor.bonus, parts.missing_fact(who, "armor"))
        return intact, Term(WEAR, "wear", -worn_off)

    def defended(self, who: Combatant, attack: Attack, rules: RuleSet) -> tuple[Combatant, Combatant]:
        """Return the target as it meets this attack, and afterwards, when only its `armor_state` may differ."""
        return who, who

    def figure(self, who: Combatant, rules: RuleSet) -> ArmorFigure | None:
        """Return what the grid's armor column shows, if the system has one."""
        return None

    def badges(self, who: Combatant, rules: RuleSet) -> dict[str, str]:
        """Return labels for the state that the system keeps between hits, each with its explanation."""
        return {}

    # Hit points

    def hit_points(self, who: Combatant, rules: RuleSet) -> Breakdown | None:
        return None if who.creature.hp is None else Breakdown((Term(BASE, "maximum", who.creature.hp),))

    def healing(self, dice: Dice) -> Dice:
        """Return what is rolled for healing or temporary hit points that the book gives as `dice`."""
        return dice

    def hit_die(self, who: Combatant, rules: RuleSet) -> Dice | None:
        """Return what one hit die heals, or None if neither a class nor a stat block gives the die."""
        sides = rules.game.resting_die(who.creature, who.spent.get(HIT_DICE, 0))
        return die(sides).plus(rules.game.ability(who.creature, "con")) if sides else None

    # Damage

    def unarmed(self, weapon: str) -> str | None:
        """Return the system's own dice for an unarmed strike, if it has any."""
        return None

    def attack_damage(
        self, damage: DamageParts, attack: Attack, attacker: Combatant, target: Combatant, rules: RuleSet
    ) -> DamageParts:
        """Return an attack's damage, with what the system changes about it."""
        return damage

    def own_damage(self, damage: DamageParts, attack: Attack, attacker: Combatant, rules: RuleSet) -> DamageParts:
        """Return the attacker's own damage dice under this system, to list or to compare with a typed total."""
        return damage

    def total_note(self, rules: RuleSet) -> str:
        """Return a note on what a weapon's typed total is taken to include."""
        return ""

    def adjust_damage_rolls(
        self, damage_rolls: Sequence[DamageRoll], damage: Damage, rules: RuleSet
    ) -> Sequence[DamageRoll]:
        """Return the damage rolls with the system's last changes, made after the crit formula."""
        return damage_rolls

    def armor_reduction(self, who: Combatant, damage: Damage, rules: RuleSet) -> ArmorReduction:
        """Return what the target's armor takes off this damage."""
        return ArmorReduction()

    def divisor(self, who: Combatant, damage: Damage, rules: RuleSet) -> int:
        """Return what the damage is divided by to give the hit points lost."""
        return 1

    def defers(self, rules: RuleSet) -> bool:
        """Return whether an attacker's hits wait for the end of its turn, to be divided together."""
        return False

    def exposes(self, rules: RuleSet) -> bool:
        """Return whether a weapon hit helps later attacks on the same target."""
        return False

    # Wear

    def most_steps(self, armor: WornArmor) -> int:
        """Return the steps of wear that break this armor."""
        return armor.bonus

    def wear_text(self, armor: WornArmor, steps: int, rules: RuleSet) -> str:
        """Return what this many steps of wear leave of the armor, in a word or two."""
        return f"−{steps}"
