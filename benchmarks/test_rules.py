"""Next turn and damage among 30 creatures: plain ones, and ones with auras and traits, all near the party."""

import pytest

from flatfoot.commands.parser import parse
from flatfoot.fight.rolls import ProgramDice
from flatfoot.fight.run_command import run_command
from playing import Table

PARTY = "; ".join(f"new {name} pc hp=9000 ac=15" for name in ("Ann", "Bo", "Cy", "Di"))
ENEMIES = {
    "plain": ("Ogre",) * 6,
    "auras": ("Ghast", "Hezrou", "Salamander", "Hobgoblin Captain", "Troll", "Pit Fiend"),
}


@pytest.mark.parametrize("line", ["next", "damage Ann 7 fire", "damage enemies 1 fire", "attack Bo by Ann +5 for 7"])
@pytest.mark.parametrize("kind", ENEMIES)
def test_a_command_among_30(benchmark, kind, line):
    """The command alone, without storing it. The turn passes to a character whom every aura reaches."""
    added = "; ".join(f"add 5 {name}" for name in ENEMIES[kind])
    table = Table(f"rules 5e-2024; {PARTY}; {added}; init Ann 99 Bo 98; start; near Bo enemies")
    command = parse(line, table.fight, table.campaign.library)
    draft = benchmark(run_command, table.fight, command, ProgramDice(1))
    assert draft.events
