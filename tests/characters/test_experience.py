from flatfoot.encounters.experience import level_earned
from flatfoot.fight.command import StoreRecords
from flatfoot.fight.state import Squad
from flatfoot.library.encounter import Encounter
from flatfoot.library.shelves import ENCOUNTERS, PLAYED
from flatfoot.rules.creatures.creature import Creature
from playing import Table

PARTY = "rules 5e-2014; new Ann pc hp=9 level=1 experience=100; new Bo pc hp=9; new Cy pc hp=9; new Dog ally hp=5"


def test_each_fight_adds_a_share_to_each_character_and_undo_takes_it_back():
    table = Table(f"{PARTY}; add Ogre; start; hp Ogre 0; end; add 2 Goblin; start; hp g1 0; end")
    assert [table.who(name).experience for name in ("Ann", "Bo", "Dog")] == [100 + 150 + 16, 150 + 16, 0]
    assert table.play("undo").who("Bo").experience == 150


def test_a_total_is_enough_for_the_next_level():
    table = Table(f"{PARTY}; set Ann experience=299")
    assert level_earned(table.who("Ann"), table.fight.rules.game) is None
    assert level_earned(table.play("set Ann experience=900").who("Ann"), table.fight.rules.game) == 3


def test_an_encounter_is_played_once_its_fight_has_ended():
    table = Table(PARTY)
    den = Encounter("Den", squads=(Squad(Creature("Rat", hp=1)),))
    table.campaign.perform(StoreRecords("an encounter", {(ENCOUNTERS.kind, "den"): den}))
    assert not table.play("run Den; end").campaign.library.all(PLAYED)  # it never started
    assert not table.play("run Den; start; park").campaign.library.all(PLAYED)
    assert list(table.play("resume; end").campaign.library.all(PLAYED)) == ["den"]
    assert not table.play("undo").campaign.library.all(PLAYED)
