"""Losing and regaining hit points in many fights, with wear, dropping and death saves."""

from functools import partial

import numpy as np
from msgspec.structs import replace

from flatfoot.fight.damage.dying import makes_death_saves
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.apply_effects import with_prone
from flatfoot.fight.effects.remove_effects import set_effects
from flatfoot.fight.roll_modifiers import save_moment
from flatfoot.forecast.batch.rules.damage_tables import damage_tables
from flatfoot.forecast.batch.rules.effects import lose, set_facts, transform
from flatfoot.forecast.batch.rules.interpreter import candidates, play, play_candidate
from flatfoot.forecast.batch.rules.predicates import MEANS, NOBODY, Cue, circumstances, cue_at, is_source
from flatfoot.forecast.batch.rules.saves import make_saves
from flatfoot.forecast.batch.state.arrays import Array, Growing, Numbered, Values, groups, selected, where
from flatfoot.forecast.batch.state.fights import TYPE_BITS, Fights
from flatfoot.forecast.batch.state.luck import PLACES
from flatfoot.forecast.batch.state.statuses import ALIVE, CONCENTRATING, DYING, UP, WAKES
from flatfoot.forecast.odds.hit_chance import passing
from flatfoot.rules.armor.wear import wear_of
from flatfoot.rules.combat.save_modifiers import check_at
from flatfoot.rules.combatant import Combatant, State
from flatfoot.rules.creatures.action import Save
from flatfoot.rules.features.rule import When
from flatfoot.rules.held_rules import taken_key
from flatfoot.rules.moments.modifiers import modifiers_at
from flatfoot.rules.moments.moment import Moment

_ALL_TYPES = sum(TYPE_BITS.values())
_HOLDING = Save("con", 0)
_DEATH_SAVE = Moment("save", NOBODY, means=frozenset(["death-save"]))


def deal_damage(fights: Fights, numbers: Values, cells: Array, by: Array | None, places: Array) -> Array:
    """Take each damage, by its number, through armor and resistances to the hit points. Return the outcomes."""
    tables = damage_tables(fights)
    outcomes = tables.outcomes(fights, numbers, cells, by, places)
    if fights.rules.wear and len(marked := where(tables.marks[outcomes])):
        mark_armor(fights, cells[marked], tables.means[outcomes[marked]] & MEANS["crit"] != 0)
    asks = "bloodying" in fights.words
    was_above_half = asks and 2 * fights.hp[cells] > fights.max_hp[cells]
    _lose_hit_points(fights, cells, by, outcomes)
    bloodying = asks and (was_above_half & (2 * fights.hp[cells] <= fights.max_hp[cells])) * MEANS["bloodying"]
    if "took" in fights.words or "took_this_turn" in fights.words:
        _remember(fights, cells, outcomes)
    for when in ("subjected", "damaged"):
        if f"changes {when}" in fights.words:
            _answer_damage(fights, cue_at(when, cells, by, means=tables.means[outcomes] | bloodying, harm=outcomes))
    return outcomes


def mark_armor(fights: Fights, cells: Array, crits: Values = False) -> None:
    def marks_to_a_step(who: Combatant) -> int:
        wear = wear_of(who, fights.rules)
        return wear.limit if wear.left and who.state != "dead" else 0

    limit = fights.statuses.ask("marks to a step", fights.status[cells], lambda one: marks_to_a_step(one.who))
    costs_step, marks = crits & fights.rules.wear_crit, fights.counter("marks")
    now = marks[cells] + (costs_step ^ True)
    is_full = (now >= limit) & (costs_step ^ True)
    marks[cells] = now * ~is_full
    stepped = cells[(is_full | costs_step) & (limit > 0)]
    transform(fights, stepped, "step", lambda draft, who, _: draft.change(who.id, steps=who.steps + 1))


def heal(fights: Fights, cue: Cue, *, most: Values = None, revives: Values = False) -> None:
    """Heal at a `healed` moment. `most` is what the dice could show, and `revives` gives the dying at least 1."""
    cue = cue.where(fights.has(ALIVE, cue.me))
    gain = np.broadcast_to(cue.amount, len(cue))
    revives = (gain > 0) | revives
    if "modifiers healed" in fights.words:
        gain = gain.copy()
        for scales, index in scales_at(fights, cue):
            base = most if "maximum" in scales and most is not None else gain[index]
            gain[index] = 0 if "none" in scales else base // (1 + ("half" in scales)) * (1 + ("double" in scales))
            revives[index] &= "none" not in scales
    gain = np.maximum(gain, revives & ~fights.has(UP, cue.me))
    cue, gain = cue.where(gain > 0), gain[gain > 0]
    restore_hit_points(fights, cue.me, np.minimum(fights.hp[cue.me] + gain, fights.max_hp[cue.me]))
    play(fights, cue)


