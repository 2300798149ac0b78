"""Refuses a rule of the GM's that could never fire, a table with a gap, and a rule set that is too large."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from msgspec import Struct, to_builtins

from flatfoot.rules.creatures.gear import Armor, Weapon, find_armor, find_weapon, gear_key, weapons
from flatfoot.rules.damage import TYPES, damage_type
from flatfoot.rules.dice import MAX_FACES, parse_dice
from flatfoot.rules.editions import FIFTH
from flatfoot.rules.effect import conditions
from flatfoot.rules.features import outcomes
from flatfoot.rules.features.predicate import Facts, Predicate
from flatfoot.rules.features.rule import (
    Branch,
    GiveEffect,
    MakeSave,
    NamedRules,
    Outcome,
    RollOnTable,
    Rule,
    outcomes_of,
    walk,
)
from flatfoot.rules.own_rules.what_is_known import (
    DAMAGE_TYPES,
    ONLY_MODIFIERS,
    PARTICULAR_KEYS,
    Holder,
    keys_at,
    known_at,
    means_at,
    moments_for,
)
from flatfoot.rules.refusal import Refusal, quoted, unknown, within
from flatfoot.rules.ruleset import RuleSet

MAX_RULES = 500  # in a rule set, with its armors and weapons
MAX_NAME = 60
MAX_TEXT = 1000
MAX_ROWS = 100
WEAPON_TRAITS = ("finesse", "thrown", "ranged", "two-handed", "firearm")
_CHOSEN_BY_CHIP = ("attack", "attacked", "hit", "miss")
_EDGES = ("turn-start", "turn-end")


class NeverFires(Refusal):
    def __init__(self, reason: str) -> None:
        super().__init__(f"This rule can never fire: {reason}.")


class _Place(Struct, frozen=True):
    """Where an `if` or an outcome stands."""

    rule: Rule
    holder: Holder
    rules: RuleSet

    @property
    def has_other(self) -> bool:
        return bool(known_at(self.rule.when).has_other or self.rule.each or self.rule.of != "self")


def check_rule_set(rules: RuleSet, sound: RuleSet | None = None) -> None:
    """Refuse a rule set whose own rules, armors or weapons cannot be played, naming the one at fault.

    A rule that is in the `sound` set too is not looked at again.
    """
    checked = {id(named) for named in sound.house_rules} if sound and sound.weapons == rules.weapons else set()
    check_count(sum(max(1, len(named.rules)) for named in rules.house_rules) + len(rules.armors) + len(rules.weapons))
    seen: set[str] = set()
    for named in rules.house_rules:
        if named.name.casefold() in seen:
            raise Refusal(f"There are two rules called {quoted(named.name)}. Give one another name.")
        seen.add(named.name.casefold())
        if id(named) not in checked:
            with about(named.name):
                check_named(named, "everyone", rules)
    for name, armor in rules.armors.items():
        with about(name):
            check_armor(name, armor)
    for name, weapon in rules.weapons.items():
        with about(name):
            check_weapon(name, weapon)


def check_count(count: int) -> None:
    if count > MAX_RULES:
        raise Refusal(f"A rule set holds at most {MAX_RULES} rules, armors and weapons of your own, not {count:,}.")


@contextmanager
def about(name: str) -> Iterator[None]:
    """Put a name before any refusal."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{quoted(name)}: {refusal}" if name.strip() else str(refusal)) from None


def check_named(named: NamedRules, holder: Holder, rules: RuleSet) -> None:
    _check_name(named.name)
    _check_length(named.text)
    if not (named.rules or named.text.strip()):
        raise Refusal("It says nothing yet. Write what the rule is.")
    check_count(len(named.rules))
    for rule in named.rules:
        check_rule(rule, holder, rules)


def check_armor(name: str, armor: Armor) -> None:
    _check_gear_name(name, "an armor", find_armor(name))
    if armor.category == "none":
        raise Refusal("An armor is light, medium or heavy.")
    within("Its armor class", 10 + armor.bonus, 11, 30)
    within("Its price", armor.price, 0, 1_000_000)
    within("The Strength that it needs", armor.strength, 0, 30)


