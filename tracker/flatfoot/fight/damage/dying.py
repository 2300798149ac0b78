"""Losing and regaining hit points, dropping, and death saves."""

from typing import Literal

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.d20_rolls import SAVED, check_request, roll_d20
from flatfoot.fight.damage.healing import restore_hit_points
from flatfoot.fight.damage.morale import offer_morale_check
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.apply_effects import die, with_prone
from flatfoot.fight.effects.concentration import end_concentration
from flatfoot.fight.effects.forms import has_separate_hit_points, leave_form
from flatfoot.fight.features.interpreter import play_candidate
from flatfoot.fight.rolls import Roll, RollRequest
from flatfoot.fight.state import Question
from flatfoot.rules.combat.save_modifiers import check_at
from flatfoot.rules.combatant import Combatant, State
from flatfoot.rules.features.outcomes import EndEffects
from flatfoot.rules.hit_points import max_hp
from flatfoot.rules.moments.moment import Moment, candidates
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet


class SetHp(Command, frozen=True):
    """Sets the number, even for the dead. It is not damage."""

    who: tuple[int, ...]
    hp: int

    def apply(self, draft: FightDraft) -> str:
        points = draft.dice.stated(RollRequest("hit points", None, "Hit points", None), self.hp)
        for who in self.who:
            target = draft[who]
            most = max_hp(target, draft.rules)
            draft.log(events.Mentioned(who))
            if points:
                if most is None and target.up:
                    raise Refusal(f"{target.name} has no hit points yet. Give the maximum first, as hp={points}.")
                restore_hit_points(draft, target, target.lost if most is None else max(0, most - points))
            elif target.up:
                drop_to_zero(draft, who)
            else:
                draft.log(events.AlreadyDown(target.state))
        return f"hit points of {draft.names(self.who)}"


class SetState(Command, frozen=True):
    """The GM's word on someone at 0: knocked out or stabilized, making death saves, or dead."""

    who: tuple[int, ...]
    state: Literal["dying", "stable", "dead"]

    def apply(self, draft: FightDraft) -> str:
        for who in self.who:
            draft.log(events.Mentioned(who))
            set_life_state(draft, who, self.state)
        return f"{draft.names(self.who)} {self.state}"


class DeathSave(Command, frozen=True):
    who: int
    called: Roll | None = None

    def apply(self, draft: FightDraft) -> str:
        who = draft[self.who]
        if who.state != "dying":
            raise Refusal(f"{who.name} is not dying.")
        check = check_at(draft.fight, Moment("save", who, means=frozenset(["death-save"])), 10)
        request = check_request(who, "death", "death save", check, SAVED)
        rolled = roll_d20(draft.dice, request, check.bonus, self.called)
        face = rolled.total if rolled.face is None else rolled.face
        draft.withdraw(Question("death", who.id))
        draft.log(events.DeathSaveMade(who.id, rolled.roll))
        if rolled.roll and check.reasons:
            draft.log(events.RuleApplied(check.reasons))
        if face == 20:
            restore_hit_points(draft, who, (max_hp(who, draft.rules) or who.lost + 1) - 1)
        elif face != 1 and (rolled.passed or (rolled.total or 0) >= check.target):
            _tally(draft, draft.change(who.id, successes=who.successes + 1))
        else:
            fail_death_saves(draft, who, 2 if face == 1 else 1)
        return f"{who.name}'s death save"


def drop_to_zero(draft: FightDraft, who: int) -> None:
    if has_separate_hit_points(draft[who]):
        leave_form(draft, who)
    else:
        set_life_state(draft, who, state_at_zero(draft[who], draft.rules))


def state_at_zero(who: Combatant, rules: RuleSet) -> State:
    if who.at_zero == "stable":
        return "stable"
    return "dying" if makes_death_saves(who, rules) else "dead"


def set_life_state(draft: FightDraft, who: int, state: State) -> None:
    target = draft[who]
    draft.log(events.LifeStateChanged(state))
    if state == "dead":
        die(draft, who)
    elif state != target.state:
        effects = with_prone(target, target.effects)
        draft.change(who, state=state, fell=draft.round, successes=0, failures=0, effects=effects)
        end_concentration(draft, who)
        if target.up:
            _end_what_ends_at_zero(draft, who)
    offer_morale_check(draft, draft[who])


def _end_what_ends_at_zero(draft: FightDraft, who: int) -> None:
    """A drop with no damage sets off no `zero` rule but those that only end their own effect."""
    moment = Moment("zero", draft[who])
    for candidate in list(candidates(draft.fight, moment)):
        if candidate.held.rule.then == (EndEffects(),):
            play_candidate(draft, candidate, moment)


def makes_death_saves(who: Combatant, rules: RuleSet) -> bool:
    return who.at_zero == "saves" or (who.character and rules.game.dying)


def fail_death_saves(draft: FightDraft, who: Combatant, failures: int) -> None:
    _tally(draft, draft.change(who.id, state="dying", failures=min(3, who.failures + failures)))


def _tally(draft: FightDraft, who: Combatant) -> None:
    draft.log(events.DeathSavesCounted(who.successes, who.failures))
    if who.failures >= 3 or who.successes >= 3:
        set_life_state(draft, who.id, "dead" if who.failures >= 3 else "stable")
