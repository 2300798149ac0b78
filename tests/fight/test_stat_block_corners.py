"""Parts of a stat block that are easily lost: a heading's uses, a form, a touch, a disease, what a maw can hold."""

import pytest

from flatfoot.bestiary import catalog
from flatfoot.bestiary.played.sentence_states import yours_in_creature
from flatfoot.rules.refusal import Refusal
from playing import Table


def facing(creature, game):
    party = "new Ann pc hp=200 ac=10; new Bo pc hp=200 ac=10"
    return Table(f'rules 5e-{game}; add {creature}; {party}; init "{creature}" 20 Ann 10 Bo 5; start')


@pytest.mark.parametrize(("caster", "ac"), [("Archmage", 17), ("Mage", 15)])
def test_mage_armor_that_the_printed_ac_includes_changes_nothing(caster, ac):
    table = facing(caster, 2024).play(f'use "mage armor" on {caster}')
    assert table[caster]["defense"] == ac
    assert table.play("wait 9 hours")[caster]["defense"] == ac


def test_an_entry_that_holds_several_spells_spends_nothing_and_names_them():
    table = facing("Couatl", 2024)
    with pytest.raises(Refusal, match="Bless, Lesser Restoration, Sanctuary"):
        table.play('use "divine aid" on Ann')
    assert not table.who("Couatl").spent


def test_a_legendary_action_casts_the_chosen_spell_with_its_slot():
    table = facing("Androsphinx", 2014)
    with pytest.raises(Refusal, match="needs a target"):
        table.play('use "cast a spell"')
    table.play('dice 1; use "cast a spell" on Ann with banishment')
    assert table["Ann"]["effects"] == ["Banishment"]
    assert table.who("Androsphinx").spent == {"#legendary": 3, "#slot 4": 1}


def test_a_lichs_cantrip_is_no_higher_spell():
    table = facing("Lich", 2014).play("dice 10 1 1 1 1; use cantrip on Ann")
    assert table["Ann"]["hp"] == 196
    with pytest.raises(Refusal, match="does not allow"):
        table.play("use cantrip on Ann with fireball")


def test_horror_nimbus_offers_its_end_out_of_sight():
    table = facing("Nalfeshnee", 2024).play('dice 1 1 1 1 1 1 1 1 1; use "horror nimbus" on Ann')
    assert "woken" not in " ".join(table.said)
    assert table.play("next; next")["Ann"]["conditions"] == ["frightened"]
    assert table.play("answer Ann")["Ann"]["conditions"] == ["frightened"]
    assert table.play("undo; answer Ann out")["Ann"]["conditions"] == []


@pytest.mark.parametrize("game", [2014, 2024])
def test_webs_do_not_hold_a_web_walker(game):
    table = facing("Phase Spider", game).play("add giant spider; use web by giant on phase; cast web by Ann on phase")
    assert table["Phase Spider"]["conditions"] == table["Phase Spider"]["effects"] == []


@pytest.mark.parametrize(("creature", "trait"), [("Azer", "heated body"), ("Black Pudding", "corrosive form")])
def test_touching_it_burns(creature, trait):
    assert facing(creature, 2014).play(f'dice 4; use "{trait}" on Ann')["Ann"]["hp"] == 196


def test_an_entry_with_no_target_needs_its_form_too():
    table = facing("Weretiger", 2024).play("use shape-shift; answer Weretiger humanoid")
    with pytest.raises(Refusal, match="tiger or hybrid form"):
        table.play("use prowl")


def test_a_multiattack_takes_the_attacks_of_the_form():
    table = facing("Wereboar", 2024).play("use shape-shift; answer Wereboar boar")
    assert table.play("dice 10 1 1 10 1 1; use multiattack on Ann")["Ann"]["hp"] == 190  # two tusks, of 2d6 + 3


@pytest.mark.parametrize("biter", ["Crocodile", "Giant Toad", "Purple Worm", "Tyrannosaurus Rex"])
def test_a_bite_holds_one_creature(biter):
    table = facing(biter, 2024).play("attack Ann with bite hit; attack Bo with bite hit")
    assert "grappled" in table["Ann"]["conditions"]
    assert table["Bo"]["conditions"] == []
    assert "grappled" in table.play("escape Ann pass; attack Bo with bite hit")["Bo"]["conditions"]


@pytest.mark.parametrize("carrier", ["Death Dog", "Otyugh"])
def test_a_disease_is_no_poison(carrier):
    ward = 'cast "protection from poison" by Bo on Ann'
    table = facing(carrier, 2014).play(f"{ward}; attack Ann with bite hit; dice 1 20; answer Ann; dice; {ward}")
    assert table["Ann"]["conditions"] == ["poisoned"]
    table.play('cast "lesser restoration" by Bo on Ann')
    assert (table["Ann"]["conditions"], table["Ann"]["effects"]) == ([], ["Protection from Poison"])


@pytest.mark.parametrize("game", [2014, 2024])
def test_ink_blinds_for_a_minute(game):
    table = facing("Giant Octopus", game).play('setting underwater; use "ink cloud" on Ann')
    assert "In ink: disadvantage" in table.play("attack Bo by Ann +3 for 1").said[0]
    assert table.play("wait 11 rounds")["Ann"]["effects"] == []


def test_the_log_names_the_effect_that_gives_advantage():
    table = facing("Duergar", 2014).play("use enlarge; cast haste by Ann on Bo")
    assert "Enlarged: advantage" in table.play("save str 10 Duergar").said[-1]
    assert "Haste: advantage" in table.play("save dex 10 Bo").said[-1]


def test_a_drain_is_one_line():
    table = facing("Clay Golem", 2014).play("attack Ann hit for 9").play("answer Ann fail")
    assert table.said[1:] == ["Ann: Drained until restored · maximum 200 → 191"]


@pytest.mark.parametrize(
    ("name", "words"),
    [("Roper", "tentacle can be damaged"), ("Giant Spider", "destroyed"), ("Water Elemental", "suffocating")],
)
def test_attacks_on_a_hold_and_suffocation_are_marked(name, words):
    (entry,) = (one for one in catalog.entries() if (one.name, one.source) == (name, "srd52"))
    assert words in " ".join(yours_in_creature(catalog.load(entry)))
