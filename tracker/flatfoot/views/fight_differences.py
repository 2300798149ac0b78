"""How one state of a fight differs from another, in a few words each."""

from collections.abc import Iterator

from flatfoot.fight.state import Fight
from flatfoot.phrases import counted
from flatfoot.rules.armor.wear import wear_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.hit_points import hp

MOST_LISTED = 12


def differences(old: Fight, new: Fight) -> tuple[str, ...]:
    """Return what the GM would see change, such as "Ogre: hp 40 → 35"."""
    found = []
    for who in {**old.combatants, **new.combatants}:
        was, now = old.combatants.get(who), new.combatants.get(who)
        if was and now:
            if (was is not now or old.rules != new.rules) and (changes := ", ".join(_changes(was, old, now, new))):
                found.append(f"{now.name}: {changes}")
        elif was or now:
            found.append(f"{now.name} joins" if now else f"{was and was.name} is gone")
    if len(found) > MOST_LISTED:
        found[MOST_LISTED - 1 :] = [f"{len(found) - MOST_LISTED + 1:,} more change"]
    if (old.round, old.turn) != (new.round, new.turn):
        found.append(f"now {new.actor.name}'s turn in round {new.round}" if new.actor else "now nobody's turn")
    if more := len(new.questions) - len(old.questions):
        found.append(f"{counted(abs(more), 'question')} {'more' if more > 0 else 'fewer'}")
    return tuple(found)


def _changes(was: Combatant, old: Fight, now: Combatant, new: Fight) -> Iterator[str]:
    before, after = _figures(was, old), _figures(now, new)
    for name, value in after.items():
        if value != before[name]:
            yield f"{name} {_shown(before[name])} → {_shown(value)}"
    if (was.state, was.away) != (now.state, now.away):
        yield f"{was.away or was.state} → {now.away or now.state}"
    had, has = _labels(was), _labels(now)
    yield from (f"gains {label}" for label in has if label not in had)
    yield from (f"loses {label}" for label in had if label not in has)


def _figures(who: Combatant, fight: Fight) -> dict[str, object]:
    wear, left = wear_of(who, fight.rules), hp(who, fight.rules)
    return {
        "hp": left,
        "damage taken": who.lost if left is None else None,
        "temporary": who.temp,
        "initiative": who.initiative,
        "armor marks": wear.marks,
        "armor steps": wear.steps,
        "death saves": f"{who.successes}/{who.failures}",
    }


def _labels(who: Combatant) -> list[str]:
    concentration = [f"concentration on {who.concentration}"] if who.concentration else []
    return [*dict.fromkeys(effect.title for effect in who.effects), *concentration]


def _shown(value: object) -> object:
    return "none" if value is None else value
