"""Plays one fight to its end through the ordinary commands, as the plans say."""

from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.combat.attack_commands import UseAction
from flatfoot.fight.combat.reroll_save import REROLL
from flatfoot.fight.command import Command
from flatfoot.fight.damage.morale import CheckMorale
from flatfoot.fight.draft import Amendment, FightDraft
from flatfoot.fight.effects.apply_effects import ClearEffect
from flatfoot.fight.effects.grapples import Escape
from flatfoot.fight.features.interpreter import can_react
from flatfoot.fight.questions import Answer, Dismiss
from flatfoot.fight.rolls import PASS, ProgramDice, Roll, RollId, RollRequest
from flatfoot.fight.run_command import finish
from flatfoot.fight.state import Fight, Question
from flatfoot.fight.turns.next_turn import NextTurn, StartFight
from flatfoot.forecast.policy.participants import Roster
from flatfoot.forecast.policy.plan import TURN_PHASES, Budget, Option, Phase, Step, is_let_go, stands_up
from flatfoot.forecast.policy.worth import tries_to_escape
from flatfoot.forecast.result import LAST_ROUND
from flatfoot.forecast.stepwise.choices import Chooser, is_able, is_in_the_fight
from flatfoot.forecast.totals import CharacterSums, Sums
from flatfoot.rules.attack import attack_of
from flatfoot.rules.combat.attack_roll import as_suffered, attack_moment
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.held_rules import forbidden_by
from flatfoot.rules.hit_points import hp
from flatfoot.rules.moments.moment import holds

_MOST_ANSWERS = 1000  # after one step, in case answers should raise each other without end
_WAIT_FOR_A_TURN = ("legendary", "lair")


class ForecastDice(ProgramDice):
    """Rolls everything, and takes every chance to pass a failed save by choice or to roll it again."""

    def roll(self, request: RollRequest, roll_id: RollId | None = None) -> Roll:
        return (
            PASS if request.dice is None and request.purpose in ("verdict", REROLL) else super().roll(request, roll_id)
        )


class Played(Struct, frozen=True):
    """How one fight went."""

    before: Fight
    after: Fight
    won: bool
    rounds: int
    dropped: frozenset[int]

    def sums(self, characters: Sequence[Combatant]) -> Sums:
        rules, each = self.after.rules, []
        for first in characters:
            old = self.before.combatants.get(first.id, first)
            new = self.after.combatants.get(first.id, old)
            is_dead, lost = new.state == "dead", (hp(old, rules) or 0) - (hp(new, rules) or 0)
            is_doomed = is_dead or (new.state == "dying" and not self.won)
            each.append(CharacterSums(new.id in self.dropped, is_dead, is_doomed, lost, new.steps - old.steps))
        downs, deaths, dooms = (any(one[n] for one in each) for n in range(3))
        return Sums({self.rounds: 1}, self.won, downs, deaths, dooms, each)


