"""A suggested encounter. It needs no NumPy."""

from collections.abc import Sequence

from msgspec import Struct

from flatfoot.fight.command import Command, Together
from flatfoot.fight.rolls import ProgramDice
from flatfoot.fight.roster.add_combatants import AddCreatures
from flatfoot.fight.run_command import run_command
from flatfoot.fight.state import Fight, Squad
from flatfoot.forecast.result import Forecast, Verdict
from flatfoot.library.shelves import CREATURES, Library
from flatfoot.phrases import listed

DEADLY_FROM = 0.5  # the least chance to win that is suggested


class Wish(Struct, frozen=True):
    """What the GM asks of a suggestion."""

    wanted: Verdict
    words: str = ""
    own: tuple[bytes, ...] = ()  # the GM's creatures as stored, since thousands are slow to decode and to send
    seen: tuple[tuple[str, ...], ...] = ()  # the creatures' names in each earlier suggestion, so that this one differs


class Suggestion(Struct, frozen=True):
    wanted: Verdict
    squads: tuple[Squad, ...]
    found: Forecast

    @property
    def fits(self) -> bool:
        """Whether it has the wanted verdict. Otherwise it is the nearest that was found."""
        return self.found.verdict == self.wanted and self.found.win > DEADLY_FROM

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(squad.creature.name for squad in self.squads)

    @property
    def sentence(self) -> str:
        enemies = listed([f"{squad.count} × {squad.creature.name}" for squad in self.squads])
        if self.fits:
            return f"Suggested as {self.wanted}: {enemies}."
        verdict = "more likely lost than won" if self.found.win <= DEADLY_FROM else self.found.verdict
        return f"Nothing {self.wanted} was found for this party. The nearest is {verdict}: {enemies}."


def own_creatures(library: Library) -> tuple[bytes, ...]:
    return tuple(library.all(CREATURES).skimmed(bytes).values())


def adding(squads: Sequence[Squad]) -> Command:
    return Together(tuple(map(AddCreatures, squads)), "adding the suggested enemies")


def with_enemies(fight: Fight, squads: Sequence[Squad]) -> Fight:
    return run_command(fight, adding(squads), ProgramDice(0)).fight if squads else fight
