"""The words that a fight's rules use, and those of them that only `stepwise` plays."""

from collections.abc import Iterator

from msgspec import Struct

from flatfoot.fight.features.entry_rules import is_own_save
from flatfoot.forecast.batch.rules.predicates import varies
from flatfoot.forecast.policy.moves import Move
from flatfoot.forecast.policy.nested_records import records_in, stated
from flatfoot.forecast.policy.participants import Roster
from flatfoot.forecast.policy.planner import Planner
from flatfoot.forecast.result import LAST_ROUND
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Save
from flatfoot.rules.damage import TYPES
from flatfoot.rules.effect import Effect, conditions, ready_made
from flatfoot.rules.features import magic_words, old_school_words, outcomes, trait_words
from flatfoot.rules.features.predicate import Predicate
from flatfoot.rules.features.rule import (
    Affliction,
    Branch,
    GiveEffect,
    Grant,
    MakeSave,
    OtherAnswer,
    RollOnTable,
    Rule,
)
from flatfoot.rules.held_rules import HeldRule, all_held_rules

CHOSEN_BY_CHIP = ("attack", "attacked", "hit", "miss")
_OF_ATTACKS = ("attack", "attacked", "hit", "struck", "targeted")
_NEVER_IN_A_FIGHT = ("join", "day", "long-rest")
_IGNORED_QUESTIONS = ("reminder", "escape", "morale")
_MOST_EXPOSING = 62  # combatants, each of whom is one bit
# The outcomes that are played. A new word is left to `stepwise` until it is listed here.
PLAYED_WORDS = (
    *(outcomes.HasAdvantage, outcomes.HasDisadvantage, outcomes.RollBonus, outcomes.DefenseBonus, outcomes.Verdict),
    *(outcomes.ScaleAmount, outcomes.ReduceDamage, outcomes.ExtraDamage, outcomes.Resist, outcomes.MaximumChange),
    *(outcomes.Forbid, magic_words.LeastDefense, magic_words.Suppress, magic_words.SeeThrough, magic_words.MagicWeapon),
    *(old_school_words.MissilesDoOne, old_school_words.MoraleScore, magic_words.Vulnerable),
    *(outcomes.TakeDamage, outcomes.RegainHitPoints, outcomes.GainTemp, outcomes.SetHitPoints, outcomes.SetLifeState),
    *(GiveEffect, outcomes.EndEffects, outcomes.CountUp, outcomes.SufferDrain, outcomes.WearArmor, outcomes.RegainUses),
    *(MakeSave, Branch, RollOnTable, outcomes.UseEntry, outcomes.LogNote, outcomes.AssumeForm),
    *(trait_words.CorrodeWeapon, trait_words.ReadyReaction),
    *(old_school_words.TallyAttack, old_school_words.Scar, old_school_words.Mend, old_school_words.HealByDamage),
)
# The keys and the `by` words that are played. So is any modifier, whole, since the ordinary rules gather those.
PLAYED_KEYS = frozenset(
    """
    when then of each test once reaction optional name magic answers otherwise rows less secret up_to recurs
    on dice per_slot plus only halved exact after_save fully hp state afresh scars per text creature roll
    conditions label largest rules grant count spell_level held outlasts grows scores banishes stacks note seconds times
    edge of_source repeats escape check tie during ends_on_damage save dc next_stage
    labels one unless anywhere mine cast_at_most what kills until needs_long_rest steps metal_only entry most
    ability half immunizes immunizes_after immunizes_to_all once_a_turn ignores_cover asked failure success bonus adds
    me other by weapon against at_most at_least fails_by level_at_most own_level_at_most natural tallied near
    ally_near_target caused_by_me ally_in_fight setting first_round fighting negated any_of all_of
    able down dead hurt bloodied hp_at_most hp_above has given took types not_types room counted senses alignment
    immune_to int_at_most in_metal is_stated concentrating took_this_turn of_types heads shaped shifted trait itself
    named surprised hd_at_most str_at_least any_of_size resists counted_half has_acted acting character ally cr_at_most
    condition level ends holder seen unexplained cause since first_save only_if_saved immunity includes lowers
    flat_footed helpless source secrecy
    """.split()  # noqa: SIM905
)
PLAYED_MEANS = frozenset(TYPES).union(
    """
    attack melee ranged weapon spell magic silvered adamantine dart hostile strength unarmed entry two-hands dropped
    exact on-bloodied its-source source-side bloodying fumble massive crit advantage disadvantage half concentration
    death-save escape expired somatic action granted damaging area reverted
    """.split()  # noqa: SIM905
)
_UNPLAYED_IN_MODIFIERS = ("tallied", "counted_half", "natural", "fails_by")


