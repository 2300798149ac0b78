"""What one use of an entry does and costs, in the words of the rule record."""

import re
from math import ceil
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.bestiary.spell_use import is_cast_on_itself, rules_of_spell, spell_of
from flatfoot.bestiary.spells import Spell
from flatfoot.fight.combat.multiattack import multiattack_steps
from flatfoot.fight.effects.limited_uses import costs, key_of, slot_key
from flatfoot.fight.features.entry_rules import is_own_save
from flatfoot.fight.roll_modifiers import as_worded
from flatfoot.fight.spells.casting import as_cast, levels_above, source_of
from flatfoot.fight.spells.spell_effects import usual_duration
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action, Rider, Save
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.dice import Dice, parse_dice, summed
from flatfoot.rules.effect import ready_made
from flatfoot.rules.features.outcomes import HealFromPool, RegainHitPoints, TakeDamage
from flatfoot.rules.features.predicate import ALWAYS, Ability, Predicate
from flatfoot.rules.features.rule import GiveEffect, MakeSave, Outcome, Rule, outcomes_of, rewritten, walk
from flatfoot.rules.ruleset import RuleSet
from flatfoot.rules.spells.spell_rules import darts_of

_AREA = re.compile(r"(\d+)[- ]f(?:oo|ee)t(?:[- ]long)?[- ,]+(?:[\w-]+ ){0,3}?(cone|line|cube|square|radius|emanation)")
_FEET_FOR_EACH = {"cone": 10, "line": 30}  # of an area's size, for each one that it catches; 5 for other shapes
_DEEPEST = 3  # entries that make entries


class Cost(NamedTuple):
    key: str  # in `Combatant.spent`
    amount: int
    most: int
    rest: Literal["", "short", "long"] = ""  # that gives it back, unless it comes back within a fight


class Move(Struct, frozen=True, eq=False):
    """One entry, as it is used with one level of slot."""

    entry: Action  # as the command takes it
    cast: Action  # with its caster's numbers
    slot: int = 0
    spell: Spell | None = None
    costs: tuple[Cost, ...] = ()
    on_use: tuple[Rule, ...] = ()  # all that using it does, apart from an attack roll
    on_hit: tuple[Rule, ...] = ()  # what its hit brings besides the rules of `cast`
    affects: Predicate = ALWAYS
    most_targets: int = 1
    area: int | None = None  # how many its printed size catches; 0 if it has none, and None if it is no area
    points: int | None = None  # of a pool of healing
    pool: Dice | None = None  # of hit points, which its targets must fit into
    inner: "tuple[Move, ...]" = ()  # the attacks that it makes, as a swallow makes a bite

    @property
    def is_melee(self) -> bool:
        return self.cast.attack is not None and "ranged" not in self.cast.forms

    @property
    def is_for_self(self) -> bool:
        """Whether it takes no target but its user."""
        if self.cast.rolls:
            return False
        changes = [outcome for rule in self.on_use if not rule.each for outcome in walk(rule.then)]
        if all(getattr(outcome, "on", "me") != "other" for outcome in changes):
            return True
        return bool(self.spell and is_cast_on_itself(self.cast)) and not outcomes_of(self.on_use, MakeSave)

    @property
    def grants(self) -> list[GiveEffect]:
        """The effects by which its user gains an action for later turns."""
        return [one for one in outcomes_of(self.on_use, GiveEffect) if one.grant and one.on == "me"]

    @property
    def grants_a_bonus_action(self) -> bool:
        return bool(self.spell and "bonus action" in self.spell.text.lower())

    @property
    def heals(self) -> bool:
        return bool(outcomes_of(self.on_use, RegainHitPoints))


