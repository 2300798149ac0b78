"""Compiles the sentences of a creature's actions into rules, when it is parsed, so that play reads no English."""

import re
from typing import Any, NamedTuple

from msgspec.structs import replace

from flatfoot.bestiary.entries.rule_wordings import with_supplies, worded
from flatfoot.bestiary.played.claims import Entry, holds
from flatfoot.bestiary.played.rider_builder import RiderBuilder, Table, UnreadableError, all_of
from flatfoot.bestiary.played.rider_clauses import Clause, filled, readings_of, rider_file, values_of
from flatfoot.bestiary.played.routine_text import with_routines
from flatfoot.bestiary.played.shape_notes import shape_need
from flatfoot.bestiary.played.wordings import LONGEST_SENTENCE, State, checksum, plain, with_own_name
from flatfoot.bestiary.text.prose import sentences
from flatfoot.rules.creatures.action import Action, Need, Rider, Save
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.damage import damage_text, parse_damage
from flatfoot.rules.dice import Dice
from flatfoot.rules.editions import FIFTH
from flatfoot.rules.features.outcomes import ExtraDamage
from flatfoot.rules.features.read_rules import read_rules
from flatfoot.rules.features.rule import GiveEffect, MakeSave, Rule, outcomes_of
from flatfoot.rules.refusal import Refusal

HIDING_DC = 15
_MOST_SENTENCES = 30
_KINDS = ("action", "bonus", "legendary", "lair")
_CLAIMS = frozenset({"hit", "failure", "direct", "dc", "ability", "half", "bonus", "reach", "spell_attack"})
_CLAIMED_ONCE = frozenset({"claimed hit", "claimed bonus", "claimed failure"})  # a record holds one of each
_STORED_STATES = ("played", "scenery")
_SAVE = re.compile(r"dc \d+ \w+ saving throw|saving throw: dc \d")
# After an unread sentence with one of these, it is not known what the following sentences depend on.
_NEW_SUBJECT = re.compile(r"success|miss\b|fail|following|whenever|0 hit points|instead|otherwise|trigger")
_PLAIN_OUTCOME = re.compile(r"(hit|failure): (?!if )")
_SAYS_MAGIC = re.compile(r"\b(?:magical(?:ly)?|this magic)\b")


class Compiled(NamedTuple):
    action: Action  # with its rules
    bars: tuple[tuple[str, Need], ...] = ()  # what it makes other entries need


def with_compiled_actions(creature: Creature) -> Creature:
    """Return the creature with its actions' routines and rules read afresh, and a chip for each choice."""
    creature = with_routines(with_supplies(creature))
    compiled = [_compiled(action.as_printed, creature) for action in creature.actions]
    bars = [bar for one in compiled for bar in one.bars]
    bars += [(action.name, need) for action in creature.actions if (need := shape_need(action, creature))]
    actions = []
    for one, old in zip(compiled, creature.actions, strict=True):
        action = one.action.with_written(old.written)
        more = tuple(need for name, need in bars if name in (action.name, action.pool) and need not in action.needs)
        actions.append(replace(action, needs=action.needs + more) if more else action)
    chips = dict.fromkeys(rule.name for a in actions if a.attack for rule in a.rules if rule.optional and rule.name)
    extras = tuple(Rider(name) for name in chips if all(extra.label != name for extra in creature.extras))
    return replace(creature, actions=tuple(actions), extras=creature.extras + extras)


def _compiled(action: Action, creature: Creature) -> Compiled:
    if action.kind not in _KINDS or not action.text or _has_no_riders(action.text, creature.name):
        return Compiled(action)
    whole = worded(action)
    if whole and not action.attack:
        return Compiled(action)
    moment = "hit" if action.attack or action.routine or action.damage else "use"
    builder, entry, states = RiderBuilder(moment), Entry(action, creature), {}
    steps: list[tuple[str, tuple[Clause, ...]]] = []  # each sentence so far, with its clauses if it was read
    for sentence in sentences(action.text)[:_MOST_SENTENCES]:
        read: tuple[Clause, ...] = ()
        for clauses in _readings(sentence, creature.name):
            try:
                if _is_borne_out(clauses, builder, entry):
                    _take(builder, sentence, clauses, entry)
                    read, states[sentence] = clauses, _state(clauses)
                    break
            except UnreadableError:  # the builder has half of that reading, so it is made again without it
                builder = RiderBuilder(moment)
                for earlier in steps:
                    _take(builder, *earlier, entry)
        if not read:
            _skip(builder, plain(sentence))
        steps.append((sentence, read))
    if "stages" in builder.seen and "second" not in builder.seen:  # so the repeated save is not played either
        states = {sentence: "yours" if "repeat" in sentence else state for sentence, state in states.items()}
    if action.name.lower() in rider_file().holds_one and "Grappled condition" in action.text:
        builder.hold_only_one()
    try:
        return _finished(builder, entry, states, whole.rules if whole else ()) if states else Compiled(action)
    except Refusal:  # dice or numbers past the limits
        return Compiled(action)


