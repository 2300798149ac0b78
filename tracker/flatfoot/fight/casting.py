"""What a spell leaves on its targets: a ready-made effect such as Shield or Faerie fire, or armor."""

import re
from typing import TYPE_CHECKING

from msgspec.structs import replace

from flatfoot.fight.effects import Duration, gain
from flatfoot.fight.facts import with_facts
from flatfoot.fight.roster import Edit
from flatfoot.fight.scene import Command, Scene
from flatfoot.fight.state import Fight
from flatfoot.rules.action import Action, Save
from flatfoot.rules.effect import ready_made
from flatfoot.rules.games import Game
from flatfoot.rules.gear import armors
from flatfoot.rules.ruleset import RuleSet

if TYPE_CHECKING:
    from flatfoot.fight.attacks import Use

_MINUTES = re.compile(r"\b(\d{1,3}) minute")


class Enchant(Command, frozen=True):
    """The outcome of a spell that has been paid for. One that the program does not know leaves nothing."""

    by: int | None
    spell: Action
    bearers: tuple[int, ...]
    save: Save | None = None  # made at the end of each of a bearer's turns, to end it

    def apply(self, scene: Scene) -> str:
        name = _spell_name(self.spell)
        if made := ready_made().get(name):
            effect = replace(made.effect, holder=holder_of(self.spell, self.by, scene.rules), save=self.save)
            scene.source = self.by or scene.source
            for who in self.bearers:
                gain(scene, who, effect, Duration(made.rounds, made.until))
        elif name in armors():
            _clothe(scene, self.bearers[0], name)
        return self.spell.name


def effect_of(cast: "Use", fight: Fight) -> Enchant | None:
    """On the targets, or on the caster if it has none or its range is Self. A spell that rolls has its own outcome."""
    name = _spell_name(cast.action)
    if cast.action.rolls or (name not in ready_made() and name not in armors()):
        return None
    from flatfoot.bestiary import catalog

    spell = catalog.spell(name, fight.combatants[cast.by].creature.source or fight.rules.game.source)
    on_itself = not cast.targets or (spell and spell.lines.get("Range", "").startswith("Self"))
    return Enchant(cast.by, cast.action, (cast.by,) if on_itself else cast.targets)


def usual_duration(action: Action, game: Game) -> Duration:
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


def _clothe(scene: Scene, who: int, armor: str) -> None:
    wearer = scene[who]
    if scene.rules.game.armor(wearer.creature):
        scene.say("about", who=wearer.name, what=f"wears {wearer.creature.armor} already")
        return
    if wearer.creature.unnamed:  # or the spell would only explain the AC that was called without it
        scene.put(with_facts(wearer, (("armor", "none"),), scene.rules))
    Edit(who, (("armor", armor),)).apply(scene)
