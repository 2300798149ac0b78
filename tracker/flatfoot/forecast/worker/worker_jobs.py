"""The questions that the window puts to its worker. Asking needs no NumPy: only answering does."""

from collections.abc import Callable, Iterator
from typing import ClassVar, Literal

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.encounters.rests import Rest
from flatfoot.encounters.run_encounter import party_alone, rehearsal
from flatfoot.fight.change_rules import SetRules
from flatfoot.fight.combat.attack_commands import MakeAttack
from flatfoot.fight.rolls import ProgramDice
from flatfoot.fight.run_command import run_command
from flatfoot.fight.state import Fight, Squad
from flatfoot.forecast.planning.day_result import DayForecast
from flatfoot.forecast.planning.suggestion import Wish, with_enemies
from flatfoot.forecast.result import Assumptions, Forecast, Odds
from flatfoot.library.day import Stop
from flatfoot.library.encounter import Encounter
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet

Checkpoint = Callable[[], None]  # raises when the answer is no longer wanted
Surprised = Literal["", "nobody", "party", "enemies"]  # empty leaves it as the fight has it


class WorkerJob(Struct, frozen=True):
    can_wait: ClassVar[bool] = False  # it runs only while no other kind of job does

    def answers(self, check_cancelled: Checkpoint) -> Iterator[object]:
        """Yield better and better answers. Each replaces the one before."""
        raise NotImplementedError


class ForecastJob(WorkerJob, frozen=True):
    """Forecasts a fight."""

    fight: Fight
    assumptions: Assumptions = Assumptions()
    fights: int | None = None  # None is as many as are quickly played
    seed: int = 0  # fixed, so that figures move only when the encounter does
    rested: bool = False
    surprised: Surprised = ""
    day: tuple[Stop, ...] = ()  # if given, the fight is the one at `place` in this day, and `fight` gives the party
    place: int = 0

    def answers(self, check_cancelled: Checkpoint) -> Iterator[Forecast]:
        from flatfoot.forecast.simulate import forecasts

        if self.day:
            return self._in_its_day(check_cancelled)
        return forecasts(self.prepared_fight(), self.assumptions, self.fights, self.seed, check_cancelled)

    def _in_its_day(self, check_cancelled: Checkpoint) -> Iterator[Forecast]:
        found = None
        for day in DayJob(self, self.day).answers(check_cancelled):
            if found := day.stops[self.place].found:
                yield replace(found, planned=round(found.fights * day.whole.planned / day.whole.fights))
        if not found:
            raise Refusal("The party never gets this far in the day.")

    def prepared_fight(self) -> Fight:
        """Return the fight with the party rested and a side surprised, where the job asks for that."""
        fight = self.fight
        everyone = dict(fight.combatants)
        if self.rested:
            slept = run_command(fight, Rest(), ProgramDice(self.seed)).fight.combatants
            everyone |= {who.id: who for who in slept.values() if who.in_party}
        if self.surprised:
            for who in list(everyone.values()):
                caught = self.surprised == ("party" if who.friendly else "enemies")
                everyone[who.id] = replace(who, surprised=max(fight.round, 1) if caught else 0)
        return replace(fight, combatants=everyone)


class CompareJob(WorkerJob, frozen=True):
    """Forecasts one fight under each of several rule sets."""

    play: ForecastJob
    rule_sets: tuple[RuleSet, ...]

    def answers(self, check_cancelled: Checkpoint) -> Iterator[tuple[Forecast | str, ...]]:
        """Yield a forecast or a refusal for each rule set that has been reached so far."""
        finished: tuple[Forecast | str, ...] = ()
        for rules in self.rule_sets:
            latest: Forecast | str = ""
            try:
                for latest in replace(self.play, fight=with_rules(self.play.fight, rules)).answers(check_cancelled):
                    yield *finished, latest
            except Refusal as refusal:
                latest = str(refusal)
                yield *finished, latest
            finished += (latest,)


class DayJob(WorkerJob, frozen=True):
    """Forecasts a day of encounters and rests for the party of `play`."""

    play: ForecastJob
    stops: tuple[Stop, ...]
    can_wait: ClassVar[bool] = True

    def answers(self, check_cancelled: Checkpoint) -> Iterator[DayForecast]:
        from flatfoot.forecast.planning.day import day_forecasts

        play = self.play
        return day_forecasts(
            play.prepared_fight(), self.stops, play.assumptions, play.fights, play.seed, check_cancelled
        )


class StoryJob(WorkerJob, frozen=True):
    """Plays one fight through, for the GM to read."""

    play: ForecastJob
    defeat: bool

    def answers(self, check_cancelled: Checkpoint) -> Iterator[object]:
        from flatfoot.forecast.planning.day import day_story
        from flatfoot.forecast.stepwise.story import story

        play, fight, defeat = self.play, self.play.prepared_fight(), self.defeat
        if play.day:
            yield day_story(fight, play.day, play.place, play.assumptions, play.seed, check_cancelled, defeat=defeat)
        else:
            yield story(fight, play.assumptions, play.seed, check_cancelled, defeat=defeat)


class SuggestJob(WorkerJob, frozen=True):
    """Finds enemies that give a verdict to the fight of `play`, or to an encounter that is run against its party."""

    play: ForecastJob
    wish: Wish
    encounter: Encounter | None = None

    def answers(self, check_cancelled: Checkpoint) -> Iterator[object]:
        from flatfoot.forecast.planning.suggest import suggest

        yield suggest(self._staged, self.wish, self.play.assumptions, self.play.seed, check_cancelled)

    def _staged(self, squads: tuple[Squad, ...]) -> Fight:
        fight, encounter = self.play.fight, self.encounter
        if encounter is None:
            fight = with_enemies(fight, squads)
        elif squads or any(encounter.groups):
            fight = rehearsal(replace(encounter, squads=(*encounter.squads, *squads)), fight)
        else:
            fight = party_alone(fight)
        return replace(self.play, fight=fight).prepared_fight()


class OddsJob(WorkerJob, frozen=True):
    """Works out the exact odds of some attacks."""

    attacks: tuple[tuple[Fight, MakeAttack], ...]

    def answers(self, check_cancelled: Checkpoint) -> Iterator[tuple[Odds, ...]]:
        from flatfoot.forecast.odds.damage_odds import odds

        yield tuple(odds(fight, attack) for fight, attack in self.attacks)


def with_rules(fight: Fight, rules: RuleSet) -> Fight:
    """Return the fight as it would stand after a change of rules."""
    return fight if rules == fight.rules else run_command(fight, SetRules(rules), ProgramDice(0)).fight
