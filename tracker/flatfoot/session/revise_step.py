"""Changing or dropping an earlier step of the open fight, and playing the later ones again."""

from collections.abc import Iterable
from functools import cache
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from flatfoot.commands.parser import parse
from flatfoot.commands.requests import Amend, Revise
from flatfoot.exchange import import_plan  # noqa: F401  (its command can be in the journal)
from flatfoot.fight import events
from flatfoot.fight.command import Command, StoreRecords, Together
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.rolls import DiceSource, RollKey
from flatfoot.fight.run_command import finish
from flatfoot.fight.state import Fight
from flatfoot.fight.step_dice import RecordedRoll
from flatfoot.rules.refusal import Refusal, quoted
from flatfoot.session.amend_attack import as_revision, chosen_attack
from flatfoot.storage import fight_records
from flatfoot.storage.campaign import Campaign, Update
from flatfoot.storage.errors import UNDECODABLE, decoding
from flatfoot.storage.fight_records import FIGHT_KINDS, Row
from flatfoot.storage.journal import LogEntry, StoredStep, decode_entry, decode_step, encode_commands, union_of
from flatfoot.storage.store import LOG_ENTRY, STEPS_KEPT, STORED_STEP, JournalRow
from flatfoot.views.fight_differences import differences
from flatfoot.views.styled_text import Line

MOST_LEFT_OUT = 20  # that a revision names; each also says so in its own place in the log


class Revision(Struct, frozen=True):
    """A revision that has been played out, and is not yet stored."""

    step: int
    fight: Fight
    rows: list[Row]  # the entries of the journal that it changes, and what the new command stores
    revised: LogEntry  # the step as it now reads
    entry: LogEntry  # the revision's own, with what differs and what is left out

    @property
    def lines(self) -> list[Line]:
        """What to tell whoever cannot see the earlier lines change."""
        headline, *left_out = self.entry.lines
        dropped = isinstance(self.entry.events[0], events.StepRevised) and self.entry.events[0].how == "dropped"
        return [headline, *([] if dropped else self.revised.lines), *left_out]


