"""A suggested encounter. It needs no NumPy."""

from collections.abc import Sequence

from msgspec import Struct

from flatfoot.fight.command import Command, Together
from flatfoot.fight.roster.add_combatants import AddCreatures
from flatfoot.fight.state import Squad
from flatfoot.forecast.result import Forecast, Verdict
from flatfoot.phrases import listed

DEADLY_FROM = 0.5  # the least chance to win that is suggested


class Suggestion(Struct, frozen=True):
    wanted: Verdict
    squads: tuple[Squad, ...]
    found: Forecast

    @property
    def fits(self) -> bool:
        """Whether it has the wanted verdict. Otherwise it is the nearest that was found."""
        return self.found.verdict == self.wanted and self.found.win > DEADLY_FROM

    @property
    def sentence(self) -> str:
        enemies = listed([f"{squad.count} × {squad.creature.name}" for squad in self.squads])
        if self.fits:
            return f"Suggested as {self.wanted}: {enemies}."
        verdict = "more likely lost than won" if self.found.win <= DEADLY_FROM else self.found.verdict
        return f"Nothing that fits is {self.wanted} for this party. The nearest is {verdict}: {enemies}."


def adding(squads: Sequence[Squad]) -> Command:
    return Together(tuple(map(AddCreatures, squads)), "adding the suggested enemies")
