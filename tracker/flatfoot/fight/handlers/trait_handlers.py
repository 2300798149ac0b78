"""The handlers of the words in trait_words.py."""

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.damage.dying import set_life_state
from flatfoot.fight.damage.healing import heal
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.apply_effects import gain_effect
from flatfoot.fight.effects.durations import Duration
from flatfoot.fight.effects.forms import note_if_forms_forbidden
from flatfoot.fight.effects.limited_uses import REACTION, regain, spend
from flatfoot.fight.effects.remove_effects import lose_effects
from flatfoot.fight.features.interpreter import Playing, follow
from flatfoot.fight.roster.add_combatants import name_copies
from flatfoot.fight.state import check_room
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.combatant import Combatant, Tally
from flatfoot.rules.dice import Dice, parse_dice
from flatfoot.rules.effect import Effect, Shape
from flatfoot.rules.features import outcomes
from flatfoot.rules.features.common_rules import at
from flatfoot.rules.features.predicate import Predicate
from flatfoot.rules.features.rule import Rule, outcomes_of
from flatfoot.rules.features.trait_words import (
    CorrodeWeapon,
    LoseHead,
    ReadyReaction,
    RegrowHeads,
    SplitInTwo,
    TakeShape,
    shape_label,
)
from flatfoot.rules.hit_points import hp
from flatfoot.rules.moments.moment import head_count
from flatfoot.rules.terms import SIZES

DESTROYED_AT = 5  # the penalty of a corroded weapon
MOST_HEADS = 50
_HEADS_LOST = "#heads lost"  # in `Combatant.spent`: since it last had the chance to grow any


@follow.register
def _split(outcome: SplitInTwo, draft: FightDraft, playing: Playing) -> None:
    for who in playing.living(outcome.on, draft):
        check_room(len(draft.combatants) + 1)
        half = draft.put(_half_of(draft[who], draft))
        (other,) = draft.new_ids(1)
        twin = replace(half, id=other, number=0, letter="", nickname="", effects=(), temp=0, tally=Tally())
        draft.put(replace(twin, creature=replace(half.creature, xp=0), concentration="", joined=draft.round))
        name_copies(draft, (other,))
        draft.log(events.BecameTwo(who, other, hp(half, draft.rules) or 0))


def _half_of(who: Combatant, draft: FightDraft) -> Combatant:
    """Return one of the two."""
    creature, points = who.creature, max(1, (hp(who, draft.rules) or 0) // 2)
    overrides = replace(creature.overrides, max_hp={system_of(draft.rules).scale: points})
    size = SIZES[max(0, SIZES.index(creature.size) - 1)]
    return replace(who, creature=replace(creature, size=size, overrides=overrides), lost=0)


@follow.register
def _corrode_weapon(outcome: CorrodeWeapon, draft: FightDraft, playing: Playing) -> None:
    weapon = playing.moment.entry
    label = f"Corroded {weapon.lower() or 'weapon'}"
    test = Predicate(entry=(weapon,)) if weapon else Predicate(by=("weapon",))
    for who in playing.living(outcome.on, draft):
        earlier = [rule for effect in draft[who].effects if effect.label == label for rule in effect.rules]
        to_attack = sum(parse_dice(bonus.dice).modifier for bonus in outcomes_of(earlier, outcomes.RollBonus))
        to_damage = sum(parse_dice(more.dice).modifier for more in outcomes_of(earlier, outcomes.ExtraDamage))
        to_attack -= outcome.roll == "attack"
        to_damage -= outcome.roll == "damage"
        rules = [Rule("attack", (outcomes.RollBonus(str(to_attack)),), test=test)] if to_attack else []
        rules += [Rule("hit", (outcomes.ExtraDamage(str(to_damage)),), test=test)] if to_damage else []
        penalty = -(to_attack if outcome.roll == "attack" else to_damage)
        if penalty >= DESTROYED_AT:
            rules.append(Rule("attack", (outcomes.LogNote("that weapon is destroyed", on="me"),), test=test))
        gain_effect(draft, who, Effect(label, rules=tuple(rules)), Duration())
        draft.log(events.WeaponCorroded(penalty, outcome.roll, destroyed=penalty >= DESTROYED_AT))


@follow.register
def _ready_reaction(outcome: ReadyReaction, draft: FightDraft, playing: Playing) -> None:
    for who in playing.living(outcome.on, draft):
        regain(draft, who, {REACTION})


@follow.register
def _take_shape(outcome: TakeShape, draft: FightDraft, playing: Playing) -> None:
    for who in playing.living(outcome.on, draft):
        if (
            not lose_effects(draft, who, lambda effect: bool(effect.shape), quietly=bool(outcome.name))
            and not outcome.name
        ):
            draft.log(events.EffectActed(who, playing.name))
        if outcome.name:
            note_if_forms_forbidden(draft, who)
            true_size = draft[who].creature.size
            rules = (at("always", outcomes.DefenseBonus(outcome.armor, "armor")),) if outcome.armor else ()
            shape = Effect(shape_label(outcome.name), rules=rules, shape=Shape(outcome.size or true_size, true_size))
            gain_effect(draft, who, shape, Duration())


@follow.register
def _lose_head(outcome: LoseHead, draft: FightDraft, playing: Playing) -> None:
    for who in playing.living(outcome.on, draft):
        if heads := head_count(draft[who].creature):
            spend(draft, who, _HEADS_LOST, 1)
            draft.log(events.HeadsChanged(who, -1, heads - 1))
            if heads == 1:
                set_life_state(draft, who, "dead")
            else:
                _set_heads(draft, who, heads - 1)


@follow.register
def _regrow_heads(outcome: RegrowHeads, draft: FightDraft, playing: Playing) -> None:
    for who in playing.living(outcome.on, draft):
        heads = head_count(draft[who].creature)
        grown = min(outcome.each * draft[who].spent.get(_HEADS_LOST, 0), MOST_HEADS - heads)
        regain(draft, who, {_HEADS_LOST})
        if grown > 0:
            draft.log(events.HeadsChanged(who, grown, heads + grown))
            _set_heads(draft, who, heads + grown)
            heal(draft, (who,), Dice((), outcome.heals + outcome.heals_per_head * grown), about=who)


def _set_heads(draft: FightDraft, who: int, heads: int) -> None:
    creature = draft[who].creature
    multiattack = next(entry for entry in creature.actions if entry.routine)
    grown = replace(multiattack, routine=multiattack.routine[:1] * heads)
    draft.change(
        who, creature=replace(creature, actions=tuple(grown if e is multiattack else e for e in creature.actions))
    )
