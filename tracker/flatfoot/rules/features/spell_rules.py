"""What each spell does besides the attack, save and damage that its text gives, from spells.toml."""

from functools import cache

from msgspec.structs import replace

from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import ABILITIES
from flatfoot.rules.damage import damage_text, parse_damage, with_first_dice
from flatfoot.rules.dice import Dice, parse_dice, summed
from flatfoot.rules.features.outcomes import Amount, ExtraDamage, MaximumChange
from flatfoot.rules.features.predicate import ALWAYS, Predicate
from flatfoot.rules.features.rule import GiveEffect, MakeSave, Outcome, Rule, rewritten
from flatfoot.rules.record import Record, table


class SpellRules(Record, frozen=True, rename="kebab"):
    """One spell, in one edition or in both. Each of its sentences is played, apart from those named in `yours`."""

    name: str
    source: str = ""
    affects: Predicate = ALWAYS  # a target of which this does not hold is spared
    targets: int = 0  # the most that it takes, if it has a limit
    targets_per_slot: int = 0
    summons: bool = False  # the GM chooses its creatures
    darts: bool = False  # its damage is that of several darts, each one die plus 1
    rules: tuple[Rule, ...] = ()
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


def cast_rule(rule: Rule, dc: int | None, modifier: int, levels_above: int) -> Rule:
    """Return a spell's rule with its caster's numbers, and with what each level above its own adds, at any depth."""

    def filled(outcome: Outcome) -> Outcome:
        if isinstance(outcome, MakeSave | GiveEffect):
            ability = outcome.ability if isinstance(outcome, MakeSave) else outcome.save
            return replace(outcome, dc=dc) if outcome.dc is None and ability in ABILITIES else outcome
        if isinstance(outcome, MaximumChange):
            return replace(outcome, amount=outcome.amount + levels_above * outcome.per_slot, per_slot=0)
        if isinstance(outcome, Amount) and outcome.plus == "modifier":
            outcome = replace(outcome, dice=_plus(outcome.dice, Dice((), modifier)), plus="")
        if isinstance(outcome, Amount | ExtraDamage) and outcome.per_slot:
            more = summed([parse_dice(outcome.per_slot)] * levels_above)
            return replace(outcome, dice=_plus(outcome.dice, more), per_slot="")
        return outcome

    return rewritten(replace(rule, magic="spell"), filled)


def _plus(damage: str, more: Dice) -> str:
    parts = parse_damage(damage)
    return damage_text(with_first_dice(parts, summed([parts[0].dice, more]))) if parts else str(more)


def is_held_by_targets(name: str) -> bool:
    """Return whether a spell is over once none of its targets is affected."""
    return name.casefold() in _file().held_by_targets


def darts_of(action: Action) -> int:
    """Return how many darts an action's damage stands for, or 0."""
    spell = spell_rules(action.name, "") if action.damage else None
    parts = parse_damage(action.damage) if spell and spell.darts else ()
    return parts[0].dice.count if len(parts) == 1 and parts[0].dice.count == parts[0].dice.modifier else 0
