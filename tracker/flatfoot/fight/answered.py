"""An answer to a question that the last hit left, kept so that amending the hit does not ask again."""

from flatfoot.fight.rolls import Kept, Roll
from flatfoot.rules.creatures.action import Rider
from flatfoot.rules.record import Record


class Answered(Record, frozen=True):
    who: int
    rider: Rider | None = None  # None for a concentration check
    dc: int | None = None
    called: Roll | None = None
    dice: tuple[Kept, ...] = ()
    dismissed: bool = False

    def settles(self, dc: int | None) -> bool:
        """A roll can be held against any DC, but a bare verdict only against one that is no closer."""
        rolls = [self.called] if self.called else [kept.roll for kept in self.dice]
        verdict = next((roll.passed for roll in rolls if roll.passed is not None), None)
        if verdict is None or dc is None or self.dc is None:
            return True
        return dc <= self.dc if verdict else dc >= self.dc
