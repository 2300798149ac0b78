"""What a rule can know of the fight around it, and who is near whom in it."""

from collections.abc import Mapping
from typing import Protocol

from msgspec import Struct

from flatfoot.rules.combatant import Combatant
from flatfoot.rules.features.predicate import Setting
from flatfoot.rules.ruleset import RuleSet


class Scene(Protocol):
    """A `Fight` is one."""

    @property
    def rules(self) -> RuleSet: ...
    @property
    def round(self) -> int: ...
    @property
    def combatants(self) -> Mapping[int, Combatant]: ...
    @property
    def near(self) -> tuple[tuple[int, int], ...]: ...
    @property
    def settings(self) -> tuple[Setting, ...]: ...
    def acting(self, who: Combatant) -> bool: ...


class EmptyScene(Struct, frozen=True):
    """The scene of a roll that is worked out with no fight around it."""

    rules: RuleSet
    round: int = 0
    combatants: Mapping[int, Combatant] = {}
    near: tuple[tuple[int, int], ...] = ()
    settings: tuple[Setting, ...] = ()

    def acting(self, who: Combatant) -> bool:
        return False


def pair(one: int, other: int) -> tuple[int, int]:
    return min(one, other), max(one, other)


def are_near(one: Combatant, other: Combatant, scene: Scene) -> bool:
    """Return whether two are near: by a melee attack while both are up, or by the GM's word while both are here."""
    if one.away or other.away or "dead" in (one.state, other.state):
        return False
    engaged = (one.engaged == other.id or other.engaged == one.id) and one.up and other.up
    return engaged or pair(one.id, other.id) in scene.near


def has_ally_near(attacker: Combatant, target: Combatant, scene: Scene) -> bool:
    """Return whether an ally of the attacker is near the target, and able to act."""
    return any(
        are_near(ally, target, scene)
        and ally.id != attacker.id
        and ally.friendly == attacker.friendly
        and not ally.has("incapacitated", scene.rules)
        for ally in scene.combatants.values()
    )
