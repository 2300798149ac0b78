"""Which of the selected combatants an action goes to. The selection outlasts a turn, so it may be the last attack's."""

from collections.abc import Sequence

from flatfoot.bestiary import catalog
from flatfoot.bestiary.spell_use import rules_of_spell, rules_of_use
from flatfoot.fight.spells.use_outcomes import needs_target
from flatfoot.fight.state import Fight
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.effect import ready_made


def selected_targets(by: Combatant, action: Action | None, selected: Sequence[int], fight: Fight) -> tuple[int, ...]:
    """Return the selected other than the user. A helpful spell goes to those on its caster's side, the caster too."""
    present = [fight.combatants[who] for who in selected if who in fight.combatants]
    source = by.creature.source or fight.rules.game.source
    known = rules_of_spell(action, source) if action else None
    if known and (known.anyone or any(part.other and part.other.ally for r in known.saves for part in r.predicates())):
        return tuple(who.id for who in present)
    if action and not (known and (known.harmful or known.zone or known.attack)) and is_helpful_spell(action, source):
        return tuple(who.id for who in present if who.friendly == by.friendly)
    return tuple(who.id for who in present if who.id != by.id)


def is_helpful_spell(action: Action, source: str) -> bool:
    """Return whether it rolls nothing, and heals or has a helpful effect, a willing target or a range of Self."""
    if rules_of_use(action, source, "use"):
        return not action.rolls and not needs_target(action, source)
    if action.kind != "spell" or action.rolls:
        return False
    if made := ready_made().get(action.name.casefold()):
        return not made.harmful
    spell = catalog.spell(action.name, source)
    return spell is not None and (spell.lines.get("Range", "").startswith("Self") or " willing " in spell.text)


def takes_targets(action: Action, source: str) -> bool:
    """Return whether the selection can matter to a spell. It does not to one whose outcomes all fall on its caster."""
    changes = [outcome for rule in rules_of_use(action, source, "use") for outcome in rule.then]
    known = rules_of_spell(action, source)
    if action.rolls or not changes or (known and (known.attack or (known.choices and known.anyone))):
        return True
    return any(getattr(outcome, "on", "other") != "me" for outcome in changes)
