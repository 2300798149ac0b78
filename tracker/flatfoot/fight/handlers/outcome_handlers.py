"""What each word of a rule's `then` does to the fight: one handler for each, registered with `follow`."""

from functools import partial

from msgspec.structs import replace

from flatfoot.bestiary.spell_use import caster_of
from flatfoot.fight import events
from flatfoot.fight.combat.attack_commands import UseAction
from flatfoot.fight.combat.riders import ask_about_save, follow_save
from flatfoot.fight.combat.settle_save import settle_save
from flatfoot.fight.damage.apply_damage import Losses, apply_damage
from flatfoot.fight.damage.armor_wear import corrode_armor
from flatfoot.fight.damage.drains import MOST_DRAINED, drain_maximum, drain_score, drained_effect
from flatfoot.fight.damage.dying import drop_to_zero, set_life_state
from flatfoot.fight.damage.healing import GiveTempHp, heal, restore_hit_points
from flatfoot.fight.damage.roll_damage import roll_damage
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.afflictions import Cause, afflict
from flatfoot.fight.effects.apply_effects import gain_effect
from flatfoot.fight.effects.concentration import end_concentration
from flatfoot.fight.effects.durations import Duration
from flatfoot.fight.effects.remove_effects import immunity_event, lose_effects
from flatfoot.fight.effects.wards import is_warded
from flatfoot.fight.features.interpreter import Playing, follow, follow_all
from flatfoot.fight.handlers.character_outcomes import bless_healer, heal_by_spell, heal_from_pool, regain_uses
from flatfoot.fight.roll_modifiers import save_moment
from flatfoot.fight.rolls import RollRequest
from flatfoot.fight.state import Fight
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.combat.damage_penalty import with_damage_penalty
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Save
from flatfoot.rules.creatures.creature import BX_SAVES
from flatfoot.rules.damage import DamageParts, parse_damage, with_first_dice
from flatfoot.rules.damage_roll import Damage
from flatfoot.rules.dice import Dice, die, parse_dice
from flatfoot.rules.effect import DISEASED, Effect
from flatfoot.rules.features import outcomes
from flatfoot.rules.features.predicate import Facts
from flatfoot.rules.features.rule import Branch, GiveEffect, MakeSave, RollOnTable, TableRow, walk
from flatfoot.rules.hit_points import max_hp, missing_hp
from flatfoot.rules.moments.moment import holds, is_of_type
from flatfoot.rules.resistance import is_immune

_MOST_TABLE_ROLLS = 20  # for one combatant, where rows call for more

follow.register(heal_from_pool)
follow.register(regain_uses)


@follow.register
def _damage(outcome: outcomes.TakeDamage, draft: FightDraft, playing: Playing) -> None:
    targets, rolled = playing.living(outcome.on, draft), None
    damage = _as_damage(_damage_parts(outcome, draft, playing), draft, playing)
    damage = replace(damage, flags=damage.flags | {"exact"}) if outcome.exact else damage
    share = playing.share if outcome.after_save else "full"
    if share == "none":
        draft.log(events.NoDamageTaken())
        return
    if share == "half" or (outcome.halved and not outcome.plus):
        damage = replace(damage, flags=damage.flags | {"halved"})
    for who in targets:
        draft.log(events.EffectActed(who, playing.name))
        rolled = rolled or roll_damage(draft, damage, _roller(draft, playing), about=who)
        apply_damage(draft, damage, rolled, who, _dealer(playing, who, draft))


@follow.register
def _heal(outcome: outcomes.RegainHitPoints, draft: FightDraft, playing: Playing) -> None:
    dice, targets = _amount(outcome, draft, playing), playing.on(outcome.on, draft)
    if (regained := _divided_once(outcome, draft, playing)) is not None:
        if regained.highest > 0 and (living := playing.living(outcome.on, draft)):
            heal(draft, living, regained, exact=True, about=living[0])
            draft.log(events.HealedBy(playing.name))
    elif outcome.fully:
        for who in targets:
            lost = Dice((), max(missing_hp(draft[who], draft.rules), 0 if draft[who].up else 1))
            heal(draft, (who,), lost, exact=True, roller=playing.me, by_spell=bool(playing.moment.level))
        if playing.moment.level:
            bless_healer(draft, playing.me, targets, playing.moment.level)
    elif playing.moment.when == "use" and playing.moment.level:
        heal_by_spell(draft, playing.me, targets, dice, playing.moment.level)
    elif playing.moment.when == "use":
        heal(draft, targets, dice, roller=playing.me)
    elif (living := playing.living(outcome.on, draft)) and dice.highest > 0:
        heal(draft, living, dice, about=living[0])
        draft.log(events.HealedBy(playing.name))


