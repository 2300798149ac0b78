"""Players' own sheets: their totals are worked out as the rules have them, and their own numbers win."""

import json
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from flatfoot.exchange.import_files import read_path, read_text
from flatfoot.exchange.import_plan import AddImportedCharacter, plan
from flatfoot.rules.classes.sheet import as_stated, with_features
from flatfoot.rules.creatures.action import Action, AttackStats
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet
from flatfoot.storage.campaign import Campaign

NOTES = Path(__file__).parents[1] / "documents" / "notes"


def note(name):
    return json.loads((NOTES / name).read_text(encoding="utf-8"))


def read(document):
    return read_text(json.dumps(document)).creatures[0]


def modifier(kind, subject, value=None, **more):
    return {"type": kind, "subType": subject, "value": value, **more}


@pytest.fixture
def tamsin():
    return note("dndbeyond-character.json")["data"]


def roll20(**attributes):
    sheet = note("roll20-character.json")
    sheet["attribs"] += [{"name": name, "current": value} for name, value in attributes.items()]
    return sheet


def row(section, key, **fields):
    return {f"repeating_{section}_-{key}_{name}": value for name, value in fields.items()}


def test_a_beyond_fighter(tamsin):
    entry = read({"data": tamsin})
    found = entry.creature
    assert (found.class_name, found.level, found.hp, entry.member.lost) == ("fighter", 5, 44, 6)
    assert (found.ac, found.armor, found.shield, found.attacks_per_turn) == (19, "chain mail", True, 2)
    assert found.action("Warhammer, +1").attack == AttackStats(7, "1d8+4 bludgeoning", ("magic",))


@pytest.mark.parametrize(("attuned", "ac", "deflection"), [(True, 20, 1), (False, 19, 0)])
def test_an_item_counts_while_it_is_attuned(tamsin, attuned, ac, deflection):
    ring = {"id": 9, "name": "Ring", "canAttune": True, "grantedModifiers": [modifier("bonus", "armor-class", 1)]}
    tamsin["inventory"].append({"equipped": True, "isAttuned": attuned, "definition": ring})
    tamsin["creatures"] = []
    assert (read(tamsin).creature.ac, read(tamsin).creature.deflection) == (ac, deflection)


def test_unarmored_defense_and_hit_points_by_level(tamsin):
    tamsin["inventory"] = []
    tamsin["modifiers"]["class"].append(modifier("set", "unarmored-armor-class", statId=3))
    tamsin["modifiers"]["feat"].append(modifier("bonus", "hit-points-per-level", 2))
    assert (read(tamsin).creature.ac, read(tamsin).creature.hp) == (10 + 1 + 2, 44 + 10)


def test_what_the_player_typed_wins(tamsin):
    tamsin |= {"overrideHitPoints": 50, "overrideStats": [{"id": 1, "value": 20}]}
    tamsin["characterValues"] = [{"typeId": 1, "value": 22}, {"typeId": 8, "value": "Knell", "valueId": "3"}]
    found = read(tamsin).creature
    assert (found.hp, found.ac, found.action("Knell").attack.damage) == (50, 22, "1d8+6 bludgeoning")


def test_a_second_class_with_its_features_and_spells(tamsin):
    wizard = {"name": "Wizard", "spellCastingAbilityId": 4, "spellPrepareType": 1}
    tamsin["classes"].append({"id": 7, "level": 1, "definition": wizard})
    tamsin["classes"][0]["subclassDefinition"] = {"name": "Champion"}
    tamsin["feats"] = [{"definition": {"name": "Mud Walker", "description": "<p>Mud is no bother.</p>"}}]
    harm = [{"type": "damage", "subType": "cold", "die": {"diceString": "1d8"}}]
    chill = {"name": "Bog Chill", "level": 0, "requiresSavingThrow": True, "saveDcAbilityId": 3, "modifiers": harm}
    listed = [{"name": "Fire Bolt", "level": 0}, chill, {"name": "Sleep", "level": 1}, {"name": "Shield", "level": 1}]
    spells = [{"definition": spell, "prepared": spell["name"] == "Shield"} for spell in listed]
    tamsin["classSpells"] = [{"characterClassId": 7, "spells": spells}]
    found = read(tamsin).creature
    assert (found.class_levels, found.features) == ({"fighter": 5, "wizard": 1}, ("Champion",))
    assert [one.name for one in found.actions if one.kind == "spell"] == ["Fire Bolt", "Bog Chill", "Shield"]
    assert (found.action("Fire Bolt").attack.bonus, found.action("Fire Bolt").attack.damage) == (2, "2d10 fire")
    assert (found.action("Bog Chill").save.dc, found.action("Bog Chill").save.damage) == (10, "2d8 cold")
    assert found.action("Mud Walker").text == "Mud is no bother."


def test_a_roll20_character():
    entry = read(
        roll20(
            spell_attack_bonus=4,
            spell_save_dc=12,
            initiative_bonus=3.17,
            lvl1_slots_total=3,
            **row("inventory", "a", itemname="Studded Leather Armor"),
            **row("traits", "b", name="Fighting Style: Archery"),
            **row("spell-cantrip", "c", spellname="Fire Bolt"),
            **row("attack", "d", atkname="Fire Bolt", atkbonus="+5", atkdmgtype="1d10+2 Fire "),
        )
    )
    found = entry.creature
    assert (found.class_name, found.level, found.ac, found.hp, entry.member.lost) == ("ranger", 4, 15, 31, 9)
    assert (found.armor, found.remainder, found.initiative, found.slots) == ("studded leather", 0, 3, (3,))
    assert (found.features, found.action("Longbow").attack) == (
        ("Archery",),
        AttackStats(7, "1d8+3 piercing", ("ranged",)),
    )
    assert (found.action("Fire Bolt").attack.bonus, found.action("Fire Bolt").attack.damage) == (5, "1d10+2 fire")