def check_weapon(name: str, weapon: Weapon) -> None:
    _check_gear_name(name, "a weapon", find_weapon(name))
    for dice in (weapon.dice, *weapon.games.values()):
        if not parse_dice(dice).added:
            raise Refusal(f"A weapon's damage is dice, such as 1d8, not {quoted(dice)}.")
    damage_type(weapon.type)
    _check_among("trait of a weapon", weapon.traits, WEAPON_TRAITS)


def check_rule(rule: Rule, holder: Holder, rules: RuleSet) -> None:
    if not rule.then:
        raise Refusal("Nothing follows from this rule yet. Add what happens.")
    if rule.when not in moments_for(holder):
        raise NeverFires(f"“{rule.when}” never comes for it. The choices are: {', '.join(moments_for(holder))}")
    if rule.of == "source" and holder != "effect":
        raise NeverFires("only an effect has a source")
    if rule.once == "effect" and holder != "effect":
        raise Refusal("Only the rule of an effect can end that effect. Choose how often it holds instead.")
    if rule.of != "self" and (holder == "attack" or rule.when in ("use", "ended", "day", "initiative")):
        raise NeverFires("this moment is only ever its holder's own")
    if rule.changes and rule.when in ONLY_MODIFIERS:
        raise NeverFires("only the amount can change at this moment")
    if rule.each and rule.modifiers:
        raise NeverFires("a change to a roll cannot reach each of several. Choose whose moment it is instead")
    _check_choice(rule, holder)
    place = _Place(rule, holder, rules)
    _check_test(rule.test, place, before_roll=bool(rule.modifiers))
    for outcome in walk(rule.then):
        _check_outcome(outcome, place)


def idle_reason(named: NamedRules, rules: RuleSet) -> str:
    """Return why a sound rule does nothing under the other settings, or ""."""
    means = {word for rule in named.rules for word in rule.test.by}
    kinds = (outcomes.HasAdvantage, outcomes.HasDisadvantage)
    if not rules.game.advantage and any(outcomes_of(named.rules, kind) for kind in kinds):
        return f"{rules.game.title} has no advantage or disadvantage."
    if rules.crit == "none" and means == {"crit"}:
        return "These rules have no critical hits."
    if not rules.game.dying and means == {"death-save"}:
        return f"{rules.game.title} has no death saves."
    return ""


def _check_name(name: str) -> None:
    if not name.strip():
        raise Refusal("Give it a name.")
    if len(name) > MAX_NAME or not name.isprintable():
        raise Refusal(f"A name is one line of at most {MAX_NAME} characters.")


def _check_length(text: str) -> None:
    if len(text) > MAX_TEXT:
        raise Refusal(f"A text has at most {MAX_TEXT:,} characters, not {len(text):,}.")


def _check_gear_name(name: str, kind: str, in_the_book: tuple[str, int] | None) -> None:
    _check_name(name)
    if in_the_book:
        raise Refusal(f"The book has {kind} called {in_the_book[0]}. Choose another name.")
    if name != gear_key(name) or not any(letter.isalpha() for letter in name):
        raise Refusal("Its name needs a letter, and can have no bonus such as +1 and no quotation marks.")


def _check_among(what: str, words: Iterable[str], choices: Iterable[str]) -> None:
    known = list(choices)
    for word in words:
        if word not in known:
            refusal = str(unknown(what, word, known))
            raise Refusal(refusal if "The choices" in refusal else f"{refusal} The choices are: {', '.join(known)}.")