def _has_no_riders(text: str, creature_name: str) -> bool:
    """Return whether it is a plain attack, followed by nothing that can be read."""
    parts = sentences(text)[:_MOST_SENTENCES]
    if not re.fullmatch(rider_file().plain, plain(" ".join(parts[:2]))):
        return False
    return not any(_readings(sentence, creature_name) for sentence in parts[2:])


def _readings(sentence: str, creature_name: str) -> tuple[tuple[Clause, ...], ...]:
    """Cut a sentence as it stands, or else with its creature's name made "the monster"."""
    if len(sentence) > LONGEST_SENTENCE:
        return ()
    return readings_of(plain(sentence)) or readings_of(with_own_name(sentence, creature_name))


def _claims(clauses: tuple[Clause, ...]) -> list[tuple[str, str]]:
    """Return what the clauses say of the entry's record. A hit's damage includes what is added after an alternative."""
    groups = [group for clause in clauses for group in clause.groups]
    more = "".join(f" {words}" for name, words in groups if name == "more")
    return [(name, words + more if name == "hit" else words) for name, words in groups if name in _CLAIMS]


def _is_borne_out(clauses: tuple[Clause, ...], builder: RiderBuilder, entry: Entry) -> bool:
    claims = _claims(clauses)
    is_repeated = builder.seen & {f"claimed {name}" for name, _ in claims} & _CLAIMED_ONCE
    return not is_repeated and all(holds(name, words, entry) for name, words in claims)


def _take(builder: RiderBuilder, sentence: str, clauses: tuple[Clause, ...], entry: Entry) -> None:
    """Add a sentence to the builder. With no clauses, it is one that was not read."""
    if not clauses:
        _skip(builder, plain(sentence))
        return
    builder.begin(sentence)
    for clause in (clause for clause in clauses if clause.value):
        value = filled(clause.value, _values(clause, builder, entry))
        if "makes" in value and entry.action.routine != (value["makes"],):
            raise UnreadableError
        builder.take(value)
    builder.finish()
    builder.seen.update(f"claimed {name}" for name, _ in _claims(clauses))


def _values(clause: Clause, builder: RiderBuilder, entry: Entry) -> dict[str, Any]:
    """Return what the placeholders stand for: the pattern's groups, and facts of the entry and its creature."""
    values, save = values_of(clause.groups), entry.save
    values |= {"name": entry.action.name, "save_ability": save.ability, "save_dc": save.dc}
    values["once"] = "day" if entry.action.uses == 1 else None
    values["held"] = values.get("held") or ("attached" if "attached" in builder.seen else "grappled")
    if "entry" in values:
        if not (other := entry.creature.action(values["entry"])):
            raise UnreadableError
        values["entry"] = other.name
    if "result" in values:
        values["margin"] = (save.dc or 0) - int(values["result"])
    if "higher" in values:
        values["gain"] = str(int(values["higher"]) - entry.attack.bonus)
    if "drain" in builder.seen:
        values["drained_kind"] = builder.last("drain").get("only")
    if "hide" in builder.sentence.lower():
        stealth = entry.creature.skill("stealth", FIFTH.ability(entry.creature, "dex"))
        values["seen_up_to"] = min(19, max(0, HIDING_DC - stealth - 1))
    return values


def _skip(builder: RiderBuilder, words: str) -> None:
    outcome = _PLAIN_OUTCOME.match(words)
    if outcome or _NEW_SUBJECT.search(words) or _SAVE.search(words):
        builder.lose_track()
    if outcome and outcome[1] == "hit" and not _SAVE.search(words):
        builder.place = builder.root
    elif outcome and outcome[1] == "failure" and builder.save:
        builder.place = builder.save["fail"]


def _state(clauses: tuple[Clause, ...]) -> State:
    if any("yours" in clause.value for clause in clauses):
        return "yours"
    return "played" if any(clause.value or clause.groups for clause in clauses) else "scenery"


def _finished(builder: RiderBuilder, entry: Entry, states: dict[str, State], others: tuple[Rule, ...]) -> Compiled:
    action = entry.action
    unread = " ".join(sentence for sentence in sentences(action.text) if sentence not in states).lower()
    known = _conditions_in([builder.own, builder.root, builder.save, builder.either])
    save = _as_read(entry.save, builder, known, unread) if builder.save else entry.save
    magic = "magic" if _is_magical(builder, entry) else ""
    tables = [*builder.own]
    if builder.root:
        tables.append({"when": builder.moment, "then": builder.root, "magic": magic})
    if builder.save and not _is_only_damage(builder, save):
        then = [_save_table(builder, save, known, unread)]
        tables.append({"when": builder.moment, "if": all_of(builder.save_test), "then": then, "magic": magic})
    rules = (*others, *(read_rules(_tidied(tables), tuple[Rule, ...]) if tables else ()))
    needs = read_rules(builder.needs, tuple[Need, ...]) if builder.needs else ()
    bars = tuple((bar["entry"], read_rules({"if": bar["if"], "says": bar["says"]}, Need)) for bar in builder.bars)
    action = replace(action, rules=tuple(dict.fromkeys(rules)), needs=tuple(dict.fromkeys(needs)))
    action = replace(action, **{name.replace("-", "_"): value for name, value in builder.entry.items()})
    if action.attack:
        riders = tuple(_marked(rider, rules, unread, defers_save=builder.defers_save) for rider in action.attack.riders)
        if "crit-dice" in builder.seen and action.attack.damage and not any(rider.crit_only for rider in riders):
            dice = tuple(replace(part, dice=Dice(part.dice.groups)) for part in parse_damage(action.attack.damage))
            riders += (Rider("On a critical hit", damage_text(dice), crit_only=True),)
        action = replace(action, attack=replace(action.attack, riders=riders))
    elif action.save:
        is_deferred = builder.defers_save and not builder.save  # an earlier sentence may have asked for one at once
        action = replace(action, save=None if is_deferred else replace(save, magical=save.magical or bool(magic)))
    played, scenery = ({checksum(text) for text, is_so in states.items() if is_so == state} for state in _STORED_STATES)
    return Compiled(
        replace(action, played=tuple(sorted({*action.played, *played})), scenery=tuple(sorted(scenery))), bars
    )


