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


def has(table, name, label):
    return any(effect.label == label for effect in table.who(name).effects)


@pytest.mark.parametrize(
    ("before", "initiative"), [("show", 19), ("setting sunlight", 7), ("apply frightened Wight", 7)]
)
def test_initiative_is_an_ability_check(before, initiative):
    table = Table(f"rules 5e-2024; add Wight; {before}; dice 15 3; init roll")
    assert table["Wight"]["initiative"] == initiative


def test_a_penalty_to_every_d20_comes_off_initiative_once():
    table = Table("rules 5e-2024; new Ann pc; apply exhaustion Ann; dice 15; init roll")
    assert table["Ann"]["initiative"] == 15 - 2


def test_the_ethereal_affect_nobody_on_the_material_plane():
    table = facing("Ghost", 2014).play('use etherealness; dice 1; use "horrifying visage" on Ann')
    assert table["Ann"]["conditions"] == []
    assert table.play('use etherealness; use "horrifying visage" on Ann')["Ann"]["conditions"] == ["frightened"]


def test_a_night_hag_haunts_across_the_planes_but_no_dart_crosses():
    table = facing("Night Hag", 2014).play('use etherealness; use "magic missile" on Bo')
    table.play('cast "magic missile" by Bo on Night; dice 4; use "nightmare haunting" on Ann')
    assert (table["Bo"]["hp"], table["Night Hag"]["hp"], table["Ann"]["max_hp"]) == (200, 112, 196)


def test_no_dart_reaches_the_swallowed():
    table = facing("Giant Toad", 2024).play("attack Ann hit; use swallow on Ann")
    before = table["Ann"]["hp"]
    assert table.play('cast "magic missile" by Bo on Ann')["Ann"]["hp"] == before


@pytest.mark.parametrize(("creature", "entry"), [("Dryad", "fey charm"), ("Harpy", "luring song")])
def test_the_charmed_are_offered_the_save_that_only_the_gm_sees_cause_for(creature, entry):
    table = facing(creature, 2014).play(f'dice 1; use "{entry}" on Ann; next')
    assert "charmed" in table["Ann"]["conditions"]
    assert table.play("dice 20; answer Ann saves")["Ann"]["conditions"] == []


def test_one_lured_by_a_harpy_ignores_another():
    table = facing("Harpy", 2014).play('dice 1; use "luring song" on Ann; add Harpy')
    table.play('dice 1; use "luring song" by "Harpy 2" on Ann; kill "Harpy 1"')
    assert table["Ann"]["conditions"] == []


@pytest.mark.parametrize(("game", "outlasts"), [(2014, False), (2024, True)])
def test_which_rest_gives_back_a_shadows_strength(game, outlasts):
    table = facing("Shadow", game).play("attack Ann hit; rest short")
    assert has(table, "Ann", "Strength drained") == outlasts
    assert not has(table.play("rest long"), "Ann", "Strength drained")


def test_no_magic_puts_a_drow_to_sleep():
    table = facing("Drow", 2014).play("dice 1 1; cast eyebite by Ann on Drow as asleep")
    assert table["Elf, Drow"]["conditions"] == []


def test_a_cloakers_phantasms_end_with_its_turn_in_bright_light():
    table = facing("Cloaker", 2024).play("use phantasms; next; next; next; setting bright-light")
    assert has(table, "Cloaker", "Mirror Image")
    assert not has(table.play("next"), "Cloaker", "Mirror Image")


def test_touching_a_fire_elemental_burns_and_need_not_ignite():
    table = facing("Fire Elemental", 2014).play('dice 4; use "fire form" on Ann; answer; next')
    assert table["Ann"]["hp"] == 196


@pytest.mark.parametrize("game", [2014, 2024])
@pytest.mark.parametrize(("before", "asked"), [("show", True), ("apply blinded Ann", False)])
def test_a_chain_devil_unnerves_only_who_can_see_it(game, before, asked):
    table = facing("Chain Devil", game).play(f"near Ann Chain; {before}; next")
    assert bool(table.fight.questions) == asked


@pytest.mark.parametrize("source", ["srd51", "srd52"])
@pytest.mark.parametrize(("name", "words"), [("aboleth", "1 mile"), ("water elemental", "can pull")])
def test_what_stands_only_on_a_chip_is_the_gms(source, name, words):
    assert words in " ".join(yours_in_creature(catalog.load(catalog.find(name, source))))


@pytest.mark.parametrize(("before", "hp"), [("show", 199), ("apply deafened Bat", 200)])
def test_a_deafened_bat_is_as_blind_in_fog_as_its_target(before, hp):
    table = facing("Bat", 2014).play(f'cast "fog cloud" by Bo on Bat Ann; {before}; dice 2 19; attack Ann')
    assert table["Ann"]["hp"] == hp