def scales_at(fights: Fights, cue: Cue) -> list[tuple[frozenset[str], Array | slice]]:
    """Return how the rules of those who are healed, or given temporary hit points, scale the amount, and where."""
    known = fights.known.once("scales", lambda: Numbered[frozenset[str]]())
    when, others = cue.about.when, cue.other

    def work_out(n: int) -> int:
        scene, (who, *healer) = fights.example(cue.me[n], *([] if others is None else [others[n]]))
        moment = replace(cue.about, who=who, other=next(iter(healer), None))
        return known.number(frozenset(modifiers_at(scene, moment).scales))

    keys = fights.statuses.likeness((when,), fights.status[cue.me]) + fights.memo.salt("scales", cue.about.means)
    found = fights.memo.get(keys + circumstances(fights, cue), work_out)
    return [(known.things[number], index) for number, index in groups(found)]


def restore_hit_points(fights: Fights, cells: Array, points: Values) -> None:
    fights.hp[cells] = points
    if len(risen := cells[~fights.has(UP, cells)]):
        _forget_death_saves(fights, risen)
        set_facts(fights, risen, state="up")


def drop_to_zero(fights: Fights, cells: Array, *, is_killed: Values = False) -> None:
    is_dead = ~_makes_death_saves(fights, cells) | is_killed
    set_life_state(fights, selected(cells, is_dead), "dead")
    set_life_state(fights, selected(cells, ~is_dead), "dying")


def set_life_state(fights: Fights, cells: Array, state: State) -> None:
    def change(draft: FightDraft, who: Combatant, _: int) -> None:
        set_effects(draft, who.id, () if state == "dead" else with_prone(who, who.effects))
        draft.change(who.id, state=state, concentration="")

    if not len(cells):
        return
    if state == "dead":
        play(fights, cue_at("death", cells))
    else:
        _forget_death_saves(fights, cells)
    if "tied" in fights.counts:
        fights.counter("fell")[cells] = fights.round[fights.fight_of(cells)]
    transform(fights, cells, state, change)
    fights.hp[cells] = 0


def make_death_saves(fights: Fights, cells: Array) -> None:
    cells = fights.having(DYING, selected(cells, fights.in_play(cells)))
    if not len(cells):
        return
    edges = fights.known.once("death saves", Growing)  # below which it rises, passes, and fails only once

    def work_out(n: int) -> int:
        scene, (who,) = fights.example(cells[n])
        check = replace(check_at(scene, replace(_DEATH_SAVE, who=who), 10), passes=False, fails=False)
        rises, no_one = (passing(replace(check, target=-PLACES), range(first, 21)) for first in (20, 2))
        return edges.extend([round(PLACES * share) for share in (rises, rises + passing(check, range(2, 20)), no_one)])

    keys = fights.statuses.likeness(("save",), fights.status.take(cells)) + fights.memo.salt("death save")
    found = fights.memo.get(keys + circumstances(fights, Cue(_DEATH_SAVE, cells)), work_out)
    places = fights.luck.places(len(cells))
    rises, passes, fails_once = (places < edges[found + n] for n in range(3))
    successes = fights.counter("successes")
    successes[cells] += passes
    restore_hit_points(fights, selected(cells, rises), 1)
    set_life_state(fights, selected(cells, successes.take(cells) >= 3), "stable")
    _fail_death_saves(fights, selected(cells, ~passes), 2 - selected(fails_once, ~passes))