def _is_magical(builder: RiderBuilder, entry: Entry) -> bool:
    """An attack is judged by the sentence of its save alone, and an option also by the entry that it is one of."""
    if entry.action.attack:
        return bool(_SAYS_MAGIC.search(builder.save_sentence.lower()))
    texts = (action.text for action in entry.creature.actions if action.name == entry.action.pool)
    return any(_SAYS_MAGIC.search(text.lower()) for text in (entry.action.text, *texts))


def _is_only_damage(builder: RiderBuilder, save: Save) -> bool:
    """Return whether the record's save says all that there is to say, so that it needs no rule."""
    outcomes = builder.save and (builder.save["fail"] or builder.save["pass"] or builder.either)
    return bool(save.damage) and not (outcomes or save.conditions or builder.save_test or builder.saving)


def _as_read(save: Save, builder: RiderBuilder, known: set[str], unread: str) -> Save:
    """Return the record's save without what the parser took from sentences that turned out to say something else."""
    has_damage = "claimed failure" in builder.seen or "damage" in unread
    conditions = tuple(name for name in save.conditions if name in known or name in unread)
    save = replace(save, damage=save.damage if has_damage else "", conditions=conditions)
    return replace(save, **{name: builder.saving[name] for name in ("half", "damage") if name in builder.saving})


def _save_table(builder: RiderBuilder, save: Save, known: set[str], unread: str) -> Table:
    """Return the entry's save. Conditions of a sentence that was not wholly read still follow from a failure."""
    assert builder.save
    harm = [{"do": "damage", "dice": save.damage}] if save.damage else []
    others = [name for name in save.conditions if name not in known]
    guessed = [{"do": "effect", "conditions": others, "repeats": save.repeats}] if others else []
    failure = [*harm, *builder.save["fail"], *guessed, *builder.either]
    if not failure and not unread and builder.moment == "hit":  # it only moves the target
        failure = [{"do": "note", "text": builder.save_sentence}]
    if save.repeats and builder.leader and not builder.seen & {"repeat", "second"}:
        builder.leader["repeats"] = True
    return {
        "do": "save",
        "ability": save.ability,
        "dc": save.dc,
        "half": save.half,
        "asked": builder.moment == "hit",
        "immunizes": builder.saving.get("immunizes", 0),
        "immunizes-to-all": "immunizes-to-all" in builder.saving,
        "immunizes-after": "immunizes-after" in builder.saving or "immunizes" not in builder.saving,
        "fail": failure,
        "pass": [*builder.save["pass"], *builder.either],
    }


def _conditions_in(value: Any) -> set[str]:
    if isinstance(value, list):
        return {name for item in value for name in _conditions_in(item)}
    return {*value.get("conditions", ()), *_conditions_in(list(value.values()))} if isinstance(value, dict) else set()


def _tidied(value: Any, key: str = "") -> Any:
    """Return the tables without what only the builder needed. A stage is no outcome, so it has no word."""
    if isinstance(value, list):
        return [_tidied(item, key) for item in value]
    if not isinstance(value, dict):
        return value
    spare = ("as", "do") if key == "next-stage" else ("as",)
    return {name: _tidied(inner, name) for name, inner in value.items() if name not in spare and inner != {}}


def _marked(rider: Rider, rules: tuple[Rule, ...], unread: str, *, defers_save: bool) -> Rider:
    """Return the rider, marked if the rules play all of it, so that it is not also asked about."""
    if rider.save:
        return replace(rider, ruled=defers_save or bool(outcomes_of(rules, MakeSave)))
    given = {name for effect in outcomes_of(rules, GiveEffect) for name in effect.conditions}
    added = [parse_damage(more.dice) for more in outcomes_of(rules, ExtraDamage)]
    if rider.damage:
        return replace(rider, ruled=parse_damage(rider.damage) in added)
    left = tuple(name for name in rider.conditions if name not in given and name in unread)
    if left and left != rider.conditions:
        return replace(rider, label=" and ".join(left).capitalize(), conditions=left)
    return replace(rider, ruled=not left)
