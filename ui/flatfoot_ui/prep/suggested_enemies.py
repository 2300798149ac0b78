"""Prep's Suggest bar, which puts the enemies that it finds into the open encounter."""

from collections.abc import Callable

from msgspec.structs import replace

from flatfoot.fight.state import Fight, Squad
from flatfoot.forecast.planning.suggestion import Wish
from flatfoot.forecast.worker.worker_jobs import ForecastJob, SuggestJob
from flatfoot.library.encounter import Encounter
from flatfoot_ui.forecast.suggest_bar import SuggestBar
from flatfoot_ui.prep.open_encounter import OpenEncounter


class EncounterSuggestBar(SuggestBar):
    """A suggestion takes the place of the one before. Creatures that the GM added or changed stay, and count."""

    def __init__(self, open_encounter: OpenEncounter, job: Callable[[Fight], ForecastJob]) -> None:
        super().__init__(open_encounter.session, self._job_for)
        self._open_encounter, self._play, self._key = open_encounter, job, open_encounter.key
        self._asked_for: object = None
        self._suggested: set[tuple[str, str, int]] = set()  # an encounter's id, a creature's name and its count
        self.found.connect(self._put)
        open_encounter.changed.connect(self._follow)

    def _kept(self, encounter: Encounter) -> tuple[Squad, ...]:
        return tuple(squad for squad in encounter.squads if self._mark(squad) not in self._suggested)

    def _mark(self, squad: Squad) -> tuple[str, str, int]:
        return self._key, squad.creature.name, squad.count

    def _job_for(self, wish: Wish) -> SuggestJob:
        encounter, fight = self._open_encounter.settled() or Encounter(""), self._open_encounter.session.fight
        self._asked_for = self._open_encounter.encounter, fight
        return SuggestJob(self._play(fight), wish, replace(encounter, squads=self._kept(encounter)))

    def _put(self, squads: tuple[Squad, ...]) -> None:
        self._open_encounter.edit_or_start(
            "the suggestion", lambda one: replace(one, squads=(*self._kept(one), *squads))
        )
        self._suggested.update(map(self._mark, squads))
        self._mark_wanted(True)  # it may have started the encounter

    def _follow(self) -> None:
        if self._key != self._open_encounter.key:
            self._key = self._open_encounter.key
            self.withdraw()
            self._mark_wanted(False)
        elif self._asked_for != (self._open_encounter.encounter, self._open_encounter.session.fight):
            self.ask() if self.asker.busy else self.withdraw()