def is_ever_played(held: HeldRule, who: Combatant, planner: Planner) -> bool:
    """Return whether a rule's changes can follow at its moment: it is no choice, or one that its holder makes."""
    rule = held.rule
    if rule.when in _NEVER_IN_A_FIGHT or (rule.reaction and rule.when == "struck"):
        return False
    if rule.optional and not rule.reaction and rule.when in CHOSEN_BY_CHIP:
        return any(held.name in (tick.extra.feature, tick.extra.label) for tick in planner.plan(who).ticks)
    if rule.optional and rule.when == "drops" and all(isinstance(one, outcomes.UseEntry) for one in rule.changes):
        return False
    return not (rule.optional or rule.reaction) or planner.accepts(who, held.name, rule)


class Vocabulary:
    """Reads all that can come up in a fight.

    `words` has the keys and the like that are used, and such notes as "changes hit", for a moment that has rules with
    changes. `lacks` has what cannot be batched.
    """

    def __init__(self, roster: Roster) -> None:
        self.words: set[str] = set()
        self.lacks = {what for what, is_so in _unusual(roster) if is_so}
        self._roster, self._read = roster, set[object]()
        self._endings: list[outcomes.EndEffects] = []
        for who in roster.everyone:
            plan = roster.planner.plan(who)
            for effect in who.effects:
                self._read_effect(effect, who)
            if plan in self._read:
                continue
            self._read.add(plan)
            for held in all_held_rules(who, roster.rules):
                self._read_rule(held, who, is_held=True)
            for move in plan.moves:
                self._read_move(move, who)
            for reaction in plan.reactions:
                self.words.add("reactions")
                self._read_records(reaction.rule.test, who)
                self._read_records(reaction.rule.changes, who)
            steps = [
                step for some in plan.options.values() for one in some for choices in one.steps for step in choices
            ]
            self._read_records([*{step.test for step in steps}, *(tick.test for tick in plan.ticks)], who)
            self.words.update("changes hit" for tick in plan.ticks if tick.extra.save)
            openings = [one.opening for some in plan.options.values() for one in some]
            self._lack(
                "rules of a multiattack", any(one and one.on_use and one.costs for one in (*openings, plan.surge))
            )
        self._read_effect(Effect("unconscious", condition=True), roster.everyone[0])
        labels = {word.casefold() for word in (*self.words, "concentration")}
        for ending in self._endings:  # one that can find nothing to end does nothing, whatever its keys
            if not labels.isdisjoint(map(str.casefold, ending.labels)):
                self.lacks.update(stated(ending).keys() - PLAYED_KEYS)

    def _lack(self, what: str, is_needed: object) -> None:
        if is_needed:
            self.lacks.add(what)

    def _read_move(self, move: Move, who: Combatant) -> None:
        if move in self._read:
            return
        self._read.add(move)
        cast = move.cast
        self.words.add(cast.name)  # the label of an effect that has none of its own
        riders = [one for one in (cast.attack.riders if cast.attack else ()) if one.save and not one.ruled]
        self._lack("a rider with more than its save", any(one.damage or one.conditions for one in riders))
        self._lack("an attack that bursts", cast.attack and move.spell and any(map(is_own_save, cast.rules)))
        self._lack("steps that come in turn", any(routine.in_turn for routine in cast.routines))
        self._lack(
            "a choice within an entry",
            any(r.when == "use" and r.optional and self._plays(r, cast.name, who) for r in cast.rules),
        )
        self._read_records([move.affects, [need.test for need in cast.needs]], who)
        own = (
            [rule for rule in cast.rules if rule.when != "use" and not rule.reaction]
            if cast.attack or move.inner
            else []
        )
        for rule in (*move.on_use, *move.on_hit, *own):
            self._read_rule(HeldRule(rule.name or cast.name, rule), who, is_held=False)
        for inner in move.inner:
            self._read_move(inner, who)

    def _plays(self, rule: Rule, name: str, who: Combatant) -> bool:
        return bool(rule.changes) and is_ever_played(HeldRule(name, rule), who, self._roster.planner)

    def _read_effect(self, effect: Effect, who: Combatant) -> None:
        self._read_keys(effect)
        self.words.update((effect.label, *effect.includes))
        for rule in effect.rules:
            self._read_rule(HeldRule(effect.label, rule), who, is_held=True, of_effect=True)
        self._read_records(effect.next_stage, who)
        known = conditions(self._roster.rules.game)
        for name in [effect.label] * effect.condition + list(effect.includes):
            if name in known and name not in self._read:
                self._read.add(name)
                self._read_effect(known[name], who)

    def _read_rule(self, held: HeldRule, who: Combatant, *, is_held: bool, of_effect: bool = False) -> None:
        rule, when = held.rule, held.rule.when
        self.words.add(held.name)
        self.lacks.update(stated(rule).keys() - PLAYED_KEYS)
        is_choice = rule.optional or rule.reaction
        # An effect's choices are its bearer's, who may be anyone.
        plays = (
            bool(rule.changes) and when not in _NEVER_IN_A_FIGHT and (of_effect or self._plays(rule, held.name, who))
        )
        if plays:
            self.words.add(f"changes {when}")
            if is_held:
                self.words.add(f"own {when}" if rule.of == "self" else f"watches changes {when}")
            self._read_records(rule.changes, who)
            self._lack("an ending by its own action", when == "ended" and "entry" in _means_of(rule))
            self._lack("a ward that changes more", when == "afflicted" and not _only_ends(rule))
        if plays or rule.modifiers:
            self._read_records(rule.test, who)
        if not rule.modifiers:
            return
        self.words.add(f"modifiers {when}")
        self._read_records(rule.modifiers, who)
        if is_choice and when == "save-failed":
            self.words.add("second chances")
            self._lack("a die added to a failed save", of_effect)
        if is_choice and not (rule.optional and is_ever_played(held, who, self._roster.planner)):
            return
        keys = {key for record in records_in(rule.test) for key in stated(record)}
        self.lacks.update(keys.intersection(_UNPLAYED_IN_MODIFIERS))
        if rule.of != "self" or keys & {"room", "ally_in_fight"}:
            self.words.add("onlookers")
        if rule.of != "self" or varies(held):
            self.words.add(f"varies {when}" if rule.of == "self" else f"watches modifiers {when}")
            self.words.update(["varies attacks"] * (when in _OF_ATTACKS))
        is_limited = rule.once or held.supplies(who)
        is_paid = rule.of == "self" and when in ("attack", "attacked", "hit", "save", "save-failed")
        self._lack(f"a limited rule when {when}", is_limited and not is_paid)
        self._lack(
            "a modifier that goes by the amount", when in ("damaged", "healed") and keys & {"at_most", "at_least"}
        )
        self._lack("reduce", when == "damaged" and any(isinstance(one, outcomes.ReduceDamage) for one in rule.then))

    def _read_records(self, records: object, who: Combatant) -> None:
        for record in records_in(records, lambda record: not isinstance(record, Rule | Grant | OtherAnswer)):
            self._read_keys(record)
            if isinstance(record, outcomes.Word | GiveEffect):
                self.words.add(type(record).__name__)
                self._lack(str(record.__struct_config__.tag), type(record) not in PLAYED_WORDS)
            match record:
                case Affliction():
                    self._read_affliction(record, who)
                case MakeSave():
                    self._lack(
                        "a brief immunity", 0 < record.immunizes < LAST_ROUND * self._roster.rules.game.round_seconds
                    )
                    for rule in record.rules:
                        self._read_rule(HeldRule("", rule), who, is_held=False)
                case Predicate():
                    self.words.update(record.by)
                    self.lacks.update(set(record.by) - PLAYED_MEANS)
                case outcomes.AssumeForm():
                    self._lack("form", record.creature)
                case outcomes.Verdict():
                    self.words.add(record.result)
                case outcomes.Forbid():
                    self.words.add(record.what)
                case outcomes.UseEntry() if entry := who.creature.action(record.entry):
                    self._read_move(self._roster.planner.move(who, entry), who)

    def _read_affliction(self, affliction: Affliction, who: Combatant) -> None:
        if affliction in self._read:
            return
        self._read.add(affliction)
        self._read_effect(Effect(affliction.label, rules=affliction.rules, includes=affliction.conditions), who)
        if made := ready_made().get(affliction.label.casefold()):
            self._read_effect(made.effect, who)

    def _read_keys(self, record: Struct) -> None:
        if not isinstance(record, outcomes.Modifier | Save):
            keys = stated(record)
            self.words.update(keys)
            if isinstance(record, outcomes.EndEffects) and record.labels:
                self._endings.append(record)
            else:
                self.lacks.update(keys.keys() - PLAYED_KEYS)
            self._lack("adds", isinstance(record, Affliction) and record.adds)