def _lose_hit_points(fights: Fights, cells: Array, by: Array | None, outcomes: Array) -> None:
    tables = damage_tables(fights)
    lost, flags = tables.lost[outcomes], fights.flags.take(cells)
    is_hurt = (lost > 0) & (flags & ALIVE != 0)
    any_flags = np.bitwise_or.reduce(flags)
    if any_flags & CONCENTRATING and fights.rules.game.concentration:
        at = where(is_hurt & (flags & CONCENTRATING != 0))
        if len(at):
            dc = (tables.damage[outcomes[at]] // 2).clip(10, fights.rules.game.concentration_cap)
            fights.waiting.append(partial(_hold_concentration, fights, cells[at], dc))
    if "temp" in fights.counts:
        absorbed = np.minimum(lost, fights.counts["temp"].take(cells))
        fights.counts["temp"][cells] -= absorbed
        lost = lost - absorbed
    left = fights.hp.take(cells) - lost
    fights.hp[cells] = np.maximum(left, 0)
    if any_flags & WAKES:
        lose(fights, cells[is_hurt & (flags & WAKES != 0)], "wakes", lambda effect: effect.ends_on_damage)
    if len(at := where((left <= 0) & is_hurt)):
        _reach_zero(fights, cells.take(at), None if by is None else by.take(at), outcomes.take(at), -left.take(at))


def _reach_zero(fights: Fights, cells: Array, by: Array | None, outcomes: Array, beyond: Array) -> None:
    tables, was_up = damage_tables(fights), fights.has(UP, cells)
    is_massive = beyond >= fights.max_hp.take(cells)
    is_open: Values = True
    moments: tuple[tuple[When, bool], ...] = (("zero", True), ("damaged-down", False))
    for when, up in moments:
        if f"changes {when}" in fights.words:
            means = tables.means[outcomes] & (_ALL_TYPES | MEANS["crit"]) | is_massive * MEANS["massive"]
            cue = cue_at(when, cells, by, means=means, amount=tables.damage[outcomes])
            is_open &= ~((was_up == up) & _is_settled_by_rules(fights, cue.where(was_up == up), cells))
    if is_open is True and np.count_nonzero(was_up) == len(cells):
        drop_to_zero(fights, cells, is_killed=is_massive)
        return
    drop_to_zero(fights, cells[is_open & was_up], is_killed=is_massive[is_open & was_up])
    is_down, dies = is_open & ~was_up, is_massive | ~_makes_death_saves(fights, cells)
    set_life_state(fights, cells[is_down & dies], "dead")
    at = where(is_down & ~dies)
    set_facts(fights, cells[at], state="dying")
    _fail_death_saves(fights, cells[at], 1 + (tables.means[outcomes[at]] & MEANS["crit"] != 0))


def _is_settled_by_rules(fights: Fights, cue: Cue, cells: Array) -> Array:
    """Play the rules of those who are at 0, until one gives hit points or a state. Return where one did."""
    settled = fights.counter("settled", bool)
    settled[cue.me] = False
    for some in list(candidates(fights, cue)) if len(cue) else ():
        assert some.held
        fallen = some.me if some.held.held.rule.of == "self" or some.other is None else some.other
        play_candidate(fights, some.where(~settled[fallen] & (fights.hp[fallen] == 0)))
    found: Array = settled[cells] | (fights.hp[cells] > 0) | ~fights.has(ALIVE, cells)
    return found


def _makes_death_saves(fights: Fights, cells: Array) -> Array:
    members = fights.statuses.members
    by_row = fights.known.once("saves", lambda: np.array([makes_death_saves(who, fights.rules) for who in members]))
    return by_row.take(fights.row_of(cells))


def _fail_death_saves(fights: Fights, cells: Array, more: Array) -> None:
    failures = fights.counter("failures")
    failures[cells] += more
    set_life_state(fights, cells[failures[cells] >= 3], "dead")


def _forget_death_saves(fights: Fights, cells: Array) -> None:
    for key in fights.counts.keys() & {"successes", "failures"}:
        fights.counts[key][cells] = 0


def _hold_concentration(fights: Fights, cells: Array, dc: Array) -> None:
    if len(at := where(fights.has(CONCENTRATING, cells) & fights.in_play(cells))):
        about = save_moment(NOBODY, _HOLDING, frozenset(["concentration"]))
        passed = make_saves(fights, _HOLDING, cells[at], about, harder_by=dc[at]).passed
        set_facts(fights, cells[at[~passed]], concentration="")


def _remember(fights: Fights, cells: Array, outcomes: Array) -> None:
    tables = damage_tables(fights)
    types = tables.means[outcomes] & _ALL_TYPES
    fights.counter("took")[cells] |= types
    present = np.bitwise_or.reduce(types) if "took_this_turn" in fights.words else 0
    for kind in (kind for kind, bit in TYPE_BITS.items() if present & bit):
        fights.spend(taken_key(kind), cells, tables.amount(fights, outcomes, (kind,)))


def _answer_damage(fights: Fights, cue: Cue) -> None:
    """Play the rules that answer damage. A rule's amount is that of the types that it names, or else of all."""
    tables, dealt = damage_tables(fights), cue.about.when == "subjected"
    if cue.other is not None:
        cue.means = cue.means | (fights.is_friendly(cue.me) != fights.is_friendly(cue.other)) * MEANS["hostile"]
    for some in list(candidates(fights, cue.where(cue.means & MEANS["exact"] == 0) if dealt else cue)):
        assert some.held
        assert some.harm is not None
        rule, slot = some.held.held.rule, some.held.slot
        named = tuple(kind for kind in rule.test.by if kind in TYPE_BITS)
        some.amount = tables.amount(fights, some.harm, named, dealt=dealt)
        for kind in {kind for part in rule.predicates() for kind in part.by if kind in TYPE_BITS} if dealt else ():
            some.means = some.means | (tables.amount(fights, some.harm, (kind,), dealt=True) > 0) * MEANS[kind]
        if slot and slot.source and rule.of == "self" and some.other is not None:
            some.means = some.means | is_source(fights, slot, some.me, some.other) * MEANS["its-source"]
        play_candidate(fights, some.where(some.amount > 0))
