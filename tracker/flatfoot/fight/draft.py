"""A command, and the draft of the next state that it writes on."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from flatfoot.fight.events import Event
from flatfoot.fight.rolls import DiceSource
from flatfoot.fight.secrecy import Secrets
from flatfoot.fight.state import Fight, Question, in_order
from flatfoot.phrases import listed
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet


class FightDraft:
    """Thrown away on a refusal, so the fight that it was made from never changes."""

    def __init__(self, fight: Fight, dice: DiceSource) -> None:
        self.combatants = dict(fight.combatants)
        self.fight = replace(fight, combatants=self.combatants)
        self.dice = dice
        self.events: list[Event] = []
        self.stored: dict[tuple[str, str], object | None] = {}  # records beside the fight; None deletes
        self.replaced: list[Combatant] = []  # each combatant as it was before each change, oldest first
        self.source: int | None = None  # whose action or rider is being played, if that is known
        self._sorted = True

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
            raise Refusal("That combatant has left the fight.")
        return self.combatants[who]

    def names(self, ids: tuple[int, ...]) -> str:
        return listed([self[who].name for who in ids])

    def put(self, who: Combatant) -> Combatant:
        old = self.combatants.get(who.id)
        if not old or old.creature is not who.creature or _place(old) != _place(who):
            self._sorted = False
        if old:
            self.replaced.append(old)
        self.combatants[who.id] = who
        return who

    def change(self, who: int, **fields: Any) -> Combatant:
        return self.put(replace(self[who], **fields))

    def count(self, who: int | None, **more: int) -> None:
        """Adds to the figures of the fight's summary."""
        if who in self.combatants and any(more.values()):
            tally = self[who].tally
            self.change(who, tally=replace(tally, **{key: getattr(tally, key) + n for key, n in more.items()}))

    def set(self, **fields: Any) -> None:
        self.fight = replace(self.fight, **fields)
        self._sorted = self._sorted and "rules" not in fields

    def order(self) -> list[Combatant]:
        if not self._sorted:
            ordered = in_order(self.combatants.values(), self.rules)
            self.combatants.clear()
            self.combatants.update(ordered)
            self._sorted = True
        return list(self.combatants.values())

    def say(self, kind: str, /, **values: object) -> None:
        """Starts a line of the log."""
        self.events.append(Event(kind, values))

    def add(self, kind: str, /, **values: object) -> None:
        """Goes on with the last line."""
        self.events.append(Event(kind, values, joins=True))

    def ask(self, question: Question, *, again: bool = False) -> None:
        if again or question not in self.fight.questions:
            self.set(questions=(*self.fight.questions, question))

    def withdraw(self, question: Question) -> None:
        questions = list(self.fight.questions)
        if question in questions:
            questions.remove(question)
            self.set(questions=tuple(questions))

    def withdraw_all(self, moot: Callable[[Question], bool]) -> None:
        standing = tuple(question for question in self.fight.questions if not moot(question))
        if len(standing) < len(self.fight.questions):
            self.set(questions=standing)


def _place(who: Combatant) -> tuple[object, ...]:
    return who.initiative, who.rank, who.side, who.turned, who.alias, who.nickname, who.concealed, who.number
