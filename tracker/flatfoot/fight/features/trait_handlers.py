"""The handlers of the words in trait_words.py."""

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.apply_effects import gain_effect
from flatfoot.fight.effects.durations import Duration
from flatfoot.fight.effects.limited_uses import REACTION, regain
from flatfoot.fight.features.interpreter import Playing, follow
from flatfoot.fight.roster.add_combatants import name_copies
from flatfoot.fight.state import check_room
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.combatant import Combatant, Tally
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.effect import Effect
from flatfoot.rules.features import outcomes
from flatfoot.rules.features.predicate import Predicate
from flatfoot.rules.features.rule import Rule, outcomes_of
from flatfoot.rules.features.trait_words import CorrodeWeapon, ReadyReaction, SplitInTwo
from flatfoot.rules.hit_points import hp
from flatfoot.rules.terms import SIZES

DESTROYED_AT = 5  # the penalty of a corroded weapon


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
        gain_effect(draft, who, Effect(label, rules=tuple(rules)), Duration())
        penalty = -(to_attack if outcome.roll == "attack" else to_damage)
        draft.log(events.WeaponCorroded(penalty, outcome.roll, destroyed=penalty >= DESTROYED_AT))


@follow.register
def _ready_reaction(outcome: ReadyReaction, draft: FightDraft, playing: Playing) -> None:
    for who in playing.living(outcome.on, draft):
        regain(draft, who, {REACTION})