def move_of(who: Combatant, entry: Action, rules: RuleSet, slot: int = 0, depth: int = 0) -> Move:
    """Return the move of an entry. `who` has spent nothing."""
    source, cast = source_of(who, rules), as_cast(who, entry, rules, slot)
    spell, known = spell_of(cast, source), rules_of_spell(cast, source)
    on_use, move_costs, points = _use_rules(cast, spell, rules), costs_of(who, cast), None
    if outcomes_of(on_use, HealFromPool):
        points = max(1, cast.uses // 2)
        healing = RegainHitPoints(str(points))
        on_use = tuple(rewritten(one, lambda o: healing if isinstance(o, HealFromPool) else o) for one in on_use)
        move_costs = tuple(cost._replace(amount=points) for cost in move_costs)
    pool = None
    if known and known.pool and not known.pool.heals:
        more = [parse_dice(known.pool.per_slot or "0")] * levels_above(cast, source)
        pool = summed([parse_dice(known.pool.dice), *more])
    inner = () if cast.rays or depth > _DEEPEST else multiattack_steps(who, cast)
    most_targets = known.targets + known.targets_per_slot * levels_above(cast, source) if known else 0
    area = _printed_catch(f"{cast.text} {spell.lines.get('Range', '')} {spell.text}" if spell else cast.text)
    is_area = (cast.save.area if cast.save else bool(area and not cast.attack)) and not most_targets
    return Move(
        entry,
        cast,
        slot,
        spell,
        move_costs,
        on_use,
        rider_rules(cast.attack.riders if cast.attack else ()),
        known.affects if known else ALWAYS,
        1 if darts_of(cast) else most_targets or 1,
        area if is_area else None,
        points,
        pool,
        tuple(move_of(who, one, rules, depth=depth + 1) for one in inner),
    )


def costs_of(who: Combatant, action: Action) -> tuple[Cost, ...]:
    def rest(key: str) -> Literal["", "short", "long"]:
        if key == slot_key(action.slot):
            return "long"
        return "" if key != key_of(action) or action.recharge else "short" if action.per_rest else "long"

    return tuple(Cost(key, amount, most, rest(key)) for key, amount, most in costs(who, action))


def _printed_catch(text: str) -> int:
    found = _AREA.search(text.lower())
    return ceil(int(found[1]) / _FEET_FOR_EACH.get(found[2], 5)) if found else 0


def _use_rules(cast: Action, spell: Spell | None, rules: RuleSet) -> tuple[Rule, ...]:
    """Return an entry's `use` rules, with its printed save, damage or ready-made effect as one of them."""
    own = tuple(rule for rule in cast.rules if rule.when == "use" and not rule.optional)
    magic: Literal["", "spell"] = "spell" if spell or cast.kind == "spell" else ""
    name = spell.name if spell else cast.name if cast.kind == "spell" else ""
    made: tuple[Outcome, ...] = (GiveEffect(label=name),) if name.casefold() in ready_made() else ()
    if cast.attack:
        return tuple(rule for rule in own if rule.magic == "spell" and not (cast.save and is_own_save(rule)))
    if cast.routine:
        return tuple(rule for rule in own if not is_own_save(rule))
    if save := cast.save:
        printed = next(filter(is_own_save, own), None)
        before = own.index(printed) if printed and magic else len(own)
        side = tuple(rule for rule in own[:before] if not is_own_save(rule))
        seconds = usual_duration(cast, rules.game).rounds * rules.game.round_seconds
        outcome = _save_outcome(save, tuple(replace(one, repeats=save.repeats) for one in made), seconds)
        if printed and isinstance(ruled := printed.then[0], MakeSave):
            others = (one for one in ruled.failure if not (isinstance(one, TakeDamage) and one.on == ruled.on))
            outcome = replace(ruled, dc=save.dc, half=save.half, failure=(*_damage(save.damage), *others))
        outcome = replace(outcome, rules=save.rules, bonus=0, ignores_cover=save.ignores_cover, asked=False)
        is_magic = as_worded(save, cast.text).magical
        rule = Rule(
            "use", (outcome,), test=printed.test if printed else ALWAYS, magic=magic or ("magic" if is_magic else "")
        )
        return (*side, rule, *own[before + 1 :])
    if cast.damage:
        after = (rule for rule in cast.rules if rule.when == "hit" and not (rule.modifiers or rule.optional))
        return (Rule("use", _damage(cast.damage), magic=magic), *after, *(one for one in own if one.magic == "spell"))
    return own or ((Rule("use", made, magic=magic),) if made else ())


def rider_rules(riders: tuple[Rider, ...]) -> tuple[Rule, ...]:
    """Return, as rules, the saves that a hit brings and that no rule of its own plays."""
    return tuple(
        Rule("hit", (_save_outcome(rider.save, (), 0),), test=Predicate(by=("crit",)) if rider.crit_only else ALWAYS)
        for rider in riders
        if rider.save and not rider.ruled
    )


def _save_outcome(save: Save, otherwise: tuple[Outcome, ...], seconds: int) -> MakeSave:
    """Return a printed save as an outcome. `otherwise` follows a failure, if the save names no conditions."""
    given = (GiveEffect(save.conditions, repeats=save.repeats, seconds=seconds),) if save.conditions else otherwise
    ability: Ability = save.ability  # type: ignore[assignment]
    return MakeSave(ability, save.dc, half=save.half, asked=True, failure=(*_damage(save.damage), *given))


def _damage(text: str) -> tuple[Outcome, ...]:
    return (TakeDamage(text),) if any(part.dice != Dice() for part in parse_damage(text)) else ()
