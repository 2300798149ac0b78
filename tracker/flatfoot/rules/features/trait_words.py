"""The words of a rule's `then` that monsters' traits need."""

from typing import Literal

from flatfoot.rules.features.outcomes import Change, Modifier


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
