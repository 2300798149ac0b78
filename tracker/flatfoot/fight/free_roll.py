"""A roll of dice that is for no combatant."""

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.rolls import RollRequest
from flatfoot.rules.dice import Dice


class RollDice(Command, frozen=True):
    dice: Dice
    label: str = ""

    def apply(self, draft: FightDraft) -> str:
        roll = draft.dice.roll(RollRequest("roll", None, f"Roll {self.dice}", self.dice))
        draft.log(events.FreeRollMade(roll.value(self.dice), roll.for_log(self.dice), self.label))
        return f"roll of {self.dice}"
