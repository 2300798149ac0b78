"""What each word of a rule's `then` does in many fights: one handler for each, registered with `follow`."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from msgspec.structs import replace

from flatfoot.bestiary.spell_use import caster_of
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.limited_uses import REACTION, key_of
from flatfoot.fight.effects.wards import is_warded
from flatfoot.fight.features import interpreter as in_one_fight
from flatfoot.fight.handlers.outcome_handlers import save_of
from flatfoot.fight.roll_modifiers import save_moment
from flatfoot.forecast.batch.rules.damage_tables import damage_tables
from flatfoot.forecast.batch.rules.effects import (
    NO_DICE,
    borne_from,
    end_from,
    given_by,
    lose,
    make_immune,
    set_facts,
    transform,
)
from flatfoot.forecast.batch.rules.health import (
    deal_damage,
    drop_to_zero,
    heal,
    restore_hit_points,
    scales_at,
    set_life_state,
)
from flatfoot.forecast.batch.rules.interpreter import follow, follow_all, is_immune, play
from flatfoot.forecast.batch.rules.predicates import MEANS, NOBODY, Cue, circumstances, cue_at, holds, tally_stamp
from flatfoot.forecast.batch.rules.saves import SHARES, make_saves
from flatfoot.forecast.batch.state.arrays import Array, Values, groups, selected, where
from flatfoot.forecast.batch.state.fights import Fights
from flatfoot.forecast.batch.state.statuses import ALIVE, CONCENTRATING, UP, Held
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.combat.damage_penalty import with_damage_penalty
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.damage import parse_damage, with_first_dice
from flatfoot.rules.damage_roll import Damage
from flatfoot.rules.dice import Dice, die, parse_dice
from flatfoot.rules.features import old_school_words, outcomes, trait_words
from flatfoot.rules.features.rule import Branch, GiveEffect, MakeSave, Outcome, RollOnTable
from flatfoot.rules.held_rules import forbidden_by
from flatfoot.rules.moments.moment import Moment


def falls_on(fights: Fights, whom: str, cue: Cue, *, living: bool = True) -> Iterator[tuple[Array, Cue]]:
    """Yield those on whom an outcome falls, each with the cue at its position. No cell comes twice in one yield."""
    if whom != "other":  # it follows once, however many others there are
        cue = cue[next(fights.layers(cue.me))]
    if whom == "held":
        cells, cue = _held_by(fights, cue)
    else:
        source = cue.source if _held(cue).slot else cue.me
        found = {"me": cue.me, "other": cue.other, "source": source}[whom]
        if found is None:
            return
        cells = found
    for layer in fights.layers(cells):
        some, at = cue[layer], cells[layer]
        if living and np.count_nonzero(is_alive := fights.has(ALIVE, at)) < len(at):
            some, at = some.where(is_alive), selected(at, is_alive)
        if len(at):
            yield at, some


@follow.register
def _nothing(outcome: outcomes.LogNote | outcomes.AssumeForm, fights: Fights, cue: Cue) -> None:
    """A line in the log changes no fight. Nor does a return to one's true form, since no batched fight has another."""


@follow.register
def _damage(outcome: outcomes.TakeDamage, fights: Fights, cue: Cue) -> None:
    flags = frozenset(["exact"] * outcome.exact + ["halved"] * (outcome.halved and not outcome.plus))
    for cells, some in falls_on(fights, outcome.on, cue.where(cue.share > 0) if outcome.after_save else cue):
        numbers = damage_numbers(fights, (outcome,), some, flags)
        if outcome.after_save:
            half = damage_numbers(fights, (outcome,), some, flags | {"halved"})
            numbers = np.where(some.share == SHARES.index("half"), half, numbers)
        deal_damage(fights, numbers, cells, _dealers(some, outcome.on), fights.shared_places(some.me))


