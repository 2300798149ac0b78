"""The window's one door to the campaign. It runs commands, and waits for the rolls that the table makes."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from flatfoot.commands.requests import Request, Undo
from flatfoot.fight.command import Command, Together
from flatfoot.fight.rolls import Line, Roll, RollNeeded, RollRequest, TableDice
from flatfoot.fight.roster.add_combatants import NewCombatant
from flatfoot.fight.state import Fight
from flatfoot.library.shelves import SHELVES, Library
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet
from flatfoot.session.abandoned_rolls import given_up
from flatfoot.session.run_request import carry_out
from flatfoot.storage.campaign import Campaign, Update
from flatfoot.storage.errors import Stale, StorageError
from flatfoot.storage.fight_records import FIGHT_KINDS


class Waiting(Struct, frozen=True):
    """A command that stopped at a roll. Nothing of it is stored yet."""

    command: Command
    dice: TableDice
    ask: RollRequest
    lines: list[Line]
    answers: tuple[tuple[RollRequest, Roll], ...] = ()  # what the table has given it so far


class QtSession(QObject):
    changed = Signal(object)  # an Update, once it is stored
    rewound = Signal(object)  # the same, just before `changed`, when the log has to be read again
    waits = Signal()  # `waiting` has changed
    noted = Signal(list)  # lines for the log that are no step
    told = Signal(str, bool)  # a message for the GM, and whether it is a refusal
    failed = Signal(object)  # a StorageError

    def __init__(self, campaign: Campaign) -> None:
        super().__init__()
        self.campaign = campaign
        self.waiting: Waiting | None = None

    @property
    def fight(self) -> Fight:
        return self.campaign.fight

    @property
    def rules(self) -> RuleSet:
        return self.campaign.fight.rules

    @property
    def library(self) -> Library:
        return self.campaign.library

    def perform(self, request: Request, rolls: str = "") -> bool:
        """Tells the GM of a refusal. `rolls` is "table" or "program" to set the campaign's choice aside this once."""
        refusal = self.attempt(request, rolls)
        if refusal:
            self.told.emit(refusal, True)
        return not refusal

    def attempt(self, request: Request, rolls: str = "") -> str:
        """Returns the refusal, for the caller to show where it was typed."""
        settings = self.library.settings
        if self.waiting and self.waiting.answers and self.waiting.command == request and not rolls:
            self.waits.emit()  # its key was pressed again, and starting over would lose the answers
            return ""
        if self.waiting and self.waiting.command != request:
            self.keep_newcomer()

        def by_table(who: Combatant) -> bool:
            return rolls == "table" if rolls else settings.by_table(who)

        return self._run(request, TableDice(self.campaign.dice, by_table))

    def answer(self, roll: Roll | None) -> str:
        """Gives the roll that is waited for, or with None has the program roll it. Returns any refusal."""
        waiting = self.waiting
        if not waiting:
            return ""
        if refusal := self.guarded(lambda: waiting.dice.answer(waiting.ask, roll)):
            return refusal
        if roll:
            self.waiting = replace(waiting, answers=(*waiting.answers, (waiting.ask, roll)))
        return self._run(waiting.command, waiting.dice)

    def keep_newcomer(self) -> None:
        """Someone who was typed in is never given up for want of an initiative: the program rolls it."""
        if not self.waiting:
            return
        command = self.waiting.command
        newcomer = command.commands[0] if isinstance(command, Together) else command
        if isinstance(newcomer, NewCombatant):
            self._wait(None)
            if self.perform(command, "program"):
                self.told.emit(f"{newcomer.name} has joined, with an initiative that the program rolled.", False)

    def cancel(self) -> None:
        self.keep_newcomer()
        waiting = self.waiting
        self._wait(None)
        if waiting and waiting.answers:
            self._tell_given_up(waiting, self.fight)

    def undo(self, *, redo: bool = False) -> None:
        """While a roll is waited for, undo gives that up instead."""
        if self.waiting and not redo:
            self.cancel()
        else:
            self.perform(Undo(redo))

    def open(self, campaign: Campaign) -> None:
        """Turns to another campaign, and closes this one."""
        self.keep_newcomer()
        self.campaign, old = campaign, self.campaign
        old.close()
        self._reloaded()

    def refresh(self) -> str:
        """Takes in what another process has written. Returns why the file cannot be read, if so."""

        def reload() -> None:
            if self.campaign.store.is_stale():
                self.campaign.reload()
                self._reloaded()

        return self.guarded(reload)

    def guarded(self, job: Callable[[], object]) -> str:
        try:
            job()
        except Refusal as refusal:
            if isinstance(refusal, Stale):
                self._reloaded()
            elif isinstance(refusal, StorageError):
                self.failed.emit(refusal)
            return str(refusal)
        return ""

    def _run(self, request: Request, dice: TableDice) -> str:
        earlier, fight = self.waiting, self.fight
        answers = earlier.answers if earlier and earlier.dice is dice else ()

        def make_way() -> None:
            if earlier and earlier.dice is not dice and (earlier.answers or earlier.command != request):
                self._tell_given_up(earlier, fight)

        def job() -> None:
            reply = carry_out(self.campaign, request, dice)
            if not reply.update:
                self.noted.emit([(("plain", text),) for text in reply.said])
                return
            self._wait(None)
            if isinstance(request, Undo):
                self.rewound.emit(reply.update)
            self.changed.emit(reply.update)
            if isinstance(request, Undo):
                self.told.emit(reply.said[0], False)
            make_way()

        dice.rewind()
        try:
            refusal = self.guarded(job)
        except RollNeeded as stop:
            assert isinstance(request, Command)
            self._wait(Waiting(request, dice, stop.ask, stop.lines, answers))
            make_way()
            return ""
        if refusal and self.waiting and self.waiting.dice is dice:
            self._wait(None)
        return refusal

    def _wait(self, waiting: Waiting | None) -> None:
        if waiting or self.waiting:
            self.waiting = waiting
            self.waits.emit()

    def _tell_given_up(self, waiting: Waiting, fight: Fight | None) -> None:
        """In the log too, since the next step takes a message away."""
        message = given_up(fight, waiting.command, waiting.ask, waiting.answers)
        self.noted.emit([(("error", message),)])
        self.told.emit(message, True)

    def _reloaded(self) -> None:
        waiting = self.waiting
        self._wait(None)
        update = Update("", [], frozenset((*FIGHT_KINDS, *SHELVES)))
        self.rewound.emit(update)
        self.changed.emit(update)
        if waiting:
            self._tell_given_up(waiting, None)
