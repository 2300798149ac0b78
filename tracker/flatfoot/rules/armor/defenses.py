"""The numbers that attacks roll against, under the system in force and the GM's overrides."""

from math import inf

from msgspec import Struct

from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.armor.worn_armor import missing_fact
from flatfoot.rules.breakdown import ARMOR, COVER, DEX, DODGE, PENALTY, TRAINING, Breakdown, Term, total
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.editions import flip_ac
from flatfoot.rules.ruleset import RuleSet

# The least and the most that a term can be worth while its fact is missing.
_DEX_RANGE = (-5, 10)  # scores of 1 to 30
_RANGES = {
    DEX: _DEX_RANGE,
    ARMOR: (0, 16),  # up to +3 plate and a +3 shield
    TRAINING: (0, 6),
    DODGE: (0, 16),  # defense points: Dex and proficiency
    PENALTY: (-3, 0),  # bulk
}


class Defenses(Struct, frozen=True):
    normal: Breakdown
    touch: Breakdown
    flat: Breakdown
    flat_touch: Breakdown

    def against(self, *, touch: bool, caught: bool) -> Breakdown:
        if touch:
            return self.flat_touch if caught else self.touch
        return self.flat if caught else self.normal


def defenses(who: Combatant, rules: RuleSet) -> Defenses:
    """Return a combatant's normal, touch and flat-footed defenses."""
    system, overrides = system_of(rules), who.creature.overrides
    parts = system.defense(who, rules)
    stated = system.printed and who.creature.ac is not None  # as a whole, so no estimate even where its parts are
    normal = (parts.certain() if stated else parts).override(overrides.defense)
    touch = flat = flat_touch = normal
    if rules.flat_footed:
        flat = flat_touch = min(system.flat_footed_defense(parts, who, rules), normal, key=total).override(
            overrides.flat
        )
    if rules.touch:
        touched = system.touch_defense(parts, who, rules)
        touch = flat_touch = touched.override(overrides.touch)
        if rules.flat_footed:
            flat_touch = min(system.flat_footed_defense(touched, who, rules), touch, key=total)
    return Defenses(normal, touch, flat, flat_touch)


def defense_bounds(defense: Breakdown, who: Combatant, rules: RuleSet, *, touch: bool) -> tuple[float, float]:
    """Return the least and the most that an estimated defense could be, whatever the missing facts are."""
    ranges = [_term_range(term, who) for term in defense.terms]
    least, most = sum(low for low, _ in ranges), sum(high for _, high in ranges)
    normal = defenses(who, rules).normal
    if not touch and not normal.lacks:  # the estimate is a flat-footed one, which is never above the known defense
        cover = sum(term.value for term in defense.only(COVER).terms if not term.passing)
        return min(least, normal.total + cover), min(most, normal.total + cover)
    if not defense.only(DEX).terms:  # a Dex penalty would count even flat-footed
        least += _DEX_RANGE[0]
    return least, most


def _term_range(term: Term, who: Combatant) -> tuple[float, float]:
    if term.lacks == "ac":
        return -inf, inf
    if term.lacks:
        low, high = _RANGES.get(term.kind, (-inf, inf))
        return min(low, term.value), max(high, term.value)
    may_be_capped = term.kind == DEX and missing_fact(who, "armor")
    may_be_dex = term.kind == PENALTY and missing_fact(who, "dex")
    if may_be_capped or may_be_dex:
        return min(term.value, 0), max(term.value, 0)
    return term.value, term.value


def defense_name(rules: RuleSet, *, touch: bool = False, caught: bool = False) -> str:
    name = system_of(rules).defense_name
    if not name.isupper():
        name = name.lower()
    if touch:
        name = f"touch {name}"
    return f"flat-footed {name}" if caught else name


def defense_text(defense: Breakdown, rules: RuleSet) -> str:
    """Return the number as this table shows it, with a question mark on an estimate."""
    number = flip_ac(defense.total) if rules.descending else defense.total
    return f"{number}?" if defense.lacks else str(number)


def bonus_text(bonus: int, rules: RuleSet) -> str:
    return f"THAC0 {flip_ac(bonus)}" if rules.descending else f"{bonus:+}"
