"""Where an edited creature is kept: among the GM's own, or in one combatant."""

from itertools import chain, count

from msgspec.structs import replace

from flatfoot.fight.command import Command, StoreRecords
from flatfoot.fight.roster.edit_combatants import EditCombatant
from flatfoot.fight.state import Fight
from flatfoot.library.shelves import CREATURES, ENCOUNTERS, Library
from flatfoot.rules.classes.sheet import as_stated
from flatfoot.rules.combatant import Combatant, Side
from flatfoot.rules.creatures.creature import MAX_NAME, Creature
from flatfoot.rules.refusal import quoted


class SaveToLibrary:
    """Stores edits among the GM's own creatures, and follows the creature through renaming, undo and redo."""

    scope = "Among your creatures."

    def __init__(self, creature: Creature, *, stored: bool) -> None:
        self._current, self._stored, self._versions = creature, stored, [creature]

    def side(self, creature: Creature, fight: Fight) -> Side:
        return "character" if creature.character else "enemy"

    def objection(self, name: str, library: Library) -> str:
        """Return why the creature cannot have this name, or ""."""
        key = " ".join(name.replace('"', "").split()).casefold()
        taken = key in library.all(CREATURES) and not (self._stored and key == _key(self._current))
        return f"You already have a creature called {quoted(name)}. Choose another name." if taken else ""

    def command(self, creature: Creature, library: Library) -> Command:
        """Return the step that stores the edit. Prepared encounters that hold the creature get the change too."""
        creature, old = replace(creature, source=""), self._current
        if self.objection(creature.name, library):
            creature = with_free_name(creature, library)
        self._versions.append(creature)
        records: dict[tuple[str, str], object | None] = {}
        if self._stored:
            records[CREATURES.kind, _key(old)] = None
            for key, encounter in library.all(ENCOUNTERS).items():
                if (changed := encounter.with_creatures(lambda one: creature if one == old else one)) != encounter:
                    records[ENCOUNTERS.kind, key] = changed
        records[CREATURES.kind, _key(creature)] = creature
        return StoreRecords(f"{'editing' if self._stored else 'making'} {creature.name}", records)

    def find(self, fight: Fight, library: Library) -> Creature | None:
        """Return the creature as it is stored now, or None once it is gone."""
        shelf = library.all(CREATURES)
        found = shelf.get(_key(self._current)) if self._stored else None
        found = found or next((one for one in reversed(self._versions) if shelf.get(_key(one)) == one), None)
        if found:
            self._current, self._stored = found, True
        return found if self._stored else self._current


class SaveToCombatant:
    """Stores edits in one combatant of the open fight."""

    scope = "Only this combatant."

    def __init__(self, who: int) -> None:
        self._who = who

    def side(self, creature: Creature, fight: Fight) -> Side:
        return fight.combatants[self._who].side if self._who in fight.combatants else "enemy"

    def objection(self, name: str, library: Library) -> str:
        return ""

    def command(self, creature: Creature, library: Library) -> Command:
        return EditCombatant(self._who, creature=creature)

    def find(self, fight: Fight, library: Library) -> Creature | None:
        who = fight.combatants.get(self._who)
        return as_stated(who.creature) if who else None


SaveTarget = SaveToLibrary | SaveToCombatant


def stored_version(creature: Creature, library: Library) -> Creature | None:
    """Return the GM's stored version of this creature, or None. A bundled one of the same name has none."""
    stored = library.all(CREATURES).get(_key(creature))
    return stored if stored and stored.source == creature.source else None


def blank(library: Library) -> Creature:
    return with_free_name(Creature("New creature"), library)


def copied(creature: Creature, library: Library) -> Creature:
    return with_free_name(replace(creature, name=f"{creature.name[: MAX_NAME - 7]} (copy)", source=""), library)


def of_combatant(who: Combatant) -> Creature:
    name = who.nickname or who.creature.name
    return replace(as_stated(who.creature), name=name, source="", character=who.character)


def with_free_name(creature: Creature, library: Library) -> Creature:
    names = chain([creature.name], (f"{creature.name[: MAX_NAME - 10]} ({n})" for n in count(2)))
    return replace(creature, name=next(name for name in names if name.casefold() not in library.all(CREATURES)))


def _key(creature: Creature) -> str:
    return creature.name.casefold()
