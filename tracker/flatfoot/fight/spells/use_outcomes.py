"""Plays the rules of a spell or an action that has been paid for."""

from flatfoot.bestiary.spell_use import is_cast_on_itself, level_of, rules_of_use, spell_of
from flatfoot.fight import events
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.features.interpreter import Playing, play_candidate, reachable, run
from flatfoot.fight.spells.casting import affected, source_of
from flatfoot.fight.spells.spell_effects import give_spell_effect, has_spell_effect, holder_of
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.effect import ready_made
from flatfoot.rules.features import outcomes
from flatfoot.rules.features.common_rules import NO_HEALING
from flatfoot.rules.features.old_school_words import TurnUndead
from flatfoot.rules.features.rule import GiveEffect, MakeSave, Outcome, walk
from flatfoot.rules.held_rules import HeldRule
from flatfoot.rules.moments.moment import Candidate, Moment, holds
from flatfoot.rules.refusal import Refusal

_HARMFUL = (outcomes.TakeDamage, outcomes.SufferDrain, outcomes.WearArmor, MakeSave, TurnUndead)


def play_use(draft: FightDraft, by: int, action: Action, targets: tuple[int, ...]) -> None:
    """Play an action that asks for neither an attack roll nor a save. With no target, a helpful one is its user's."""
    source = source_of(draft[by], draft.rules)
    spell, rules = spell_of(action, source), [rule for rule in action.rules if rule.when == "use"]
    if not rules and not has_spell_effect(action, source):
        return
    if spell and is_cast_on_itself(action) and not needs_target(action, source):
        targets = (by,)
    if not targets and needs_target(action, source):
        raise Refusal(f"{action.name} needs a target.")
    targets = affected(draft, by, action, targets or (by,))
    if rules:
        play_use_rules(draft, by, action, targets)
    elif targets:
        give_spell_effect(draft, by, action, targets)


def needs_target(action: Action, source: str) -> bool:
    """Return whether an action that rolls nothing is meant for someone other than its user."""
    rules = (rule for rule in rules_of_use(action, source, "use") if not rule.each)
    return any(_harms_the_other(outcome) for rule in rules for outcome in walk(rule.then))


def play_use_rules(draft: FightDraft, by: int, action: Action, targets: tuple[int, ...]) -> None:
    """Play each `use` rule of an action, as `as_cast` gives it, on those of its targets for which it holds."""
    spell = spell_of(action, source_of(draft[by], draft.rules))
    moment = Moment("use", draft[by], entry=action.name, level=level_of(action, spell) if spell else None)
    unaffected = dict.fromkeys(targets)
    for rule in (rule for rule in action.rules if rule.when == "use" and by in draft.combatants):
        present = (draft[who] for who in targets if who in draft.combatants)
        reached = tuple(who.id for who in present if holds(rule.test, draft[by], who, moment, draft.fight))
        others = reachable(draft, rule, by, moment) if rule.each else reached
        if rule.optional:
            is_aimed = bool(targets) and any(getattr(change, "on", "") == "other" for change in rule.changes)
            for other in [draft[who] for who in reached] if is_aimed else [None]:
                play_candidate(draft, Candidate(HeldRule(action.name, rule, action), draft[by], other), moment)
            unaffected = {}
        elif others:
            held, holder = HeldRule(action.name, rule, action), holder_of(action, by, draft.rules)
            unaffected = {who: None for who in unaffected if who not in reached and not rule.each}
            run(draft, Playing(held, by, others, moment, holder))
    for who in unaffected:
        draft.log(events.Unaffected(who, action.name))


def _harms_the_other(outcome: Outcome) -> bool:
    if isinstance(outcome, GiveEffect) and outcome.on == "other":
        made = ready_made().get(outcome.label.casefold())
        stops_healing = NO_HEALING.then in (rule.then for rule in outcome.rules)
        return made.harmful if made else stops_healing or bool(set(outcome.conditions) - {"invisible"})
    kills = isinstance(outcome, outcomes.SetLifeState) and outcome.state == "dead"
    return (kills or isinstance(outcome, _HARMFUL)) and getattr(outcome, "on", "") == "other"
