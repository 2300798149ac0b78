"""Plays an adventuring day many times: each fight with the party as the one before has left it."""

import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, zip_longest
from statistics import median_low
from typing import NamedTuple

from msgspec.structs import replace

from flatfoot.encounters.end_fight import EndFight
from flatfoot.encounters.rests import Rest, SpendHitDie, hit_dice_left, wants_hit_die
from flatfoot.encounters.run_encounter import party_alone, party_of, present, rehearsal
from flatfoot.fight.command import Command
from flatfoot.fight.damage.dying import SetHp
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.limited_uses import slot_key
from flatfoot.fight.roster.take_out import take_out
from flatfoot.fight.run_command import run_command
from flatfoot.fight.state import Fight
from flatfoot.forecast.planning.day_result import DayForecast, Reserves, StopForecast
from flatfoot.forecast.policy.participants import Roster
from flatfoot.forecast.policy.plan import Budget
from flatfoot.forecast.result import MAX_FIGHTS, USUAL_DAYS, Assumptions, Story
from flatfoot.forecast.stepwise.choices import is_in_the_fight
from flatfoot.forecast.stepwise.play_fight import FightPlayer, ForecastDice, Played
from flatfoot.forecast.stepwise.story import Listener, story_from
from flatfoot.forecast.totals import REPORT_EVERY, Totals
from flatfoot.library.day import Stop, check_length, title_of
from flatfoot.library.encounter import Encounter
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.armor.wear import after_steps, wear_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.hit_points import hp, max_hp
from flatfoot.rules.refusal import Refusal, quoted, within

