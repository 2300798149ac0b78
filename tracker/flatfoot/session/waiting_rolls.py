"""A request that waits for rolls which the table makes. Nothing of it is stored until they are all given."""

from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.commands.requests import Request
from flatfoot.encounters.end_fight import EndFight
from flatfoot.encounters.rests import Rest
from flatfoot.fight.command import Command, Together
from flatfoot.fight.initiative.rolling import RollInitiative
from flatfoot.fight.rolls import ProgramDice, Roll, RollId, RollNeeded, RollRequest, TableDice
from flatfoot.fight.roster.add_combatants import NewCombatant
from flatfoot.fight.run_command import run_command
from flatfoot.fight.state import Fight
from flatfoot.fight.turns.next_turn import StartFight
from flatfoot.phrases import listed
from flatfoot.rules.refusal import Refusal
from flatfoot.session.late_actions import fight_met
from flatfoot.storage.campaign import Campaign
from flatfoot.views.log_wording import lines_of
from flatfoot.views.styled_text import Line

_MADE_TOGETHER = ("save", "initiative")  # several combatants can make these at once, in any order


class OwedRoll(Struct, frozen=True):
    request: RollRequest
    id: RollId


class Waiting(Struct, frozen=True):
    request: Request
    dice: TableDice  # with the rolls so far
    owed: tuple[OwedRoll, ...]  # the rolls that can be given now
    lines: list[Line]  # its log until the first of them
    answers: tuple[tuple[RollRequest, Roll], ...] = ()  # what the table has given so far
    author: str = ""
    put_aside: bool = False
    overtaken_by: int = 0  # the step that passed the turn while it waited

    @property
    def asked(self) -> RollRequest:
        """The first of the rolls that are owed."""
        return self.owed[0].request

    @property
    def is_untouched(self) -> bool:
        """Whether nothing would be lost with it, so that its author's next step may take its place."""
        return not (self.answers or self.put_aside or newcomer_in(self.request))


class _LookAhead:
    """Plays a command past the rolls that it lacks, with dice that count for nothing, and notes those of the table."""

    def __init__(self, dice: TableDice) -> None:
        self._dice, self._scratch = dice, ProgramDice(0)
        self.owed: list[OwedRoll] = []

    def roll(self, request: RollRequest, roll_id: RollId) -> Roll:
        if self._dice.has(request, roll_id):
            return self._dice.roll(request, roll_id)
        if self._dice.is_the_tables(request):
            self.owed.append(OwedRoll(request, roll_id))
        return self._scratch.roll(request)


def waiting_for(
    stop: RollNeeded, request: Request, dice: TableDice, campaign: Campaign, overtaken_by: int = 0
) -> Waiting:
    """Return the request as it waits, with every roll that can be made alongside the one that stopped it."""
    owed = [OwedRoll(stop.request, stop.roll_id)]
    if isinstance(request, Command) and stop.request.purpose in _MADE_TOGETHER:
        ahead = _LookAhead(dice)
        with suppress(Refusal):
            run_command(fight_met(overtaken_by, campaign), request, ahead, campaign.store.step + 1)
        alike = (one for one in ahead.owed if one.request.purpose == stop.request.purpose)
        owed += [one for one in alike if one.id != stop.roll_id and not one.id[1].nth]
    return Waiting(request, dice, tuple(owed), lines_of(stop.events, stop.names), overtaken_by=overtaken_by)


def looked_at_again(waiting: Waiting, campaign: Campaign) -> Waiting:
    """Return what a waiting request asks for in the changed fight, or raise the refusal that it would meet."""
    request = waiting.request
    if not isinstance(request, Command):
        raise Refusal("A revision cannot wait while other steps are taken.")
    step = campaign.store.step + 1
    if waiting.overtaken_by >= step:  # that step was undone
        waiting = replace(waiting, overtaken_by=0)
    try:
        run_command(fight_met(waiting.overtaken_by, campaign), request, waiting.dice, step)
    except RollNeeded as stop:
        fresh = waiting_for(stop, request, waiting.dice, campaign, waiting.overtaken_by)
        return replace(waiting, owed=fresh.owed, lines=fresh.lines)
    return waiting  # it needs no roll any more, and any answer finishes it


def overtaken(waiting: Waiting, step: int) -> Waiting:
    """Note that this step has passed the turn. An initiative belongs to no turn."""
    if waiting.overtaken_by or newcomer_in(waiting.request) or waiting.asked.purpose == "initiative":
        return waiting
    return replace(waiting, overtaken_by=step)


def is_called_off(waiting: Waiting, done: Request) -> bool:
    """Return whether it asks for the initiatives of a fight that this step has ended, or put off with a rest."""
    steps = done.commands if isinstance(done, Together) else (done,)
    is_over = any(isinstance(step, EndFight | Rest) for step in steps)
    return is_over and isinstance(waiting.request, StartFight | RollInitiative)


def newcomer_in(request: Request) -> NewCombatant | None:
    """Return the combatant that the request types in, if it is such a request."""
    first = request.commands[0] if isinstance(request, Together) else request
    return first if isinstance(first, NewCombatant) else None


def given_up_text(waiting: Waiting, fight: Fight | None) -> str:
    """Say that a request was given up, with the table's answers so far, so that nobody need roll again."""
    title = _title(waiting.request, fight) if fight else ""
    what = f"{title}, which" if title else "what"
    text = f"Gave up {what} still waited for “{waiting.asked.prompt.removesuffix('.')}”. None of it happened."
    if waiting.answers:
        text += f" You had answered {listed([_answer_text(*answer) for answer in waiting.answers])}."
    return text


def _title(request: Request, fight: Fight) -> str:
    """A command names itself only at its end, so it is played out with dice that count for nothing."""
    if isinstance(request, Command):
        with suppress(Refusal):
            return run_command(fight, request, ProgramDice(0)).title
    return ""


def _answer_text(request: RollRequest, roll: Roll) -> str:
    number = roll.shown if roll.total is None else roll.total
    verdicts = dict(zip((True, False), request.verdicts, strict=False))
    said = verdicts.get(bool(roll.passed), "").lower() if number is None else str(number)
    return f"{said} for {request.roller.name}" if request.roller else said
