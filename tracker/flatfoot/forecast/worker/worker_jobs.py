"""The questions that the window puts to its worker. Asking needs no NumPy: only answering does."""

from collections.abc import Callable, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.encounters.rests import Rest
from flatfoot.fight.change_rules import SetRules
from flatfoot.fight.combat.attack_commands import MakeAttack
from flatfoot.fight.rolls import ProgramDice
from flatfoot.fight.run_command import run_command
from flatfoot.fight.state import Fight
from flatfoot.forecast.result import Assumptions, Forecast, Odds
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet

Checkpoint = Callable[[], None]  # raises when the answer is no longer wanted
Surprised = Literal["", "nobody", "party", "enemies"]  # empty leaves it as the fight has it


class WorkerJob(Struct, frozen=True):
    def answers(self, check: Checkpoint) -> Iterator[object]:
        """Each answer replaces the one before."""
        raise NotImplementedError


class ForecastJob(WorkerJob, frozen=True):
    fight: Fight
    assumptions: Assumptions = Assumptions()
    fights: int = 10_000
    seed: int = 0  # fixed, so that figures move only when the encounter does
    rested: bool = False
    surprised: Surprised = ""

    def answers(self, check: Checkpoint) -> Iterator[Forecast]:
        from flatfoot.forecast.simulate import RECALL, forecasts

        return forecasts(self.staged(), self.assumptions, self.fights, self.seed, check, RECALL)

    def staged(self) -> Fight:
        fight = self.fight
        everyone = dict(fight.combatants)
        if self.rested:
            slept = run_command(fight, Rest(), ProgramDice(self.seed)).fight.combatants
            everyone |= {who.id: who for who in slept.values() if who.in_party}
        for who in list(everyone.values()) if self.surprised else ():
            caught = self.surprised == ("party" if who.friendly else "enemies")
            everyone[who.id] = replace(who, surprised=max(fight.round, 1) * caught)
        return replace(fight, combatants=everyone)


class CompareJob(WorkerJob, frozen=True):
    play: ForecastJob
    rule_sets: tuple[RuleSet, ...]

    def answers(self, check: Checkpoint) -> Iterator[tuple[Forecast | str, ...]]:
        """A forecast or a refusal for each rule set that has been reached."""
        finished: tuple[Forecast | str, ...] = ()
        for rules in self.rule_sets:
            latest: Forecast | str = ""
            try:
                for latest in replace(self.play, fight=with_rules(self.play.fight, rules)).answers(check):
                    yield *finished, latest
            except Refusal as refusal:
                latest = str(refusal)
                yield *finished, latest
            finished += (latest,)


class OddsJob(WorkerJob, frozen=True):
    attacks: tuple[tuple[Fight, MakeAttack], ...]

    def answers(self, check: Checkpoint) -> Iterator[tuple[Odds, ...]]:
        from flatfoot.forecast.odds.damage_odds import odds

        yield tuple(odds(fight, attack) for fight, attack in self.attacks)


def with_rules(fight: Fight, rules: RuleSet) -> Fight:
    """The fight as it would stand after a change of rules."""
    return fight if rules == fight.rules else run_command(fight, SetRules(rules), ProgramDice(0)).fight
