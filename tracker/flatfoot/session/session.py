"""A session at the table: the open campaign, the rolls that are waited for, and who is attacking.

The window and `play` are front ends of it. They submit requests, and listen for what comes of them.
"""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.commands.requests import PhoneRequest, Request, Undo
from flatfoot.fight.command import Command
from flatfoot.fight.rolls import DiceSource, Roll, RollId, RollNeeded, TableDice
from flatfoot.fight.state import Fight
from flatfoot.library.shelves import SHELVES, Library
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet
from flatfoot.session.late_actions import in_its_turn
from flatfoot.session.run_request import Reply, as_answer, carry_out
from flatfoot.session.waiting_rolls import (
    Waiting,
    given_up_text,
    is_called_off,
    looked_at_again,
    newcomer_in,
    overtaken,
    waiting_for,
)
from flatfoot.storage.campaign import Campaign, Update
from flatfoot.storage.errors import Stale
from flatfoot.storage.fight_records import FIGHT_KINDS

Roller = Literal["", "table", "program"]  # who rolls this once; empty goes by the campaign's settings


class WaitingChanged(Struct, frozen=True):
    """The rolls that are waited for have changed, or what the phones have sent."""


class Message(Struct, frozen=True):
    """Something for the GM to read that is no step."""

    text: str
    lasting: bool = False  # something was given up, so it belongs in the log too


class FromPhone(Struct, frozen=True):
    """Something that a phone has sent, which waits for the GM's yes or no."""

    id: str
    who: str
    text: str
    word: str = ""  # that the phone shows, if it asks to be admitted

    @property
    def joins(self) -> bool:
        return bool(self.word)


Notice = Update | WaitingChanged | Message


