"""The fight that the first launch offers."""

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.library.shelves import Library

SCRIPT = """
rules house
new Rogue pc class=rogue level=5 hp=38 str=10 dex=18 con=14 armor="studded leather" attack=rapier attack=shortbow
set Rogue extra="Sneak attack 3d6"
new Fighter pc class=fighter level=5 hp=49 str=18 dex=10 con=16 armor=plate shield attack=longsword attacks=2
new Cleric pc class=cleric level=5 hp=38 str=14 dex=12 con=14 wis=18 armor="scale mail" shield attack=mace
new Wizard pc class=wizard level=5 hp=27 dex=14 con=12 int=18 armor="mage armor"
set Wizard attack="Fire bolt +7 2d10 fire ranged spell" attack="Shocking grasp +7 2d8 lightning touch spell"
wear Rogue 1
wear Fighter 6
add bugbear
add 3 goblins
add ogre
surprise Cleric Wizard
init Rogue 21 Bugbear 18 Fighter 16 g1 15 g2 15 g3 15 Cleric 12 Wizard 9 Ogre 7
start
next
"""


class Sample(Command, frozen=True):
    """One step, so that one undo clears it away."""

    def apply(self, draft: FightDraft) -> str:
        from flatfoot.commands.parser import parse

        for line in SCRIPT.strip().splitlines():
            command = parse(line, draft.fight, Library())
            assert isinstance(command, Command)
            command.apply(draft)
        del draft.events[:]
        draft.log(events.SampleOpened())
        return "the sample fight"
