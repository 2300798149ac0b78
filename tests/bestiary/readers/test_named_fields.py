"""JSON and YAML whose fields are known by their names."""

import json

import pytest

from flatfoot.exchange.import_files import read_text
from flatfoot.rules.creatures.action import AttackStats
from flatfoot.rules.creatures.creature import Resistance
from imported import API, CLAW, FIVE_ETOOLS, LONG_SCORES, SCORES

IMP = {"name": "Bog Imp", "ac": 13, "hp": 9}


def read(document):
    return read_text(json.dumps(document))


def only(document):
    (catch,) = read(document).creatures
    return catch.creature


@pytest.mark.parametrize(
    "fields",
    [SCORES, LONG_SCORES, {"stats": list(SCORES.values())}, {"abilities": SCORES}, {"abilityScores": LONG_SCORES}],
)
def test_scores_wherever_they_are_kept(fields):
    assert only(IMP | fields).scores == SCORES


@pytest.mark.parametrize(
    "fields",
    [
        {"saves": {"dex": 4}},
        {"savingThrows": "Dex +4"},
        {"dex_save": 4},
        {"saves": [{"name": "Dexterity", "bonus": 4}]},
    ],
)
def test_saves_wherever_they_are_kept(fields):
    assert only(IMP | fields).saves == {"dex": 4}


@pytest.mark.parametrize(
    "entry",
    [
        {"description": CLAW, "attack_bonus": 9, "damage": "9d9"},
        {"toHit": 4, "damage": "1d6+2", "damageType": "slashing"},
        {"desc": "It rakes.", "attack_bonus": 4, "damage_dice": "1d6", "damage_bonus": 2, "damage_type": "slashing"},
        {"entries": FIVE_ETOOLS["action"][0]["entries"]},
    ],
)
def test_an_attack_in_words_or_else_in_numbers(entry):
    assert only(IMP | {"attacks": [{"name": "Claw"} | entry]}).attacks[0].attack == AttackStats(4, "1d6+2 slashing")


def test_wrapped_numbers_and_the_fields_that_are_left():
    imported = read(
        {"Name": "Imp", "armorClass": {"value": 13}, "hitPoints": {"average": 9, "formula": "2d6+2"}, "mood": 1}
    )
    imp = imported.creatures[0].creature
    assert (imp.name, imp.ac, imp.hp, imp.hit_dice) == ("Imp", 13, 9, "2d6+2")
    assert list(imported.notes) == ["These fields were not read: mood."]


def test_a_list_may_mix_formats():
    imported = read([API, FIVE_ETOOLS | {"name": "Elder Imp"}, {"name": "Rope"}])
    assert (imported.format, len(imported.creatures), imported.failures[0].name) == ("5e API, 5etools", 2, "Rope")


def test_open5es_v2_data_file_says_that_it_lacks_the_actions():
    fields = {"name": "Bog Imp", "hit_points": 9, "ability_score_dexterity": 14, "saving_throw_dexterity": 4}
    fields |= {"damage_resistances": ["cold", "piercing"], "nonmagical_attack_resistance": True}
    (catch,) = read([{"model": "api_v2.creature", "fields": fields | {"challenge_rating_decimal": "0.250"}}]).creatures
    imp = catch.creature
    assert (imp.scores, imp.saves, imp.cr) == ({"dex": 14}, {"dex": 4}, 0.25)
    assert imp.resist == (Resistance("cold"), Resistance("piercing", ("magic",)))
    assert "other files" in catch.unread[0]


def test_front_matter_that_is_not_marked_as_a_creature():
    note = "---\nname: Bog Imp\ntags: [foe]\nac: 13\nhp: 9\nstats: [8, 14, 12, 10, 10, 10]\nresistances: cold\n---\n"
    imp = read_text(note).creatures[0].creature
    assert (imp.kind, imp.scores, imp.resist) == ("", SCORES, (Resistance("cold"),))


@pytest.mark.parametrize(("claw", "ability"), [(CLAW, None), ("Melee Attack Roll: +4. Hit: 5 Cold damage.", "wis")])
def test_spells_are_those_of_the_blocks_edition(claw, ability):
    casting = {"name": "Spellcasting", "desc": "It casts (spell save DC 12):\n\nAt will: Sleep"}
    save = only(IMP | {"actions": [{"name": "Claw", "desc": claw}, casting]}).action("Sleep").save
    assert (save and save.ability) == ability


def test_a_record_in_an_envelope():
    assert only({"id": "a1", "data": API}).ac == 13


def test_a_note_with_an_embedded_picture_and_no_break_spaces():
    note = f"```statblock\nname: Bog Imp\nimage: ![[Bog Imp.png]]\nactions:\n\xa0\xa0-\xa0[Claw, {CLAW}]\n```"
    assert read_text(note).creatures[0].creature.attacks[0].name == "Claw"