class Session:
    def __init__(self, campaign: Campaign, *, asks_table: bool = True) -> None:
        """With no table to ask, the program makes every roll and nothing waits."""
        self.campaign = campaign
        self.waiting: list[Waiting] = []  # the one to be asked first leads
        self.from_phones: list[FromPhone] = []
        self.phones: Callable[[PhoneRequest], Reply | None] | None = None  # set by a front end that can share
        self.is_shared = False  # phones can connect
        self._asks_table = asks_table
        self._listeners: list[Callable[[Notice], None]] = []
        self._attacker: tuple[int | None, int] | None = None  # a turn, and who was picked in it

    def listen(self, listener: Callable[[Notice], None]) -> None:
        self._listeners.append(listener)

    def tell(self, message: Message) -> None:
        self._notify(message)

    def list_from_phones(self, sent: list[FromPhone]) -> None:
        if sent != self.from_phones:
            self.from_phones = sent
            self._notify(WaitingChanged())

    @property
    def fight(self) -> Fight:
        return self.campaign.fight

    @property
    def rules(self) -> RuleSet:
        return self.campaign.fight.rules

    @property
    def library(self) -> Library:
        return self.campaign.library

    # Who is attacking

    def pick_attacker(self, who: int | None) -> None:
        """Name the one who attacks next, of a side that acts as one. None leaves it to whoever has the turn."""
        self._attacker = None if who is None else (self.fight.turn, who)

    @property
    def acting_fight(self) -> Fight:
        """The fight, with the turn given to the attacker that was picked in this turn."""
        fight = self.fight
        turn, picked = self._attacker or (None, 0)
        who = fight.combatants.get(picked) if turn == fight.turn else None
        return replace(fight, turn=who.id) if who and fight.acting(who) else fight

    # Requests

    def dice_for(self, roller: Roller = "") -> TableDice:
        """Return fresh dice that stop at the table's rolls."""
        settings = self.library.settings

        def by_table(who: Combatant) -> bool:
            return roller == "table" if roller else settings.by_table(who)

        return TableDice(self.campaign.dice, by_table)

    def submit(
        self, request: Request, roller: Roller = "", author: str = "", dice: TableDice | None = None
    ) -> Reply | None:
        """Carry out a request, or raise a Refusal. Return None if it now waits for a roll.

        `dice` holds rolls that a preview has made already. A step with an `author` is a phone's, and ends no other.
        """
        if isinstance(request, PhoneRequest) and self.phones:
            return self.phones(request)
        # It is the revision that waits, if anything does.
        request = as_answer(request, self.campaign)
        if not self._asks_table:
            return self._carry_out(request, self.campaign.dice, author)
        if author:
            return self._run(request, dice or self.dice_for(roller), author)
        same = next((one for one in self.waiting if one.request == request and not one.author), None)
        if same and same.answers and not roller:  # its key was pressed again, and starting over would lose the answers
            self.take_up(same)
            return None
        superseded = [one for one in self.waiting if one is same or (not one.author and one.is_untouched)]
        fight = self.fight
        reply = self._run(request, dice or self.dice_for(roller), author)
        if reply is None or reply.update:
            for old in superseded:
                self._drop(old, fight, quietly=old is same and not old.answers)
        return reply

    def answer(
        self, waiting: Waiting, roll: Roll | None, roll_id: RollId | None = None, sender: str = ""
    ) -> Reply | None:
        """Give one of the rolls that are waited for, by default the first. With no roll, the program makes it.

        A roll with a `sender` is a phone's, and leaves the order in which the GM is asked as it is.
        """
        wanted = [owed for owed in waiting.owed if roll_id in (None, owed.id)]
        if not wanted or not any(one.dice is waiting.dice for one in self.waiting):
            raise Refusal("That roll is no longer waited for.")
        waiting.dice.answer(wanted[0].request, wanted[0].id, roll)
        answers = (*waiting.answers, (wanted[0].request, roll)) if roll else waiting.answers
        if sender:
            waiting.dice.senders.append(sender)
        try:
            earlier = replace(waiting, answers=answers)
            return self._run(waiting.request, waiting.dice, waiting.author, earlier, in_place=bool(sender))
        except Refusal:
            self._drop(earlier, None, quietly=not sender)
            raise

    def take_up(self, waiting: Waiting) -> None:
        """Make it the one that is asked first."""
        self._remove(waiting, replace(waiting, put_aside=False))

    def put_aside(self, waiting: Waiting) -> None:
        """Leave it for later. No other step ends it."""
        self.waiting = [*self._without(waiting), replace(waiting, put_aside=True)]
        self._notify(WaitingChanged())

    def give_up(self, waiting: Waiting) -> None:
        """Stop waiting. Someone who was typed in still joins, with an initiative that the program rolls."""
        if newcomer := newcomer_in(waiting.request):
            self._remove(waiting)
            self._carry_out(waiting.request, self.dice_for("program"), waiting.author)
            self._notify(Message(f"{newcomer.name} has joined, with an initiative that the program rolled."))
        else:
            self._drop(waiting, self.fight, quietly=not waiting.answers)

    def keep_newcomers(self) -> None:
        """Let in whoever waits only for an initiative, before the session ends."""
        for waiting in [one for one in self.waiting if newcomer_in(one.request)]:
            self.give_up(waiting)

    def undo(self, *, redo: bool = False) -> Reply | None:
        """Undo or redo a step. While a roll is being asked for, undo gives that up instead."""
        if not redo and self.waiting and not (self.waiting[0].put_aside or self.waiting[0].author):
            self.give_up(self.waiting[0])
            return None
        return self.submit(Undo(redo))

    # The campaign's file

    def open(self, campaign: Campaign) -> None:
        """Turn to another campaign, and close this one."""
        self.keep_newcomers()
        self.campaign, old = campaign, self.campaign
        old.close()
        self._reloaded()

    def refresh(self) -> None:
        """Take in what another process has written."""
        if self.campaign.store.path and self.campaign.store.is_stale():
            self.campaign.reload()
            self._reloaded()

    def _run(
        self, request: Request, dice: TableDice, author: str, earlier: Waiting | None = None, *, in_place: bool = False
    ) -> Reply | None:
        senders = ", ".join(dict.fromkeys(filter(None, [author, *dice.senders])))
        overtaken_by = earlier.overtaken_by if earlier else 0
        try:
            return self._carry_out(in_its_turn(request, overtaken_by, dice, self.campaign), dice, senders, earlier)
        except RollNeeded as stop:
            waiting = waiting_for(stop, request, dice, self.campaign, overtaken_by)
            waiting = replace(waiting, author=author, answers=earlier.answers if earlier else ())
            if earlier and in_place:
                waiting = replace(waiting, put_aside=earlier.put_aside)
                self.waiting = [waiting if one.dice is dice else one for one in self.waiting]
            elif author and not earlier:
                self.waiting = [*self.waiting, waiting]
            else:
                self.waiting = [waiting, *self._without(earlier)]
            self._notify(WaitingChanged())
            return None

    def _carry_out(self, request: Request, dice: DiceSource, author: str, finished: Waiting | None = None) -> Reply:
        before = self.fight
        try:
            reply = carry_out(self.campaign, request, dice, author)
        except Stale:
            self._reloaded()
            raise
        if reply.update:
            if self._attacker and self._attacker[0] != self.fight.turn:
                self._attacker = None
            if finished:
                self._remove(finished)
            turn_passed = before.round and (before.round, before.turn) != (self.fight.round, self.fight.turn)
            if turn_passed and isinstance(request, Command):
                self.waiting = [overtaken(one, self.campaign.store.step) for one in self.waiting]
            self._notify(reply.update)
            for old in [one for one in self.waiting if is_called_off(one, request)]:
                self._drop(old, before)
            self._look_at_waiting()
        return reply

    def _look_at_waiting(self) -> None:
        """Bring each waiting request up to date with the fight, and give up those that are now refused."""
        for old in list(self.waiting):
            try:
                new = looked_at_again(old, self.campaign)
            except Refusal:
                self._drop(old, None)
            else:
                if (new.owed, new.lines, new.overtaken_by) != (old.owed, old.lines, old.overtaken_by):
                    self.waiting = [new if one is old else one for one in self.waiting]
                    self._notify(WaitingChanged())

    def _without(self, waiting: Waiting | None) -> list[Waiting]:
        return [one for one in self.waiting if not waiting or one.dice is not waiting.dice]

    def _remove(self, waiting: Waiting | None, first: Waiting | None = None) -> None:
        """Take one off the list, and put another at its head."""
        self.waiting = [first, *self._without(waiting)] if first else self._without(waiting)
        self._notify(WaitingChanged())

    def _drop(self, waiting: Waiting, fight: Fight | None, *, quietly: bool = False) -> None:
        if len(self._without(waiting)) < len(self.waiting):
            self._remove(waiting)
            if not quietly:
                self._notify(Message(given_up_text(waiting, fight), lasting=True))

    def _reloaded(self) -> None:
        self._attacker = None
        waiting, self.waiting = self.waiting, []
        if waiting:
            self._notify(WaitingChanged())
        self._notify(Update("", [], frozenset((*FIGHT_KINDS, *SHELVES))))
        for one in waiting:
            self._notify(Message(given_up_text(one, None), lasting=True))

    def _notify(self, notice: Notice) -> None:
        for listener in self._listeners:
            listener(notice)
