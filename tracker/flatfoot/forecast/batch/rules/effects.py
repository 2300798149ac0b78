"""Changes of status in many fights: gaining and losing effects, their time, and the concentration that holds them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.remove_effects import keeps_up, lose_effects
from flatfoot.fight.rolls import ProgramDice
from flatfoot.fight.state import Fight
from flatfoot.forecast.batch.rules.interpreter import play, play_candidate
from flatfoot.forecast.batch.rules.predicates import MEANS, Cue, circumstances, cue_at
from flatfoot.forecast.batch.state.arrays import Array, Growing, Numbered, Values, groups, selected, where
from flatfoot.forecast.batch.state.fights import Fights
from flatfoot.forecast.batch.state.statuses import (
    ABLE,
    ALIVE,
    AWAKE,
    CONCENTRATING,
    FIGHTING,
    UP,
    Held,
    Kind,
    Slot,
    Status,
)
from flatfoot.forecast.result import LAST_ROUND
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.effect import Effect
from flatfoot.rules.held_rules import HeldRule

Change = Callable[[FightDraft, Combatant, int], object]  # made to one combatant of a draft, for a position
_DRAFT_ROUND = 2
_TIES = {"able": ABLE, "awake": AWAKE, "alive": ALIVE, "not-dead": ALIVE}
NO_DICE = ProgramDice(0)  # a change of status rolls nothing


class _Gain(NamedTuple):
    slot: Slot
    turns: int = 0  # it ends at an edge of this turn from now, or with 0, not by time
    edge: str = "start"
    anchor: str = "actor"  # whose turn: the "actor", the "bearer" or the "giver"


class _Aftermath(NamedTuple):
    """What a change of status means for the arrays."""

    kind: Kind
    lost: tuple[Slot, ...]
    gained: tuple[_Gain, ...]
    lost_flags: int
    more_hp: int  # of its maximum
    has_left: bool  # it is away


class _Changes:
    """Each change of status that has come up: the new status and its aftermath."""

    def __init__(self) -> None:
        self.status, self.aftermath = Growing(), Growing()
        self.aftermaths = Numbered[_Aftermath | None](None)


@dataclass
class _Timer:
    """Where to look for an effect that ends at an edge."""

    anchors: set[int] = field(default_factory=set)  # rows
    earliest: int = 2**30  # of their turns


def transform(
    fights: Fights,
    cells: Array,
    question: Hashable,
    change: Change,
    cue: Cue | None = None,
    *,
    salt: Values = 0,
    cause: str = "",
) -> None:
    """Make a change of status, by having the ordinary rules make it once for each status and `salt`.

    `cue` is that of the rule that gives any effect. `cause` is "saved", "expired" or "released", if effects end so.
    """
    if not len(cells):
        return
    statuses, changes = fights.statuses, fights.known.once(_Changes, _Changes)
    numbers = fights.status.take(cells)
    keys = numbers * fights.memo.salt("status") + fights.memo.salt("transform", question) + salt
    if cue is not None and "modifiers afflicted" in fights.words:
        keys += circumstances(fights, cue_at("afflicted", cells, cue.me))

    def work_out(n: int) -> int:
        old = statuses.all[numbers[n]]
        draft, who = _draft_for(fights, old, cells[n], cue, n)
        change(draft, who, n)
        number = statuses.number(old.kind, draft[who.id])
        changes.status.append(number)
        changes.aftermath.append(
            changes.aftermaths.number(_aftermath(fights, old, statuses.all[number], draft[who.id]))
        )
        return changes.status.size - 1

    found = fights.memo.get(keys, work_out)
    new, aftermaths = changes.status[found], changes.aftermath[found]
    if cue is not None and "changes death" in fights.words:  # as by exhaustion, or a drained score
        is_killed = (statuses.flags[new] & ALIVE == 0) & fights.has(ALIVE, cells)
        play(fights, cue_at("death", cells[is_killed]))
    fights.set_status(cells, new)
    for number, index in groups(aftermaths):
        if aftermath := changes.aftermaths.things[number]:
            _follow(fights, aftermath, cells[index], None if cue is None else cue[index], cause)


def set_facts(fights: Fights, cells: Array, **facts: Hashable) -> None:
    transform(fights, cells, tuple(facts.items()), lambda draft, who, _: draft.change(who.id, **facts))


def lose(fights: Fights, cells: Array, question: Hashable, ends: Callable[[Effect], bool], cause: str = "") -> None:
    """End the effects for which a test holds, whoever gave them."""
    transform(fights, cells, question, lambda draft, who, _: lose_effects(draft, who.id, ends), cause=cause)


def end_from(fights: Fights, slot: Slot, cells: Array, givers: Array | None, cause: str = "") -> None:
    """End an effect as these givers gave it, or with none, as anyone did. It stays if another has given it too."""
    sources = fights.sources(slot)
    had = sources.take(cells)
    ended = had if givers is None else had & fights.bit_of(slot.source, givers)
    is_shared = (ended != 0) & (ended != had)
    if givers is not None and np.count_nonzero(is_shared):
        sources[cells[is_shared]] = (had - ended)[is_shared]
        _after_loss(fights, slot, cells[is_shared], ended[is_shared], cause)
        for other in list(fights.statuses.slots):
            if other.source is slot.source and keeps_up(slot.effect, other.effect.during, other.effect.cause):
                end_from(fights, other, cells[is_shared], givers[is_shared])
    lose(fights, cells[(ended != 0) & ~is_shared], slot, lambda effect: effect is slot.effect, cause)


def end_all_from(fights: Fights, slot: Slot, givers: Array, cause: str = "") -> None:
    """End an effect on whoever has it from these givers."""
    for layer in fights.layers(fights.fight_of(givers)):
        bearers, index = borne_from(fights, slot, givers[layer])
        if len(bearers):
            end_from(fights, slot, bearers, givers[layer][index], cause)


def note_giving(fights: Fights, slot: Slot, givers: Array) -> None:
    if slot.source:
        fights.counter("gave", np.int64)[givers] |= slot.bit


def given_by(fights: Fights, kind: Kind, cells: Array) -> list[Slot]:
    """Return the effects that any of these may have given."""
    bits = int(np.bitwise_or.reduce(fights.counts["gave"].take(cells))) if "gave" in fights.counts else 0
    return [slot for slot in fights.statuses.slots if slot.bit & bits and slot.source is kind] if bits else []


def borne_from(fights: Fights, slot: Slot, givers: Array) -> tuple[Array, Array]:
    """Return all who bear an effect from these givers, and the position of each one's giver."""
    bearers, is_borne = _bearing(fights, slot, givers)
    found = where(is_borne.ravel())
    return bearers.take(found), found % max(1, len(givers))


