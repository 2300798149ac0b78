"""What a spell leaves on its targets: a ready-made effect such as Shield or Faerie fire, or armor."""

import re

from msgspec.structs import replace

from flatfoot.bestiary import catalog
from flatfoot.fight import events
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.apply_effects import gain_effect
from flatfoot.fight.effects.durations import Duration
from flatfoot.fight.facts.set_facts import with_facts
from flatfoot.fight.state import Fight
from flatfoot.rules.creatures.action import Action, Save
from flatfoot.rules.creatures.gear import armors
from flatfoot.rules.editions import Edition
from flatfoot.rules.effect import ready_made
from flatfoot.rules.ruleset import RuleSet

_MINUTES = re.compile(r"\b(\d{1,3}) minute")


def give_spell_effect(
    draft: FightDraft, by: int | None, spell: Action, bearers: tuple[int, ...], save: Save | None = None
) -> None:
    """Give the outcome of a spell that has been paid for. One that the program does not know leaves nothing.

    `save` is made at the end of each of a bearer's turns, to end it.
    """
    name = _spell_name(spell)
    if made := ready_made().get(name):
        effect = replace(made.effect, holder=holder_of(spell, by, draft.rules), save=save)
        draft.source = by or draft.source
        for who in bearers:
            gain_effect(draft, who, effect, Duration(made.rounds, made.until))
    elif name in armors():
        _put_on_armor(draft, bearers[0], name)


def spell_bearers(by: int, action: Action, targets: tuple[int, ...], fight: Fight) -> tuple[int, ...]:
    """Return who gains the effect of a spell that rolls nothing: its targets, or the caster if its range is Self."""
    name = _spell_name(action)
    if action.rolls or (name not in ready_made() and name not in armors()):
        return ()
    spell = catalog.spell(name, fight.combatants[by].creature.source or fight.rules.game.source)
    on_itself = not targets or (spell and spell.lines.get("Range", "").startswith("Self"))
    return (by,) if on_itself else targets


def usual_duration(action: Action, game: Edition) -> Duration:
    """Return the longest that a condition ended by a later save can last: the minutes in its text."""
    if not (action.save and action.save.repeats):
        return Duration()

    spell = catalog.spell(action.name, game.source) if action.kind == "spell" else None
    minutes = _MINUTES.search(spell.lines.get("Duration", "") if spell else action.text)
    return Duration(10 * int(minutes[1]) if minutes else 0)


def holder_of(action: Action | None, by: int | None, rules: RuleSet) -> int | None:
    """Whose concentration keeps up what the action brings."""
    return by if action and action.concentration and rules.game.concentration else None


def _spell_name(action: Action) -> str:
    return action.name.casefold() if action.kind == "spell" else ""


def _put_on_armor(draft: FightDraft, who: int, armor: str) -> None:
    wearer = draft[who]
    if draft.rules.game.armor(wearer.creature):
        draft.log(events.AlreadyArmored(who, wearer.creature.armor or ""))
        return
    if wearer.creature.unnamed:  # or the spell would only explain the AC that was called without it
        draft.put(with_facts(wearer, (("armor", "none"),), draft.rules))
    draft.put(with_facts(draft[who], (("armor", armor),), draft.rules))
    draft.log(events.Mentioned(who))
    draft.log(events.FactsChanged((("armor", armor),)))
