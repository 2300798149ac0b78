"""A combatant as it is attacked: its wear, its defense and its effects, and how the rules change them."""

from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec.structs import replace

from flatfoot.forecast.lookup.actor_states import ActorStates
from flatfoot.forecast.lookup.state_memo import Memo, Numbered, PairMemo
from flatfoot.forecast.policy.participants import Member
from flatfoot.rules.armor.wear import marked
from flatfoot.rules.combatant import ArmorState, Combatant


class TargetState(NamedTuple):
    """All that the outcome of a move against a combatant depends on."""

    model: int
    effects: tuple[int, ...]
    marks: int
    steps: int
    begun: bool  # or round 1 is over
    surprised: bool
    armor_state: ArmorState
    exposed: bool = False

    @property
    def for_attack(self) -> "TargetState":
        """The part of the state that an attack depends on: marks change nothing until they make a step."""
        return self._replace(marks=0) if self.marks else self

    @property
    def for_damage(self) -> "TargetState":
        """The part of the state that a save, or damage that has reached the target, depends on."""
        return TargetState(self.model, self.effects, 0, self.steps, True, False, ())


class TargetStates:
    """Numbers the target states of a forecast, and looks up what each event turns them into."""

    def __init__(self, actor_states: ActorStates) -> None:
        self._actor_states, self._rules = actor_states, actor_states.roster.rules
        self.all = Numbered[TargetState]()
        self.start = [self.all.number(self._starting_state(member)) for member in actor_states.roster.members]
        self.rested = self._setting(armor_state=())
        self.begun = self._setting(armor_state=(), begun=True, surprised=False)
        wakes = self._rules.surprise_ends_with_round
        self.next_round = self._setting(begun=True, surprised=False) if wakes else self._setting(begun=True)
        self.exposed = self._setting(exposed=True)
        self.steps = Memo(self.all, lambda target_state: target_state.steps)
        self.marked = PairMemo([False, True], self.all, self._marked)
        number: Callable[[TargetState], int] = self.all.number
        self.matched = PairMemo(
            actor_states.all, self.all, lambda actor_state, own: number(own._replace(effects=actor_state.effects))
        )

    def who(self, target_state: TargetState) -> Combatant:
        """Return a combatant in that state in round 1, the only round that the rules tell from the others."""
        return replace(
            self._actor_states.who(target_state.model, target_state.effects),
            marks=target_state.marks,
            steps=target_state.steps,
            begun=target_state.begun,
            surprised=int(target_state.surprised),
            armor_state=target_state.armor_state,
            exposed_by=(0,) if target_state.exposed else (),
        )

    def _starting_state(self, member: Member) -> TargetState:
        who, caught = member.who, self._rules.flat_footed
        begun = who.begun or max(member.arrives, self._actor_states.roster.first_round) > 1 or not caught
        effects = tuple(range(len(who.effects)))
        return TargetState(
            member.model, effects, who.marks, who.steps, begun, caught and who.surprised > 0, who.armor_state
        )

    def _setting(self, **fields: Any) -> Memo[TargetState]:
        """Return a look-up from each state to the one with these fields set."""
        return Memo(self.all, lambda target_state: self.all.number(target_state._replace(**fields)))

    def _marked(self, crit: bool, target_state: TargetState) -> int:
        who = marked(self.who(target_state), self._rules, crit=crit)
        return self.all.number(target_state._replace(marks=who.marks, steps=who.steps))
