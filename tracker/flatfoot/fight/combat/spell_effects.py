"""What a spell leaves on its targets: a ready-made effect such as Shield or Faerie fire, or armor."""

import re

from msgspec.structs import replace

from flatfoot.fight.command import Command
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


class GiveSpellEffect(Command, frozen=True):
    """The outcome of a spell that has been paid for. One that the program does not know leaves nothing."""

    by: int | None
    spell: Action
    bearers: tuple[int, ...]
    save: Save | None = None  # made at the end of each of a bearer's turns, to end it

    def apply(self, draft: FightDraft) -> str:
        name = _spell_name(self.spell)
        if made := ready_made().get(name):
            effect = replace(made.effect, holder=holder_of(self.spell, self.by, draft.rules), save=self.save)
            draft.source = self.by or draft.source
            for who in self.bearers:
                gain_effect(draft, who, effect, Duration(made.rounds, made.until))
        elif name in armors():
            _clothe(draft, self.bearers[0], name)
        return self.spell.name


def effect_of(by: int, action: Action, targets: tuple[int, ...], fight: Fight) -> GiveSpellEffect | None:
    """On the targets, or on the caster if it has none or its range is Self. A spell that rolls has its own outcome."""
    name = _spell_name(action)
    if action.rolls or (name not in ready_made() and name not in armors()):
        return None
    from flatfoot.bestiary import catalog

    spell = catalog.spell(name, fight.combatants[by].creature.source or fight.rules.game.source)
    on_itself = not targets or (spell and spell.lines.get("Range", "").startswith("Self"))
    return GiveSpellEffect(by, action, (by,) if on_itself else targets)


def usual_duration(action: Action, game: Edition) -> Duration:
    """Conditions that a later save ends last at most the minutes of their spell or entry."""
    if not (action.save and action.save.repeats):
        return Duration()
    from flatfoot.bestiary import catalog

    spell = catalog.spell(action.name, game.source) if action.kind == "spell" else None
    minutes = _MINUTES.search(spell.lines.get("Duration", "") if spell else action.text)
    return Duration(10 * int(minutes[1]) if minutes else 0)


def holder_of(action: Action | None, by: int | None, rules: RuleSet) -> int | None:
    """Whose concentration keeps up what the action brings."""
    return by if action and action.concentration and rules.game.concentration else None


def _spell_name(action: Action) -> str:
    return action.name.casefold() if action.kind == "spell" else ""


def _clothe(draft: FightDraft, who: int, armor: str) -> None:
    wearer = draft[who]
    if draft.rules.game.armor(wearer.creature):
        draft.say("about", who=wearer.name, what=f"wears {wearer.creature.armor} already")
        return
    if wearer.creature.unnamed:  # or the spell would only explain the AC that was called without it
        draft.put(with_facts(wearer, (("armor", "none"),), draft.rules))
    draft.put(with_facts(draft[who], (("armor", armor),), draft.rules))
    draft.say("name", who=wearer.name)
    draft.add("note", text=f"armor {armor}")
