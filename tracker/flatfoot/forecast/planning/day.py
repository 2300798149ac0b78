"""Plays an adventuring day many times: each fight with the party as the one before has left it."""

import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from statistics import median_low

from msgspec.structs import replace

from flatfoot.encounters.end_fight import EndFight
from flatfoot.encounters.rests import Rest, SpendHitDie, hit_dice_left, wants_hit_die
from flatfoot.encounters.run_encounter import present, rehearsal
from flatfoot.fight.command import Command
from flatfoot.fight.damage.dying import SetHp
from flatfoot.fight.effects.limited_uses import slot_key
from flatfoot.fight.run_command import run_command
from flatfoot.fight.state import Fight
from flatfoot.forecast.planning.day_result import DayForecast, Reserves, StopForecast
from flatfoot.forecast.policy.participants import Roster
from flatfoot.forecast.policy.plan import Budget
from flatfoot.forecast.result import MAX_FIGHTS, USUAL_DAYS, Assumptions
from flatfoot.forecast.stepwise.play_fight import FightPlayer, ForecastDice, Played
from flatfoot.forecast.totals import REPORT_EVERY, Totals
from flatfoot.library.day import Stop, check_length
from flatfoot.library.encounter import Encounter
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.armor.wear import after_steps, wear_of
from flatfoot.rules.hit_points import hp, max_hp
from flatfoot.rules.refusal import Refusal, quoted, within

_ASSUMED = (
    "The party shares its slots and features among the fights that are left before it regains them.",
    "After a won fight the dying are brought round with 1 hit point, and a defeat ends the day.",
    "On a short rest each spends hit dice while a die's average would not be wasted. No armor is mended.",
)


def day_forecast(
    fight: Fight, stops: Sequence[Stop], assumptions: Assumptions, days: int | None = None, seed: int | None = None
) -> DayForecast:
    return deque(day_forecasts(fight, stops, assumptions, days, seed), maxlen=1)[0]


def day_forecasts(
    fight: Fight,
    stops: Sequence[Stop],
    assumptions: Assumptions,
    days: int | None = None,
    seed: int | None = None,
    check_cancelled: Callable[[], None] = lambda: None,
) -> Iterator[DayForecast]:
    """Yield the figures so far, a few times a second, for the party of a fight."""
    check_length(stops)
    days = within("The number of days", USUAL_DAYS if days is None else days, 1, MAX_FIGHTS)
    player, due = _DayPlayer(fight, stops, assumptions, days, ForecastDice(seed)), time.monotonic() + REPORT_EVERY
    for played in range(1, days + 1):
        player.play(check_cancelled)
        if played == days or time.monotonic() > due:
            yield player.result()
            due = time.monotonic() + REPORT_EVERY


