"""The words of a rule's `then` that monsters' traits need."""

from typing import Literal

from flatfoot.rules.features.outcomes import Change, Modifier
from flatfoot.rules.terms import Count, Size


class SplitInTwo(Change, frozen=True, tag="split"):
    """It becomes two, each one size smaller and with half its hit points, on its initiative."""


class CorrodeWeapon(Change, frozen=True, tag="corrode-weapon"):
    """The weapon of the moment's attack takes a cumulative −1 to this roll, and is destroyed at −5."""

    roll: Literal["attack", "damage"]


class ReadyReaction(Change, frozen=True, tag="ready-reaction"):
    """It has its reaction again."""


class ShareDamage(Modifier, frozen=True, tag="share"):
    """Another takes the larger half of the damage: one to whom I have `given` this, or else the effect's source."""

    given: str = ""


class LoseHead(Change, frozen=True, tag="lose-head"):
    """One of its heads dies, and it dies with the last. Its multiattack has one attack for each head."""


class RegrowHeads(Change, frozen=True, tag="regrow-heads"):
    """It grows `each` heads for each that has died since this last followed, and heals if it grows any."""

    each: Count = 2
    heals: Count = 0
    heals_per_head: Count = 0


class TakeShape(Change, frozen=True, tag="shape"):
    """It takes one of its own shapes, in place of any other, and keeps its stat block. No `name` is its true form."""

    name: str = ""
    size: Size | None = None
    armor: Count = 0  # what the shape's hide adds to its defense


def shape_label(name: str) -> str:
    return f"{name.capitalize()} form"
