"""What an entry needs of its targets, and those of its rules that neither its attack roll nor its save sets off."""

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.features.interpreter import play_candidate
from flatfoot.fight.state import Fight
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.features.predicate import Predicate
from flatfoot.rules.features.rule import MakeSave, Rule
from flatfoot.rules.held_rules import HeldRule
from flatfoot.rules.moments.moment import Candidate, Moment, holds
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.spells.granted_actions import is_spell_magic


def unmet_need(by: Combatant, action: Action, target: Combatant, fight: Fight) -> str:
    """Return the words for what an entry needs and does not have against this target, or ""."""
    moment = Moment("use", by, target, entry=action.name)
    return next((need.says for need in action.needs if not holds(need.test, by, target, moment, fight)), "")


def unmet_own_need(by: Combatant, action: Action, fight: Fight) -> str:
    """Return the words for what an entry needs and does not have whoever its target is, such as a form, or ""."""
    own = (need for need in action.needs if not any(map(_depends_on_target, need.test.parts())))
    return unmet_need(by, replace(action, needs=tuple(own)), by, fight)


def _depends_on_target(test: Predicate) -> bool:
    return bool(test.other or test.near or (test.me and (test.me.room or test.me.given)))


def refuse_heading(by: Combatant, action: Action, targets: tuple[int, ...]) -> None:
    """Refuse an entry that stands for one of several spells, if it would spend a use and cast nothing."""
    steps = by.creature.routine_steps(action)
    if steps and not targets and all(step.kind == "spell" for step in steps):
        raise Refusal(f"{action.name} needs a target, which may be its caster.")
    spells = [one.name for one in by.creature.actions if one.kind == "spell" and one.pool == action.name]
    if spells and not (action.rolls or action.rules or action.routine):
        raise Refusal(f"{action.name} casts a spell, so use that instead. The choices are: {', '.join(spells)}.")


def fitting_targets(
    draft: FightDraft, by: int, action: Action, targets: tuple[int, ...], *, anyway: bool
) -> tuple[int, ...]:
    """Return the targets that are what an entry needs, and log the others. It is refused if none is."""
    unmet = {who: need for who in targets if (need := unmet_need(draft[by], action, draft[who], draft.fight))}
    need = next(iter(unmet.values()), "") if targets else unmet_own_need(draft[by], action, draft.fight)
    if not need:
        return targets
    if anyway:
        draft.log(events.NeedUnmet(action.name, need))
        return targets
    if unmet.keys() == set(targets):
        raise Refusal(f"{action.name} needs {need}. “Anyway” overrules that.")
    for who in unmet:
        draft.log(events.Unaffected(who, action.name))
    return tuple(who for who in targets if who not in unmet)


def is_own_save(rule: Rule) -> bool:
    """Return whether a rule says what follows from the save that its entry asks for."""
    return rule.when == "use" and bool(rule.then) and isinstance(rule.then[0], MakeSave)


def play_side_rules(draft: FightDraft, by: int, action: Action, targets: tuple[int, ...]) -> None:
    """Play the other `use` rules of an entry that has a save or a routine."""
    if action.kind != "spell" and not is_spell_magic(action):
        for target in dict.fromkeys(targets):
            rules = [rule for rule in action.rules if rule.when == "use" and not is_own_save(rule)]
            _play(draft, action, rules, Moment("use", draft[by], draft[target], entry=action.name))


def play_hit_rules(draft: FightDraft, by: int, action: Action, target: int, amount: int = 0) -> None:
    """Play the `hit` rules of an entry that makes no attack roll of its own, as a swallow does that follows a bite."""
    if by in draft.combatants and target in draft.combatants:
        rules = [rule for rule in action.rules if rule.when == "hit"]
        _play(draft, action, rules, Moment("hit", draft[by], draft[target], entry=action.name, amount=amount))


def _play(draft: FightDraft, action: Action, rules: list[Rule], moment: Moment) -> None:
    for rule in rules:
        play_candidate(draft, Candidate(HeldRule(action.name, rule, action), moment.who, moment.other), moment)