@follow.register
def _heal(outcome: outcomes.RegainHitPoints, fights: Fights, cue: Cue) -> None:
    dice, level, healer = parse_dice(outcome.dice), cue.about.level, _held(cue).kind.who.creature.derived
    by_spell = cue.about.when == "use" and level
    if by_spell and level:
        dice = Dice((), dice.highest) if healer.heals_most else dice
        dice = dice.plus(healer.spell_healing + level) if healer.spell_healing else dice
    about, is_scaled = Moment("healed", NOBODY, means=frozenset(["spell"] if by_spell else [])), _is_scaled(fights)
    for cells, some in falls_on(fights, outcome.on, cue):
        amount, healers = _healing(fights, dice, outcome, some), some.me if cue.about.when == "use" else None
        amount = fights.max_hp[cells] - fights.hp[cells] if outcome.fully else amount
        most = dice.highest if dice.groups and not is_scaled and not outcome.plus else None
        healed = Cue(about, cells, healers, MEANS["spell"] * bool(by_spell), amount)
        heal(fights, healed, most=most, revives=is_scaled and dice.highest > 0)
    if by_spell and level and healer.healer_regains and outcome.on == "other":
        for cells, _ in falls_on(fights, "me", cue.where(cue.me != cue.other)) if (cue.me != cue.other).any() else ():
            regained = system_of(fights.rules).healing(Dice((), healer.healer_regains + level)).modifier
            heal(fights, cue_at("healed", cells, amount=regained))


