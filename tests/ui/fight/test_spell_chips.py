"""A caster's row names its spell once, however many effects hold it."""

from flatfoot_ui.fight.grid.status_chips import chips_of
from playing import Table


def test_one_chip_stands_for_a_spell_its_actions_and_its_concentration():
    table = Table('rules 5e-2024; new Cy pc hp=50 class=wizard level=9; init Cy 20; start; cast "arcane hand"')
    (chip,) = [chip for chip in chips_of(table.who("Cy"), table.fight) if chip.tone == "magic"]
    assert (chip.text, chip.clears) == ("Concentrating on Arcane Hand · 10 rounds", "concentration")
