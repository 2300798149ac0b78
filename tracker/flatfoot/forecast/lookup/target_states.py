"""A combatant as it is attacked: its wear, its guard and its effects, and how the rules change them."""

from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec.structs import replace

from flatfoot.forecast.lookup.actor_states import Poises
from flatfoot.forecast.lookup.state_memo import Memo, Numbered, PairMemo
from flatfoot.forecast.policy.participants import Member
from flatfoot.rules.armor.wear import marked
from flatfoot.rules.combatant import Combatant


class Stance(NamedTuple):
    model: int
    effects: tuple[int, ...]
    marks: int
    steps: int
    begun: bool  # or round 1 is over
    surprised: bool
    points_spent: int
    exposed: bool = False

    @property
    def aimed_at(self) -> "Stance":
        """As much as an attack depends on: marks change nothing until they make a step."""
        return self._replace(marks=0) if self.marks else self

    @property
    def struck(self) -> "Stance":
        """As much as a save, or damage that has reached it, depends on."""
        return Stance(self.model, self.effects, 0, self.steps, True, False, 0)


class Stances:
    def __init__(self, poises: Poises) -> None:
        self._poises, self._rules = poises, poises.roster.rules
        self.all = Numbered[Stance]()
        self.start = [self.all.number(self._of(member)) for member in poises.roster.members]
        self.rested = self._setting(points_spent=0)
        self.begun = self._setting(points_spent=0, begun=True, surprised=False)
        wakes = self._rules.surprise_ends_with_round
        self.next_round = self._setting(begun=True, surprised=False) if wakes else self._setting(begun=True)
        self.exposed = self._setting(exposed=True)
        self.steps = Memo(self.all, lambda stance: stance.steps)
        self.marked = PairMemo([False, True], self.all, self._marked)
        number: Callable[[Stance], int] = self.all.number
        self.matched = PairMemo(poises.all, self.all, lambda poise, own: number(own._replace(effects=poise.effects)))

    def who(self, stance: Stance) -> Combatant:
        """The combatant in round 1, which is the only round that the rules tell from the others."""
        return replace(
            self._poises.who(stance.model, stance.effects),
            marks=stance.marks,
            steps=stance.steps,
            begun=stance.begun,
            surprised=int(stance.surprised),
            points_spent=stance.points_spent,
            exposed_by=(0,) * stance.exposed,
        )

    def _of(self, member: Member) -> Stance:
        who, caught = member.who, self._rules.flat_footed
        begun = who.begun or max(member.arrives, self._poises.roster.first_round) > 1 or not caught
        effects = tuple(range(len(who.effects)))
        return Stance(
            member.model, effects, who.marks, who.steps, begun, caught and who.surprised > 0, who.points_spent
        )

    def _setting(self, **fields: Any) -> Memo[Stance]:
        return Memo(self.all, lambda stance: self.all.number(stance._replace(**fields)))

    def _marked(self, crit: bool, stance: Stance) -> int:
        who = marked(self.who(stance), self._rules, crit=crit)
        return self.all.number(stance._replace(marks=who.marks, steps=who.steps))