def _check_choice(rule: Rule, holder: Holder) -> None:
    """A choice needs a place where it is offered."""
    is_second_chance = rule.when == "save-failed" and bool(outcomes_of([rule], outcomes.Verdict))
    if is_second_chance and not rule.optional:
        raise NeverFires("a failed save gets a second chance only by choice")
    is_reroll = outcomes.Verdict("reroll") in rule.then
    if rule.when == "save-failed" and outcomes_of([rule], outcomes.RollBonus) and not is_reroll:
        raise NeverFires("the save has failed by then. Let it be rolled again too, or choose making a saving throw")
    if rule.when == "struck" and rule.reaction:
        if holder != "trait":
            raise NeverFires("only a creature's own entry is offered as a reaction to a hit")
    elif (rule.reaction or rule.optional) and rule.modifiers and not is_second_chance:
        raise NeverFires("nobody is asked before this roll. Make it hold without a choice")
    elif rule.optional and not rule.reaction and rule.when in _CHOSEN_BY_CHIP:
        raise NeverFires("nobody is asked during an attack. Make it hold without a choice, or cost the reaction")
    elif rule.when == "struck" and outcomes_of([rule], outcomes.DefenseBonus):
        raise NeverFires("the hit has landed by then. Make it cost the reaction, or choose being attacked")


def _check_test(test: Predicate, place: _Place, *, before_roll: bool) -> None:
    when = place.rule.when
    for part in test.parts():
        for word in part.by:
            if word not in means_at(when, before_roll=before_roll):
                raise NeverFires(_unknown_at(word, place, too_early=word in means_at(when, before_roll=False)))
        for key in PARTICULAR_KEYS.intersection(to_builtins(part)).difference(keys_at(when, before_roll=before_roll)):
            raise NeverFires(_unknown_at(key, place, too_early=key in keys_at(when, before_roll=False)))
        if (part.other or part.near) and not place.has_other:
            raise NeverFires("it asks about someone else, and this moment has nobody else")
        _check_among("weapon", part.weapon, (*weapons(), *place.rules.weapons))
        _check_among("condition", part.against, conditions(FIFTH))
        if (part.other and part.other.took) or (part.me and part.me.took and when not in _EDGES):
            raise NeverFires("only its own damage is remembered, and only for the start and the end of its turn")
        _check_among("damage type", part.me.took if part.me else (), DAMAGE_TYPES)
    if reason := _contradiction(test):
        raise NeverFires(reason)


def _unknown_at(word: str, place: _Place, *, too_early: bool) -> str:
    if too_early and outcomes_of([place.rule], outcomes.ExtraDamage):
        return f"“{word}” is not yet known when extra damage is added. Choose “Take damage” for the target instead"
    if too_early:
        return f"“{word}” is not yet known when the roll or the amount is changed"
    return f"“{word}” never holds when “{place.rule.when}”"


def _required(test: Predicate) -> list[Predicate]:
    """Return the parts of an `if` that must all hold."""
    return [test, *(part for one in test.all_of for part in _required(one))]


def _claims(test: Predicate) -> dict[tuple[str, str], object]:
    """Return each key of an `if` with its value, by whose fact it is."""
    plain = to_builtins(test)
    facts = {(who, key): value for who in ("me", "other") for key, value in plain.pop(who, {}).items()}
    return facts | {("", key): value for key, value in plain.items()}


def _contradiction(test: Predicate) -> str:
    required = _required(test)
    claims = [claim for part in required for claim in _claims(part).items()]
    for part in required:
        if part.negated is not None and all(_follows(claim, claims) for claim in _claims(part.negated).items()):
            return "it asks for the same thing to be so and not so"
        if part.any_of and all(map(_contradiction, part.any_of)):
            return _contradiction(part.any_of[0])
    only = {part.by[0] for part in required if len(part.by) == 1}
    for pair in ({"melee", "ranged"}, {"advantage", "disadvantage"}, {"crit", "fumble"}, {"weapon", "spell"}):
        if pair <= only:
            return f"no attack is both {' and '.join(f'“{word}”' for word in sorted(pair))}"
    if _is_empty([part.at_least for part in required], [part.at_most for part in required]):
        return "no amount is both that large and that small"
    mine, others = ([facts for part in required if (facts := getattr(part, who))] for who in ("me", "other"))
    return _contradicting_facts(mine) or _contradicting_facts(others)


def _follows(claim: tuple[tuple[str, str], object], claims: list[tuple[tuple[str, str], object]]) -> bool:
    key, value = claim
    stated = [other for name, other in claims if name == key]
    if isinstance(value, tuple) and key[1] not in ("any", "all", "is-not"):
        return any(isinstance(other, tuple) and set(other) <= set(value) for other in stated)
    return value in stated


