"""Spells that are cast into a step that has been played: a counterspell before a spell, or a smite before a hit."""

from msgspec.structs import replace

from flatfoot.bestiary.spell_use import caster_of, level_of, rules_of_spell, spell_of
from flatfoot.fight import events
from flatfoot.fight.combat.settle_save import settle_save
from flatfoot.fight.command import Command
from flatfoot.fight.draft import Amendment, FightDraft
from flatfoot.fight.effects.limited_uses import spend_action
from flatfoot.fight.features.interpreter import play_candidate
from flatfoot.fight.roll_modifiers import save_moment
from flatfoot.fight.spells.casting import as_cast, source_of
from flatfoot.fight.spells.spell_checks import passes_spell_check
from flatfoot.fight.spells.spell_outcomes import play_spell
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action, Save
from flatfoot.rules.features.magic_words import FoilAttack
from flatfoot.rules.features.rule import outcomes_of
from flatfoot.rules.moments.moment import Moment, candidates
from flatfoot.rules.ruleset import RuleSet

THE_CASTING = 0  # in place of an attack's number: the amendment is to the step's spell as a whole


def spells_that_answer(who: Combatant, what: str, rules: RuleSet) -> list[Action]:
    """Return a combatant's reaction spells that answer "damage" or a "spell"."""
    source = source_of(who, rules)
    spells = ((action, spell_of(action, source)) for action in who.creature.actions if action.kind != "trait")
    return [action for action, spell in spells if spell and spell.is_reaction and answer_of(action, source) == what]


def answer_of(action: Action, source: str) -> str:
    known = rules_of_spell(action, source)
    return known.answers if known else ""


def cast_before_hit(draft: FightDraft, amendment: Amendment) -> None:
    for by, action in amendment.interrupts:
        if by in draft.combatants:
            action = _pay_for(draft, by, action)
            play_spell(draft, by, action, ())


def countered(draft: FightDraft, command: Command) -> str:
    """Play each counterspell against the command's spell. If one stops it, return the step's title."""
    amendment = next((one for one in draft.amendments if one.attack == THE_CASTING), None)
    action, caster = getattr(command, "action", None), getattr(command, "by", None)
    if not (amendment and isinstance(action, Action) and isinstance(caster, int) and caster in draft.combatants):
        return ""
    if not (spell := spell_of(action, source_of(draft[caster], draft.rules))):
        return ""
    action = as_cast(draft[caster], action, draft.rules, getattr(command, "slot", 0))
    for by, counter in (one for one in amendment.interrupts if one[0] in draft.combatants):
        counter = _pay_for(draft, by, counter)
        known = rules_of_spell(counter, source_of(draft[by], draft.rules))
        ability = known.counter_save if known else ""
        if _stops(draft, by, counter, caster, spell.name, level_of(action, spell), ability):
            keeps_slot = bool(ability)
            spend_action(draft, caster, replace(action, concentration=False, slot=0 if keeps_slot else action.slot))
            draft.used.pop()  # nothing of it is left for the GM to apply
            draft.log(events.SpellCountered(caster, spell.name))
            return f"{draft[caster].name}'s {action.name}"
    return ""


def miscast(draft: FightDraft, command: Command) -> str:
    """Play the caster's rules that can spoil the command's spell. If one does, return the step's title."""
    action, caster = getattr(command, "action", None), draft.combatants.get(getattr(command, "by", None) or 0)
    if not (isinstance(action, Action) and caster and caster.effects):
        return ""
    if not (spell := spell_of(action, source_of(caster, draft.rules))):
        return ""
    takes_action = spell.is_quick and not spell.is_reaction and "bonus" not in spell.lines["Casting Time"].lower()
    facts = {"spell": True, "somatic": spell.has_component("S"), "action": takes_action}
    moment = Moment("use", caster, means=frozenset(word for word, is_so in facts.items() if is_so), entry=spell.name)
    for one in [one for one in candidates(draft.fight, moment) if outcomes_of([one.held.rule], FoilAttack)]:
        play_candidate(draft, one, moment)
    if not (lost := next((event for event in draft.events if isinstance(event, events.SpellLost)), None)):
        return ""
    if not lost.delayed:
        action = as_cast(caster, action, draft.rules, getattr(command, "slot", 0))
        spend_action(draft, caster.id, replace(action, concentration=False))
        draft.used.pop()  # nothing of it is left for the GM to apply
    return f"{caster.name}'s {action.name}"


def _pay_for(draft: FightDraft, by: int, action: Action) -> Action:
    action, source = as_cast(draft[by], action, draft.rules), draft.source
    spend_action(draft, by, action)
    draft.log(events.ActionUsed(by, action.name))
    draft.source = source
    return action


def _stops(draft: FightDraft, by: int, counter: Action, caster: int, name: str, level: int, ability: str) -> bool:
    """The caster saves against it if its edition says so, and otherwise the two levels decide."""
    if ability:
        save = Save(ability, caster_of(draft[by].creature, draft.rules.game).dc, magical=True)
        moment = save_moment(draft[caster], save, frozenset(["spell"]), draft[by], counter.name)
        return not settle_save(draft, save, moment).passed
    own = spell_of(counter, source_of(draft[by], draft.rules))
    return bool(own and level <= level_of(counter, own)) or passes_spell_check(draft, by, name, level)
