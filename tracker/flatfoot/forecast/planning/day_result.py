"""What the forecast of an adventuring day found. It needs no NumPy."""

from itertools import accumulate
from operator import mul

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.forecast.result import HARD_FROM, Forecast
from flatfoot.phrases import counted, listed


class Reserves(Struct, frozen=True):
    """What the party has left, on average, as shares of what it has when rested. None if it has no such thing."""

    hp: float
    slots: float | None = None  # weighed by level
    hit_dice: float | None = None
    armor: tuple[str, ...] = ()  # the suits that have more often than not worn further: "Ann's plate −1"

    @property
    def text(self) -> str:
        shares = {"hit points": self.hp, "spell slots": self.slots, "hit dice": self.hit_dice}
        left = ", ".join(f"{name} {share:.0%}" for name, share in shares.items() if share is not None)
        return f"Left: {left}." + (f" Worn: {listed(list(self.armor))}." if self.armor else "")


class StopForecast(Struct, frozen=True):
    """One fight or rest, over the days in which the party gets that far."""

    title: str
    found: Forecast | None = None  # None for a rest, and for a fight that the party never reaches
    left: Reserves | None = None  # None if the party never gets past it
    hit_dice_spent: float = 0

    @property
    def spending(self) -> str:
        spent = round(self.hit_dice_spent)
        return f"{spent} hit {'die' if spent == 1 else 'dice'} spent"

    @property
    def sentence(self) -> str:
        found, parts = self.found, [f"{self.title}:"]
        if self.left and not found and round(self.hit_dice_spent):
            parts.append(f"{self.spending}.")
        if found:
            chance = found.chance_text
            parts.append(f"{found.verdict_text}. Wins: {chance(found.win)}. Someone drops: {chance(found.any_down)}.")
        if self.left:
            parts.append(self.left.text)
        elif not found:
            parts.append("the party never gets this far.")
        return " ".join(parts)


class DayForecast(Struct, frozen=True):
    whole: Forecast  # of the day as one: its `win` is the chance to win every fight
    stops: tuple[StopForecast, ...]

    @property
    def turns_deadly(self) -> int | None:
        """The place of the first fight by which the day so far is lost as often as a deadly fight is."""
        return next((n for n, share in enumerate(self._unbeaten) if share < HARD_FROM), None)

    @property
    def _unbeaten(self) -> list[float]:
        """The share of days on which the party gets past each stop."""
        return list(accumulate((stop.found.win if stop.found else 1 for stop in self.stops), mul))

    @property
    def outlook(self) -> str:
        survives = f"The party wins every fight: {self.whole.chance_text(self.whole.win)}."
        at = self.turns_deadly
        return survives if at is None else f"The day {self._turning} at {self.stops[at].title}. {survives}"

    @property
    def brief_outlooks(self) -> tuple[str, ...]:
        """Ever shorter wordings of the outlook, which give a fight's number in place of its name."""
        wins = f"Wins all: {self.whole.chance_text(self.whole.win)}."
        if (at := self.turns_deadly) is None:
            return (wins,)
        turn = f"{self._turning} at fight {sum(bool(stop.found) for stop in self.stops[: at + 1])}."
        return f"The day {turn} {wins}", turn.capitalize()

    @property
    def _turning(self) -> str:
        """The words for a day that turns deadly, which say whether enough days have been played to be sure where."""
        so_far = replace(self.whole, win=self._unbeaten[self.turns_deadly or 0])
        return "may turn deadly" if so_far.in_doubt else "turns deadly"

    def figures(self) -> dict[str, object]:
        """Return what `play --json` reports: the whole day's figures, and under `day` each stop's."""
        stops = [
            {"name": stop.title}
            | (stop.found.figures() if stop.found else {})
            | {key: getattr(stop.left, key, None) for key in ("hp", "slots", "hit_dice", "armor")}
            for stop in self.stops
        ]
        return self.whole.figures() | {"day": stops, "turns_deadly": self.turns_deadly}

    def sentences(self) -> list[str]:
        headline = f"{self.outlook} From {counted(self.whole.fights, 'day')}."
        return [headline, *(stop.sentence for stop in self.stops), *self.whole.caveats()]
