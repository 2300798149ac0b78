"""Keeps track of who has a rule for the moments of others, so that a moment need not ask everyone in the fight."""

from collections.abc import Mapping

from flatfoot.rules.combatant import Combatant
from flatfoot.rules.held_rules import entries_watch, house_rules_watch
from flatfoot.rules.moments.scene import Scene

_MOST_CACHED = 16
# By the identity of a fight's combatants, which are kept alive beside the ids. An id may stay after its rule has gone.
_known: dict[int, tuple[Mapping[int, Combatant], set[int]]] = {}


def watchers(scene: Scene) -> list[Combatant]:
    """Return those who may hold a rule whose `of` is not `self`."""
    combatants = scene.combatants
    if house_rules_watch(scene.rules):
        return list(combatants.values())
    ids = _ids_in(combatants) if combatants else ()
    return [combatants[who] for who in sorted(ids) if who in combatants] if ids else []


def note_copy(original: Mapping[int, Combatant], copy: Mapping[int, Combatant]) -> None:
    """Let a draft's copy of the combatants start from what is known of the original."""
    if known := _known.get(id(original)):
        _remember(copy, set(known[1]))


def note_change(combatants: Mapping[int, Combatant], who: Combatant) -> None:
    """Keep up with a combatant that has come in, or whose stat block or effects have changed."""
    if (known := _known.get(id(combatants))) and _watches(who):
        known[1].add(who.id)


def _ids_in(combatants: Mapping[int, Combatant]) -> set[int]:
    if known := _known.get(id(combatants)):
        return known[1]
    return _remember(combatants, {who.id for who in combatants.values() if _watches(who)})


def _remember(combatants: Mapping[int, Combatant], ids: set[int]) -> set[int]:
    if len(_known) >= _MOST_CACHED:
        del _known[next(iter(_known))]
    _known[id(combatants)] = combatants, ids
    return ids


def _watches(who: Combatant) -> bool:
    return entries_watch(who.creature) or any(rule.of != "self" for effect in who.effects for rule in effect.rules)
