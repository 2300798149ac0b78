"""A creature's damage reduction, immunities, resistances and vulnerabilities."""

from collections.abc import Iterable

from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import Creature, Resistance
from flatfoot.rules.features.magic_words import Vulnerable
from flatfoot.rules.features.outcomes import Resist
from flatfoot.rules.held_rules import lasting_modifiers, once_key
from flatfoot.rules.ruleset import RuleSet


def reduction(creature: Creature, flags: frozenset[str]) -> int:
    """Return the creature's own damage reduction against damage with these flags."""
    return 0 if "called" in flags or _gets_past(creature.dr_unless, flags) else creature.dr


def responses(who: Combatant, kind: str, flags: frozenset[str], rules: RuleSet) -> tuple[str, ...]:
    """Return which of "immune", "resists" and "vulnerable" apply to this type of damage."""
    creature = who.creature
    if _covers(creature.immune, kind, flags):
        return ("immune",)
    words = (resist for _, resist in lasting_modifiers(who, Resist, rules))
    granted = [Resistance(name, resist.unless, any_source=True) for resist in words for name in resist.types]
    weaknesses = (name for _, word in lasting_modifiers(who, Vulnerable, rules) for name in word.types)
    weak = [Resistance(name, any_source=True) for name in weaknesses]
    listed = {"resists": (*creature.resist, *granted), "vulnerable": (*creature.vulnerable, *weak)}
    return tuple(response for response, entries in listed.items() if _covers(entries, kind, flags))


def resists(who: Combatant, kind: str, rules: RuleSet) -> bool:
    """Return whether it resists, or is immune to, this type of damage when it is not magical."""
    return not {"immune", "resists"}.isdisjoint(responses(who, kind, frozenset(), rules))


def saved_key(cause: str, source: int | None) -> str:
    """Return the key in `Combatant.spent` of one who has made this turn's only save against an entry."""
    return once_key("turn", f"#{cause} of {source}")


def is_immune(who: Combatant, cause: str, source: int | None, dc: int | None = None) -> bool:
    """Return whether an earlier save has made it immune to this entry, from this source or at this DC.

    An entry called "Name: way" is one way to use the entry of that name.
    """
    if saved_key(cause, source) in who.spent:
        return True
    name = cause.partition(": ")[0]
    immunities = (effect for effect in who.effects if effect.immunity and effect.cause.partition(": ")[0] == name)
    return any(effect.source == source or 0 < (dc or 0) <= effect.count for effect in immunities)


def _covers(listed: Iterable[Resistance], kind: str, flags: frozenset[str]) -> bool:
    return any(
        entry.type in (kind, "all")
        and not _gets_past(entry.unless, flags)
        and not (entry.against_attacks and "direct" in flags)
        and (not entry.only or _gets_past((entry.only,), flags))
        for entry in listed
    )


def _gets_past(forms: Iterable[str], flags: frozenset[str]) -> bool:
    return any(form in flags or (form == "magic" and "spell" in flags) for form in forms)