def _is_empty(lowest: list[int | None], highest: list[int | None]) -> bool:
    return any(low is not None and high is not None and low > high for low in lowest for high in highest)


def _contradicting_facts(all_facts: list[Facts]) -> str:
    said = {(key, value) for facts in all_facts for key, value in to_builtins(facts).items() if isinstance(value, bool)}
    if key := next((key for key, value in sorted(said) if (key, not value) in said), ""):
        return f"nobody is both “{key}” and not"
    for one, other in (("able", "down"), ("able", "dead")):
        if {(one, True), (other, True)} <= said:
            return f"nobody is both “{one}” and “{other}”"
    if {("bloodied", True), ("hurt", False)} <= said:
        return "nobody is both bloodied and unhurt"
    above = [None if facts.hp_above is None else facts.hp_above + 1 for facts in all_facts]
    if _is_empty(above, [facts.hp_at_most for facts in all_facts]):
        return "nobody has both that many hit points and that few"
    excluded = {kind for facts in all_facts for kind in facts.not_types}
    if any(facts.types and excluded.issuperset(facts.types) for facts in all_facts):
        return "nobody is both of a type and not of it"
    return ""


def _check_outcome(outcome: Outcome, place: _Place) -> None:
    known = known_at(place.rule.when)
    on = getattr(outcome, "on", "me")
    is_own_end = isinstance(outcome, outcomes.EndEffects) and not outcome.labels
    if on == "other" and not place.has_other and not is_own_end:
        raise NeverFires("what follows falls on someone else, and this moment has nobody else")
    if (is_own_end or isinstance(outcome, outcomes.CountUp)) and place.holder != "effect":
        raise NeverFires("it belongs to no effect. Name the conditions or effects that it acts on")
    match outcome:
        case outcomes.Verdict(result=result) if result not in known.verdicts:
            raise NeverFires(f"“{result}” means nothing here. The choices are: {', '.join(known.verdicts)}")
        case outcomes.ScaleAmount(to=to) if to not in known.scales:
            raise NeverFires(f"“{to}” means nothing here. The choices are: {', '.join(known.scales)}")
        case outcomes.Resist(types=types):
            _check_among("damage type", types or ("",), (*TYPES, "all"))
        case outcomes.RollBonus(dice=dice) | outcomes.ExtraDamage(dice=dice) | outcomes.Amount(dice=dice) if not dice:
            raise Refusal("Give a number or dice, such as 2 or 1d6.")
        case outcomes.LogNote(text=text):
            _check_length(text)
            if not text.strip():
                raise Refusal("A note has no text yet.")
        case outcomes.UseEntry(entry=name) | outcomes.SummonCreatures(creature=name) if not name.strip():
            raise Refusal("A name is missing: say which action or creature.")
        case MakeSave() if not (outcome.failure or outcome.success):
            raise Refusal("Nothing follows from the saving throw yet. Add what a failure brings.")
        case Branch(test=test):
            _check_test(test, place, before_roll=False)
        case GiveEffect():
            _check_effect(outcome, place)
        case RollOnTable():
            _check_table(outcome)


def _check_effect(effect: GiveEffect, place: _Place) -> None:
    for stage in (effect, *effect.next_stage):
        _check_among("condition", stage.conditions, conditions(FIFTH))
        if stage.label:
            _check_name(stage.label)
        for rule in stage.rules:
            check_rule(rule, "effect", place.rules)


def _check_table(table: RollOnTable) -> None:
    within("The number of a table's rows", len(table.rows), 1, MAX_ROWS)
    first = 1
    for row in table.rows:
        if row.up_to < first:
            raise Refusal(f"A row of the table can never come up: it ends at {row.up_to}, but starts at {first}.")
        within("A face of the table's die", row.up_to, 1, MAX_FACES)
        if all(isinstance(one, outcomes.LogNote) and not one.text.strip() for one in row.then):
            faces = f"{first}–{row.up_to}" if row.up_to > first else str(first)
            raise Refusal(f"The table has a gap: it has no entry for {faces}. Write “Nothing” if that is meant.")
        first = row.up_to + 1
