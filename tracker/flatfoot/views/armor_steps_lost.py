"""The armor that lost a step in one step of the fight, for the banners on both screens."""

from collections.abc import Iterable

from msgspec import Struct

from flatfoot.fight.public_names import is_on_screen
from flatfoot.fight.state import Fight
from flatfoot.rules.armor.wear import after_steps, wear_of


class StepLost(Struct, frozen=True):
    who: int
    armor: str
    steps: int  # lost in all
    state: str  # what it is now, such as "−1" or "d6"
    broken: bool
    witnessed: bool  # its wearer was on the players' screen

    def sentence(self, wearer: str) -> str:
        """Say it in full, with the armor's name and what is left of it."""
        outcome = "breaks" if self.broken else f"drops a step: now {self.state}"
        return f"{wearer}'s {self.armor} {outcome}"


def steps_lost(before: Fight, after: Fight) -> list[StepLost]:
    """Return the armor that is more worn after than before. Changing armor or rules wears nothing."""
    lost = []
    for who in after.combatants.values():
        old = before.combatants.get(who.id)
        if old is None or who.steps <= old.steps or before.rules != after.rules:
            continue
        was, wear = wear_of(old, before.rules), wear_of(who, after.rules)
        if wear.armor.name == was.armor.name and wear.steps > was.steps:
            state = after_steps(wear, wear.steps, after.rules)
            lost.append(StepLost(who.id, wear.armor.name, wear.steps, state, wear.broken, is_on_screen(who, after)))
    return lost


def still_lost(lost: Iterable[StepLost], fight: Fight) -> list[StepLost]:
    """Return the first listed for each wearer, without what has since been repaired or amended."""
    latest: dict[int, StepLost] = {}
    for step in lost:
        latest.setdefault(step.who, step)
    wearers = fight.combatants
    return [step for step in latest.values() if step.who in wearers and wearers[step.who].steps >= step.steps]