def _means_of(rule: Rule) -> set[str]:
    return {word for part in rule.predicates() for word in part.by}


def _only_ends(rule: Rule) -> bool:
    return all(isinstance(one, outcomes.EndEffects | outcomes.LogNote) for one in rule.changes)


def _unusual(roster: Roster) -> Iterator[tuple[str, object]]:
    """Yield each state of a fight that is not batched, with whether this fight is in it."""
    fight, everyone, system = roster.fight, roster.everyone, system_of(roster.rules)
    anchors = {effect.ends.anchor for who in everyone for effect in who.effects if effect.ends}
    yield "a waiting question", any(question.kind not in _IGNORED_QUESTIONS for question in fight.questions)
    yield "hits that are divided together", system.defers(roster.rules)
    yield "so many who expose a target", system.exposes(roster.rules) and len(everyone) > _MOST_EXPOSING
    yield "an exposed target", any(who.exposed_by for who in everyone)
    yield "a form", any(who.form for who in everyone)
    yield "a summoned creature", any(who.summons for who in everyone)
    yield "the GM's word on a fall", any(who.at_zero for who in everyone)
    yield "a turn out of order", any(who.delaying or 0 < who.turn_spent == fight.round for who in everyone)
    yield "an effect timed by extra turns", any(who.id in anchors and who.creature.turns > 1 for who in everyone)
