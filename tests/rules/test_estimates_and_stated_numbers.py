"""Estimates, spell DCs, and ACs that arrive from a file or from format 1."""

import json

import pytest
from msgspec.structs import replace

from flatfoot.bestiary import catalog
from flatfoot.bestiary.upgrading import upgraded, upgraded_within
from flatfoot.commands.effect_search import saves_for
from flatfoot.exchange.editing.edit_entries import with_spell
from flatfoot.exchange.export_creatures import to_json
from flatfoot.exchange.import_files import read_text
from flatfoot.exchange.import_plan import plan
from flatfoot.rules.armor.defenses import defense_text, defenses
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.ruleset import RuleSet
from playing import Table

HOUSE, BX = RuleSet(), RuleSet(game_key="bx", system="soak")


def only(script):
    fight = Table(script).fight
    (who,) = fight.combatants.values()
    return who, fight.rules


def shown(who, rules):
    numbers = defenses(who, rules)
    return [defense_text(number, rules) for number in (numbers.normal, numbers.touch, numbers.flat)]


def bundled(name, source):
    return catalog.load(catalog.find(name, source, ()))


@pytest.mark.parametrize(
    ("facts", "numbers"),
    [
        ("class=monk dex=16 wis=16 ac=16", ["16", "16", "10"]),
        ("dex=14 ac=12", ["12", "12", "10"]),
        ("dex=14 ac=15", ["15", "12", "13?"]),
        ("ac=10", ["10", "10?", "10?"]),
    ],
)
def test_an_ac_that_the_scores_explain_is_no_estimate(facts, numbers):
    assert shown(*only(f"new Kai pc {facts}")) == numbers


def test_a_typed_bx_monsters_evasion_is_an_estimate_until_it_is_stated():
    who, rules = only("rules bx; new Beast ac=16")
    assert (shown(who, rules)[0], defenses(who, rules).normal.lacks) == ("12?", "evasion")
    assert shown(who, replace(rules, system="ac"))[0] == "16"
    assert shown(*only("rules bx; new Beast ac=16; set Beast evasion=12"))[0] == "12"


def test_no_bundled_bx_monster_with_an_ac_is_an_estimate():
    for entry in catalog.entries("bfrpg"):
        who = Combatant(0, catalog.load(entry))
        if who.creature.ac is not None:
            assert not defenses(who, BX).normal.lacks, entry.name
            assert defenses(who, replace(BX, system="ac")).normal.total == who.creature.ac


def test_a_paladin_has_one_spell_dc():
    who, rules = only("new Pal pc class=paladin level=5 wis=16 cha=12")
    assert saves_for("fireball", who, rules.game)[0].save.dc == 12
    assert with_spell(who.creature, "fireball", rules).actions[-1].save.dc == 12


@pytest.mark.parametrize("parts", [{}, {"scores": {"dex": 14}}, {"armor": "leather", "shield": True}])
def test_an_ac_in_our_json_is_the_ac_in_play(parts):
    cat = {"name": "Reed Cat", "hp": 9, "ac": 16, **parts}
    squads = [{"creature": cat}]
    document = {
        "flatfoot": 1,
        "creatures": [cat],
        "party": [{"id": 0, "creature": cat, "side": "character"}],
        "encounters": [{"name": "Ford", "squads": squads, "waves": [{"label": "More", "squads": squads}]}],
    }
    imported = read_text(json.dumps(document))
    everyone = [catch.member or Combatant(0, catch.creature) for catch in imported.creatures]
    everyone += [Combatant(0, group[0].creature) for group in imported.encounters[0].groups]
    assert [shown(who, HOUSE)[0] for who in everyone] == ["16"] * 4


def test_a_creature_whose_armor_was_changed_is_listed_and_exported_with_its_new_ac():
    who, _ = only("new Guard ac=11 armor=leather; set Guard armor=plate")
    assert who.creature.ac == 18
    assert read_text(to_json([who.creature], [], [])).creatures[0].creature == who.creature


def test_an_imported_sheet_may_follow_the_tables_rules():
    table = Table()
    imported = read_text("Name,Player,AC,HP,Dex,Armor\nVex,Sam,17 (studded leather),30,26,studded leather\n")
    (item,) = plan(imported, table.fight, table.campaign.library).items
    assert shown(item.record, HOUSE) == ["17", "18", "12"]


def test_format_1_creatures_gain_what_is_new_and_keep_their_edits():
    pixie, archmage = bundled("Pixie", "bfrpg"), bundled("Archmage", "srd51")
    old_pixie = replace(pixie, nimbleness=None, hide=None)
    assert upgraded(replace(old_pixie, hp=2)) == replace(pixie, hp=2)
    edited = replace(old_pixie, ac=12, remainder=2)
    assert upgraded(edited) == edited
    assert upgraded(replace(archmage, resist=tuple(replace(r, any_source=False) for r in archmage.resist))) == archmage
    assert upgraded(Creature("Reed Cat", ac=16)).remainder == 6
    assert upgraded(Creature("Guard", ac=11, armor="plate")) == Creature("Guard", ac=18, armor="plate")


def test_the_creatures_within_a_stored_record_are_upgraded():
    stored = {"name": "Ford", "waves": [{"squads": [{"creature": {"name": "Reed Cat", "ac": 16}, "count": 2}]}]}
    (squad,) = upgraded_within(stored)["waves"][0]["squads"]
    assert (squad["count"], squad["creature"]["remainder"]) == (2, 6)