class FightPlayer:
    def __init__(
        self,
        roster: Roster,
        dice: ForecastDice,
        fight: Fight | None = None,
        budget: Budget | None = None,
        listener: Callable[[FightDraft], None] | None = None,
    ) -> None:
        """`fight` is the roster's own, unless the party arrives in another state. `listener` gets each step."""
        self.fight = self._start = fight or roster.fight
        self._roster, self._dice, self._listener = roster, dice, listener
        self._chooser = Chooser(roster, self.fight, budget or roster.budget, dice.random)
        self._dropped: set[int] = set()
        self._won: bool | None = None
        self._morale_causes = self._causes_for_morale()
        self._has_ticked = False
        self._just_risen: set[int] = set()  # by a death save, so that they act only from their next turn

    def play(self) -> Played:
        last = max(LAST_ROUND, self.fight.round)
        self._look()
        if not self.fight.round:
            self._do(StartFight())
        self._answer_all()
        while self._won is None and self.fight.round <= last:
            self._between_turns()
            for who in [who.id for who in self.fight.combatants.values() if self.fight.acting(who)]:
                self._turn(who)
            self._check_morale()
            self._just_risen.clear()
            if self._won is None:
                self._do(NextTurn())
        return Played(self._start, self.fight, bool(self._won), min(self.fight.round, last), frozenset(self._dropped))

    def _do(self, command: Command) -> None:
        self._keep(finish(FightDraft(self.fight, self._dice), command))
        self._answer_all()

    def _keep(self, draft: FightDraft) -> None:
        self.fight = draft.fight
        if self._listener:
            self._listener(draft)
        self._look()

    def _look(self) -> None:
        """Note who has dropped, and whether a side has nobody left."""
        left = {False: bool(self.fight.waves), True: False}
        for who in self.fight.combatants.values():
            if is_in_the_fight(who, self.fight):
                left[who.friendly] = True
            elif not who.away:
                self._dropped.add(who.id)
        if self._won is None and not all(left.values()):
            self._won = left[True]

    def _answer_all(self) -> None:
        """Answer the waiting questions in order. Once the fight is over, only those that its last step raised."""
        for _ in range(_MOST_ANSWERS):
            question = next((one for one in self.fight.questions if one.kind not in _WAIT_FOR_A_TURN), None)
            if question is None:
                return
            if question.kind == "death":
                self._just_risen.add(question.who)
            if answer := self._answer_to(question):
                near = self.fight.near
                self._keep(finish(FightDraft(self.fight, self._dice), answer))
                self.fight = replace(self.fight, near=near)  # whom an aura caught says nothing of the next time
            if question in self.fight.questions and not answer:
                waiting = list(self.fight.questions)
                waiting.remove(question)
                self.fight = replace(self.fight, questions=tuple(waiting))

    def _answer_to(self, question: Question) -> Answer | None:
        if question.rule:
            ticked = self._chooser.caught_by(question, self.fight)
            return None if ticked is None else Answer(question, ticked=ticked)
        if question.kind == "rider":
            return Answer(question) if question.rider and question.rider.save else None
        return Answer(question) if question.kind in ("concentration", "death", "save") and self._won is None else None

    def _between_turns(self) -> None:
        for question in self.fight.questions:
            if question.kind == "legendary" or question.kind == "lair":
                self._phase(question.who, question.kind)
                if question in self.fight.questions:
                    self._do(Dismiss(question))

    def _turn(self, who: int) -> None:
        actor = self.fight.combatants.get(who)
        if not actor or not is_able(actor, self.fight) or who in self._just_risen or actor.surprised:
            return
        if stands_up(actor):
            self._do(ClearEffect("prone", (who,)))
        for fallen in [one for one in self.fight.combatants.values() if not one.up]:
            if grip := next((one for one in fallen.effects if one.source == who and is_let_go(one)), None):
                self._do(ClearEffect(grip.label, (fallen.id,)))
        plan, hold = self._roster.planner.plan(actor), next(filter(tries_to_escape, actor.effects), None)
        self._has_ticked = has_cast = has_used_bonus = False
        for phase in TURN_PHASES:
            if phase == "action" and hold and self._goes_on(who) and hold in self.fight.combatants[who].effects:
                self._do(Escape(who, None, hold.source))
            elif phase in plan.options and not (phase == "late" and has_used_bonus):
                option = self._phase(who, phase, may_cast=not has_cast)
                has_cast = has_cast or bool(option and option.move.slot)
                has_used_bonus = has_used_bonus or bool(option and phase == "early")

    def _phase(self, who: int, phase: Phase, *, may_cast: bool = True) -> Option | None:
        """Take the best option of a phase that is open, and return it."""
        if not self._goes_on(who):
            return None
        actor = self.fight.combatants[who]
        option = self._chooser.option(actor, phase, self.fight, may_cast=may_cast)
        if not option:
            return None
        surge = self._roster.planner.plan(actor).surge if phase == "again" else None
        for paid in (surge, option.opening):
            if paid and (paid.costs or paid.cast.concentration):
                self._do(UseAction(who, paid.entry, slot=paid.slot, anyway=True))  # its steps have the targets
        last: tuple[int, ...] = ()
        for choices in option.steps[:1] if forbidden_by(actor, "multiattack", self.fight.rules) else option.steps:
            if self._goes_on(who):
                chosen = self._chooser.step(self.fight.combatants[who], choices, self.fight, last, option)
                if chosen:
                    self._make(who, *chosen)
                    last = chosen[1]
        return option

    def _goes_on(self, who: int) -> bool:
        return self._won is None and who in self.fight.combatants and is_able(self.fight.combatants[who], self.fight)

    def _make(self, who: int, step: Step, targets: tuple[int, ...]) -> None:
        move, actor = step.move, self.fight.combatants[who]
        command = UseAction(who, move.entry, targets, slot=move.slot, points=move.points)
        if not move.cast.attack:
            self._do(command)
            return
        target = self.fight.combatants[targets[0]]
        flags = frozenset(["near" if self._chooser.has_melee_ally(actor, self.fight) else "alone"])
        attack = attack_of(move.cast)
        attack = replace(attack, flags=attack.flags | flags)
        tick = None if self._has_ticked else self._chooser.tick(actor, attack, target, self.fight)
        extras = (*(one for one in actor.creature.extras if one.crit_only), *([tick.extra] if tick else []))
        command = replace(command, flags=flags, extras=extras)
        draft = finish(FightDraft(self.fight, self._dice), command)
        plan = self._roster.planner.plan(target)
        if (tick or plan.reactions) and _hits(draft):
            means = as_suffered(attack_moment(attack, actor, target), "struck")
            for reaction in plan.reactions if can_react(target, self.fight.rules) and not target.surprised else ():
                if self._chooser.can_pay(target, reaction.costs) and holds(
                    reaction.rule.test, target, actor, means, self.fight
                ):
                    amendment = Amendment(1, target.id, reactions=(reaction.entry,))
                    again = FightDraft.for_replay(self.fight, self._dice, 0, draft.dice.recorded.values(), [amendment])
                    if not _hits(finish(again, command)) or not reaction.guards:
                        draft = again
                        break
            self._has_ticked = self._has_ticked or (bool(tick) and _hits(draft))
        self._keep(draft)
        self._answer_all()

    def _causes_for_morale(self) -> set[str]:
        enemies = [who for who in self.fight.combatants.values() if not who.friendly]
        standing = sum(who.standing for who in enemies)
        causes = {"death": any(who.state == "dead" for who in enemies), "half": 0 < 2 * standing <= len(enemies)}
        return {cause for cause, holds_now in causes.items() if holds_now}

    def _check_morale(self) -> None:
        """Roll for all the enemies at once: at their first death, and when half of them are down."""
        if self._roster.assumptions.morale and self._won is None:
            new = self._causes_for_morale() - self._morale_causes
            self._morale_causes |= new
            checkers = tuple(who.id for who in self.fight.combatants.values() if who.standing and not who.friendly)
            if new and checkers:
                self._do(CheckMorale(checkers))


def _hits(draft: FightDraft) -> bool:
    return any(isinstance(event, events.AttackHit) for event in draft.events)
