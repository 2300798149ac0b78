"""Prep's Suggest bar, which puts the enemies that it finds into the open encounter."""

from collections.abc import Callable

from msgspec.structs import replace

from flatfoot.encounters.run_encounter import rehearsal
from flatfoot.fight.state import Fight, Squad
from flatfoot.forecast.worker.worker_jobs import ForecastJob
from flatfoot.library.encounter import Encounter
from flatfoot_ui.forecast.suggest_bar import SuggestBar
from flatfoot_ui.prep.open_encounter import OpenEncounter


class EncounterSuggestBar(SuggestBar):
    """A suggestion takes the place of the one before. Creatures that the GM added or changed stay, and count."""

    def __init__(self, open_encounter: OpenEncounter, job: Callable[[Fight], ForecastJob]) -> None:
        super().__init__(open_encounter.session, lambda: job(self._staged()))
        self._open_encounter, self._key = open_encounter, open_encounter.key
        self._suggested: set[tuple[str, str, int]] = set()  # an encounter's id, a creature's name and its count
        self.found.connect(self._put)
        open_encounter.changed.connect(self._follow)

    def _kept(self, encounter: Encounter) -> tuple[Squad, ...]:
        return tuple(squad for squad in encounter.squads if self._mark(squad) not in self._suggested)

    def _mark(self, squad: Squad) -> tuple[str, str, int]:
        return self._key, squad.creature.name, squad.count

    def _staged(self) -> Fight:
        encounter = self._open_encounter.settled() or Encounter("")
        return rehearsal(replace(encounter, squads=self._kept(encounter)), self._open_encounter.session.fight)

    def _put(self, squads: tuple[Squad, ...]) -> None:
        if not self._open_encounter.settled():
            self._open_encounter.new()
        self._open_encounter.edit("the suggestion", lambda one: replace(one, squads=(*self._kept(one), *squads)))
        self._suggested.update(map(self._mark, squads))

    def _follow(self) -> None:
        if self._key != self._open_encounter.key:
            self._key = self._open_encounter.key
            self.withdraw()
