"""Rules of a few common shapes, for code that builds them from numbers or reads the numbers back."""

from collections.abc import Iterable
from typing import TypeVar

from msgspec import Struct

from flatfoot.rules.dice import parse_dice
from flatfoot.rules.features import outcomes
from flatfoot.rules.features.outcomes import Word
from flatfoot.rules.features.predicate import Facts, Means, Predicate
from flatfoot.rules.features.rule import Branch, Outcome, Rule, When, outcomes_of

W = TypeVar("W", bound=Word)
NO_HEALING = Rule("healed", (outcomes.ScaleAmount("none"),))


class Regeneration(Struct, frozen=True):
    amount: int = 0
    stopped_by: tuple[str, ...] = ()  # types of damage


def at(when: When, outcome: Outcome) -> Rule:
    return Rule(when, (outcome,))


def is_damage_each_turn(rule: Rule) -> bool:
    """Return whether a rule hurts its holder at an edge of a turn."""
    hurts_me = any(damage.on == "me" for damage in outcomes_of([rule], outcomes.TakeDamage))
    return rule.when in ("turn-start", "turn-end") and hurts_me


def regeneration(amount: int, stopped_by: tuple[Means, ...], *, while_up: bool) -> Rule:
    """Return the rule that heals at the start of each turn, unless its holder took such damage since the last."""
    then: Outcome = outcomes.RegainHitPoints(str(amount), on="me")
    if stopped_by:
        stopped = outcomes.LogNote("it does not regenerate this turn", on="me")
        then = Branch(Predicate(me=Facts(took=stopped_by)), (stopped,), (then,))
    return Rule("turn-start", (then,), test=Predicate(me=Facts(hurt=True, down=False if while_up else None)))


def regeneration_in(rules: Iterable[Rule]) -> Regeneration:
    """Return the fixed healing that rules give their holder at the start of its turn, and what stops it."""
    for rule in rules:
        heals = outcomes_of([rule], outcomes.RegainHitPoints) if (rule.when, rule.of) == ("turn-start", "self") else []
        if heals and heals[0].on == "me" and not (dice := parse_dice(heals[0].dice)).groups:
            took = (kind for part in rule.predicates() if part.me for kind in part.me.took)
            return Regeneration(dice.modifier, tuple(took))
    return Regeneration()


def outcomes_at(rules: Iterable[Rule], when: When, kind: type[W]) -> list[W]:
    """Return the outcomes of one kind that stand directly in the rules for a moment of their holder's own."""
    own = (rule for rule in rules if (rule.when, rule.of, rule.each) == (when, "self", ""))
    return [outcome for rule in own for outcome in rule.then if isinstance(outcome, kind)]


def maximum_change(rules: Iterable[Rule]) -> int:
    return sum(change.amount for change in outcomes_at(rules, "always", outcomes.MaximumChange))
