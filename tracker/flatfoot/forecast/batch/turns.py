"""One combatant's turn in many fights: its start, what it does, and its end."""

from functools import partial

import numpy as np
from msgspec.structs import replace

from flatfoot.fight.damage.morale import morale_score
from flatfoot.fight.effects.afflictions import Cause, afflict
from flatfoot.fight.effects.grapples import escape_check, hold_on
from flatfoot.fight.effects.limited_uses import LEGENDARY, REACTION
from flatfoot.fight.roll_modifiers import save_to_end
from flatfoot.forecast.batch.choices import goes_on, play_phase
from flatfoot.forecast.batch.rules.effects import borne_from, end_from, lose, reach_edge, set_facts, transform
from flatfoot.forecast.batch.rules.health import make_death_saves
from flatfoot.forecast.batch.rules.interpreter import play
from flatfoot.forecast.batch.rules.predicates import circumstances, cue_at
from flatfoot.forecast.batch.rules.saves import make_saves
from flatfoot.forecast.batch.rules.spending import renew_for_a_round, renew_for_a_turn
from flatfoot.forecast.batch.state.arrays import Array, selected, where
from flatfoot.forecast.batch.state.fights import Fights
from flatfoot.forecast.batch.state.luck import PLACES
from flatfoot.forecast.batch.state.statuses import (
    ALIVE,
    DYING,
    ESCAPES,
    PRESENT,
    SAVES,
    STANDS_UP,
    SURPRISED,
    UNREADY,
    UP,
    Held,
    Kind,
    Slot,
    Status,
)
from flatfoot.forecast.odds.hit_chance import passing
from flatfoot.forecast.policy.plan import TURN_PHASES, is_let_go
from flatfoot.forecast.policy.worth import tries_to_escape
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.features.rule import Rule
from flatfoot.rules.held_rules import HeldRule


def begin_turn(fights: Fights, kind: Kind, cells: Array, *, is_extra: bool = False) -> tuple[Array, Array]:
    """Begin these turns. Return where one does begin, as it does not for the surprised, and where it may then act."""
    flags = fights.flags.take(cells)
    any_flags, has_turn = np.bitwise_or.reduce(flags), np.ones(len(cells), bool)
    if any_flags & SURPRISED and fights.rules.game.surprise_costs_turn:
        last_round = fights.statuses.ask("surprised", fights.status[cells], lambda one: one.who.surprised)
        has_turn = last_round < fights.round[fights.fight_of(cells)]
    if any_flags & UNREADY and not is_extra:
        set_facts(fights, cells.take(where(has_turn & (flags & UNREADY != 0))), begun=True, surprised=0, armor_state=())
    pass_edge(fights, cells, "start", kind)
    renew_for_a_turn(fights, cells)
    if is_extra:
        fights.spend(REACTION, cells, 0)
        fights.spent[REACTION][cells] = 0
        fights.settle()
        return has_turn, has_turn
    renew_for_a_round(fights, kind, cells)
    play(fights, cue_at("turn-start", cells))
    if "took" in fights.counts:
        fights.counts["took"][cells] = 0
    if any_flags & DYING:
        fights.waiting.append(partial(make_death_saves, fights, cells.take(where(flags & DYING != 0))))
    fights.settle()
    return has_turn, has_turn & (flags & DYING == 0)


def pass_edge(fights: Fights, cells: Array, edge: str, kind: Kind | None = None) -> None:
    """End what lasts until an edge of these turns, whether or not they can act."""
    reach_edge(fights, cells, edge, kind)
    if edge == "start" and "exposed" in fights.counts:
        for layer in fights.layers(fights.fight_of(cells)):
            exposed = fights.counts["exposed"].reshape(-1, fights.width)
            exposed[:, fights.fight_of(cells[layer])] &= ~(1 << fights.row_of(cells[layer]))


def take_legendary_actions(fights: Fights, actors: Array, ended: Array, begun: Array) -> None:
    """Give each legendary creature one action as these turns begin, unless its own has just ended.

    Those of `begun` act with what they had left, and then have all of theirs again.
    """
    for row, kind in enumerate(fights.statuses.kind_of_row):
        if "legendary" in kind.plan.options and kind.who.creature.legendary:
            legends = fights.fight_of(actors) + (row << fights.shift)
            is_open = goes_on(fights, legends) & (legends != ended) & (ended >= 0) & ~fights.has(SURPRISED, legends)
            play_phase(fights, kind, "legendary", legends, is_open)
    if LEGENDARY in fights.spent:
        fights.spent[LEGENDARY][begun] = 0


def act(fights: Fights, kind: Kind, cells: Array) -> None:
    """Play the phases of these turns."""
    is_open = goes_on(fights, cells)
    flags = fights.flags.take(cells) * is_open
    any_flags, phases = np.bitwise_or.reduce(flags), kind.plan.options
    if any_flags & STANDS_UP:
        lose(fights, selected(cells, flags & STANDS_UP != 0), "stands up", lambda effect: effect.label == "prone")
    for slot in list(fights.statuses.slots):
        if slot.source is kind and is_let_go(slot.effect):
            held = borne_from(fights, slot, selected(cells, is_open))[0]
            lose(fights, held[~fights.has(UP, held)], is_let_go, is_let_go)
    if kind.plan.ticks:
        fights.counter("has ticked", bool)[cells] = False
    may_cast, has_bonus_action, is_first = np.ones(len(cells), bool), np.ones(len(cells), bool), True
    for phase in TURN_PHASES:
        escapes = phase == "action" and any_flags & ESCAPES
        if phase not in phases and not escapes:
            continue
        is_open, is_first = is_open if is_first else goes_on(fights, cells), False
        if escapes:
            is_held = is_open & (flags & ESCAPES != 0) & fights.has(ESCAPES, cells)
            _try_to_escape(fights, cells[is_held])
            is_open = is_open & ~is_held
        is_open = is_open & has_bonus_action if phase == "late" else is_open
        for option, index in play_phase(fights, kind, phase, cells, is_open, may_cast):
            if option.move.slot:
                may_cast[index] = False
            if phase == "early":
                has_bonus_action[index] = False