@follow.register
def _temp(outcome: outcomes.GainTemp, draft: FightDraft, playing: Playing) -> None:
    if outcome.lose:
        for who in (who for who in playing.on(outcome.on, draft) if draft[who].temp):
            if draft[who].temp_from != playing.moment.entry:
                continue
            draft.log(events.EffectActed(who, playing.name))
            draft.log(events.TempAbsorbed(draft[who].temp, 0))
            draft.change(who, temp=0)
        return
    divided = _divided_once(outcome, draft, playing)
    gift = GiveTempHp(playing.on(outcome.on, draft), _amount(outcome, draft, playing) if divided is None else divided)
    gift.give(draft, playing.me, playing.name, exact=divided is not None)


@follow.register
def _hit_points(outcome: outcomes.SetHitPoints, draft: FightDraft, playing: Playing) -> None:
    for who in playing.on(outcome.on, draft):
        target, most = draft[who], max_hp(draft[who], draft.rules)
        lost = target.lost if most is None else max(0, most - outcome.hp)
        if outcome.hp and playing.moment.when == "zero" and who == playing.moment.who.id:
            draft.log(events.KeptAlive(playing.name, outcome.hp))
            draft.change(who, lost=lost)
        elif outcome.hp:
            draft.log(events.EffectActed(who, playing.name))
            restore_hit_points(draft, target, lost)
        elif target.up:
            draft.log(events.EffectActed(who, playing.name))
            drop_to_zero(draft, who)


@follow.register
def _life_state(outcome: outcomes.SetLifeState, draft: FightDraft, playing: Playing) -> None:
    for who in (playing.on if "dropped" in playing.moment.means else playing.living)(outcome.on, draft):
        is_instant_death = outcome.state == "dead" and who != playing.me and draft[who].up
        if is_instant_death and is_warded(draft, who, ("death",), playing.me, magic=bool(playing.held.rule.magic)):
            continue
        if outcome.state == "stable" and playing.moment.when in ("zero", "damaged-down"):
            draft.log(events.KeptAlive(playing.name, 0))
        elif playing.moment.when == "turn-start" and draft[who].at_zero:
            continue  # the GM has said what happens to it at 0
        elif draft[who].state != outcome.state:
            draft.log(events.EffectActed(who, playing.name))
        if draft[who].state != outcome.state:
            set_life_state(draft, who, outcome.state)


@follow.register
def _effect(outcome: GiveEffect, draft: FightDraft, playing: Playing) -> None:
    save, affliction = playing.save, outcome
    if outcome.save:
        save = Save(
            outcome.save, _dc(outcome.save, outcome.dc, draft.fight, playing), magical=bool(playing.held.rule.magic)
        )
        affliction = replace(outcome, repeats=True)
    cause = Cause(
        playing.name,
        playing.me,
        playing.holder,
        save,
        next_stage=outcome.next_stage,
        immunizes=playing.immunizes,
        only_if_saved=playing.only_if_saved,
    )
    for who in playing.living(outcome.on, draft):
        afflict(draft, who, (affliction,), cause)


@follow.register
def _end(outcome: outcomes.EndEffects, draft: FightDraft, playing: Playing) -> None:
    labels, own = {label.casefold() for label in outcome.labels}, playing.held.effect
    if labels:
        for who in tuple(draft.combatants) if outcome.anywhere else playing.on(outcome.on, draft):
            if "concentration" in labels:
                end_concentration(draft, who)
            ending = _first_borne(draft[who], outcome.labels) if outcome.one else labels
            named = [e for e in draft[who].effects if e.label.casefold() in ending]
            kept = [e for e in named if not _is_meant(outcome, e, draft, playing.me) or _clings(draft, who, e)]
            kept += [e for e in draft[who].effects if outcome.unless and e.during == outcome.unless]
            kept += [e for e in named if e not in kept][1:] if outcome.oldest else []
            for effect in (e for e in named if outcome.whole and e not in kept):
                _end_spell(draft, effect)
            if outcome.one and not kept:
                _end_one(draft, who, outcome.labels)
            elif not outcome.one:
                lose_effects(draft, who, partial(_is_named, labels, kept))
    elif own:
        lose_effects(
            draft,
            playing.me,
            lambda effect: effect.label == own.label and own.source in (None, effect.source),
            saved=bool(playing.save),
        )


