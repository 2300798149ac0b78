"""What the words in magic_words.py, `summon` and `form` do to the fight."""

from functools import partial

from msgspec.structs import replace

from flatfoot.bestiary import catalog
from flatfoot.bestiary.spell_blocks import SpellBlock, spell_block
from flatfoot.bestiary.spell_use import rules_of_spell
from flatfoot.fight import events
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.afflictions import Cause, afflict
from flatfoot.fight.effects.forms import TakeForm, leave_form
from flatfoot.fight.effects.remove_effects import lose_effects
from flatfoot.fight.features.interpreter import Playing, follow, follow_all
from flatfoot.fight.initiative.rolling import rank_after
from flatfoot.fight.remove_combatants import Remove
from flatfoot.fight.rolls import RollRequest
from flatfoot.fight.roster.add_combatants import add_combatants
from flatfoot.fight.spells.spell_checks import passes_spell_check, wins_contest
from flatfoot.rules.combatant import Combatant, Summons
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.effect import Effect
from flatfoot.rules.features.magic_words import BindWeapon, DispelSpells, FoilAttack, GrowDamage
from flatfoot.rules.features.outcomes import AssumeForm, SummonCreatures, TakeDamage
from flatfoot.rules.features.rule import Contest, Outcome, rewritten
from flatfoot.rules.spells.cast_rules import with_more_dice, with_weapon


@follow.register
def _foil(outcome: FoilAttack, draft: FightDraft, playing: Playing) -> None:
    if playing.moment.when == "use":
        draft.log(events.SpellLost(playing.me, playing.moment.entry, playing.name, outcome.delays))
    else:
        draft.log(events.Foiled(playing.me, playing.name))


@follow.register
def _contest(outcome: Contest, draft: FightDraft, playing: Playing) -> None:
    for who in playing.living("other", draft):
        has_won = wins_contest(draft, playing.me, who, outcome.check)
        follow_all(outcome.then if has_won else outcome.otherwise, draft, replace(playing, others=(who,)))


@follow.register
def _grow(outcome: GrowDamage, draft: FightDraft, playing: Playing) -> None:
    def more(one: Outcome) -> Outcome:
        return (
            replace(one, dice=with_more_dice(one.dice, parse_dice(outcome.dice)))
            if isinstance(one, TakeDamage)
            else one
        )

    def grown(effect: Effect) -> Effect:
        grant = effect.grant and replace(effect.grant, rules=tuple(rewritten(one, more) for one in effect.grant.rules))
        return replace(effect, grant=grant, rules=tuple(rewritten(one, more) for one in effect.rules))

    if own := playing.held.effect:
        effects = draft[playing.me].effects
        draft.change(playing.me, effects=tuple(grown(one) if one.label == own.label else one for one in effects))
        draft.log(events.EffectActed(playing.me, playing.name))
        draft.log(events.RuleApplied(f"+{outcome.dice}"))


@follow.register
def _bind_weapon(outcome: BindWeapon, draft: FightDraft, playing: Playing) -> None:
    own, moment = playing.held.effect, playing.moment
    if own:
        bound = replace(own, rules=with_weapon(own.rules, moment.weapon, moment.entry), note=moment.entry)
        draft.change(playing.me, effects=tuple(bound if one == own else one for one in draft[playing.me].effects))
        draft.log(events.EffectActed(playing.me, playing.name))
        draft.log(events.RuleApplied(f"on its {moment.entry}"))


@follow.register
def _dispel(outcome: DispelSpells, draft: FightDraft, playing: Playing) -> None:
    for who in playing.living(outcome.on, draft):
        spells = {_spell_behind(effect, draft) for effect in draft[who].effects} - {None}
        spells = {spell for spell in spells if spell and not _is_proof(spell, draft)}
        if not spells:
            draft.log(events.Unaffected(who, playing.name))
        for spell in sorted(filter(None, spells)):
            level, name = spell
            if level <= outcome.level or passes_spell_check(draft, playing.me, name, level):
                lose_effects(draft, who, partial(_comes_from, spell, draft))


@follow.register
def _summon(outcome: SummonCreatures, draft: FightDraft, playing: Playing) -> None:
    owner, dice = draft[playing.me], parse_dice(outcome.count)
    count = dice.modifier
    if dice.groups:
        count = draft.dice.roll(RollRequest("summons", owner, f"{playing.name}: roll {dice}", dice)).value(dice)
    summons = Summons(owner.id, owner.concentration if outcome.held or playing.holder == owner.id else "")
    count //= max(1, outcome.counts_as)
    block = spell_block(outcome.creature)
    creature = (
        block.creature(outcome.creature, owner, outcome.level, draft.rules)
        if block
        else _bundled(outcome.creature, draft)
    )
    summons = replace(summons, follows=outcome.after_me, stays=outcome.stays or bool(block and block.stays))
    if block and block.only_one:
        _dismiss(draft, owner.id, block)
    copy = Combatant(0, creature, "ally" if owner.friendly else "enemy", summons=summons, concealed=owner.concealed)
    if outcome.after_me:
        copy = replace(copy, initiative=owner.initiative, rank=rank_after(draft, owner))
    if count > 0:
        draft.log(events.Summoned(owner.id, summons.spell))
        for who in add_combatants(draft, [copy] * count):
            afflict(draft, who, block.effects if block else (), Cause(playing.name, owner.id))


def _dismiss(draft: FightDraft, owner: int, block: SpellBlock) -> None:
    """Remove those that the owner has summoned with this stat block before."""
    own = (who for who in draft.combatants.values() if who.summons and who.summons.owner == owner)
    if earlier := tuple(who.id for who in own if who.creature.name in block.forms):
        Remove(earlier).apply(draft)


@follow.register
def _form(outcome: AssumeForm, draft: FightDraft, playing: Playing) -> None:
    for who in playing.living(outcome.on, draft):
        if outcome.creature:
            TakeForm(who, _bundled(outcome.creature, draft)).apply(draft)
        else:
            leave_form(draft, who)
            lose_effects(draft, who, lambda effect: effect.shape is not None)


def _bundled(name: str, draft: FightDraft) -> Creature:
    return catalog.load(catalog.find(name, draft.rules.game.source))


def _spell_behind(effect: Effect, draft: FightDraft) -> tuple[int, str] | None:
    """Return the level and the name of the spell that gave an effect. One given by hand is known by its label."""
    if effect.spell_level is not None:
        return effect.spell_level, effect.cause
    holder = draft.combatants.get(effect.holder or 0)
    name = holder.concentration if holder else "" if effect.condition or effect.cause else effect.label
    spell = catalog.spell(name, draft.rules.game.source) if name else None
    return (spell.level, spell.name) if spell else None


def _is_proof(spell: tuple[int, str], draft: FightDraft) -> bool:
    known = rules_of_spell(Action(spell[1], "spell"), draft.rules.game.source)
    return bool(known and known.dispel_proof)


def _comes_from(spell: tuple[int, str], draft: FightDraft, effect: Effect) -> bool:
    return _spell_behind(effect, draft) == spell
