"""The steps of a Multiattack: the usual ones or those that the GM picks, and which of them cannot be made."""

from collections.abc import Sequence

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.limited_uses import is_ready
from flatfoot.fight.features.entry_rules import unmet_need, unmet_own_need
from flatfoot.fight.rolls import RollRequest
from flatfoot.phrases import listed
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.routine import Routine, RoutineStep
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.held_rules import forbidden_by
from flatfoot.rules.refusal import Refusal


def multiattack_steps(who: Combatant, action: Action) -> list[Action]:
    """Return the usual attacks of a multiattack, or the rays of a spell, each of which needs one target."""
    if action.rays:
        return [Action(action.name, text=action.text, attack=action.attack)] * action.rays
    return who.creature.routine_steps(action)


def routines_of(who: Combatant, action: Action) -> tuple[Routine, ...]:
    """Return every routine that an entry allows. One whose text was not wholly read has only its usual steps."""
    names = {name for routine in action.routines for step in routine.steps for name in step.choices}
    if names and all(map(who.creature.action, names)):
        return action.routines
    steps = tuple(RoutineStep((step.name,)) for step in multiattack_steps(who, action))
    return (Routine(steps),) if steps else ()


def steps_to_make(draft: FightDraft, who: Combatant, action: Action, picked: Sequence[str]) -> list[Action]:
    """Return the entries that the GM has picked, if a routine allows them, or else the usual ones."""
    routines = routines_of(who, action)
    if picked and not action.rays:
        allowing = [routine for routine in routines if routine.allows(picked)]
        if not allowing:
            raise Refusal(f"{action.name} does not allow {listed(list(picked))}. {action.text}".strip())
        closest = next((routine for routine in allowing if len(routine.steps) == len(picked)), allowing[0])
        thrown = {name for step in closest.steps if step.ranged for name in step.choices}
        steps = filter(None, map(who.creature.action, picked))
        return [_as_ranged(step) if step.name in thrown else step for step in steps]
    if routines and routines[0].in_turn:
        names = routines[0].usual
        return list(filter(None, [who.creature.action(names[min(who.spent.get(action.name, 0), len(names) - 1)])]))
    if not (routines and routines[0].count):
        return [_in_its_form(draft, who, step, routines) for step in multiattack_steps(who, action)]
    dice = parse_dice(routines[0].count)
    request = RollRequest("attacks", who, f"{who.name}: {dice} for its number of attacks", dice, ("shown",))
    return list(filter(None, map(who.creature.action, routines[0].usual[: draft.dice.roll(request).value(dice)])))


def _in_its_form(draft: FightDraft, who: Combatant, usual: Action, routines: Sequence[Routine]) -> Action:
    """Return a usual step, or if its maker's form bars it, the first other choice that every such step allows."""
    if not (routines and usual.needs and unmet_own_need(who, usual, draft.fight)):
        return usual
    steps = [step.choices for step in routines[0].steps if step.choices[0] == usual.name]
    others = (who.creature.action(name) for one in steps for name in one if all(name in other for other in steps))
    return next((one for one in others if one and not unmet_own_need(who, one, draft.fight)), usual)


def _as_ranged(step: Action) -> Action:
    if not step.attack or "ranged" in step.forms:
        return step
    return replace(step, attack=replace(step.attack, forms=(*step.attack.forms, "ranged")))


def is_area_step(who: Combatant, step: Action) -> bool:
    """Return whether a step is an area, or only stands for one, as a sphinx's Roar does."""
    return all(one.save and one.save.area for one in multiattack_steps(who, step) or [step])


def is_held_back(draft: FightDraft, by: int, action: Action, step: Action, target: int, earlier: set[int]) -> bool:
    """Return whether a step cannot be made now against this target, and log why. `earlier` are the targets so far."""
    elsewhere = (one for routine in action.routines for one in routine.steps if one.elsewhere)
    if not is_ready(draft[by], step):
        draft.log(events.EntryLeftOut(by, step.name, "it has none left"))
    elif target in earlier and any(step.name in one.choices for one in elsewhere):
        draft.log(events.EntryLeftOut(by, step.name, "that needs another target"))
    elif need := unmet_need(draft[by], step, draft[target], draft.fight):
        draft.log(events.EntryLeftOut(by, step.name, f"it needs {need}"))
    elif earlier and step.attack and (slowed := forbidden_by(draft[by], "multiattack", draft.rules)):
        draft.log(events.EntryLeftOut(by, step.name, f"{slowed} allows one attack"))
    else:
        return False
    return True
