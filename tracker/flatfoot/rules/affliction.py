"""What a hit or a failed save leaves on its target, before it is given to anyone."""

from collections.abc import Iterable

from flatfoot.rules.creatures.action import Count, Edge
from flatfoot.rules.creatures.creature import Size
from flatfoot.rules.record import Record


class Affliction(Record, frozen=True):
    """Conditions, or something that goes on each turn, with all that ends it."""

    conditions: tuple[str, ...] = ()
    label: str = ""  # of one with no conditions; by default, its entry's name
    largest: Size | None = None  # a larger target is spared

    seconds: Count = 0
    edge: Edge | None = None  # of the target's next turn
    of_source: bool = False  # or of the source's
    repeats: bool = False  # the save, at the end of each of the target's turns
    escape: Count | None = None  # the DC of a grapple
    during: str = ""  # it lasts as long as this condition from the same entry
    ends_on_damage: bool = False

    harm: str = ""  # at the start of each of the target's turns
    harm_is_loss: bool = False  # nothing resists it
    harm_on_sources_turn: bool = False
    blocks_healing: bool = False


def conditions_text(afflictions: Iterable[Affliction]) -> str:
    return " and ".join(name for affliction in afflictions for name in affliction.conditions)
