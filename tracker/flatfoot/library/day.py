"""An adventuring day: encounters and rests, in order."""

from collections.abc import Mapping, Sequence
from typing import Literal, get_args

from flatfoot.library.encounter import Encounter
from flatfoot.rules.record import Record
from flatfoot.rules.refusal import Refusal

MAX_ENCOUNTERS = 20
RestKind = Literal["short rest", "long rest"]
RESTS: tuple[RestKind, ...] = get_args(RestKind)
Stop = Encounter | RestKind


class Day(Record, frozen=True):
    stops: tuple[str, ...] = ()  # each the id of an encounter, or one of RESTS

    def without_deleted(self, encounters: Mapping[str, object]) -> "Day":
        return Day(tuple(key for key in self.stops if key in RESTS or key in encounters))

    def with_encounters(self, encounters: Mapping[str, Encounter]) -> tuple[Stop, ...]:
        """Return its stops, with each encounter in place of its id."""
        return tuple(key if key in RESTS else encounters[key] for key in self.without_deleted(encounters).stops)


def title_of(stop: Stop) -> str:
    return stop.name if isinstance(stop, Encounter) else stop.capitalize()


def check_length(stops: Sequence[object]) -> None:
    rests = sum(stop in RESTS for stop in stops)
    if max(rests, len(stops) - rests) > MAX_ENCOUNTERS:
        raise Refusal(f"A day has at most {MAX_ENCOUNTERS} {'rests' if rests > MAX_ENCOUNTERS else 'encounters'}.")
