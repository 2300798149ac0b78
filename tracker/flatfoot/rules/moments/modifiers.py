"""Gathers what rules add to a roll or an amount. The roll, its prompt, its tooltip and its odds all come from here."""

from collections.abc import Iterable
from typing import TypeVar

from msgspec import Struct

from flatfoot.rules.damage_roll import Amount
from flatfoot.rules.dice import Dice, parse_dice
from flatfoot.rules.effect import ADVANTAGE, DISADVANTAGE
from flatfoot.rules.features import outcomes
from flatfoot.rules.features.outcomes import Modifier
from flatfoot.rules.features.rule_text import outcome_text
from flatfoot.rules.moments.moment import Candidate, Moment, candidates, holds
from flatfoot.rules.moments.scene import Scene

M = TypeVar("M", bound=Modifier)
_SECOND_D20 = (outcomes.HasAdvantage, outcomes.HasDisadvantage)


class Modifiers(Struct, frozen=True):
    """The rules that hold at one or more moments, and have modifiers."""

    found: tuple[Candidate, ...] = ()

    def __add__(self, other: "Modifiers") -> "Modifiers":
        return Modifiers(self.found + other.found)

    def named(self, kind: type[M]) -> list[tuple[str, M]]:
        """Return the modifiers of one kind, each with its rule's name."""
        return [(one.held.name, m) for one in self.found for m in one.held.rule.then if isinstance(m, kind)]

    @property
    def advantages(self) -> list[int]:
        gained, lost = self.named(outcomes.HasAdvantage), self.named(outcomes.HasDisadvantage)
        return [ADVANTAGE] * len(gained) + [DISADVANTAGE] * len(lost)

    @property
    def bonus(self) -> Dice:
        total = Dice()
        for _, bonus in self.named(outcomes.RollBonus):
            total = total.plus(parse_dice(bonus.dice))
        return total

    def verdict(self, result: str) -> str:
        """Return the name of a rule that gives this verdict, or ""."""
        return next((name for name, verdict in self.named(outcomes.Verdict) if verdict.result == result), "")

    @property
    def scales(self) -> list[str]:
        return [scale.to for _, scale in self.named(outcomes.ScaleAmount)]

    def scaled(self, amount: Amount) -> Amount:
        """Return an amount of damage or healing as the rules leave it. Two halvings are one."""
        scales = self.scales
        if "none" in scales:
            return amount * 0
        amount = amount // 2 if "half" in scales else amount
        return amount * 2 if "double" in scales else amount

    def reasons(self, *, advantage: bool = True) -> str:
        """Return what each rule does, as in "Pack Tactics: advantage". Of an effect, only advantage is named."""
        said = (
            f"{one.held.name}: {outcome_text(modifier)}"
            for one in self.found
            for modifier in one.held.rule.then
            if isinstance(modifier, Modifier)
            if (advantage if isinstance(modifier, _SECOND_D20) else one.held.effect is None)
        )
        return ", ".join(dict.fromkeys(said))


NO_MODIFIERS = Modifiers()


def modifiers_at(scene: Scene, moment: Moment) -> Modifiers:
    """Return the modifiers of every rule that holds now. Of those with one name, only the best holder's count."""
    found = [
        one
        for one in _with_modifiers(scene, moment)
        if not one.held.rule.reaction and (not one.held.rule.optional or one.held.name in moment.chosen)
    ]
    best_first = sorted(found, key=_mean_bonus, reverse=True) if len(found) > 1 else found
    holders = {one.held.name: one.me.id for one in reversed(best_first)}
    return Modifiers(tuple(one for one in found if holders[one.held.name] == one.me.id)) if found else NO_MODIFIERS


def _mean_bonus(one: Candidate) -> float:
    return sum(parse_dice(m.dice).mean for m in one.held.rule.then if isinstance(m, outcomes.RollBonus))


def choices_at(scene: Scene, moment: Moment) -> list[Candidate]:
    """Return the rules with modifiers that would hold now, if their holders chose."""
    return [one for one in _with_modifiers(scene, moment) if one.held.rule.optional or one.held.rule.reaction]


def _with_modifiers(scene: Scene, moment: Moment) -> Iterable[Candidate]:
    for one in candidates(scene, moment):
        rule = one.held.rule
        if not rule.modifiers or not one.held.is_ready(one.me):
            continue
        is_overruled = moment.when == "hit" and not rule.optional and one.held.name in moment.chosen  # by its chip
        if is_overruled or holds(rule.test, one.me, one.other, moment, scene):
            yield one
