"""Plays the rules that a moment sets off in many fights. Each word's handler is registered with `follow`."""

from collections.abc import Iterable, Iterator
from functools import partial, singledispatch

import numpy as np
from msgspec.structs import replace

from flatfoot.fight.features.interpreter import MAX_DEPTH, can_react
from flatfoot.forecast.batch.rules.predicates import MEANS, Cue, circumstances, holds, is_ready, related, watching
from flatfoot.forecast.batch.rules.vocabulary import CHOSEN_BY_CHIP, is_ever_played
from flatfoot.forecast.batch.state.arrays import Array, Values, where
from flatfoot.forecast.batch.state.fights import CannotBatch, Fights
from flatfoot.forecast.batch.state.luck import PLACES
from flatfoot.forecast.batch.state.statuses import ALIVE, PRESENT, TARGETABLE, Held, Kind, Status
from flatfoot.rules.features.outcomes import EndEffects
from flatfoot.rules.features.rule import Outcome, word_of
from flatfoot.rules.moments.modifiers import modifiers_at
from flatfoot.rules.moments.moment import Moment


@singledispatch
def follow(outcome: Outcome, fights: Fights, cue: Cue) -> None:
    """Apply one outcome."""
    raise CannotBatch(word_of(outcome))


def follow_all(outcomes: Iterable[Outcome], fights: Fights, cue: Cue) -> None:
    for outcome in outcomes if len(cue) else ():
        follow(outcome, fights, cue)


def play(fights: Fights, cue: Cue, kind: Kind | None = None) -> None:
    """Play each rule with changes that holds now. `kind` is that of those whose entry has rules of its own."""
    if f"changes {cue.about.when}" in fights.words and len(cue):
        for some in list(candidates(fights, cue, kind)):
            play_candidate(fights, some)


def candidates(fights: Fights, cue: Cue, kind: Kind | None = None) -> Iterator[Cue]:
    """Yield a cue for each rule that waits for this moment: first its own combatant's, and then the others'."""
    when, planner = cue.about.when, fights.known.roster.planner

    def listed(status: Status) -> tuple[Held, ...]:
        held = (one for one in fights.statuses.held(status, when) if one.held.rule.of == "self")
        return tuple(
            one for one in held if one.held.rule.changes and is_ever_played(one.held, status.kind.who, planner)
        )

    for own in cue.about.own:
        if kind and own.rule.when == when and own.rule.changes and is_ever_played(own, kind.who, planner):
            yield replace(cue, held=Held(kind, own))
    if f"own {when}" in fights.words:
        for held, index in fights.statuses.each(("changes", when), fights.status.take(cue.me), listed):
            yield from _with_sources(fights, held, cue[index])
    if f"watches changes {when}" in fights.words:
        for held, _, some in watching(fights, cue, "changes"):
            if fights.known.once(("played", held), partial(is_ever_played, held.held, held.kind.who, planner)):
                yield from _with_sources(fights, held, some)


def play_candidate(fights: Fights, cue: Cue) -> None:
    assert cue.held
    rule = cue.held.held.rule
    is_chosen = rule.optional and cue.held.held.name in cue.about.chosen
    if rule.optional and not is_chosen and rule.when in CHOSEN_BY_CHIP:
        return
    if not rule.modifiers:
        cue = cue.where(is_ready(fights, cue.held, cue.me))
    if rule.reaction:
        cue = cue.where(may_react(fights, cue.me))
    if "source-side" in rule.test.by:
        cue = replace(cue, means=cue.means | _is_from_source_side(fights, cue) * MEANS["source-side"])
    if rule.each:
        cue = with_each(fights, rule.each, cue)
    is_aura = rule.needs_nearness and bool(rule.each or rule.of != "self")
    cue = cue.where(holds(fights, rule.test, cue, near=is_aura or None))
    if len(cue) and (rule.needs_nearness or rule.reaction or (rule.optional and not is_chosen)):
        fights.waiting.append(partial(_answer, fights, replace(cue, means=0), is_aura=is_aura))
    elif len(cue):
        run(fights, cue)


def run(fights: Fights, cue: Cue) -> None:
    """Pay for a rule whose `if` has held, and follow its changes. One with modifiers was paid for with its roll."""
    assert cue.held
    if fights.depth < MAX_DEPTH and len(cue):
        if not cue.held.held.rule.modifiers:
            pay(fights, cue)
        fights.depth += 1
        follow_all(cue.held.held.rule.changes, fights, cue)
        fights.depth -= 1


def pay(fights: Fights, cue: Cue) -> None:
    """Spend what one use of a rule takes."""
    assert cue.held
    for key, _ in cue.held.held.supplies(cue.held.kind.who):
        fights.spend(key, cue.me, 1)
    if cue.held.held.rule.once == "effect":
        follow(EndEffects(), fights, cue)