def _is_meant(outcome: outcomes.EndEffects, effect: Effect, draft: FightDraft, me: int) -> bool:
    giver = draft.combatants.get(effect.source or 0) if effect.cause else None
    return (
        (not outcome.mine or effect.source == me)
        and (not outcome.magical or effect.is_magical)
        and (not giver or is_of_type(Facts(types=outcome.from_types), giver))
        and (outcome.cast_at_most is None or (effect.spell_level or 0) <= outcome.cast_at_most)
    )


def _end_spell(draft: FightDraft, effect: Effect) -> None:
    """End the spell that gave an effect, on everyone."""
    if effect.holder is not None and effect.holder in draft.combatants:
        end_concentration(draft, effect.holder)
    for who in tuple(draft.combatants):
        lose_effects(draft, who, effect.shares_cause)


def _first_borne(who: Combatant, labels: tuple[str, ...]) -> set[str]:
    borne = {effect.label.casefold() for effect in who.effects}
    return set([label.casefold() for label in labels if label.casefold() in borne][:1])


def _is_named(labels: set[str], kept: list[Effect], effect: Effect) -> bool:
    return effect.label.casefold() in labels and effect not in kept


def _clings(draft: FightDraft, who: int, effect: Effect) -> bool:
    """Return whether an effect stays, because its bearer fails the save that ending it takes."""
    save = effect.clings
    return save is not None and not settle_save(draft, save, save_moment(draft[who], save)).passed


def _end_one(draft: FightDraft, who: int, labels: tuple[str, ...]) -> None:
    effects = draft[who].effects
    found = next(
        (e for label in labels for e in effects if label.casefold() in (e.label.casefold(), *e.includes)), None
    )
    if found and found.level > 1:
        gain_effect(draft, who, replace(found, level=found.level - 1), Duration())
    elif found:
        lose_effects(draft, who, lambda effect: effect.label == found.label)


@follow.register
def _count(outcome: outcomes.CountUp, draft: FightDraft, playing: Playing) -> None:
    own, more = playing.held.effect, _amount(outcome, draft, playing).modifier
    effects = (
        replace(effect, count=min(more if outcome.afresh else effect.count + more, MOST_DRAINED))
        if (
            effect.label == outcome.label
            if outcome.label
            else own and effect.label == own.label and effect.shares_cause(own)
        )
        else effect
        for effect in draft[playing.me].effects
    )
    draft.change(playing.me, effects=tuple(effects))


@follow.register
def _drain(outcome: outcomes.SufferDrain, draft: FightDraft, playing: Playing) -> None:
    dice = _amount(outcome, draft, playing)
    for who in playing.living(outcome.on, draft) if dice.highest > 0 else ():
        if outcome.what != "maximum" or playing.held.effect:  # a lowered maximum has a line of its own
            draft.log(events.EffectActed(who, playing.name))
        amount = dice.modifier
        if dice.groups:
            request = RollRequest("drain", draft[playing.me], f"{playing.name}: roll {dice}", dice, about=who)
            amount = draft.dice.roll(request).value(dice)
        if outcome.what == "maximum":
            kept_by = drained_effect(outcome.until, playing.held.effect)
            if outcome.during:
                kept_by = replace(kept_by, cause=playing.name, during=outcome.during, source=playing.me, stacks="cause")
            drain_maximum(draft, who, max(0, amount), kept_by, kills=outcome.kills, seconds=outcome.seconds)
        else:
            drain_score(draft, who, outcome.what, max(0, amount), kills=outcome.kills, long=outcome.needs_long_rest)