_ASSUMED = (
    "The party shares its slots and features among the fights that are left before it regains them.",
    "After a won fight the dying are brought round with 1 hit point, and a defeat ends the day.",
    "On a short rest each spends hit dice while a die's average would not be wasted.",
    "Between fights nobody casts a spell or mends armor.",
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
    days = within("The number of days", USUAL_DAYS if days is None else days, 1, MAX_FIGHTS)
    player = _DayPlayer(fight, stops, assumptions, ForecastDice(seed), check_cancelled)
    totals, due = _DayTotals(player, days), time.monotonic() + REPORT_EVERY
    for played in range(1, days + 1):
        totals.add(list(player.play({})))
        if played == days or time.monotonic() > due:
            yield totals.result()
            due = time.monotonic() + REPORT_EVERY


def day_story(
    fight: Fight,
    stops: Sequence[Stop],
    place: int,
    assumptions: Assumptions,
    seed: int | None = None,
    check_cancelled: Callable[[], None] = lambda: None,
    *,
    defeat: bool = False,
) -> Story:
    """Return the log of the fight at a place in the day, with the party as the day has left it."""
    player = _DayPlayer(fight, stops, assumptions, ForecastDice(seed), check_cancelled)

    def play(listener: Listener) -> Played | None:
        passed = list(islice(player.play({place: listener}), place + 1))
        return passed[place].played if len(passed) > place else None

    return story_from(play, defeat=defeat)


class _Passed(NamedTuple):
    """How one stop went on one day."""

    played: Played | None  # None for a rest
    party: Fight | None  # afterwards; None after a defeat


class _DayPlayer:
    def __init__(
        self,
        fight: Fight,
        stops: Sequence[Stop],
        assumptions: Assumptions,
        dice: ForecastDice,
        check_cancelled: Callable[[], None],
    ) -> None:
        check_length(stops)
        self.stops, self._dice, self._thrifty, self._check_cancelled = stops, dice, assumptions.thrifty, check_cancelled
        self.rosters: dict[int, Roster] = {}
        for n, stop in enumerate(stops):
            check_cancelled()
            if isinstance(stop, Encounter):
                self.rosters[n] = _roster(stop, fight, assumptions)
        if not self.rosters:
            raise Refusal("A day needs an encounter.")
        self.first, party = self.rosters[min(self.rosters)], party_alone(fight)
        filled = self.first.fight.combatants  # with the guesses
        self.morning = replace(party, combatants={n: replace(filled[n], surprised=0) for n in party.combatants})

    def play(self, listeners: Mapping[int, Listener]) -> Iterator[_Passed]:
        """Play one day, up to its end or a defeat. A listener gets each step of the fight at its place."""
        party = self.morning
        for n, stop in enumerate(self.stops):
            self._check_cancelled()
            played = None
            if roster := self.rosters.get(n):
                staged = _with_party(roster.fight, party)
                played = FightPlayer(roster, self._dice, staged, self._budget(n), listeners.get(n)).play()
                if not played.won:
                    yield _Passed(played, None)
                    return
                party = self._after_fight(played.after, party)
            else:
                party = self._rested(party, long=stop == "long rest")
            yield _Passed(played, party)

    def _budget(self, place: int) -> Budget:
        """Return a fight's share of what is left: one part for each fight before a rest gives it back."""
        shares = []
        for rests in (("short rest", "long rest"), ("long rest",)):
            ahead = self.stops[place:]
            until = next((n for n, stop in enumerate(ahead) if stop in rests), len(ahead))
            shares.append(0 if self._thrifty else 1 / sum(isinstance(stop, Encounter) for stop in ahead[:until]))
        return Budget(*shares)

    def _do(self, fight: Fight, command: Command) -> Fight:
        return replace(run_command(fight, command, self._dice).fight, questions=())

    def _after_fight(self, fight: Fight, party: Fight) -> Fight:
        """Return the party alone. Whoever sat the fight out is back, and the encounter's own allies have left."""
        if down := tuple(who.id for who in present(fight) if not who.up):
            fight = self._do(fight, SetHp(down, 1))
        if guests := tuple(who.id for who in party_of(fight) if who.id not in party.combatants):
            draft = FightDraft(fight, self._dice)
            take_out(draft, guests)
            fight = draft.fight
        fight = self._do(fight, EndFight())
        return replace(fight, combatants=party.combatants | fight.combatants)

    def _rested(self, fight: Fight, *, long: bool) -> Fight:
        fight = self._do(fight, Rest(long))
        for who in present(fight) if not long and fight.rules.game.has_short_rests else ():
            die = system_of(fight.rules).hit_die(who, fight.rules)
            with suppress(Refusal):  # something keeps it from resting
                while die and wants_hit_die(now := fight.combatants[who.id], fight.rules) and now.lost >= die.mean:
                    fight = self._do(fight, SpendHitDie(who.id))
        return fight


def _roster(encounter: Encounter, fight: Fight, assumptions: Assumptions) -> Roster:
    if not any(encounter.groups):
        raise Refusal(f"{quoted(encounter.name)} has no creatures yet.")
    try:
        return Roster(rehearsal(encounter, fight), assumptions)
    except Refusal as refusal:
        raise Refusal(f"{quoted(encounter.name)}: {refusal}") from None


def _with_party(staged: Fight, party: Fight) -> Fight:
    """Return a fight with the party as it is now. The dead and the petrified take no part, so none is counted twice."""
    everyone = dict(staged.combatants)
    for who in party.combatants.values():
        if who.state == "dead" or (who.standing and not is_in_the_fight(who, party)):
            del everyone[who.id]
        else:
            everyone[who.id] = replace(who, surprised=everyone[who.id].surprised)
    near = tuple(pair for pair in staged.near if all(one in everyone for one in pair))
    return replace(staged, combatants=everyone, near=near, clock=party.clock)


class _DayTotals:
    def __init__(self, player: _DayPlayer, days: int) -> None:
        self._player = player
        self._fights = {n: Totals(roster, days, stepwise=True) for n, roster in player.rosters.items()}
        self._whole = Totals(player.first, days, stepwise=True)
        self._left = [_ReserveTotals(player.morning) for _ in player.stops]

    def add(self, day: Sequence[_Passed]) -> None:
        player, fights = self._player, [one.played for one in day if one.played]
        party = player.morning
        for n, (played, after) in enumerate(day):
            if played:
                self._fights[n].add(played.sums(player.rosters[n].characters))
            if after:
                self._left[n].add(party, after)
                party = after
        if not fights[-1].won:
            party = replace(party, combatants=party.combatants | fights[-1].after.combatants)
        dropped = frozenset[int]().union(*(one.dropped for one in fights))
        whole = Played(player.morning, party, fights[-1].won, sum(one.rounds for one in fights), dropped)
        self._whole.add(whole.sums(player.first.characters))

    def result(self) -> DayForecast:
        stops, reserves = [], None
        for n, (stop, left) in enumerate(zip(self._player.stops, self._left, strict=True)):
            totals = self._fights.get(n)
            found = replace(totals.result(), of_a_day=True) if totals and totals.fights else None
            reserves = left.reserves(reserves)
            stops.append(StopForecast(title_of(stop), found, reserves, left.hit_dice_spent / max(1, left.days)))
        each, whole = [stop.found for stop in stops if stop.found], self._whole.result()
        worst_first = (one for rank in zip_longest(*(found.left_out for found in each)) for one in rank if one)
        left_out = tuple(sorted(dict.fromkeys(worst_first), key=lambda one: bool(one.friendly)))
        assumed = tuple(dict.fromkeys((*_ASSUMED, *(sentence for found in each for sentence in found.assumed))))
        return DayForecast(replace(whole, assumed=assumed, left_out=left_out, of_a_day=True), tuple(stops))


class _ReserveTotals:
    """Adds up what the party has before and after one stop, over the days on which it gets past it."""

    def __init__(self, morning: Fight) -> None:
        self.days = self.hit_dice_spent = 0
        self._party = [who for who in present(morning) if who.character] or present(morning)
        self._rules, self._before, self._after = morning.rules, Counter[str](), Counter[str]()
        self._steps: dict[int, list[int]] = {who.id: [] for who in self._party}

    def add(self, before: Fight, after: Fight) -> None:
        self.days += 1
        for first in self._party:
            was, who = before.combatants[first.id], after.combatants[first.id]
            self._steps[who.id].append(who.steps)
            self._before.update(self._held(was))
            self._after.update(self._held(who))
            if who.state != "dead":
                self.hit_dice_spent += max(0, hit_dice_left(was) - hit_dice_left(who))

    def _held(self, who: Combatant) -> dict[str, int]:
        if who.state == "dead":
            return {}
        slots = enumerate(who.creature.slots, 1)
        return {
            "hp": hp(who, self._rules) or 0,
            "slots": sum(level * max(0, most - who.spent.get(slot_key(level), 0)) for level, most in slots),
            "hit_dice": hit_dice_left(who) if who.hit_dice else 0,
        }

    def _share(self, key: str, most: int, previous: Reserves | None) -> float:
        """Return the previous stop's share, changed in the proportion that this stop changes it.

        Plain averages would not compare: the days that get past a hard fight are those that came to it with most.
        """
        before, after = (min(1.0, sums[key] / self.days / most) for sums in (self._before, self._after))
        shown: float = getattr(previous, key) if previous else before
        if shown == before:
            return after
        if after == before:
            return shown
        return shown * after / before if after < before else 1 - (1 - shown) * (1 - after) / (1 - before)

    def reserves(self, previous: Reserves | None) -> Reserves | None:
        if not self.days:
            return None
        rules, party = self._rules, self._party
        rested = {
            "hp": sum(max_hp(who, rules) or 1 for who in party),
            "slots": sum(level * most for who in party for level, most in enumerate(who.creature.slots, 1)),
            "hit_dice": sum(who.hit_dice for who in party) if rules.game.has_short_rests else 0,
        }
        hit_points, slots, hit_dice = (
            self._share(key, most, previous) if most else None for key, most in rested.items()
        )
        worn = []
        for who in party:
            wear, steps = wear_of(who, rules), median_low(self._steps[who.id])
            if steps > who.steps:
                worn.append(f"{who.name}'s {wear.armor.name} {after_steps(wear, steps, rules)}")
        return Reserves(hit_points or 0, slots, hit_dice, tuple(worn))
