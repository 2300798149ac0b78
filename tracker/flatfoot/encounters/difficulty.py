"""How hard an encounter is by the book: 2014's XP thresholds, 2024's XP budget, or for B/X hit dice against levels."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cache
from typing import Literal

from msgspec import Struct

from flatfoot.fight.state import Fight, Squad
from flatfoot.library.encounter import Encounter, Outline, SquadOutline, all_squads
from flatfoot.phrases import listed
from flatfoot.rules.record import Record, table
from flatfoot.rules.ruleset import RuleSet

Method = Literal["2014", "2024", "bx"]

_BUDGET_BANDS = ("low", "moderate", "high", "beyond high")
_THRESHOLD_BANDS = ("trivial", "easy", "medium", "hard", "deadly")


class _Tables(Record, frozen=True):
    """The contents of difficulty.toml, which explains them."""

    budgets: list[list[int]]
    thresholds: list[list[int]]
    monsters: list[int]
    multipliers: list[float]
    small_party: int
    large_party: int
    hit_dice: list[float]


class Difficulty(Struct, frozen=True):
    """An encounter's rating. Under 2014 a limit begins a band; otherwise it is the most that a band allows."""

    method: Method
    total: float = 0  # the enemies' XP or hit dice
    rated: float = 0  # what is held against the limits: under 2014, the total after the multipliers
    limits: tuple[float, ...] = ()  # between one band and the next; empty when no level is known
    remarks: tuple[str, ...] = ()  # what the figures leave out

    @property
    def bands(self) -> tuple[str, ...]:
        return _THRESHOLD_BANDS if self.method == "2014" else _BUDGET_BANDS

    @property
    def rank(self) -> int:
        """The position of its band in `bands`."""
        return (bisect_right if self.method == "2014" else bisect_left)(self.limits, self.rated)

    @property
    def band(self) -> str:
        return self.bands[self.rank] if self.limits and self.rated else ""

    @property
    def text(self) -> str:
        """Its figures: "450 of 600 XP", or under 2014 "450 XP, adjusted to 900"."""
        total, unit = figure(self.total), _unit(self.method)
        if self.rated != self.total:
            return f"{total} {unit}, adjusted to {figure(self.rated)}"
        if self.method == "2014" or not self.limits:
            return f"{total} {unit}"
        return f"{total} of {figure(self.limits[min(self.rank, len(self.limits) - 1)])} {unit}"

    @property
    def limits_text(self) -> str:
        bands, word = (self.bands[1:], "from") if self.method == "2014" else (self.bands, "up to")
        return ", ".join(f"{band} {word} {figure(limit)}" for band, limit in zip(bands, self.limits, strict=False))


def figure(number: float) -> str:
    return f"{number:,.2f}".rstrip("0").rstrip(".")


def method_of(rules: RuleSet) -> Method:
    return rules.game_key if rules.difficulty == "game" or rules.game_key == "bx" else rules.difficulty


def unit_of(rules: RuleSet) -> str:
    return _unit(method_of(rules))


def cost(squad: Squad | SquadOutline, rules: RuleSet) -> float | None:
    each = squad.creature.hd if method_of(rules) == "bx" else squad.creature.xp
    return None if each is None else each * squad.count


def difficulty(encounter: Encounter | Outline, fight: Fight) -> Difficulty:
    """Rate an encounter, with all its waves, against the living characters who are present."""
    rules, squads, method = fight.rules, all_squads(encounter), method_of(fight.rules)
    party = [who for who in fight.combatants.values() if who.character and who.away != "absent" and who.state != "dead"]
    levels = [who.creature.level for who in party if who.creature.level]
    enemies = [(squad.creature.name, cost(squad, rules)) for squad in squads if squad.side == "enemy"]
    left_out = {
        "with no level": [who.name for who in party if not who.creature.level],
        f"with no {unit_of(rules)}": [name for name, spent in enemies if spent is None],
        "as allies": [squad.creature.name for squad in squads if squad.side != "enemy"],
    }
    remarks = tuple(f"Left out, {why}: {listed([*dict.fromkeys(names)])}." for why, names in left_out.items() if names)
    total = rated = sum(spent or 0 for _, spent in enemies)
    if not levels:
        return Difficulty(method, total, rated, (), remarks)
    if method == "2014":
        rated = _adjusted_xp(encounter.squads, len(levels))
        for wave in encounter.waves:
            rated += _adjusted_xp(wave.squads, len(levels))
    return Difficulty(method, total, rated, _limits(method, levels), remarks)


@cache
def _tables() -> _Tables:
    return table("difficulty", _Tables)


def _unit(method: Method) -> str:
    return "HD" if method == "bx" else "XP"


def _limits(method: Method, levels: list[int]) -> tuple[float, ...]:
    if method == "bx":
        return tuple(share * sum(levels) for share in _tables().hit_dice)
    by_level = _tables().thresholds if method == "2014" else _tables().budgets
    rows = [by_level[min(level, len(by_level)) - 1] for level in levels]
    return tuple(sum(column) for column in zip(*rows, strict=True))


def _adjusted_xp(squads: Sequence[Squad | SquadOutline], party_size: int) -> float:
    """Return the XP of enemies who arrive together, times 2014's multiplier for their number and the party's."""
    tables = _tables()
    enemies = [(squad.creature.xp, squad.count) for squad in squads if squad.side == "enemy" and squad.creature.xp]
    place = bisect_right(tables.monsters, sum(count for _, count in enemies))
    if party_size <= tables.small_party:
        place += 1
    elif party_size >= tables.large_party:
        place -= 1
    return sum(xp * count for xp, count in enemies) * tables.multipliers[place]
