"""What each spell does besides the attack, save and damage that its text gives, from spells.toml."""

from functools import cache

from flatfoot.rules.creatures.action import Action
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.features.rule import Rule, Test
from flatfoot.rules.record import Record, table


class SpellRules(Record, frozen=True, rename="kebab"):
    """One spell, in one edition or in both. Each of its sentences is played, apart from those named in `yours`."""

    name: str
    source: str = ""
    affects: Test = Test()  # a target of which this does not hold is spared
    targets: int = 0  # the most that it takes, if it has a limit
    targets_per_slot: int = 0
    summons: bool = False  # the GM chooses its creatures
    darts: bool = False  # its damage is that of several darts, each one die plus 1
    rules: tuple[Rule, ...] = ()
    lasting: tuple[Rule, ...] = ()  # the rules of whoever bears the effect of the spell's name
    yours: tuple[str, ...] = ()  # words of each sentence that is the GM's to apply


class _SpellFile(Record, frozen=True, rename="kebab"):
    held_by_targets: frozenset[str]
    spells: tuple[SpellRules, ...]


@cache
def _file() -> _SpellFile:
    return table("spells", _SpellFile)


@cache
def all_spell_rules() -> dict[tuple[str, str], SpellRules]:
    return {(spell.name, spell.source): spell for spell in _file().spells}


def spell_rules(name: str, source: str) -> SpellRules | None:
    """Return a spell's rules. A source with no spells of its own plays those of SRD 5.1."""
    known, name = all_spell_rules(), name.casefold()
    return known.get((name, "srd52" if source == "srd52" else "srd51")) or known.get((name, ""))


def lasting_rules(label: str, source: str = "") -> tuple[Rule, ...]:
    """Return the rules of whoever bears an effect of this label."""
    spell = spell_rules(label, source)
    return spell.lasting if spell else ()


def is_held_by_targets(name: str) -> bool:
    """Return whether a spell is over once none of its targets is affected."""
    return name.casefold() in _file().held_by_targets


def darts_of(action: Action) -> int:
    """Return how many darts an action's damage stands for, or 0."""
    spell = spell_rules(action.name, "") if action.damage else None
    parts = parse_damage(action.damage) if spell and spell.darts else ()
    return parts[0].dice.count if len(parts) == 1 and parts[0].dice.count == parts[0].dice.modifier else 0
