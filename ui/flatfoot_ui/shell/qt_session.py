"""The session as the window uses it: its notices become signals, and its refusals become text to show."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from flatfoot.commands.requests import Request, Undo
from flatfoot.fight.rolls import TableDice
from flatfoot.fight.state import Fight
from flatfoot.library.shelves import Library
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet
from flatfoot.session.run_request import Reply
from flatfoot.session.session import Message, Notice, Roller, Session
from flatfoot.session.waiting_rolls import Waiting
from flatfoot.storage.campaign import Campaign, Update
from flatfoot.storage.errors import Stale, StorageError


class QtSession(QObject):
    changed = Signal(object)  # an Update, once it is stored
    rewound = Signal(object)  # the same, just before `changed`, after an undo, a redo or a reload
    waits = Signal()  # the rolls that are waited for have changed
    noted = Signal(list)  # lines for the log that are no step
    told = Signal(str, bool)  # a message for the GM, and whether it is a refusal
    failed = Signal(object)  # a StorageError

    def __init__(self, campaign: Campaign) -> None:
        super().__init__()
        self.core = Session(campaign)
        self.core.listen(self._pass_on)

    @property
    def campaign(self) -> Campaign:
        return self.core.campaign

    @property
    def fight(self) -> Fight:
        return self.core.campaign.fight

    @property
    def rules(self) -> RuleSet:
        return self.core.campaign.fight.rules

    @property
    def library(self) -> Library:
        return self.core.campaign.library

    @property
    def waiting(self) -> Waiting | None:
        """The request whose roll is being asked for now. `core.waiting` has them all."""
        first = self.core.waiting[0] if self.core.waiting else None
        return None if not first or first.put_aside or first.author else first

    def perform(self, request: Request, rolls: Roller = "") -> bool:
        """Submit a request, and tell the GM if it is refused. `rolls` sets the campaign's choice aside this once."""
        refusal = self.attempt(request, rolls)
        if refusal:
            self.told.emit(refusal, True)
        return not refusal

    def attempt(self, request: Request, rolls: Roller = "", dice: TableDice | None = None) -> str:
        """Submit a request. Return the refusal, for the caller to show where it was typed."""
        return self.guarded(lambda: self._show(request, self.core.submit(request, rolls, dice=dice)))

    def keep_newcomer(self) -> None:
        self._tell_refusal(self.core.keep_newcomers)

    def undo(self, *, redo: bool = False) -> None:
        self._tell_refusal(lambda: self._show(Undo(redo), self.core.undo(redo=redo)))

    def open(self, campaign: Campaign) -> None:
        """Turn to another campaign, and close this one."""
        self.keep_newcomer()
        self.core.open(campaign)

    def refresh(self) -> str:
        """Take in what another process has written. Return why the file cannot be read, if so."""
        return self.guarded(self.core.refresh)

    def guarded(self, job: Callable[[], object]) -> str:
        """Do the job, and return the text of its refusal, if any."""
        try:
            job()
        except Refusal as refusal:
            if isinstance(refusal, StorageError) and not isinstance(refusal, Stale):
                self.failed.emit(refusal)
            return str(refusal)
        return ""

    def _tell_refusal(self, job: Callable[[], object]) -> None:
        if refusal := self.guarded(job):
            self.told.emit(refusal, True)

    def _show(self, request: Request, reply: Reply | None) -> None:
        if reply and not reply.update:
            self.noted.emit([(("plain", text),) for text in reply.said])
        elif reply and isinstance(request, Undo):
            self.told.emit(reply.said[0], False)

    def _pass_on(self, notice: Notice) -> None:
        if isinstance(notice, Update):
            if notice.entry is None:
                self.rewound.emit(notice)
            self.changed.emit(notice)
        elif isinstance(notice, Message):
            if notice.lasting:  # the next step takes a message away
                self.noted.emit([(("error", notice.text),)])
            self.told.emit(notice.text, notice.lasting)
        else:
            self.waits.emit()
