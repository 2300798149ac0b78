"""The armor that a combatant has, worn or natural, and the parts of its defense that every system draws on."""

from bisect import bisect_right

from msgspec import Struct

from flatfoot.rules.breakdown import ARMOR, BASE, DEFLECTION, DEX, DODGE, PENALTY, SHIELD, SIZE, Breakdown, Term
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import SIZES
from flatfoot.rules.creatures.gear import CATEGORIES, Category
from flatfoot.rules.features.magic_words import LeastDefense
from flatfoot.rules.features.outcomes import DefenseBonus
from flatfoot.rules.held_rules import forbidden_by, lasting_modifiers
from flatfoot.rules.ruleset import RuleSet

SIZE_MODIFIERS = dict(zip(SIZES, (2, 1, 0, -1, -2, -4), strict=True))
_LARGE_OR_BIGGER = SIZES[SIZES.index("large") :]
NATURAL_RUNGS = (1, 3, 6, 8)  # the least natural armor that soaks d4, d6, d8 and 2d6
_EVASION_SYSTEMS = ("soak", "save", "bypass")  # those whose defense is built on evasion; they import this module
_ALL_ARMOR_HIT_DICE = 8  # hit dice from which a B/X monster's AC is estimated to be all armor


class WornArmor(Struct, frozen=True):
    """Intact armor. `rung` is its place on the ladder of soak dice: none, light, medium, heavy, thick."""

    name: str = ""
    bonus: int = 0  # the armor bonus, magic included
    magic: int = 0
    weight: Category = "none"  # of what is worn
    rung: int = 0
    wears: bool = False
    natural: bool = False
    price: int = 0
    lacks: str = ""  # the fact that nobody has stated, without which a monster's natural armor is an estimate


def category(rung: int) -> Category:
    return CATEGORIES[max(0, min(rung, 3))]


def armor_of(who: Combatant, rules: RuleSet) -> WornArmor:
    """Return the combatant's armor when intact, worn or natural. AC that nothing else explains counts as armor."""
    creature = who.creature
    unexplained_ac = max(creature.remainder, 0)
    if armor := rules.game.armor(creature):
        magic = creature.armor_magic + unexplained_ac
        rung = CATEGORIES.index(armor.category)
        name = creature.armor or ""
        return WornArmor(name, armor.bonus + magic, magic, armor.category, rung, wears=rung > 0, price=armor.price)
    bonus = _armor_beside_evasion(who, rules) if _has_split_ac(who, rules) else creature.natural + unexplained_ac
    if not bonus:
        return WornArmor()
    rung = bisect_right(NATURAL_RUNGS, bonus)
    if creature.size in _LARGE_OR_BIGGER:
        rung = max(rung, CATEGORIES.index("medium"))
    if creature.unnamed and unexplained_ac:
        return WornArmor("unnamed armor", bonus, rung=rung)
    return WornArmor("natural armor", bonus, rung=rung, wears=True, natural=True, lacks=nimbleness(who, rules).lacks)


def _has_split_ac(who: Combatant, rules: RuleSet) -> bool:
    return rules.system in _EVASION_SYSTEMS and not who.character


def _armor_beside_evasion(who: Combatant, rules: RuleSet) -> int:
    """Return the natural armor that a monster keeps, once its evasion has taken a share of it."""
    creature = who.creature
    plain = 10 + rules.game.ability(creature, "dex") + creature.dodge + creature.deflection + min(creature.remainder, 0)
    nimble = nimbleness(who, rules).value
    share = nimble if creature.evasion is None else creature.evasion - plain
    if creature.hide is not None and share == nimble:
        return creature.hide
    return max(0, creature.natural + max(creature.remainder, 0) - max(share, 0))