@follow.register
def _wear_armor(outcome: outcomes.WearArmor, draft: FightDraft, playing: Playing) -> None:
    for who in playing.living(outcome.on, draft):
        corrode_armor(draft, who, outcome.steps, metal_only=outcome.metal_only)


@follow.register
def _use(outcome: outcomes.UseEntry, draft: FightDraft, playing: Playing) -> None:
    if entry := draft[playing.me].creature.action(outcome.entry):
        UseAction(playing.me, entry, playing.living(outcome.on, draft)).apply(draft)


@follow.register
def _note(outcome: outcomes.LogNote, draft: FightDraft, playing: Playing) -> None:
    for who in playing.on(outcome.on, draft):
        draft.log(events.EffectActed(who, playing.name))
        draft.log(events.RiderQuoted(outcome.text))


@follow.register
def _branch(outcome: Branch, draft: FightDraft, playing: Playing) -> None:
    others, me = playing.on("other", draft), draft[playing.me]
    passing = tuple(who for who in others if holds(outcome.test, me, draft[who], playing.moment, draft.fight))
    failing = tuple(who for who in others if who not in passing)
    if passing or (not others and holds(outcome.test, me, None, playing.moment, draft.fight)):
        follow_all(outcome.then, draft, replace(playing, others=passing))
    elif not others:
        follow_all(outcome.otherwise, draft, playing)
    if failing:
        follow_all(outcome.otherwise, draft, replace(playing, others=failing))


@follow.register
def _table(outcome: RollOnTable, draft: FightDraft, playing: Playing) -> None:
    for who in playing.living(outcome.on, draft):
        rolls, spent = 1, list[TableRow]()
        for _ in range(_MOST_TABLE_ROLLS):
            if not rolls:
                break
            row = _rolled_row(outcome, draft, who, playing)
            if row not in spent:
                rolls += row.again - 1
                spent += [row] if row.again and not row.recurs else []
                follow_all(row.then, draft, replace(playing, others=(who,)) if outcome.on == "other" else playing)


def _rolled_row(table: RollOnTable, draft: FightDraft, who: int, playing: Playing) -> TableRow:
    name, roller = playing.name, None if table.secret else draft[who]
    dice = die(max(1, *(row.up_to for row in table.rows)))
    request = RollRequest("table", roller, f"{draft[who].name}: {dice} for {name}", dice, ("shown",), about=who)
    face = draft.dice.roll(request).value(dice)
    draft.log(events.TableRolled(who, name, str(dice), face))
    if table.less == "count":
        face -= draft[playing.me].count_of(playing.held.effect.label if playing.held.effect else "")
    elif table.less:
        face -= draft.rules.game.ability(draft[who].creature, table.less)
    return next((row for row in table.rows if face <= row.up_to), TableRow(0))


@follow.register
def _save(outcome: MakeSave, draft: FightDraft, playing: Playing) -> None:
    save, me = save_of(outcome, draft.fight, playing), playing.me
    harm = [one for one in outcome.failure if isinstance(one, outcomes.TakeDamage) and one.on == outcome.on]
    damage = _as_damage(tuple(part for one in harm for part in _damage_parts(one, draft, playing)), draft, playing)
    savers = playing.living(outcome.on, draft)
    if outcome.asked:
        ask_about_save(draft, savers, outcome, save, playing)
        return
    is_own, ending = savers == (me,), _ended_by(outcome, playing)
    if savers and not is_own and playing.moment.when != "use":
        draft.log(events.EffectActed(me, playing.name))
    rolled = roll_damage(draft, damage, _roller(draft, playing)) if savers else None
    for n, who in enumerate(savers):
        if is_immune(draft[who], playing.name, me):
            draft.log(immunity_event(draft[who], playing.name, me))
            continue
        forced_by = me if who != me else ending.source if ending else None
        moment = save_moment(draft[who], save, damage.flags, draft.combatants.get(forced_by or 0), playing.name)
        was_up = draft[who].up
        result = settle_save(draft, save, replace(moment, level=playing.moment.level), None if n else playing.called)
        losses = Losses()
        if rolled and damage.parts and result.share != "none":
            share = replace(damage, flags=damage.flags | {"halved"}) if result.share == "half" else damage
            losses = apply_damage(draft, share, rolled, who, _dealer(playing, who, draft))
        elif damage.parts:
            draft.log(events.NoDamageTaken())
        if is_own and not (outcome.success if result.passed else outcome.failure):
            draft.log(events.RuleApplied(playing.name))
        follow_save(draft, outcome, replace(playing, save=save), who, result, losses, was_up=was_up)