def _bearing(fights: Fights, slot: Slot, givers: Array) -> tuple[Array, Array]:
    """Return all who may bear an effect, one line for each row, and which have it from these givers."""
    bearers = fights.across(np.array(sorted(slot.bearers), np.intp), givers)
    return bearers, fights.sources(slot).take(bearers) & fights.bit_of(slot.source, givers) != 0


def end_idle_concentration(fights: Fights, kind: Kind, casters: Array) -> None:
    """End the concentration of those whose spell has no effect on anyone, once the step is over."""
    if kind not in fights.unsure_holders:
        fights.finishing.append(partial(_end_if_idle, fights, kind))
    fights.unsure_holders.setdefault(kind, []).append(casters)


def _end_if_idle(fights: Fights, kind: Kind) -> None:
    casters = fights.having(CONCENTRATING, np.concatenate(fights.unsure_holders.pop(kind)))
    holding = [slot for slot in given_by(fights, kind, casters) if slot.effect.holder]
    for slot in sorted(holding, key=lambda slot: len(slot.bearers)):
        if len(casters):
            casters = selected(casters, _bearing(fights, slot, casters)[1].sum(axis=0, dtype=np.int16) == 0)
    set_facts(fights, casters, concentration="")


def make_immune(fights: Fights, cells: Array, cause: str, kind: Kind, bits: Values) -> None:
    fights.counter(("immune", cause.partition(": ")[0], kind), np.int64)[cells] |= bits


