"""Making a spell ready to cast: its caster's numbers, the slot that it takes, and whom it can take."""

from msgspec.structs import replace

from flatfoot.bestiary.spell_use import (
    HIGHEST_SLOT,
    level_of,
    rules_of_spell,
    spell_of,
    with_choice,
    with_numbers,
    with_slot,
)
from flatfoot.bestiary.spells import Spell
from flatfoot.fight import events
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.limited_uses import slots_left
from flatfoot.fight.effects.wards import is_foiled, note_if_harm_forbidden
from flatfoot.fight.roll_modifiers import sparing_rule, targeted_by
from flatfoot.fight.spells.zones import not_yet_reached
from flatfoot.fight.state import Fight
from flatfoot.phrases import listed
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.character_classes import bx_class
from flatfoot.rules.moments.moment import Moment, holds
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet
from flatfoot.rules.spells.cast_rules import raised_rules
from flatfoot.rules.spells.granted_actions import granting_spell
from flatfoot.rules.spells.spell_rules import Zone


def source_of(who: Combatant, rules: RuleSet) -> str:
    """Return the book whose spells a combatant casts."""
    return who.creature.source or rules.game.source


def as_cast(who: Combatant, action: Action, rules: RuleSet, slot: int = 0, choice: str = "") -> Action:
    """Return the action as it is cast now: with this slot, or else the lowest that is left. Any other is unchanged."""
    action = with_choice(action, source_of(who, rules), choice) if choice else action
    takes_slot = action.slot and not (action.uses or action.recharge)
    left = [level for level in slots_left(who) if level >= (slot or action.slot)] if takes_slot else []
    if slot and left and slot not in left:
        others = listed([str(level) for level in left], "or")
        raise Refusal(f"{who.name} has no slot of level {slot} left. Cast it with one of level {others}.")
    if not slot and left and left[0] > action.slot:
        spell = spell_of(action, source_of(who, rules))
        slot = max(left[0], level_of(action, spell) if spell else 0)
    action = with_slot(action, who.creature, rules.game, slot) if slot else action
    if action.kind == "trait" and action.slot > 1 and not spell_of(action, source_of(who, rules)):
        return replace(action, rules=raised_rules(action.rules, action.name, action.slot - 1))  # it takes any slot
    return with_numbers(action, who.creature, rules.game)


def slot_choices(who: Combatant, action: Action, rules: RuleSet) -> dict[int, int | None]:
    """Return the levels at which a spell can be cast, with the slots left of each, or None if nobody has said."""
    spell = spell_of(action, source_of(who, rules))
    if not action.slot or action.uses or action.recharge:
        return {}
    lowest = level_of(action, spell) if spell else action.slot
    if not any(slots := who.creature.slots):
        return dict.fromkeys(range(lowest, HIGHEST_SLOT + 1))
    rested = {level: most for level, most in enumerate(slots, 1) if most and level >= lowest}
    return {level: max(0, most - who.spent.get(f"#slot {level}", 0)) for level, most in rested.items()}


def levels_above(action: Action, source: str) -> int:
    """Return how many levels above its own an action casts its spell."""
    spell = spell_of(action, source)
    return level_of(action, spell) - spell.level if spell else 0


def likely_caster(fight: Fight, picked: Combatant, spell: Spell) -> Combatant:
    """Return who casts when one of the acting side was picked, which may have been as the spell's target.

    It is that one if it has the spell or none of them does, or else one who has it and has yet to act.
    """
    able = [who for who in fight.combatants.values() if fight.acting(who) and who.up and _has_spell(who, spell, fight)]
    if not able or picked in able:
        return picked
    return min(able, key=lambda who: (who.has_used_action(fight.round), who.id != fight.turn))


def _has_spell(who: Combatant, spell: Spell, fight: Fight) -> bool:
    """Return whether it is in the stat block or, in B/X, on the class's list, which stands in place of a school."""
    source, class_list = source_of(who, fight.rules), bx_class(who.creature.class_name).spells
    on_list = class_list and class_list in spell.school.casefold()
    return bool(on_list) or any(spell_of(action, source) == spell for action in who.creature.actions)


def spell_affects(fight: Fight, caster: Combatant, action: Action, target: Combatant) -> bool:
    """Return whether the target is of a kind that the action's spell works on. An action that is no spell passes."""
    spell = rules_of_spell(action, source_of(caster, fight.rules))
    return not spell or holds(spell.affects, caster, target, Moment("use", caster), fight)


def affected(draft: FightDraft, by: int, action: Action, targets: tuple[int, ...]) -> tuple[int, ...]:
    """Return the targets that an action's spell does not spare, and log the others. More than it takes are noted."""
    source = source_of(draft[by], draft.rules)
    spell, caster = rules_of_spell(action, source), draft[by]
    most = spell.targets + spell.targets_per_slot * levels_above(action, source) if spell else 0
    if 0 < most < len(set(targets)):
        draft.log(events.TooManyTargets(by, action.name, most))
    reached, is_area = [], _is_area(caster, action, source)
    for who in targets:
        targeted = targeted_by(draft.fight, caster, action, draft[who])
        if action.rolls or "damaging" in targeted.means:
            note_if_harm_forbidden(draft, by, who)
        ward = sparing_rule(draft.fight, targeted)
        if ward or not spell_affects(draft.fight, caster, action, draft[who]):
            draft.log(events.Unaffected(who, action.name))
        else:
            reached.append(who)
        if ward:
            draft.log(events.RuleApplied(ward))
        if is_foiled(draft, replace(targeted, means=targeted.means | {"area"}) if is_area else targeted):
            reached = [other for other in reached if other != who]
    if zone := zone_of(caster, action, source):
        return not_yet_reached(draft, by, action, zone, tuple(reached), entering=spell is None)
    return tuple(reached)


def zone_of(caster: Combatant, action: Action, source: str) -> Zone | None:
    """Return the zone that an action casts, or by which it lets someone walk in."""
    granted = granting_spell(caster, action.name)
    is_entry = granted and granted.cause == action.name
    spell = rules_of_spell(Action(action.name, "spell") if is_entry else action, source)
    return spell.zone if spell else None


def _is_area(caster: Combatant, action: Action, source: str) -> bool:
    """Return whether an action, or the lasting spell that grants it, fills an area instead of picking its targets."""
    granted = granting_spell(caster, action.name)
    spell = rules_of_spell(Action(granted.cause, "spell") if granted else action, source)
    if spell and (spell.zone or spell.pool or spell.anyone or (granted and action.save and not spell.targets)):
        return True
    return bool(action.save and action.save.area)