class _DayPlayer:
    def __init__(self, fight: Fight, stops: Sequence[Stop], assumptions: Assumptions, days: int, dice: ForecastDice):
        self._stops, self._dice, self._thrifty = stops, dice, assumptions.thrifty
        self._rosters = {
            n: _roster(one, fight, assumptions) for n, one in enumerate(stops) if isinstance(one, Encounter)
        }
        if not self._rosters:
            raise Refusal("A day needs an encounter.")
        first = self._first = self._rosters[min(self._rosters)]
        self._morning = self._do(replace(first.fight, waves=()), EndFight())
        self._totals = {n: Totals(roster, days, stepwise=True) for n, roster in self._rosters.items()}
        self._whole = Totals(first, days, stepwise=True)
        self._left = [_ReserveTotals(self._morning) for _ in stops]

    def play(self, check_cancelled: Callable[[], None]) -> None:
        party, rounds, dropped, won = self._morning, 0, frozenset[int](), True
        for n, stop in enumerate(self._stops):
            check_cancelled()
            before = party
            if isinstance(stop, Encounter):
                roster = self._rosters[n]
                staged = replace(rehearsal(stop, party), waves=roster.fight.waves)
                played = FightPlayer(roster, self._dice, staged, self._budget(n)).play()
                self._totals[n].add(played.sums(roster.characters))
                party, rounds, dropped, won = played.after, rounds + played.rounds, dropped | played.dropped, played.won
                if not won:
                    break
                party = self._after_fight(party)
            else:
                party = self._rested(party, long=stop == "long rest")
            self._left[n].add(before, party)
        self._whole.add(Played(self._morning, party, won, rounds, dropped).sums(self._first.characters))

    def result(self) -> DayForecast:
        stops = []
        for n, (stop, left) in enumerate(zip(self._stops, self._left, strict=True)):
            totals = self._totals.get(n)
            title = stop.name if isinstance(stop, Encounter) else stop.capitalize()
            found = totals.result() if totals and totals.fights else None
            stops.append(StopForecast(title, found, left.reserves(), left.hit_dice_spent / max(1, left.days)))
        whole = self._whole.result()
        left_out = tuple(dict.fromkeys(one for stop in stops if stop.found for one in stop.found.left_out))
        return DayForecast(replace(whole, assumed=(*_ASSUMED, *whole.assumed), left_out=left_out), tuple(stops))

    def _budget(self, place: int) -> Budget:
        """Return a fight's share of what is left: one part for each fight before a rest gives it back."""
        shares = []
        for rests in (("short rest", "long rest"), ("long rest",)):
            ahead = self._stops[place:]
            until = next((n for n, stop in enumerate(ahead) if stop in rests), len(ahead))
            shares.append(0 if self._thrifty else 1 / sum(isinstance(stop, Encounter) for stop in ahead[:until]))
        return Budget(*shares)

    def _do(self, fight: Fight, command: Command) -> Fight:
        return replace(run_command(fight, command, self._dice).fight, questions=())

    def _after_fight(self, fight: Fight) -> Fight:
        if down := tuple(who.id for who in present(fight) if not who.up):
            fight = self._do(fight, SetHp(down, 1))
        return self._do(fight, EndFight())

    def _rested(self, fight: Fight, *, long: bool) -> Fight:
        fight = self._do(fight, Rest(long))
        for who in present(fight) if not long and fight.rules.game.has_short_rests else ():
            die = system_of(fight.rules).hit_die(who, fight.rules)
            with suppress(Refusal):  # something keeps it from resting
                while die and wants_hit_die(now := fight.combatants[who.id]) and now.lost >= die.mean:
                    fight = self._do(fight, SpendHitDie(who.id))
        return fight


def _roster(encounter: Encounter, fight: Fight, assumptions: Assumptions) -> Roster:
    try:
        return Roster(rehearsal(encounter, fight), assumptions)
    except Refusal as refusal:
        raise Refusal(f"{quoted(encounter.name)}: {refusal}") from None


class _ReserveTotals:
    """Adds up what the party has left after one stop."""

    def __init__(self, morning: Fight) -> None:
        self.days = self.hit_dice_spent = 0
        self._party = [who for who in present(morning) if who.character] or present(morning)
        self._rules, self._sums = morning.rules, Counter[str]()
        self._steps: dict[int, list[int]] = {who.id: [] for who in self._party}

    def add(self, before: Fight, after: Fight) -> None:
        self.days += 1
        for first in self._party:
            who = after.combatants[first.id]
            self._steps[who.id].append(who.steps)
            if who.state != "dead":
                slots = enumerate(who.creature.slots, 1)
                self._sums["hp"] += hp(who, self._rules) or 0
                self._sums["slots"] += sum(
                    level * max(0, most - who.spent.get(slot_key(level), 0)) for level, most in slots
                )
                self._sums["hit dice"] += hit_dice_left(who) if who.hit_dice else 0
                self.hit_dice_spent += max(0, hit_dice_left(before.combatants[who.id]) - hit_dice_left(who))

    def reserves(self) -> Reserves | None:
        if not self.days:
            return None
        rules, party = self._rules, self._party
        rested = {
            "hp": sum(max_hp(who, rules) or 1 for who in party),
            "slots": sum(level * most for who in party for level, most in enumerate(who.creature.slots, 1)),
            "hit dice": sum(who.hit_dice for who in party) if rules.game.has_short_rests else 0,
        }
        hit_points, slots, hit_dice = (
            self._sums[key] / self.days / most if most else None for key, most in rested.items()
        )
        worn = []
        for who in party:
            wear, steps = wear_of(who, rules), median_low(self._steps[who.id])
            if steps > who.steps:
                worn.append(f"{who.name}'s {wear.armor.name} {after_steps(wear, steps, rules)}")
        return Reserves(min(1.0, hit_points or 0), slots, hit_dice, tuple(worn))