def end_turn(fights: Fights, kind: Kind, cells: Array) -> None:
    if not fights.timers and fights.words.isdisjoint(("changes turn-end", "save", "repeats")):
        return
    cells = selected(cells, fights.in_play(cells))
    pass_edge(fights, cells, "end", kind)
    if "changes turn-end" in fights.words:
        play(fights, cue_at("turn-end", fights.having(ALIVE, cells)))
    if len(savers := fights.having(SAVES, cells)):
        fights.waiting.append(partial(_repeat_saves, fights, kind, savers))
    fights.settle()


def check_morale(fights: Fights, cells: Array, *, rolls: bool = True) -> None:
    """Roll for all the enemies of these fights at once: at their first death, and when half of them are down."""
    cells = selected(cells, fights.in_play(cells))
    rows, fight = fights.known.sides[False], fights.fight_of(cells)
    arrivals = np.array([fights.known.roster.arrivals.get(fights.statuses.members[row].id, 0) for row in rows])
    enemies, arrived = fights.across(rows, cells), (arrivals[:, None] <= fights.round[fight]).sum(axis=0)
    is_standing = fights.flags[enemies] & (UP | PRESENT) == UP | PRESENT
    standing, known = is_standing.sum(axis=0), fights.counter("morale causes")
    causes = (~fights.has(ALIVE, enemies)).any(axis=0) + 2 * ((standing > 0) & (2 * standing <= arrived))
    at = where((causes & ~known[fight] != 0) & rolls)
    known[fight] |= causes
    if len(at):
        checkers = enemies[:, at]
        statuses = fights.status[checkers.ravel()]
        scores = fights.statuses.ask("morale", statuses, lambda one: morale_score(one.who, fights.rules))
        breaks = fights.luck.roll(parse_dice("2d6"), len(at)) > scores.reshape(checkers.shape)
        set_facts(fights, checkers[breaks & is_standing[:, at]], away="fled")
        fights.settle()


def _try_to_escape(fights: Fights, cells: Array) -> None:
    def hold(status: Status) -> tuple[Slot]:
        first = next(filter(tries_to_escape, status.who.effects))
        return (fights.statuses.slot(hold_on(status.who, first.source) or first),)

    for slot, index in list(fights.statuses.each("hold", fights.status[cells], hold)):
        some = cells[index]

        def chance(n: int, slot: Slot = slot, some: Array = some) -> int:
            scene, (who,) = fights.example(some[n])
            return (
                PLACES
                if slot.effect.check == "none"
                else round(PLACES * passing(escape_check(who, slot.effect, scene)))
            )

        keys = fights.statuses.likeness(("check",), fights.status[some]) + fights.memo.salt("escape", slot)
        chances = fights.memo.get(keys + circumstances(fights, cue_at("check", some)), chance)
        freed = some[fights.luck.places(len(some)) < chances]
        for at, givers in list(fights.instances(slot.source, freed, fights.sources(slot)[freed]))[:1]:
            for other in list(fights.statuses.slots):
                if (other.effect.label, other.source) == (slot.effect.label, slot.source):
                    end_from(fights, other, freed[at], givers)
    fights.settle()


def _repeat_saves(fights: Fights, kind: Kind, cells: Array) -> None:
    """Make the saves that end an effect or make it worse. One save settles all that one entry gave."""

    def asking(status: Status) -> tuple[Slot, ...]:
        slots = [slot for slot in status.slots if slot.effect.save]
        return tuple(
            one for n, one in enumerate(slots) if not any(one.effect.shares_cause(s.effect) for s in slots[:n])
        )

    cells = selected(cells, fights.in_play(cells))
    for slot, index in list(fights.statuses.each("repeated saves", fights.status[cells], asking)):
        save, due = save_to_end(slot.effect), cells[index]
        assert save
        due = due[fights.counted(("first save", slot), due) <= fights.round[fights.fight_of(due)]]
        for at, givers in fights.instances(slot.source, due, fights.sources(slot)[due]):
            passed = make_saves(fights, save, due[at], None, givers, slot.source).passed
            _end_with_its_like(fights, slot, due[at][passed], None if givers is None else givers[passed], "saved")
            if slot.effect.next_stage:
                _worsen(fights, kind, slot, due[at][~passed], None if givers is None else givers[~passed])


def _end_with_its_like(fights: Fights, slot: Slot, cells: Array, givers: Array | None, cause: str) -> None:
    for other in list(fights.statuses.slots) if len(cells) else ():
        if other is slot or (other.effect.save and other.effect.shares_cause(slot.effect)):
            end_from(fights, other, cells, givers, cause)


def _worsen(fights: Fights, kind: Kind, slot: Slot, cells: Array, givers: Array | None) -> None:
    effect = slot.effect
    _end_with_its_like(fights, slot, cells, givers, "")
    held = Held(slot.source or kind, HeldRule(effect.cause, Rule("use", ())))
    cue = replace(cue_at("use", cells if givers is None else givers, cells), held=held)
    cause = Cause(effect.cause, effect.source, effect.holder, effect.save)
    transform(
        fights, cells, ("worsen", slot), lambda draft, who, _: afflict(draft, who.id, effect.next_stage, cause), cue
    )