@follow.register
def _heal_by_damage(outcome: old_school_words.HealByDamage, fights: Fights, cue: Cue) -> None:
    for cells, some in falls_on(fights, outcome.on, cue):
        heal(fights, cue_at("healed", cells, amount=some.amount // max(1, outcome.per)))


@follow.register
def _temp(outcome: outcomes.GainTemp, fights: Fights, cue: Cue) -> None:
    temp = fights.counter("temp")
    for cells, some in falls_on(fights, outcome.on, cue):
        amount = _healing(fights, parse_dice(outcome.dice), outcome, some)
        for scales, index in scales_at(fights, cue_at("given-temp", cells)):
            amount[index] *= "none" not in scales
        temp[cells] = np.maximum(temp[cells], amount)


@follow.register
def _hit_points(outcome: outcomes.SetHitPoints, fights: Fights, cue: Cue) -> None:
    for cells, _ in falls_on(fights, outcome.on, cue, living=False):
        if outcome.hp:
            restore_hit_points(fights, cells, np.minimum(outcome.hp, fights.max_hp[cells]))
        else:
            fights.counter("settled", bool)[cells] = True
            drop_to_zero(fights, fights.having(UP, cells))


@follow.register
def _life_state(outcome: outcomes.SetLifeState, fights: Fights, cue: Cue) -> None:
    for cells, some in falls_on(fights, outcome.on, cue, living=False):
        is_reached = fights.has(ALIVE, cells) | ((some.means & MEANS["dropped"] != 0) & (outcome.state != "dead"))
        fights.counter("settled", bool)[cells] = True
        if outcome.state == "dead" and "modifiers afflicted" in fights.words:
            is_reached &= ~_wards_off_death(fights, cells, some)
        is_new = fights.statuses.ask(outcome, fights.status[cells], lambda one: one.who.state != outcome.state) != 0
        set_life_state(fights, cells[is_reached & is_new], outcome.state)


@follow.register
def _effect(outcome: GiveEffect, fights: Fights, cue: Cue) -> None:
    for cells, some in falls_on(fights, outcome.on, cue):
        times = fights.luck.roll(parse_dice(outcome.times), len(cells)) if outcome.times else 0
        _as_in_one_fight(fights, outcome, cells, some, "times", times)


@follow.register
def _status(outcome: outcomes.WearArmor | trait_words.CorrodeWeapon, fights: Fights, cue: Cue) -> None:
    for cells, some in falls_on(fights, outcome.on, cue):
        _as_in_one_fight(fights, outcome, cells, some)


@follow.register
def _end(outcome: outcomes.EndEffects, fights: Fights, cue: Cue) -> None:
    own, labels = _held(cue).slot, {label.casefold() for label in outcome.labels}
    if not labels and own:
        for cells, some in falls_on(fights, "me", cue):
            end_from(fights, own, cells, some.source, "saved" if cue.save else "")
    if outcome.anywhere and len(cue):
        cue, rows = cue[next(fights.layers(cue.me))], np.arange(len(fights.statuses.members))
        everyone = fights.across(rows, cue.me).ravel()
        cue = replace(cue[np.arange(len(everyone)) % len(cue)], other=everyone)
    for cells, some in falls_on(fights, "other" if outcome.anywhere else outcome.on, cue) if labels else ():
        if "concentration" in labels:
            set_facts(fights, fights.having(CONCENTRATING, cells), concentration="")
        if outcome.mine:
            for slot in given_by(fights, _held(cue).kind, some.me):
                if slot.effect.label.casefold() in labels and (slot.effect.during or None) != outcome.unless:
                    end_from(fights, slot, cells, some.me)
        elif outcome.one or outcome.unless or outcome.cast_at_most is not None:
            _as_in_one_fight(fights, replace(outcome, anywhere=False), cells, some)
        else:
            lose(fights, cells, outcome, lambda effect: effect.label.casefold() in labels)


@follow.register
def _count(outcome: outcomes.CountUp, fights: Fights, cue: Cue) -> None:
    own = _held(cue).slot
    count = fights.counter(("count", outcome.label or (own.effect.label if own else "")))
    for cells, some in falls_on(fights, "me", cue):
        more = parse_dice(outcome.dice).modifier + _added(fights, outcome, some)
        count[cells] = more + (0 if outcome.afresh else count[cells])


@follow.register
def _scar(outcome: old_school_words.Scar, fights: Fights, cue: Cue) -> None:
    for cells, some in falls_on(fights, outcome.on, cue):
        fights.counter(("count", outcome.label))[cells] += some.amount


@follow.register
def _mend(outcome: old_school_words.Mend, fights: Fights, cue: Cue) -> None:
    scars = fights.counter(("count", outcome.scars))
    for cells, _ in falls_on(fights, outcome.on, cue):
        lost = fights.max_hp[cells] - fights.hp[cells]
        scars[cells] = np.minimum(scars[cells], lost)
        heal(fights, cue_at("healed", cells, amount=np.minimum(parse_dice(outcome.dice).modifier, lost - scars[cells])))


@follow.register
def _tally(outcome: old_school_words.TallyAttack, fights: Fights, cue: Cue) -> None:
    tally, tallied_by = fights.counter("tally"), fights.counter("tallied by")
    for cells, some in falls_on(fights, "other", cue, living=False):
        stamp = tally_stamp(fights, some.me)
        tally[cells], tallied_by[cells] = tally[cells] * (tallied_by[cells] == stamp) + 1, stamp


@follow.register
def _drain(outcome: outcomes.SufferDrain, fights: Fights, cue: Cue) -> None:
    for cells, some in falls_on(fights, outcome.on, cue):
        amount = np.maximum(0, fights.luck.roll(parse_dice(outcome.dice), len(cells)) + _added(fights, outcome, some))
        if outcome.what != "maximum":
            _as_in_one_fight(fights, replace(outcome, plus=""), cells, some, "dice", amount)
            fights.hp[cells] *= fights.has(ALIVE, cells)
            continue
        statuses = fights.status[cells]
        amount *= fights.statuses.ask("drains", statuses, lambda one: not forbidden_by(one.who, "drain", fights.rules))
        most = fights.max_hp[cells] - amount
        fights.counter("drained")[cells] += amount * system_of(fights.rules).scale
        if outcome.during:
            fights.counter(("drained during", outcome.during))[cells] += fights.max_hp[cells] - np.maximum(1, most)
        fights.max_hp[cells] = np.maximum(1, most)
        fights.hp[cells] = np.minimum(fights.hp[cells], fights.max_hp[cells])
        set_life_state(fights, cells[(most <= 0) & outcome.kills], "dead")


@follow.register
def _regain(outcome: outcomes.RegainUses, fights: Fights, cue: Cue) -> None:
    for cells, _ in falls_on(fights, outcome.on, cue):
        for row, index in groups(fights.row_of(cells)):
            entry = fights.statuses.members[row].creature.action(outcome.entry)
            if entry and (spent := fights.spent.get(key_of(entry))) is not None:
                spent[cells[index]] = np.maximum(0, spent[cells[index]] - outcome.most) if outcome.most else 0


@follow.register
def _ready_reaction(outcome: trait_words.ReadyReaction, fights: Fights, cue: Cue) -> None:
    for cells, _ in falls_on(fights, outcome.on, cue) if REACTION in fights.spent else ():
        fights.spent[REACTION][cells] = 0


@follow.register
def _branch(outcome: Branch, fights: Fights, cue: Cue) -> None:
    is_so = holds(fights, outcome.test, cue)
    follow_all(outcome.then, fights, cue.where(is_so))
    if outcome.otherwise:
        follow_all(outcome.otherwise, fights, cue.where(is_so ^ True))


@follow.register
def _table(outcome: RollOnTable, fights: Fights, cue: Cue) -> None:
    own, game = _held(cue).slot, fights.rules.game
    for cells, some in falls_on(fights, outcome.on, cue):
        faces = fights.luck.roll(die(max(1, *(row.up_to for row in outcome.rows))), len(cells))
        if outcome.less == "count":
            faces -= fights.counted(("count", own.effect.label if own else ""), some.me)
        elif outcome.less:
            faces -= fights.statuses.ask("str", fights.status[cells], lambda one: game.ability(one.who.creature, "str"))
        is_open = np.ones(len(cells), bool)
        for row in outcome.rows:
            follow_all(row.then, fights, some.where(is_open & (faces <= row.up_to)))
            is_open &= faces > row.up_to


@follow.register
def _save(outcome: MakeSave, fights: Fights, cue: Cue) -> None:
    if outcome.asked:
        fights.waiting.append(partial(_save, replace(outcome, asked=False), fights, replace(cue, means=0)))
        return
    held = _held(cue)
    kind, name = held.kind, held.held.name
    playing = in_one_fight.Playing(held.held, kind.who.id, (), Moment("use", kind.who))
    scene = replace(fights.known.roster.calm, combatants={kind.who.id: kind.who})
    save = fights.known.once(("save", outcome, held), lambda: save_of(outcome, scene, playing))
    about = save_moment(NOBODY, save, frozenset([held.held.rule.magic]), None, name)
    for cells, some in falls_on(fights, outcome.on, cue):
        is_open = is_immune(fights, cells, name, kind, some.me, save.dc) ^ True
        cells, some = cells if is_open is True else cells[is_open], replace(some.where(is_open), save=save)
        if len(cells):
            _follow_save(outcome, fights, cells, some, replace(about, level=cue.about.level))


def _follow_save(outcome: MakeSave, fights: Fights, cells: Array, cue: Cue, about: Moment) -> None:
    assert cue.save
    held, tables, was_up = _held(cue), damage_tables(fights), fights.has(UP, cells)
    forcers, harder_by = None if outcome.on == "me" else cue.me, cue.amount if outcome.plus else 0
    passed, margin, share = make_saves(fights, cue.save, cells, about, forcers, held.kind, harder_by)
    harm = tuple(one for one in outcome.failure if isinstance(one, outcomes.TakeDamage) and one.on == outcome.on)
    after = replace(
        cue, margin=margin, share=share, immunizes=outcome.immunizes, only_if_saved=not outcome.immunizes_after
    )
    if harm:
        at = where(share > 0)
        some = cue[at]
        full, half = (damage_numbers(fights, harm, some, frozenset(flags)) for flags in ([], ["halved"]))
        numbers = full + (half - full) * (share[at] == SHARES.index("half"))
        taken = deal_damage(fights, numbers, cells[at], _dealers(some, outcome.on), fights.shared_places(some.me))
        after.amount, after.harm = np.zeros(len(cells), np.int64), np.full(len(cells), -1)
        after.amount[at], after.harm[at] = tables.lost[taken], taken
    if outcome.immunizes and outcome.immunizes_to_all:
        fights.counter(("immune up to", held.held.name.partition(": ")[0]))[cells[passed]] = outcome.dc or 0
    elif outcome.immunizes:
        make_immune(fights, cells[passed], held.held.name, held.kind, fights.bit_of(held.kind, cue.me[passed]))
    on_failure = [one for one in outcome.failure if one not in harm]
    if on_failure or outcome.success:
        after.means = cue.means & ~MEANS["dropped"] | (was_up & ~fights.has(UP, cells)) * MEANS["dropped"]
        follow_all(outcome.success, fights, after.where(passed))
        follow_all(on_failure, fights, after.where(~passed))


def damage_numbers(fights: Fights, harm: tuple[outcomes.TakeDamage, ...], cue: Cue, flags: frozenset[str]) -> Array:
    """Return the number of the damage that some outcomes deal together."""
    flags |= {"direct", _held(cue).held.rule.magic} - {""}
    is_used, added = cue.about.when == "use", [_added(fights, one, cue) for one in harm]
    keys = fights.statuses.likeness(("hit",), fights.status.take(cue.me)) + fights.memo.salt(harm, flags, is_used)
    for n, more in enumerate(added):
        keys += np.multiply(more, fights.memo.salt("added", n))

    def work_out(n: int) -> int:
        each = zip(
            (parse_damage(one.dice) for one in harm), (np.broadcast_to(one, len(cue)) for one in added), strict=True
        )
        parts = tuple(p for own, more in each if own for p in with_first_dice(own, own[0].dice.plus(int(more[n]))))
        if is_used:
            parts = with_damage_penalty(parts, fights.statuses.all[fights.status[cue.me[n]]].who, fights.rules)
        return damage_tables(fights).number(Damage(parts, flags))

    return fights.memo.get(keys, work_out)


def _as_in_one_fight(
    fights: Fights, outcome: Outcome, cells: Array, cue: Cue, rolled: str = "", rolls: Values = 0
) -> None:
    """Follow an outcome that changes only a status, through its ordinary handler. `rolled` names its dice."""
    held = _held(cue)
    holder = cue.holder_kind.source_id if cue.holder_kind else None
    moment = Moment("use", held.kind.who, entry=cue.about.entry)

    def change(draft: FightDraft, who: Combatant, n: int) -> None:
        settled = replace(outcome, on="other", **({rolled: str(rolls[n])} if np.ndim(rolls) else {}))
        playing = in_one_fight.Playing(held.held, held.kind.source_id, (who.id,), moment, holder, cue.save)
        draft.source = playing.me
        in_one_fight.follow(settled, draft, replace(playing, immunizes=cue.immunizes, only_if_saved=cue.only_if_saved))

    question = outcome, held, holder, cue.save, cue.immunizes, cue.only_if_saved, cue.about.entry
    salt = (2 * rolls + fights.has(CONCENTRATING, cue.me)) * fights.memo.salt("giver")
    transform(fights, cells, question, change, cue, salt=salt)


def _wards_off_death(fights: Fights, cells: Array, cue: Cue) -> Array:
    magic = bool(_held(cue).held.rule.magic)
    about = Moment("afflicted", NOBODY, means=frozenset(["magic"] if magic else []), conditions=("death",))
    ward = Cue(about, cells, cue.me, MEANS["magic"] * magic)

    def work_out(n: int) -> bool:
        scene, (who, by) = fights.example(cells[n], cue.me[n])
        return is_warded(FightDraft(scene, NO_DICE), who.id, ("death",), by.id, magic=magic)

    keys = fights.statuses.likeness(("afflicted",), fights.status[cells]) + fights.memo.salt("death ward", magic)
    found: Array = fights.memo.get(keys + circumstances(fights, ward), work_out) != 0
    found &= (cells != cue.me) & fights.has(UP, cells)
    play(fights, ward.where(found))
    return found


def _held(cue: Cue) -> Held:
    assert cue.held
    return cue.held


def _held_by(fights: Fights, cue: Cue) -> tuple[Array, Cue]:
    """Return all who bear an effect from the same entry of the same source, with the cue at each."""
    held = _held(cue)
    cause, kind = (held.slot.effect.cause, held.slot.source) if held.slot else (held.held.name, held.kind)
    givers = cue.me if cue.source is None else cue.source
    slots = [slot for slot in fights.statuses.slots if slot.effect.cause == cause and slot.source is kind]
    found = [borne_from(fights, slot, givers) for slot in slots] or [(givers[:0], givers[:0])]
    cells, index = (np.concatenate(arrays) for arrays in zip(*found, strict=True))
    cells, first = np.unique(cells, return_index=True)
    return cells, cue[index[first]]


def _dealers(cue: Cue, whom: str) -> Array | None:
    """Return whose damage it counts as: the rule's holder, or if it falls on the holder, its effect's source."""
    return cue.source if whom == "me" else cue.me


def _added(fights: Fights, outcome: outcomes.Amount, cue: Cue) -> Values:
    if outcome.plus == "modifier":
        return caster_of(_held(cue).kind.who.creature, fights.rules.game).modifier
    if outcome.plus and outcome.only:
        if cue.harm is None or not (cue.harm >= 0).any():
            return 0
        tables, harm = damage_tables(fights), cue.harm.clip(0)
        amount = tables.amount(fights, harm, (outcome.only,)) // tables.divisor[harm] * (cue.harm >= 0)
        return amount // (2 if outcome.halved else 1)
    return cue.amount // (2 if outcome.halved else 1) if outcome.plus else 0


def _is_scaled(fights: Fights) -> bool:
    return system_of(fights.rules).scale > 1


def _healing(fights: Fights, dice: Dice, outcome: outcomes.Amount, cue: Cue) -> Array:
    """Return some healing or temporary hit points, rolled once for all, in the hit points of the rules in force."""
    added = np.broadcast_to(_added(fights, outcome, cue), len(cue))
    if not _is_scaled(fights):
        rolled: Array = fights.luck.read(fights.luck.table(dice), fights.shared_places(cue.me)) + added
        return rolled.clip(0)
    if outcome.adds_hit_points(cue.about.when):
        regained: Array = added + system_of(fights.rules).healing(dice).modifier
        return regained.clip(0)
    keys = added * fights.memo.salt("healing") + fights.memo.salt("healing", dice)
    return fights.memo.get(keys, lambda n: max(0, system_of(fights.rules).healing(dice.plus(int(added[n]))).modifier))
