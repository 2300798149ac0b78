"""A roll of dice that is for no combatant."""

from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.events import dice_sum
from flatfoot.fight.rolls import RollRequest
from flatfoot.rules.dice import Dice


class RollDice(Command, frozen=True):
    dice: Dice
    label: str = ""

    def apply(self, draft: FightDraft) -> str:
        roll = draft.dice.roll(RollRequest("roll", None, f"Roll {self.dice}", self.dice))
        label = f"{self.label}: " if self.label else ""
        draft.say("dice", label=label, sum=dice_sum(self.dice, roll), total=roll.value(self.dice))
        return f"roll of {self.dice}"
