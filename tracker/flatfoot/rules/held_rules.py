"""Gathers the rules that a combatant holds: from its entries, its effects and conditions, and the rule set."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec import Struct

from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.effect import Effect
from flatfoot.rules.features.outcomes import Forbid, Modifier
from flatfoot.rules.features.rule import NamedRules, Rule, When
from flatfoot.rules.ruleset import RuleSet

M = TypeVar("M", bound=Modifier)
REACTION = "#reaction"
_ASK_ABOUT_DAMAGE: tuple[When, ...] = ("turn-start", "turn-end", "damaged")
_MOST_CACHED = 4096


class HeldRule(Struct, frozen=True):
    """A rule, with the name that the log gives it and what it came with."""

    name: str
    rule: Rule
    entry: Action | None = None
    effect: Effect | None = None

    def supplies(self, owner: Combatant) -> list[tuple[str, int]]:
        """Return the keys in `Combatant.spent` that one use of it draws on, each with its limit."""
        entry, rule = self.entry, self.rule
        found = [(once_key(rule.once, self.name), 1)] if rule.once not in ("", "effect") else []
        is_paid_with_entry = rule.when == "use" or (entry and entry.feature and (rule.optional or entry.pool))
        if entry and entry.kind == "trait" and (entry.uses or entry.recharge) and not is_paid_with_entry:
            found.append((entry.pool or entry.name, owner.uses_of(entry) or 1))
        return [*found, (REACTION, 1)] if rule.reaction else found

    def is_ready(self, owner: Combatant) -> bool:
        return not owner.spent or all(owner.spent.get(key, 0) < most for key, most in self.supplies(owner))


_ByMoment = dict[When, tuple[HeldRule, ...]]
# By the identity of a creature's entries, which is kept alive beside the result so that no other can take it.
_of_entries: dict[int, tuple[tuple[Action, ...], _ByMoment]] = {}
_of_effects: dict[tuple[int, str, str], tuple[tuple[Effect, ...], _ByMoment]] = {}


class _HouseRules(Struct, frozen=True):
    named: tuple[NamedRules, ...]
    by_moment: _ByMoment
    watch: bool


_of_house: dict[int, _HouseRules] = {}


def once_key(period: str, name: str = "") -> str:
    """Return the key under which a rule that holds once in this period is spent, or with no name, their prefix."""
    return f"#{period}: {name}"


def held_rules(who: Combatant, when: When, rules: RuleSet) -> Sequence[HeldRule]:
    """Return the rules that a combatant holds for this moment, whoever's it is."""
    held = _entries_rules(who.creature.actions).get(when, ())
    if who.effects or not who.up:
        held = _effects_rules(who, rules).get(when, ()) + held
    if rules.house_rules:
        held += _house_rules(rules.house_rules).by_moment.get(when, ())
    return held


def all_held_rules(who: Combatant, rules: RuleSet) -> list[HeldRule]:
    by_moment = (*_entries_rules(who.creature.actions).values(), *_effects_rules(who, rules).values())
    of_house = (HeldRule(one.name, rule) for one in rules.house_rules for rule in one.rules)
    return [*(held for some in by_moment for held in some), *of_house]


def forbidden_by(who: Combatant, what: str, rules: RuleSet) -> str:
    """Return the name of a rule that keeps a combatant from this, or ""."""
    return next((held.name for held, forbid in lasting_modifiers(who, Forbid, rules) if forbid.what == what), "")


def lasting_modifiers(who: Combatant, kind: type[M], rules: RuleSet) -> list[tuple[HeldRule, M]]:
    """Return the modifiers of one kind that hold of a combatant always."""
    held = held_rules(who, "always", rules)
    return [(one, outcome) for one in held for outcome in one.rule.then if isinstance(outcome, kind)]


def taken_key(damage_type: str) -> str:
    """Return the key under which the damage of one type that was taken in this turn is counted."""
    return once_key("turn", f"#{damage_type}")


def remembers_damage(who: Combatant, rules: RuleSet) -> bool:
    """Return whether a rule of its own asks what damage it has taken."""
    held = (one for when in _ASK_ABOUT_DAMAGE for one in held_rules(who, when, rules))
    facts = (part.me for one in held for part in one.rule.predicates() if part.me)
    return any(one.took or one.took_this_turn is not None for one in facts)


def entries_watch(creature: Creature) -> bool:
    """Return whether a stat block has a rule for the moments of others."""
    return any(held.rule.of != "self" for some in _entries_rules(creature.actions).values() for held in some)


def house_rules_watch(rules: RuleSet) -> bool:
    """Return whether one of the GM's own rules is for the moments of others."""
    return bool(rules.house_rules) and _house_rules(rules.house_rules).watch


def _is_passive(entry: Action, rule: Rule) -> bool:
    """Return whether a rule holds without its entry being used. All but `use` do, unless the entry attacks."""
    attacks = entry.attack or entry.routine or (entry.damage and entry.kind != "trait")
    return rule.when != "use" and (
        rule.reaction or (rule.of != "self" and entry.kind != "spell") or not (attacks or entry.kind == "spell")
    )


def _entries_rules(entries: tuple[Action, ...]) -> _ByMoment:
    if cached := _of_entries.get(id(entries)):
        return cached[1]
    held = (HeldRule(entry.name, rule, entry) for entry in entries for rule in entry.rules if _is_passive(entry, rule))
    if len(_of_entries) >= _MOST_CACHED:
        _of_entries.clear()
    return _of_entries.setdefault(id(entries), (entries, _by_moment(held)))[1]


def _effects_rules(who: Combatant, rules: RuleSet) -> _ByMoment:
    key = id(who.effects), who.state, rules.game_key
    if cached := _of_effects.get(key):
        return cached[1]
    held = (
        HeldRule(effect.label.capitalize() if effect.condition else effect.label, rule, effect=effect)
        for effect in who.effects_in_force(rules)
        for rule in effect.rules
    )
    if len(_of_effects) >= _MOST_CACHED:
        _of_effects.clear()
    return _of_effects.setdefault(key, (who.effects, _by_moment(held)))[1]


def _house_rules(named: tuple[NamedRules, ...]) -> _HouseRules:
    if cached := _of_house.get(id(named)):
        return cached
    held = [HeldRule(one.name, rule) for one in named for rule in one.rules]
    if len(_of_house) >= _MOST_CACHED:
        _of_house.clear()
    watch = any(one.rule.of != "self" for one in held)
    return _of_house.setdefault(id(named), _HouseRules(named, _by_moment(held), watch))


def _by_moment(held: Iterable[HeldRule]) -> _ByMoment:
    found: _ByMoment = {}
    for one in held:
        found[one.rule.when] = (*found.get(one.rule.when, ()), one)
    return found