def may_react(fights: Fights, cells: Array) -> Values:
    return fights.statuses.ask("reacts", fights.status.take(cells), lambda one: can_react(one.who, fights.rules)) != 0


def with_each(fights: Fights, relation: str, cue: Cue) -> Cue:
    """Return the cue once for each "ally", "enemy" or "anyone" who is alive and here, as its other."""
    others = fights.across(np.arange(len(fights.statuses.members)), cue.me).ravel()
    index = np.arange(len(others)) % len(cue)
    reached = where(fights.has(PRESENT, others) & related(fights, relation, cue.me[index], others))
    return replace(cue[index[reached]], other=others[reached])


def is_immune(fights: Fights, cells: Array, cause: str, kind: Kind, givers: Array, dc: int | None = None) -> Values:
    """Return where an earlier save has made them immune to this entry, from these givers or at this DC."""
    name, found = cause.partition(": ")[0], False
    if ("immune", name, kind) in fights.counts:
        found = fights.counted(("immune", name, kind), cells) & fights.bit_of(kind, givers) != 0
    return found | (fights.counted(("immune up to", name), cells) >= dc) if dc else found


def _is_from_source_side(fights: Fights, cue: Cue) -> Values:
    if cue.other is None:
        return cue.about.when == "damaged"
    return cue.source is not None and (cue.other != cue.me) & ~related(fights, "enemy", cue.other, cue.source)


def _with_sources(fights: Fights, held: Held, cue: Cue) -> Iterator[Cue]:
    """Yield the cue of a rule: for an effect's, once for each who has given that effect."""
    slot, cue = held.slot, replace(cue, held=held)
    if not slot or not slot.source:
        yield cue
        return
    each = [cue]
    if cue.source is None:
        found = fights.instances(slot.source, cue.me, fights.sources(slot).take(cue.me))
        each = [replace(cue[index], source=source) for index, source in found]
    for some in each:
        yield replace(some, holder=some.source, holder_kind=slot.source) if slot.effect.holder else some


def _answer(fights: Fights, cue: Cue, *, is_aura: bool) -> None:
    """Play a rule that a live fight would have asked the GM about."""
    assert cue.held
    rule = cue.held.held.rule
    if (rule.optional or rule.reaction) and rule.when != "death":
        cue = cue.where(fights.has(ALIVE, cue.me) & is_ready(fights, cue.held, cue.me))
    if is_aura and len(cue):
        cue = cue.where(_is_caught(fights, cue))
    if cue.other is not None and len(cue):
        assert cue.held
        is_spared = is_immune(fights, cue.other, cue.held.held.name, cue.held.kind, cue.me) | _resists_zone(fights, cue)
        cue = cue.where(fights.has(ALIVE, cue.other) & (is_spared ^ True))
    run(fights, cue)


def _is_caught(fights: Fights, cue: Cue) -> Array:
    """Return where the other is among the few of its side, drawn afresh, that an aura catches."""
    assert cue.held
    assert cue.other is not None
    rule = cue.held.held.rule
    rows = fights.known.sides[cue.held.kind.who.friendly == ("ally" in (rule.each, rule.of))]
    owners, owner_of = np.unique(cue.me, return_inverse=True) if rule.each else (cue.me, np.arange(len(cue)))
    side = fights.across(rows, owners)
    draws = fights.luck.places(side.size).reshape(side.shape) * np.int32(PLACES) + (rows[:, None] + 1).astype(np.int32)
    draws *= fights.has_across(TARGETABLE, rows, fights.fight_of(owners)) & (side != owners)
    line = fights.row_of(cue.other) - rows[0]
    own = draws.take(line * len(owners) + owner_of, mode="clip") * ((line >= 0) & (line < len(rows)))
    ahead = (draws.take(owner_of, axis=1) > own).sum(axis=0, dtype=np.int16)
    found: Array = (own > 0) & (ahead < fights.known.roster.planner.aura_catch)
    return found


def _resists_zone(fights: Fights, cue: Cue) -> Values:
    """Return where a lasting spell would reach one whom spells of its level do not affect."""
    assert cue.held
    held, slot, others = cue.held.held, cue.held.slot, cue.other
    if not (slot and held.rule.magic == "spell" and "unaffected" in fights.words) or others is None:
        return False
    about = Moment("targeted", cue.held.kind.who, None, frozenset(["spell", "magic", "hostile"]), held.name)
    about = replace(about, level=slot.effect.spell_level)

    def is_unaffected(n: int) -> bool:
        scene, (target, caster) = fights.example(others[n], cue.me[n])
        return bool(modifiers_at(scene, replace(about, who=target, other=caster)).verdict("unaffected"))

    keys = fights.statuses.likeness(("targeted",), fights.status.take(others)) + fights.memo.salt("zone", cue.held)
    return fights.memo.get(keys + circumstances(fights, Cue(about, others, cue.me)), is_unaffected) != 0
