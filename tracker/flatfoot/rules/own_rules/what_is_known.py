"""What each moment can tell a rule, and which moments reach each kind of holder.

A rule that asks for anything else could never fire, so the editor does not offer it and the checks refuse it.
"""

from typing import Literal

from msgspec import Struct

from flatfoot.rules.damage import ENERGY, WEAPON_TYPES
from flatfoot.rules.features.rule import MOMENTS, When

# Who holds a rule: everyone, by the rule set; an effect; or a creature's attack, or any other entry of it.
Holder = Literal["everyone", "effect", "trait", "attack"]
DAMAGE_TYPES = (*WEAPON_TYPES, *ENERGY)

_WEAPON = ("melee", "ranged", "weapon", "spell", "magic", "silvered", "adamantine", "strength", "unarmed", "two-hands")
_AIMED = (*_WEAPON, "attack", "hostile")
_ROLLED = (*_AIMED, "advantage", "disadvantage")
_LANDED = ("crit", "dropped", "on-bloodied")
_SAVE = ("magic", "spell", "half", "concentration", *DAMAGE_TYPES)
_DEALT = ("attack", "spell", "magic", "silvered", "adamantine", "crit", "hostile")
_OF_AN_ATTACK = ("entry", "weapon", "level-at-most")
_AMOUNT = ("at-least", "at-most")
_MINE = (*_OF_AN_ATTACK, "ally-near-target")
_OF_A_SAVE = ("ability", "against", "entry", "level-at-most")
# The keys of an `if` that only some moments know.
PARTICULAR_KEYS = frozenset((*_MINE, *_OF_A_SAVE, *_AMOUNT, "fails-by", "natural"))


class Known(Struct, frozen=True):
    """What a moment knows in time for its modifiers, and what it adds in time for its changes."""

    has_other: bool = False
    means: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    later_means: tuple[str, ...] = ()
    later_keys: tuple[str, ...] = ()
    verdicts: tuple[str, ...] = ()
    scales: tuple[str, ...] = ()


_ATTACK_VERDICTS = ("pass", "miss", "crit", "no-advantage")
_AFTER_THE_D20 = ("advantage", "disadvantage", "fumble", *_LANDED)
_SCALES = ("half", "none", "double")
KNOWN: dict[When, Known] = {
    "always": Known(),
    "join": Known(),
    "use": Known(True, (), ("entry", "level-at-most")),
    "targeted": Known(True, (*_AIMED, "entry", "dart"), _OF_AN_ATTACK, ("area",), verdicts=("unaffected",)),
    "afflicted": Known(True, ("magic", "spell"), ("against",), verdicts=("unaffected",)),
    "initiative": Known(),
    "morale": Known(verdicts=("pass",)),
    "check": Known(False, ("escape",), ("ability",)),
    "attack": Known(True, _AIMED, _MINE, _AFTER_THE_D20, _AMOUNT, _ATTACK_VERDICTS),
    "attacked": Known(True, _AIMED, _OF_AN_ATTACK, _AFTER_THE_D20, _AMOUNT, _ATTACK_VERDICTS),
    "hit": Known(True, _ROLLED, _MINE, _LANDED, (*_AMOUNT, "natural"), scales=("half",)),
    "miss": Known(True, _ROLLED, _MINE, ("fumble",)),
    "struck": Known(True, _ROLLED, _OF_AN_ATTACK, _LANDED, _AMOUNT, scales=("half",)),
    "drops": Known(True, (*_ROLLED, *_LANDED), (*_MINE, *_AMOUNT)),
    "save": Known(True, (*_SAVE, "death-save"), _OF_A_SAVE, verdicts=("pass", "fail")),
    "saved": Known(True, _SAVE, _OF_A_SAVE, scales=("none",)),
    "save-failed": Known(True, _SAVE, _OF_A_SAVE, (), ("fails-by",), ("pass", "reroll"), ("half", "none")),
    "subjected": Known(True, (*DAMAGE_TYPES, *_DEALT, "bloodying"), _AMOUNT),
    "damaged": Known(True, DAMAGE_TYPES, _AMOUNT, _DEALT, scales=_SCALES),
    "damaged-down": Known(True, ("crit", *DAMAGE_TYPES), _AMOUNT),
    "zero": Known(True, ("crit", "massive", *DAMAGE_TYPES), _AMOUNT),
    "healed": Known(later_keys=_AMOUNT, scales=(*_SCALES, "maximum")),
    "given-temp": Known(scales=_SCALES),
    "death": Known(),
    "turn-start": Known(),
    "turn-end": Known(),
    "ended": Known(True, ("expired",)),
    "day": Known(),
    "long-rest": Known(),
}

_OF_EFFECTS: tuple[When, ...] = ("ended", "day")
_OF_ATTACKS: tuple[When, ...] = ("hit", "attack", "miss", "drops")
ONLY_MODIFIERS: tuple[When, ...] = ("given-temp",)  # nothing plays changes at these


def known_at(when: When) -> Known:
    return KNOWN.get(when, Known())


def moments_for(holder: Holder) -> tuple[When, ...]:
    """Return the moments at which such a holder's rules are tried."""
    if holder == "attack":
        return _OF_ATTACKS
    barred: set[When] = {"join"} if holder == "effect" else set(_OF_EFFECTS)
    if holder in ("everyone", "effect"):
        barred.add("use")
    return tuple(when for when in MOMENTS if when not in barred)


def means_at(when: When, *, before_roll: bool) -> tuple[str, ...]:
    known = known_at(when)
    return known.means if before_roll else (*known.means, *known.later_means)


def keys_at(when: When, *, before_roll: bool) -> tuple[str, ...]:
    known = known_at(when)
    return known.keys if before_roll else (*known.keys, *known.later_keys)
