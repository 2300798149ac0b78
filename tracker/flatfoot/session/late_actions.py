"""An action whose rolls come in after the turn has passed. It is played as things stood when it was made."""

from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec.structs import replace

from flatfoot.commands.requests import Request, Revise
from flatfoot.fight.command import Command, Together
from flatfoot.fight.rolls import RollNeeded, TableDice
from flatfoot.fight.run_command import run_command
from flatfoot.fight.state import Fight
from flatfoot.rules.refusal import Refusal
from flatfoot.session.amend_attack import attacks_in
from flatfoot.storage.campaign import Campaign

if TYPE_CHECKING:
    from flatfoot.session.revise_step import EarlierStep


def fight_met(overtaken_by: int, campaign: Campaign) -> Fight:
    """Return the fight that an action meets. `overtaken_by` is the step that has passed the turn since, or 0."""
    passing = _passing_step(overtaken_by, campaign)
    return passing.before if passing else campaign.fight


def in_its_turn(request: Request, overtaken_by: int, dice: TableDice, campaign: Campaign) -> Request:
    """Return the revision that puts an action before the turn's passing, or the action if it plays the same now.

    Raise RollNeeded if it lacks a roll.
    """
    passing = _passing_step(overtaken_by, campaign)
    if not passing or not isinstance(request, Command):
        return request
    step = campaign.store.step + 1
    then = run_command(passing.before, request, dice, step)
    with suppress(RollNeeded, Refusal):
        if run_command(campaign.fight, request, dice, step).events == then.events:
            return request
    # Other late actions may be in that step already, and attacks are numbered through a step.
    *others, passes = passing.command.parts()
    shift = max((attack.opening.number for attack in attacks_in(overtaken_by, passing.entry)), default=0)
    rolls = tuple(
        replace(roll, key=replace(key, attack=key.attack + shift)) if key.attack else roll
        for key, roll in then.dice.recorded.items()
    )
    if {roll.key for roll in rolls} & {roll.key for roll in passing.stored.rolls}:
        return request  # it would overwrite rolls of that step
    return Revise(overtaken_by, command=Together((*others, request, passes)), corrections=rolls)


def _passing_step(number: int, campaign: Campaign) -> "EarlierStep | None":
    if number:
        from flatfoot.session.revise_step import EarlierStep  # with every command and the importer behind it

        with suppress(Refusal):  # the step can no longer be changed
            step = EarlierStep(campaign, number)
            return None if step.stored.dropped else step
    return None