def reach_edge(fights: Fights, cells: Array, edge: str, kind: Kind | None = None) -> None:
    """End what lasts until this edge of these turns. `kind` is theirs, if they are of one."""
    if not fights.timers or not len(cells):
        return
    anchors = set[int]().union(*(timer.anchors for timer in fights.timers.values()))
    rows = anchors.intersection(kind.rows.tolist() if kind else where(np.bincount(fights.row_of(cells))).tolist())
    if not rows:  # a time is set from the count of turns, so that need not run until one is
        return
    turns = fights.counter("turns")
    if edge == "start":
        turns[cells] += 1
    for (slot, its_edge), timer in list(fights.timers.items()):
        if (
            its_edge == edge
            and not timer.anchors.isdisjoint(rows)
            and (now := turns.take(cells)).max() >= timer.earliest
        ):
            bearers = fights.across(np.array(sorted(slot.bearers)), cells)
            is_due = fights.counter(("ends", slot)).take(bearers) == _deadline(now, edge, fights.row_of(cells))
            if np.count_nonzero(is_due):
                end_from(fights, slot, bearers.take(where(is_due.ravel())), None, "expired")


def set_timer(fights: Fights, slot: Slot, cells: Array, anchors: Array, turns: Values, edge: str) -> None:
    due, rows = fights.counter("turns").take(anchors) + turns, fights.row_of(anchors)
    fights.counter(("ends", slot))[cells] = _deadline(due, edge, rows)
    timer = fights.timers.setdefault((slot, edge), _Timer())
    timer.anchors.update(where(np.bincount(rows)).tolist())
    timer.earliest = min(timer.earliest, int(due.min()))


def _deadline(turns: Array, edge: str, rows: Array) -> Values:
    return (2 * turns + (edge == "end") + 2 << 10) + rows


def _draft_for(fights: Fights, status: Status, cell: int, cue: Cue | None, n: int) -> tuple[FightDraft, Combatant]:
    """Return a draft with one who has this status, and with stand-ins for whoever gives it an effect."""
    scene, who = Fight({}, fights.rules, settings=fights.known.roster.fight.settings), status.who
    others: list[Combatant] = []
    if cue is not None and cue.held:
        if "modifiers afflicted" in fights.words:
            scene, (real,) = fights.example(cell)
            who = replace(real, effects=who.effects, creature=who.creature)
        if cue.holder_kind:
            others.append(replace(cue.holder_kind.who, id=cue.holder_kind.source_id, effects=()))
        others.append(replace(fights.statuses.all[fights.status[cue.me[n]]].who, id=cue.held.kind.source_id))
    everyone = {one.id: replace(one, acted=0) for one in (*scene.combatants.values(), *others, who)}
    return FightDraft(replace(scene, combatants=everyone, round=_DRAFT_ROUND, turn=None), NO_DICE), who


def _aftermath(fights: Fights, old: Status, new: Status, drafted: Combatant) -> _Aftermath | None:
    gained = []
    for effect in drafted.effects:
        slot, ends = fights.statuses.slot(effect), effect.ends
        if effect is slot.effect or effect.immunity:
            continue
        if not ends or ends.round - _DRAFT_ROUND > LAST_ROUND:
            gained.append(_Gain(slot))
        elif ends.anchor is None:
            gained.append(_Gain(slot, ends.round - _DRAFT_ROUND))
        else:
            gained.append(_Gain(slot, 1, ends.edge, "bearer" if ends.anchor == drafted.id else "giver"))
    lost = tuple(slot for slot in old.slots if slot not in new.slots)
    lost_flags = old.flags & ~new.flags & (ALIVE | AWAKE | ABLE | FIGHTING | CONCENTRATING)
    if not (lost or gained or lost_flags):
        return None
    return _Aftermath(old.kind, lost, tuple(gained), lost_flags, new.max_hp - old.max_hp, bool(new.who.away))


