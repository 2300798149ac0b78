"""An encounter can say where it is fought."""

from flatfoot.bestiary import catalog
from flatfoot.encounters.run_encounter import RunEncounter
from flatfoot.fight.state import Squad
from flatfoot.library.encounter import Encounter
from playing import Table


def test_an_encounter_in_a_lair_gives_its_further_legendary_action_for_that_fight():
    dragon = catalog.load(catalog.find("adult red dragon", "srd52"))
    table = Table("rules 5e-2024; new Ann pc hp=40")
    table.campaign.perform(RunEncounter(Encounter("Lair", squads=(Squad(dragon),), settings=("lair",)), "parked"))
    assert table.who("Adult").legendary_actions == 4
    assert table.play("start; end; add adult red dragon").who("Adult").legendary_actions == 3