def nimbleness(who: Combatant, rules: RuleSet) -> Term:
    """Return what a B/X monster adds to its evasion in place of Dex. Unless it is bundled, that is an estimate."""
    creature = who.creature
    if not _has_split_ac(who, rules) or "dex" in creature.scores:
        return Term(DODGE, "nimbleness", 0)
    if creature.nimbleness is not None or not _split_is_unknown(who, rules):
        return Term(DODGE, "nimbleness", creature.nimbleness or 0)
    estimate = 0 if (creature.hd or 0) >= _ALL_ARMOR_HIT_DICE else creature.remainder // 3
    return Term(DODGE, "nimbleness", estimate, "evasion")


def _split_is_unknown(who: Combatant, rules: RuleSet) -> bool:
    """Return whether this is a B/X monster of which nobody has said how much of its AC is armor."""
    creature = who.creature
    if creature.remainder <= 0 or creature.evasion is not None or creature.nimbleness is not None:
        return False
    old_school = creature.hd is not None or rules.game.strength == "hd"
    return old_school and "dex" not in creature.scores and not rules.game.armor(creature)


def missing_fact(who: Combatant, fact: str) -> str:
    """Return the fact to ask for, if a number that rests on `fact` is only a guess, or else "".

    A monster's stat block is taken as complete.
    """
    creature = who.creature
    if not who.character:
        stated = creature.armor or creature.natural or creature.scores or creature.evasion is not None
        return "" if creature.ac is not None or stated else "ac"
    if fact == "dex":
        return "" if "dex" in creature.scores or creature.inferred_dex is not None else fact
    if fact == "armor":
        explained = creature.ac is not None and not creature.remainder and "dex" in creature.scores
        return "" if creature.armor or creature.natural or explained else fact
    if fact == "con":
        return "" if "con" in creature.scores else fact
    if fact == "class":
        return "" if creature.class_name else fact
    return "" if getattr(creature, fact) else fact


def missing_armor_fact(who: Combatant, rules: RuleSet) -> str:
    """Return the fact to ask for, if what its armor stops is only an estimate."""
    return missing_fact(who, "armor") or armor_of(who, rules).lacks


def dexterity(who: Combatant, rules: RuleSet, weight: Category = "none") -> Term:
    """Return as much of the Dex modifier as the book allows in armor of this weight."""
    game = rules.game
    lacks = missing_fact(who, "dex") if game.dex_in(weight, 1) else ""
    return unless_immobile(Term(DEX, "Dex", game.dex_in(weight, game.ability(who.creature, "dex")), lacks), who, rules)


def unless_immobile(agility: Term, who: Combatant, rules: RuleSet) -> Term:
    """Return a Dex bonus, or what stands for one, as 0 while an effect such as sleep forbids it."""
    is_lost = agility.value > 0 and who.effects and forbidden_by(who, "dex-bonus", rules)
    return Term(agility.kind, agility.label, 0, agility.lacks) if is_lost else agility


def shield(who: Combatant, rules: RuleSet) -> Term:
    creature = who.creature
    counts = creature.shield and not creature.derived.shield_is_useless
    return Term(SHIELD, "shield", rules.game.shield + creature.shield_magic if counts else 0)


def size(who: Combatant, rules: RuleSet) -> Term:
    return Term(SIZE, "size", SIZE_MODIFIERS[who.creature.size] if rules.size else 0)


def dodge_and_deflection(who: Combatant) -> tuple[Term, Term]:
    """Return the dodge and deflection bonuses."""
    return Term(DODGE, "dodge", who.creature.dodge), Term(DEFLECTION, "deflection", who.creature.deflection)


def defense_of(who: Combatant, rules: RuleSet, *terms: Term) -> Breakdown:
    """Return 10 plus these terms, with what every defense has: a printed AC's shortfall, and the effects in force."""
    passing = [Term(m.part, h.name, m.amount, passing=True) for h, m in lasting_modifiers(who, DefenseBonus, rules)]
    penalty = Term(PENALTY, "penalty", min(who.creature.remainder, 0))
    defense = Breakdown((Term(BASE, "", 10), *terms, penalty, *passing))
    for held, least in lasting_modifiers(who, LeastDefense, rules):
        if least.amount > defense.total:
            defense = defense.plus(Term(ARMOR, held.name, least.amount - defense.total, passing=True))
    return defense