def _follow(fights: Fights, aftermath: _Aftermath, cells: Array, cue: Cue | None, cause: str) -> None:
    kind, lost_flags = aftermath.kind, aftermath.lost_flags
    for slot in aftermath.lost:
        had = fights.sources(slot).take(cells)
        fights.sources(slot)[cells] = 0
        _after_loss(fights, slot, cells, had, cause)
        if (drained := fights.counts.get(("drained during", slot.effect.label))) is not None:
            fights.max_hp[cells] += drained[cells]
            fights.counts["drained"][cells] -= drained[cells] * system_of(fights.rules).scale
            drained[cells] = 0
        if any(rule.when == "ended" for rule in slot.effect.rules):
            fights.finishing.append(partial(_play_ending, fights, kind, slot, cells, had, cause))
    for gain in aftermath.gained:
        _gain(fights, gain, cells, cue)
    if aftermath.more_hp:
        most = fights.max_hp[cells] = np.maximum(1, fights.max_hp[cells] + aftermath.more_hp)
        more = max(0, aftermath.more_hp) * bool(aftermath.gained) * fights.has(UP, cells)
        fights.hp[cells] = np.minimum(most, fights.hp[cells] + more)
    if lost_flags & FIGHTING:
        if not aftermath.has_left:
            fights.dropped[cells] = True
        fights.fallen.append(cells)
    for slot in given_by(fights, kind, cells) if lost_flags else ():
        if slot.effect.holder and lost_flags & CONCENTRATING:
            end_all_from(fights, slot, cells, "released")
        elif lost_flags & _TIES.get(slot.effect.tie, 0):
            fights.finishing.append(partial(end_all_from, fights, slot, cells))


def _gain(fights: Fights, gain: _Gain, cells: Array, cue: Cue | None) -> None:
    slot, effect, sources = gain.slot, gain.slot.effect, fights.sources(gain.slot)
    givers = cells if cue is None else cue.holder if effect.holder and cue.holder is not None else cue.me
    is_added = (effect.condition and not effect.level) or effect.stacks == "source" or effect.spell_level is not None
    sources[cells] = fights.bit_of(slot.source, givers) | (sources.take(cells) if is_added else 0)
    note_giving(fights, slot, givers)
    actors = fights.turn.take(fights.fight_of(cells))
    for key in (("count", effect.label), ("ends", slot)):
        if key in fights.counts:
            fights.counts[key][cells] = 0
    if effect.next_stage:
        fights.counter(("first save", slot))[cells] = (fights.round[fights.fight_of(cells)] + 1) * (actors == cells)
    if gain.turns and gain.anchor == "actor":
        each_round = np.array([who.creature.turns for who in fights.statuses.members])[fights.row_of(actors)]
        set_timer(fights, slot, cells, actors, gain.turns * each_round, gain.edge)
    elif gain.turns:
        set_timer(fights, slot, cells, cue.me if cue is not None and gain.anchor == "giver" else cells, 1, gain.edge)
    if effect.tie and slot.source and len(fallen := givers[~fights.has(_TIES[effect.tie], givers)]):
        fights.finishing.append(partial(end_all_from, fights, slot, fallen))  # its giver has fallen already


def _after_loss(fights: Fights, slot: Slot, cells: Array, bits: Array, cause: str) -> None:
    effect = slot.effect
    if slot.source and effect.immunizes and (cause == "saved" or not effect.only_if_saved):
        make_immune(fights, cells, effect.cause, slot.source, bits)
    if slot.source and effect.holder and cause != "released":
        for _, holders in fights.instances(slot.source, cells, bits):
            if holders is not None and len(still := fights.having(CONCENTRATING, holders)):
                end_idle_concentration(fights, slot.source, still)


def _play_ending(fights: Fights, kind: Kind, slot: Slot, cells: Array, bits: Array, cause: str) -> None:
    for rule in (rule for rule in slot.effect.rules if rule.when == "ended"):
        for index, sources in fights.instances(slot.source, cells, bits):
            held = Held(kind, HeldRule(slot.effect.title, rule))
            cue = cue_at("ended", cells[index], sources, means=MEANS.get(cause, 0), held=held)
            cue.about = replace(cue.about, entry=slot.effect.cause or slot.effect.label)
            play_candidate(fights, cue.where(fights.has(ALIVE, cue.me)))
