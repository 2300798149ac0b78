"""Everything that waits for the GM, in one form: the table's rolls, the fight's questions, what phones have sent.

A front end shows an `Ask` without knowing its kind. A new source of them is a subclass, and a line in `asks_of`.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.commands.hit_point_shorthand import DamageKind, UsualKinds, kind_in, split_kind, type_of
from flatfoot.commands.requests import Accept, Admit, Decline, PhoneRequest
from flatfoot.fight.combat.attack_commands import MakeAttack
from flatfoot.fight.command import Command
from flatfoot.fight.facts.parse_values import whole
from flatfoot.fight.questions import Answer, Dismiss, question_text
from flatfoot.fight.rolls import FAIL, PASS, Roll
from flatfoot.fight.state import Question
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.dice import MAX_NUMBER
from flatfoot.rules.held_rules import all_held_rules
from flatfoot.rules.refusal import Refusal
from flatfoot.session.session import FromPhone, Session
from flatfoot.session.waiting_rolls import OwedRoll, Waiting, newcomer_in
from flatfoot.views.styled_text import Line, joined

MOST_ACTIONS = 4
LONGEST_ACTION = 24
ACCEPT_KEY, DECLINE_KEY = "F4", "Shift+F4"
_CRIT_KEYS = {20: "C", 19: "V", 18: "B"}


class ChosenAction(Struct, frozen=True):
    """An action for the front end to use on whoever is selected."""

    by: int
    action: Action


class Choice(Struct, frozen=True):
    """An answer that takes one key."""

    words: str
    key: str
    answer: Roll | Command | ChosenAction | PhoneRequest
    anywhere: str = ""  # a key that gives it without coming to the prompt


class Wording(Struct, frozen=True):
    who: str
    text: str
    takes: tuple[str, ...] = ()  # what a typed number may be, "total" or "shown", the usual first
    roll: str = ""  # the button that has the program roll, if it can
    choices: tuple[Choice, ...] = ()
    note: str = ""
    detail: str = ""  # for a tooltip
    so_far: Line = ()  # how its step has gone until now
    drop: str = "Dismiss"  # the button that takes it away unanswered
    ticks: tuple[tuple[int, str, bool], ...] = ()  # who may be caught: an id, a name, and whether it is ticked


class Ask(ABC):
    id: Hashable  # stays the same while it waits
    wording: Wording
    holds_up_a_step = False  # its step has not happened yet
    is_due = False  # the GM began that step, and has not left it for later
    damaged: tuple[int, ...] = ()  # who takes it, if the number is damage whose kind is the table's to say
    roller: Combatant | None = None
    ticked: tuple[int, ...] | None = None  # who is caught, once the GM has changed the ticks

    def __init__(self, session: Session) -> None:
        self._session = session

    def read(self, text: str, usual: UsualKinds, *, dice_only: bool) -> Roll:
        """Return the roll that was typed, or raise a Refusal."""
        number = whole("The roll", text, -1000, 1000)
        return Roll(number) if dice_only else Roll(total=number)

    @abstractmethod
    def give(self, roll: Roll | None) -> None:
        """Answer it. With no roll, the program makes it."""

    @abstractmethod
    def drop(self) -> None:
        """Take it away unanswered."""

    def tick(self, ticked: tuple[int, ...]) -> None:
        self.ticked = ticked

    def take_up(self) -> None:  # noqa: B027
        """The GM has come back to it."""

    def leave(self) -> None:  # noqa: B027
        """The GM has left it for later."""


class RollAsk(Ask):
    holds_up_a_step = True

    def __init__(self, session: Session, waiting: Waiting, owed: OwedRoll) -> None:
        super().__init__(session)
        self._waiting, self._owed = waiting, owed
        request = owed.request
        self.id, self.roller = (waiting.dice, owed.id), request.roller
        self.is_due = not waiting.put_aside and not waiting.author
        if request.purpose == "damage" and request.dice is None and isinstance(waiting.request, MakeAttack):
            self.damaged = (waiting.request.target,)
        self.wording = self._word()

    def read(self, text: str, usual: UsualKinds, *, dice_only: bool) -> Roll:
        request = self._owed.request
        if request.purpose == "damage" and request.dice is None:
            total = whole("Damage", split_kind(text)[0], 0, MAX_NUMBER)
            kind: DamageKind = kind_in(text) or usual.of(self.roller)
            usual.remember(self.roller, kind)
            return Roll(total=total, type=type_of(kind, self.roller), flags=kind.flags)
        number = whole("The roll", text, 0 if request.purpose.startswith("damage") else -1000, MAX_NUMBER)
        return Roll(number) if dice_only else Roll(total=number)

    def give(self, roll: Roll | None) -> None:
        self._session.answer(self._waiting, roll, self._owed.id)

    def drop(self) -> None:
        self._session.give_up(self._waiting)

    def take_up(self) -> None:
        if self._waiting.put_aside:
            self._session.take_up(self._waiting)

    def leave(self) -> None:
        if not self.is_due or self._owed is not self._waiting.owed[0]:
            return
        if newcomer_in(self._waiting.request):
            self.drop()  # it joins now, with the program's roll, since nothing of it is stored while it waits
        else:
            self._session.put_aside(self._waiting)

    def _natural_faces(self) -> list[Choice]:
        """Return the faces of an attack's d20 that mean more than their total. Others are typed as the dice alone."""
        request = self._owed.request
        faces = [face for face in _CRIT_KEYS if face >= request.crit_range]
        choices = [Choice(f"Natural {face}", _CRIT_KEYS[face], Roll(face)) for face in faces]
        held = all_held_rules(request.roller, self._session.rules) if request.roller else ()
        fumbles = any("fumble" in part.by for one in held for part in one.rule.predicates())
        return [*choices, Choice("Natural 1", "F", Roll(1))] if fumbles else choices

    def _word(self) -> Wording:
        request = self._owed.request
        takes, note = request.takes if request.dice else request.takes[:1], request.note
        if request.purpose == "damage" and len(takes) > 1 and system_of(self._session.rules).dice_decide:
            takes, note = ("shown", "total"), "type only the dice"  # a total would pass the armor by
        choices = _verdicts(request.verdicts, request.keys)
        if request.purpose == "attack":
            choices = (*self._natural_faces(), *choices)
        name = request.roller.name if request.roller else ""
        who = name if request.prompt.startswith(f"{name}: ") else ""
        text = request.prompt.removeprefix(f"{who}: ")
        so_far = joined(self._waiting.lines[-1:]) if self._owed is self._waiting.owed[0] else ()
        return Wording(who, text, takes, "Roll it" if request.dice else "", choices, note, "", so_far, "Never mind")


