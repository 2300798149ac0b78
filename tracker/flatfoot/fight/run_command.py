"""Runs one command against a fight. Nothing is stored here, and the fight that was given never changes."""

from msgspec import Struct

from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.revealing import follow_disguises
from flatfoot.fight.events import lines_of
from flatfoot.fight.public_names import numbers_seen
from flatfoot.fight.questions import Answer, still_applies
from flatfoot.fight.rolls import DiceSource, Line, RollNeeded
from flatfoot.fight.state import Fight
from flatfoot.fight.turns.start_and_end_of_turn import close_offers


class StepResult(Struct, frozen=True):
    fight: Fight
    title: str
    lines: list[Line]
    stored: dict[tuple[str, str], object | None] = {}


def run_command(fight: Fight, command: Command, dice: DiceSource) -> StepResult:
    draft = FightDraft(fight, dice)
    if isinstance(command, Answer):
        draft.source = command.question.by
    try:
        title = command.apply(draft)
    except RollNeeded as stop:
        stop.lines = lines_of(draft.events)
        raise
    follow_disguises(draft, fight)
    draft.order()
    draft.withdraw_all(lambda question: not still_applies(question, draft.fight))
    close_offers(draft, fight)
    if (numbers := numbers_seen(fight, draft.fight)) != draft.fight.public_numbers:
        draft.set(public_numbers=numbers)
    return StepResult(draft.fight, title, lines_of(draft.events), draft.stored)