def save_of(outcome: MakeSave, fight: Fight, playing: Playing) -> Save:
    """Return the save that an outcome asks for, with its DC and the conditions that it is against."""
    dc = _dc(outcome.ability, outcome.dc, fight, playing)
    if dc is not None and outcome.plus:
        dc += playing.moment.amount
    given = [one for one in walk(outcome.failure) if isinstance(one, GiveEffect)]
    given = [one for one in given if one.during != DISEASED]  # a save against disease is not one against its symptoms
    against = [name for one in given for stage in (one, *one.next_stage) for name in stage.conditions]
    if ending := _ended_by(outcome, playing):
        against += [ending.label] if ending.condition else ending.includes
    harm = " + ".join(one.dice for one in outcome.failure if isinstance(one, outcomes.TakeDamage))
    save = Save(outcome.ability, dc, harm, outcome.half, tuple(against), magical=bool(playing.held.rule.magic))
    added = fight.rules.game.ability(fight.combatants[playing.me].creature, outcome.adds) if outcome.adds else 0
    return replace(save, rules=outcome.savers_rules(added), ignores_cover=outcome.ignores_cover)


def _ended_by(outcome: MakeSave, playing: Playing) -> Effect | None:
    """Return the effect that holds the rule, if this is its bearer's save to end it."""
    return playing.held.effect if outcome.on == "me" and outcomes.EndEffects() in outcome.success else None


def _dc(ability: str, stated: int | None, fight: Fight, playing: Playing) -> int | None:
    if stated is not None or ability in BX_SAVES:
        return stated
    aimed_by = playing.moment.other if playing.moment.when == "targeted" else None
    return caster_of((aimed_by or fight.combatants[playing.me]).creature, fight.rules.game).dc


def _added(outcome: outcomes.Amount, draft: FightDraft, playing: Playing) -> int:
    if outcome.plus == "modifier":
        return caster_of(draft[playing.me].creature, draft.rules.game).modifier
    if not outcome.plus:
        return 0
    amount = playing.moment.by_type.get(outcome.only, 0) if outcome.only else playing.moment.amount
    return amount // 2 if outcome.halved else amount


def _amount(outcome: outcomes.Amount, draft: FightDraft, playing: Playing) -> Dice:
    return parse_dice(outcome.dice).plus(_added(outcome, draft, playing))


def _divided_once(outcome: outcomes.Amount, draft: FightDraft, playing: Playing) -> Dice | None:
    """Return the final amount, if it adds hit points that the armor system has divided already."""
    system = system_of(draft.rules)
    if system.scale == 1 or not outcome.adds_hit_points(playing.moment.when):
        return None
    return Dice((), system.healing(parse_dice(outcome.dice)).modifier + _added(outcome, draft, playing))


def _damage_parts(outcome: outcomes.TakeDamage, draft: FightDraft, playing: Playing) -> DamageParts:
    parts = parse_damage(outcome.dice)
    return with_first_dice(parts, parts[0].dice.plus(_added(outcome, draft, playing))) if parts else parts


def _as_damage(parts: DamageParts, draft: FightDraft, playing: Playing) -> Damage:
    if roller := _roller(draft, playing):
        parts = with_damage_penalty(parts, roller, draft.rules)
    return Damage(parts, frozenset(filter(None, ("direct", playing.held.rule.magic))))


def _roller(draft: FightDraft, playing: Playing) -> Combatant | None:
    """Return who rolls a rule's damage: the user of an entry. The program rolls for what happens by itself."""
    return draft[playing.me] if playing.moment.when == "use" else None


def _dealer(playing: Playing, target: int, draft: FightDraft) -> int | None:
    """Return whose damage it counts as: the rule's holder, or if it falls on the holder, its effect's source."""
    source = playing.held.effect.source if playing.held.effect and target == playing.me else playing.me
    return source if source != target and source in draft.combatants else None