class QuestionAsk(Ask):
    def __init__(self, session: Session, question: Question) -> None:
        super().__init__(session)
        self._question = self.id = question
        self._word(question)

    def tick(self, ticked: tuple[int, ...]) -> None:
        super().tick(ticked)
        self._word(replace(self._question, ticked=ticked))

    def _word(self, question: Question) -> None:
        fight = self._session.fight
        asked = question_text(question, fight)
        self._reachable = asked.reachable
        listed = asked.reachable if len(asked.reachable) > 1 else ()
        ticks = tuple((who, fight.combatants[who].name, who in question.ticked) for who in listed)
        choices = [*_verdicts(asked.verdicts, "YN"), *(Choice(*other) for other in asked.other_answers)]
        for n, action in enumerate(asked.actions[:MOST_ACTIONS], 1):
            cost = f" ({action.cost})" if action.cost > 1 else ""
            choices.append(Choice(f"{action.name[:LONGEST_ACTION]}{cost}", str(n), ChosenAction(question.who, action)))
        takes = ("shown" if asked.bare_dice else "total",) if asked.roll else ()
        self.wording = Wording(
            asked.who, asked.text, takes, asked.roll, tuple(choices), detail=asked.detail, ticks=ticks
        )

    def give(self, roll: Roll | None) -> None:
        ticked = self.ticked
        if len(self._reachable) == 1 and self._reachable[0] not in self._question.ticked:
            ticked = self._reachable  # to answer for the only one that it can reach says that it does
        called = roll if self.wording.roll else None  # a lone verdict means "do it", and passes nobody's save
        self._session.submit(Answer(self._question, called, ticked=ticked), "" if roll else "program")

    def drop(self) -> None:
        self._session.submit(Dismiss(self._question))


class PhoneAsk(Ask):
    def __init__(self, session: Session, sent: FromPhone) -> None:
        super().__init__(session)
        self._sent = self.id = sent
        if sent.joins:
            choice = Choice("Admit", "Y", Admit(id=sent.id))
        else:
            choice = Choice("Accept", "Y", Accept(sent.id), ACCEPT_KEY if sent is session.from_phones[0] else "")
        decline = Choice("Turn away" if sent.joins else "Decline", "N", Decline(sent.id))
        self.wording = Wording(sent.who, sent.text, choices=(choice, decline), drop=decline.words)

    def give(self, roll: Roll | None) -> None:
        raise Refusal("There is nothing to roll.")

    def drop(self) -> None:
        self._session.submit(Decline(self._sent.id))


def asks_of(session: Session, *, questions: bool = True) -> list[Ask]:
    """Return what waits, the most pressing first: due rolls, phones, questions with a roll, other rolls, offers."""
    asks: list[Ask] = [RollAsk(session, waiting, owed) for waiting in session.waiting for owed in waiting.owed]
    if questions:
        asks += [QuestionAsk(session, question) for question in session.fight.questions]
    asks.sort(key=lambda ask: (not ask.wording.takes, ask.holds_up_a_step))
    from_phones = [PhoneAsk(session, sent) for sent in session.from_phones if questions]
    return sorted([*from_phones, *asks], key=lambda ask: not ask.is_due)


def _verdicts(words: tuple[str, ...], keys: str) -> tuple[Choice, ...]:
    """The first is a pass, and the second a failure."""
    return tuple(map(Choice, words, keys, (PASS, FAIL)))
