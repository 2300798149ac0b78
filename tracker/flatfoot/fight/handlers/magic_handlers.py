"""What the words in magic_words.py, `summon` and `form` do to the fight."""

from functools import partial

from msgspec.structs import replace

from flatfoot.bestiary import catalog
from flatfoot.fight import events
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.forms import TakeForm, leave_form
from flatfoot.fight.effects.remove_effects import lose_effects
from flatfoot.fight.features.interpreter import Playing, follow
from flatfoot.fight.rolls import RollRequest
from flatfoot.fight.roster.add_combatants import add_combatants
from flatfoot.fight.spells.spell_checks import passes_spell_check
from flatfoot.rules.combatant import Combatant, Summons
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.effect import Effect
from flatfoot.rules.features.magic_words import DispelSpells, FoilAttack
from flatfoot.rules.features.outcomes import AssumeForm, SummonCreatures


@follow.register
def _foil(_: FoilAttack, draft: FightDraft, playing: Playing) -> None:
    draft.log(events.Foiled(playing.me, playing.name))


@follow.register
def _dispel(outcome: DispelSpells, draft: FightDraft, playing: Playing) -> None:
    for who in playing.living(outcome.on, draft):
        spells = {_spell_behind(effect, draft) for effect in draft[who].effects} - {None}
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
    summons = Summons(owner.id, owner.concentration if playing.holder == owner.id else "")
    copy = Combatant(0, _bundled(outcome.creature, draft), "ally" if owner.friendly else "enemy", summons=summons)
    if outcome.after_me:
        copy = replace(copy, initiative=owner.initiative, rank=owner.rank)
    if count > 0:
        draft.log(events.Summoned(owner.id, summons.spell))
        add_combatants(draft, [copy] * count)


@follow.register
def _form(outcome: AssumeForm, draft: FightDraft, playing: Playing) -> None:
    for who in playing.living(outcome.on, draft):
        if outcome.creature:
            TakeForm(who, _bundled(outcome.creature, draft)).apply(draft)
        else:
            leave_form(draft, who)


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


def _comes_from(spell: tuple[int, str], draft: FightDraft, effect: Effect) -> bool:
    return _spell_behind(effect, draft) == spell
