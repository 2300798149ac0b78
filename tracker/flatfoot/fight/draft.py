"""The draft of the next state of the fight, which a command writes on."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from flatfoot.fight.events import Event, QuestionLapsed
from flatfoot.fight.rolls import DiceSource
from flatfoot.fight.secrecy import Secrets
from flatfoot.fight.state import MAX_COMBATANTS, ONE_TURN_QUESTIONS, Fight, Question, in_order
from flatfoot.fight.step_dice import RecordedRoll, StepDice
from flatfoot.phrases import listed
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.moments.watchers import note_change, note_copy
from flatfoot.rules.record import Record
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet


class Amendment(Record, frozen=True):
    """The GM's later word on one attack of a step."""

    attack: int  # its number in the step
    first_target: int  # whom the command named
    target: int | None = None
    hits: bool | None = None
    flags: frozenset[str] = frozenset()
    reactions: tuple[Action, ...] = ()  # that its target takes against it
    interrupts: tuple[tuple[int, Action], ...] = ()  # spells that others cast into it, each with its caster

    @property
    def place(self) -> tuple[int, int]:
        """The attack's number and first target, which tell it from the step's other attacks."""
        return self.attack, self.first_target


class FightDraft:
    """The fight as a command changes it. A refusal throws it away, and the fight that it began as is unchanged."""

    def __init__(self, fight: Fight, dice: DiceSource, step: int = 0) -> None:
        self.before = fight
        self.combatants = dict(fight.combatants)
        note_copy(fight.combatants, self.combatants)
        self.fight = replace(fight, combatants=self.combatants)
        self.step, self.title = step, ""
        self.dice = StepDice(dice)
        self.amendments: tuple[Amendment, ...] = ()
        self.events: list[Event] = []
        self.logged_names: dict[int, str] = {}  # of those whom the events name, who may leave later
        self.stored: dict[tuple[str, str], object | None] = {}  # records beside the fight; None deletes
        self.source: int | None = None  # whose action or rider is being played, if that is known
        self.used: list[tuple[Creature, Action]] = []  # the entries that the step used, with their creatures
        self.expired: set[tuple[int, str]] = set()  # the bearers and labels of the effects whose time has run out
        self.closes_fight = False  # the step ends, parks or resumes a fight, so no revision reaches past it
        self.arrivals: list[tuple[str, tuple[int, ...]]] = []  # the label and members of each wave that it brings
        self.rule_depth = self.rules_played = 0  # so that rules which set each other off come to a stop
        self._attacks = 0
        self._sorted = True

    @classmethod
    def for_replay(
        cls, fight: Fight, dice: DiceSource, step: int, rolls: Iterable[RecordedRoll], amendments: Iterable[Amendment]
    ) -> "FightDraft":
        """Return a draft on which a stored step is played again."""
        draft = cls(fight, dice, step)
        draft.dice, draft.amendments = StepDice(dice, rolls, step), tuple(amendments)
        return draft

    @cached_property
    def secrets(self) -> Secrets:
        """Worked out once a step. `follow_disguises` catches up with whoever the step itself hides or reveals."""
        return Secrets(self.fight)

    @property
    def rules(self) -> RuleSet:
        return self.fight.rules

    @property
    def round(self) -> int:
        return self.fight.round

    def __getitem__(self, who: int) -> Combatant:
        if who not in self.combatants:
            raise Refusal("That combatant is not in the fight.")
        return self.combatants[who]

    def names(self, ids: tuple[int, ...]) -> str:
        return listed([self[who].name for who in ids])

    def new_ids(self, count: int) -> tuple[int, ...]:
        """Return ids for newcomers. Each step has a range of its own, so changing one step shifts no other's ids."""
        first = max(self.fight.next_id, self.step * MAX_COMBATANTS + 1)
        self.set(next_id=first + count)
        return tuple(range(first, first + count))

    def next_attack(self) -> int:
        """Return the number of the step's next attack."""
        self._attacks += 1
        return self._attacks

    def put(self, who: Combatant) -> Combatant:
        old = self.combatants.get(who.id)
        if not old or old.creature is not who.creature or _place(old) != _place(who):
            self._sorted = False
        if not old or old.creature is not who.creature or old.effects is not who.effects:
            note_change(self.combatants, who)
        self.combatants[who.id] = who
        return who

    def change(self, who: int, **fields: Any) -> Combatant:
        return self.put(replace(self[who], **fields))

    def count(self, who: int | None, **more: int) -> None:
        """Add to a combatant's figures for the fight's summary."""
        if who in self.combatants and any(more.values()):
            tally = self[who].tally
            self.change(who, tally=replace(tally, **{key: getattr(tally, key) + n for key, n in more.items()}))

    def set(self, **fields: Any) -> None:
        self.fight = replace(self.fight, **fields)
        self._sorted = self._sorted and "rules" not in fields

    def sort(self) -> None:
        """Put the combatants in turn order."""
        if not self._sorted:
            ordered = in_order(self.combatants.values(), self.rules)
            self.combatants.clear()
            self.combatants.update(ordered)
            self._sorted = True

    def order(self) -> list[Combatant]:
        self.sort()
        return list(self.combatants.values())

    def log(self, event: Event) -> None:
        self.events.append(event)
        for who in event.combatants():
            if who in self.combatants:
                self.logged_names[who] = self.combatants[who].name

    def ask(self, question: Question) -> None:
        """Queue a question, unless the same one is waiting."""
        if question not in self.fight.questions:
            self.ask_again(question)

    def ask_again(self, question: Question) -> None:
        """Queue a question, however many like it are waiting."""
        self.set(questions=(*self.fight.questions, question))

    def ask_about_this_hit(self, question: Question) -> None:
        """Queue a question that belongs to the damage being dealt, however many like it are waiting."""
        self.ask_again(replace(question, step=self.step, attack=self.dice.attack))

    def withdraw(self, question: Question) -> None:
        questions = list(self.fight.questions)
        if question in questions:
            questions.remove(question)
            self.set(questions=tuple(questions))

    def withdraw_all(self, moot: Callable[[Question], bool]) -> None:
        standing = tuple(question for question in self.fight.questions if not moot(question))
        if len(standing) < len(self.fight.questions):
            self.set(questions=standing)

    def lapse(self, moot: Callable[[Question], bool]) -> None:
        """Withdraw unanswered questions, with a line in the log for each that was more than a one-turn offer."""
        lapsed = [question for question in self.fight.questions if moot(question)]
        shown = (q for q in lapsed if q.kind != "morale" or q in self.before.questions)
        owed = (q for q in shown if q.kind not in ONE_TURN_QUESTIONS and q.who in self.combatants)
        for event in dict.fromkeys(QuestionLapsed(q.who, q.kind, q.label) for q in owed):
            self.log(event)
        if lapsed:
            self.withdraw_all(moot)


def _place(who: Combatant) -> tuple[object, ...]:
    """Return what a combatant's place in the order depends on, besides its stat block."""
    return who.initiative, who.rank, who.side, who.turned, who.alias, who.nickname, who.concealed, who.number