class EarlierStep:
    """A step of the open fight, with the fight as it stood before it and the steps that came after it."""

    def __init__(self, campaign: Campaign, step: int) -> None:
        """`step` is its number, or if negative counts back from the last. Refuse one that cannot be changed."""
        self._campaign = campaign
        last = campaign.store.step
        self.number = step if step > 0 else last + 1 + step
        if not step or not 1 <= self.number <= last:
            raise Refusal(f"There is no step {step}. " + (f"The last is {last}." if last else "None has been taken."))
        self._rows: dict[int, JournalRow] = {}
        self._steps: dict[int, StoredStep] = {}
        self._read_from(self.number)
        if revised := self._steps[self.number].revises:  # changing a revision is changing its step once more
            self._read_from(revised)
            self.number = revised
        self.stored, self.entry = self._steps[self.number], self._entry(self.number)
        if not self.stored.commands:
            raise Refusal(f"{quoted(self.entry.title)} is not a part of the fight. Undo takes it back.")
        self.before = self._fight_before()
        self.command = self._command(self.stored)

    def play_alone(self, dice: DiceSource) -> FightDraft:
        """Play the step again as it stands, to see which numbers it uses."""
        return _play(self.before, self.command, self.stored, dice, self.number)

    def revise(self, request: Revise, dice: DiceSource, author: str = "") -> Revision:
        """Play out a change to the step, and every later step. Nothing is stored."""
        stored, fight, shelved = self._changed(request), self.before, {}
        if stored.dropped:
            revised = replace(self.entry, events=[events.StepLeftOut(self.entry.title)], names={})
        else:
            draft = _play(fight, self._replacement(request) or self.command, stored, dice, self.number)
            if draft.closes_fight:
                raise Refusal("Ending, parking or resuming a fight cannot take an earlier step's place.")
            fight, shelved = draft.fight, draft.stored
            stored, revised = _recorded(stored, draft), _entry_of(draft, self.entry.author)
        rows = [*self._changed_rows(self.number, stored, revised), *fight_records.rows_of(shelved)]
        left_out: list[events.Event] = []
        for n in range(self.number + 1, self._campaign.store.step + 1):
            fight, changes, missing = self._replay(n, fight, dice)
            rows += changes
            left_out += missing
        how: Literal["changed", "dropped", "amended"] = "dropped" if stored.dropped else "changed"
        title = f"{'dropping' if stored.dropped else 'changing'} {self.entry.title}"
        if request.amendment_words:
            how, title = "amended", "amending the last attack"
        changed = differences(self._campaign.fight, fight)
        headline = events.StepRevised(self.entry.title, how, request.amendment_words, changed)
        entry = LogEntry(title, [headline, *left_out[:MOST_LEFT_OUT]], author=author)
        return Revision(self.number, fight, rows, revised, entry)

    def _changed(self, request: Revise) -> StoredStep:
        """Return the stored step with the request's command, amendments and corrections in it."""
        stored = replace(self.stored, dropped=request.drop)
        if command := self._replacement(request):
            title = command.title if isinstance(command, Together) else ""
            stored = replace(stored, commands=encode_commands(command), title=title)
        if request.line:  # a new command has its own numbers
            rolls = (replace(roll, corrected=False) for roll in stored.rolls)
            stored = replace(stored, rolls=tuple(rolls), amendments=())
        amendments = {one.place: one for one in (*stored.amendments, *request.amendments)}
        by_key: dict[RollKey, RecordedRoll] = {roll.key: roll for roll in (*stored.rolls, *request.corrections)}
        return replace(stored, rolls=tuple(by_key.values()), amendments=tuple(amendments.values()))

    def _replacement(self, request: Revise) -> Command | None:
        if not request.line:
            return request.command
        command = parse(request.line, self.before, self._campaign.library)
        if not isinstance(command, Command):
            raise Refusal(f"{quoted(request.line.split()[0])} cannot take a step's place.")
        return command

    def _replay(self, n: int, fight: Fight, dice: DiceSource) -> tuple[Fight, list[Row], list[events.Event]]:
        """Play a later step again. Return the fight, the rows that change, and an event if it is newly left out."""
        stored = self._steps[n]
        if stored.dropped or not stored.commands:
            return fight, [], []
        command, old = self._command(stored), self._entry(n)
        try:
            draft = _play(fight, command, stored, dice, n)
        except Refusal as refusal:
            if type(refusal) is not Refusal:  # a queued face or the file is at fault, and not the step
                raise
            event = events.StepLeftOut(old.title, str(refusal))
            was_left_out = bool(old.events) and isinstance(old.events[0], events.StepLeftOut)
            rows = self._changed_rows(n, stored, replace(old, events=[event], names={}))
            return fight, rows, [] if was_left_out else [event]
        return draft.fight, self._changed_rows(n, _recorded(stored, draft), _entry_of(draft, old.author)), []

    def _changed_rows(self, n: int, stored: StoredStep, entry: LogEntry) -> list[Row]:
        rows: list[Row] = []
        if (body := entry.encoded()) != self._rows[n].entry:
            rows.append((LOG_ENTRY, str(n), body))
        if stored != self._steps[n]:
            rows.append((STORED_STEP, str(n), stored.encoded()))
        return rows

    def _fight_before(self) -> Fight:
        """Undo in memory to a step that no later revision reaches past, and play on from there."""
        start = self.number
        while (earliest := min(step.revises or start for step in self._steps.values())) < start:
            self._read_from(start := earliest)
        with decoding("an earlier step"):
            rows = self._campaign.store.records_before(start, FIGHT_KINDS)
            fight = fight_records.patched(self._campaign.fight, rows)
        for n in range(start, self.number):
            fight = self._replay(n, fight, self._campaign.dice)[0]
        return fight

    def _read_from(self, first: int) -> None:
        """Read the steps from this one on, or refuse if they are not all of the open fight and stored in full."""
        store = self._campaign.store
        rows = store.journal(first, min(self._rows, default=store.step + 1) - 1)
        if first not in rows | self._rows:
            raise Refusal(f"That step is too far back. Only the last {STEPS_KEPT:,} can be changed.")
        for n, row in rows.items():
            if row.step is None:
                raise Refusal("An earlier version of Flatfoot stored that step, so it can be undone but not changed.")
            with decoding("an earlier step"):
                self._steps[n] = decode_step(row.step)
            if self._steps[n].closes_fight:
                raise Refusal("That step is not in the open fight, which has been ended, parked or resumed since.")
        self._rows |= rows

    def _entry(self, n: int) -> LogEntry:
        with decoding("part of its log"):
            return decode_entry(self._rows[n].entry)

    @staticmethod
    def _command(stored: StoredStep) -> Command:
        try:
            commands = tuple(map(_command_decoder().decode, stored.commands))
        except UNDECODABLE:
            raise Refusal(
                "Another version of Flatfoot stored these steps, so they can be undone but not changed."
            ) from None
        return commands[0] if len(commands) == 1 and not stored.title else Together(commands, stored.title)


def revise(
    campaign: Campaign, request: Revise | Amend, dice: DiceSource, author: str = ""
) -> tuple[Update, list[Line]]:
    """Store a revision as one step. Return the update, and the lines that say all that it did."""
    with campaign.guarded():
        if isinstance(request, Amend):
            attack = chosen_attack(request, campaign)
            step = EarlierStep(campaign, attack.step)
            request = as_revision(request, attack, step.stored.amendments)
        else:
            step = EarlierStep(campaign, request.step)
        revision = step.revise(request, dice, author)
        stored = StoredStep(revises=revision.step)
        return campaign.commit(revision.fight, revision.entry, stored, revision.rows), revision.lines


def _play(fight: Fight, command: Command, stored: StoredStep, dice: DiceSource, step: int) -> FightDraft:
    draft = FightDraft.for_replay(fight, dice, step, stored.rolls, stored.amendments)
    return finish(draft, command.for_replay(fight))


def _recorded(stored: StoredStep, draft: FightDraft) -> StoredStep:
    return replace(stored, rolls=tuple(draft.dice.recorded.values()))


def _entry_of(draft: FightDraft, author: str) -> LogEntry:
    return LogEntry(draft.title, draft.events, draft.logged_names, author)


def stored_commands() -> Iterable[type[Command]]:
    """Return every kind of command that the journal can hold."""
    return (kind for kind in Command.__subclasses__() if kind not in (Together, StoreRecords))


@cache
def _command_decoder() -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(union_of(stored_commands()))