def test_a_roll20_formula_is_reported_and_an_npc_is_no_character():
    odd = read(roll20(**row("attack", "d", atkname="Rock", atkbonus="+5", atkdmgtype="[[@{level}]]d4")))
    assert "of “Rock” was not read" in odd.unread[0]
    bite = row("npcaction", "a", name="Bite", attack_flag="on", attack_tohit="4", attack_damage="1d6+2")
    npc = read(roll20(npc="1", npc_ac="13", npc_type="Small beast, unaligned", npc_challenge="1/4", **bite))
    assert (npc.member, npc.creature.ac, npc.creature.cr, npc.creature.size) == (None, 13, 0.25, "small")
    assert npc.creature.action("Bite").attack == AttackStats(4, "1d6+2")


def test_foundrys_own_numbers_win():
    warlock = note("foundry-edited-spell.json")
    warlock["items"].append({"name": "Agonizing Blast", "type": "feat", "system": {}})
    assert (read(warlock).creature.action("Eldritch Blast").attack.damage, read(warlock).creature.features) == (
        "1d10+4 force",
        (),
    )
    rogue = note("foundry-class-damage.json")
    rogue["items"][2]["system"]["activities"]["d1"]["damage"]["parts"][0]["number"] = 4
    assert [(rider.label, rider.damage) for rider in read(rogue).creature.extras] == [("Sneak Attack", "4d6")]
    assert read(note("foundry-dice-modifiers.json")).creature.action("Maul").attack.damage == "2d6min3+4 bludgeoning"


def test_what_is_not_read_is_named():
    with pytest.raises(Refusal, match="Avrae"):
        read_path(NOTES / "avrae-character.json")
    with pytest.raises(Refusal, match="Roll20 sheet that is not read"):
        read({"name": "Lio", "attribs": [{"name": "store", "current": {}}]})
    assert read_path(NOTES / "fightclub-blank-npc.xml").creatures[0].unread == ("It has no AC and no hit points.",)


def test_importing_again_keeps_wounds_wear_and_the_gms_edits(tamsin):
    def store():
        planned = plan(read_text(json.dumps(tamsin)), campaign.fight, campaign.library)
        campaign.perform(planned.command())
        return planned.items[0], next(iter(campaign.fight.combatants.values()))

    with closing(Campaign()) as campaign:
        _, who = store()
        stated = as_stated(who.creature)
        edited = replace(stated, actions=(*stated.actions, Action("Curse", "trait")), dr=2, attacks_per_turn=3)
        edited = replace(edited, scores=edited.scores | {"cha": 3, "str": 12})
        campaign.perform(AddImportedCharacter(replace(who, creature=edited)))
        assert store()[0].status == "same"
        tamsin["classes"][0]["level"], tamsin["baseHitPoints"], tamsin["removedHitPoints"] = 6, 40, 0
        tamsin["stats"][0]["value"] = 17
        item, who = store()
        assert (item.status, who.creature.level, who.creature.hp, who.lost) == ("update", 6, 52, 6)
        assert who.creature.action("Warhammer, +1").attack.bonus == 8
        assert who.creature.action("Curse") and (who.creature.dr, who.creature.attacks_per_turn) == (2, 3)
        assert (who.creature.scores["cha"], who.creature.scores["str"], len(item.conflicts)) == (3, 12, 1)
        campaign.undo()
        assert campaign.fight.combatants[who.id].creature.level == 5


def as_cleric(sheet, subclass, *names):
    gained = [{"definition": {"id": n, "name": name, "description": "Its own."}} for n, name in enumerate(names, 900)]
    cleric = {"level": 8, "definition": {"name": "Cleric"}, "subclassDefinition": {"name": subclass}}
    sheet["classes"] = [{**cleric, "classFeatures": gained}]
    return with_features(read(sheet).creature, RuleSet())


def test_a_subclass_does_not_get_anothers_feature_of_the_same_name(tamsin):
    assert [one.damage for one in as_cleric(tamsin, "Life Domain", "Divine Strike").extras] == ["1d8 radiant"]
    other = as_cleric(tamsin, "Fog Domain", "Divine Strike")
    assert (other.extras, other.action("Divine Strike").text) == ((), "Its own.")


@pytest.mark.parametrize("trained", [True, False])
def test_the_sheets_armor_training_wins(tamsin, trained):
    tamsin["modifiers"]["class"] = [modifier("proficiency", "heavy-armor" if trained else "medium-armor")]
    assert ("Untrained Armor" in [one.name for one in as_cleric(tamsin, "Fog Domain").actions]) != trained


def test_a_mastery_is_chosen_and_a_spell_that_a_feature_speaks_of_is_not_known(tamsin):
    tamsin["actions"] = {"feat": [{"name": "Push (Warhammer)"}, {"name": "Knack", "snippet": "When you cast shield."}]}
    found = read(tamsin).creature
    assert (found.features, [one.name for one in found.actions]) == (("Push",), ["Knack", "Warhammer, +1"])


def test_codes_may_be_text_and_missing_hit_points_are_reported(tamsin):
    as_text = json.loads(json.dumps(tamsin), parse_int=str)
    assert read(as_text).creature == read(tamsin).creature
    entry = read(tamsin | {"baseHitPoints": None})
    assert (entry.creature.hp, entry.unread) == (None, ("The file has no hit points for it.",))
