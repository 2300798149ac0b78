"""What the GM is told of a command that was given up while it waited for a roll."""

from collections.abc import Sequence

from flatfoot.fight.command import Command
from flatfoot.fight.rolls import ProgramDice, Roll, RollRequest
from flatfoot.fight.run_command import run_command
from flatfoot.fight.state import Fight
from flatfoot.phrases import listed
from flatfoot.rules.refusal import Refusal

Answered = tuple[RollRequest, Roll]


def given_up(fight: Fight | None, command: Command, ask: RollRequest, answers: Sequence[Answered]) -> str:
    """It has the table's answers so far, so that nobody need roll again. None is for a fight that is gone."""
    title = _title(fight, command) if fight else ""
    what = f"{title}, which" if title else "what"
    told = f"Gave up {what} still waited for “{ask.prompt}”. None of it happened."
    return f"{told} You had answered {listed([_words(*answer) for answer in answers])}." if answers else told


def _title(fight: Fight, command: Command) -> str:
    """A command names itself only at its end, so it is played out with dice that count for nothing."""
    try:
        return run_command(fight, command, ProgramDice(0)).title
    except Refusal:
        return ""


def _words(ask: RollRequest, roll: Roll) -> str:
    number = roll.shown if roll.total is None else roll.total
    verdicts = dict(zip((True, False), ask.verdicts, strict=False))
    said = verdicts.get(bool(roll.passed), "").lower() if number is None else str(number)
    return f"{said} for {ask.roller.name}" if ask.roller else said
