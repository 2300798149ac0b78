"""Each outside format gives the same creature, and what is particular to a format is read as its makers mean it."""

import json

import pytest

from flatfoot.exchange.import_files import read_text
from flatfoot.rules.creatures.action import AttackStats
from flatfoot.rules.creatures.creature import Resistance
from imported import API, CLAW, FILES, FIVE_ETOOLS, IMPROVED_INITIATIVE, LEGACY, SCORES, TETRA_CUBE


def read(document):
    return read_text(document if isinstance(document, str) else json.dumps(document))


def last(document):
    return read(document).creatures[-1].creature


@pytest.mark.parametrize(("title", "text"), FILES, ids=[title for title, _ in FILES])
def test_every_format_gives_the_same_imp(title, text):
    imported = read_text(text)
    (catch,) = imported.creatures
    imp = catch.creature
    assert (imported.format, catch.unread, list(imported.failures)) == (title, (), [])
    assert (imp.name, imp.size, imp.ac, imp.armor, imp.remainder) == ("Bog Imp", "small", 13, "leather", 0)
    assert (imp.hp, imp.hit_dice, imp.cr, imp.scores, imp.saves) == (9, "2d6+2", 0.25, SCORES, {"dex": 4})
    assert imp.resist == (Resistance("cold"),)
    assert [(action.name, action.attack) for action in imp.actions] == [("Claw", AttackStats(4, "1d6+2 slashing"))]
    assert imp.actions[0].text.endswith("slashing damage.")


def test_an_improved_initiative_export():
    fighter = IMPROVED_INITIATIVE | {"Name": "Fighter", "Type": "Dwarf Fighter", "Player": "player", "Challenge": "3"}
    rolled = IMPROVED_INITIATIVE | {"HP": {"Value": 12, "Notes": "(2d6+2)"}}
    copies = [{"StatBlock": block} for block in (IMPROVED_INITIATIVE, IMPROVED_INITIATIVE, fighter)]
    imported = read(
        {
            "ImprovedInitiative.Creatures": '["a"]',
            "ImprovedInitiative.Creatures.a": json.dumps(IMPROVED_INITIATIVE | {"Challenge": "9"}),
            "Creatures.Creatures.a": IMPROVED_INITIATIVE | {"LastUpdateMs": 5},
            "Creatures.bad": "{",
            "PersistentCharacters.b": {"CurrentHP": 4, "StatBlock": fighter},
            "SavedEncounters.c": {
                "Name": "Ford",
                "Path": "Bog",
                "Combatants": [*copies, {"StatBlock": rolled, "Hidden": True, "Alias": "Ripples"}],
            },
        }
    )
    imp, character = imported.creatures
    assert imp.creature.cr == 0.25
    assert (character.creature.level, character.creature.class_name, character.member.lost) == (3, "fighter", 5)
    (ford,) = imported.encounters
    assert (ford.name, ford.folder) == ("Ford", "Bog")
    assert [(s.count, s.creature.hp, s.concealed, s.alias) for s in ford.squads] == [
        (2, 9, False, ""),
        (1, 12, True, "Ripples"),
    ]
    assert [failure.name for failure in imported.failures] == ["bad"]


def test_improved_initiative_adds_its_modifier_to_dex_and_has_placeholder_dice():
    imp = last(IMPROVED_INITIATIVE | {"InitiativeModifier": 3, "HP": {"Value": 9, "Notes": "(1d1+0)"}})
    assert (imp.initiative, imp.hit_dice) == (5, "")


def test_5etools_2024_wording_and_spells():
    spit = "{@actSave dex} {@dc 12}, each creature in a cone. {@actSaveFail} 7 ({@damage 2d6}) Acid damage."
    casting = {
        "name": "Spellcasting",
        "headerEntries": ["(spell save {@dc 13}):"],
        "daily": {"2e": ["{@spell Fireball|X}"]},
    }
    imp = last(FIVE_ETOOLS | {"action": [{"name": "Spit {@recharge 5}", "entries": [spit]}], "spellcasting": [casting]})
    assert (imp.action("Spit").recharge, imp.action("Spit").save.damage) == (5, "2d6 acid")
    assert (imp.action("Fireball").uses, imp.action("Fireball").save.dc) == (2, 13)


def test_a_5etools_copy_builds_on_the_file_or_the_srd_or_says_that_it_cannot():
    change = {
        "action": {"mode": "appendArr", "items": {"name": "Tail", "entries": [CLAW]}},
        "*": {"mode": "replaceTxt"},
    }
    copies = [
        {"name": "Elder Imp", "hp": {"average": 30}, "_copy": {"name": "Bog Imp", "_mod": change}},
        {"name": "Sentry", "_copy": {"name": "Goblin"}},
        {"name": "Stranger", "_copy": {"name": "Nothing Known"}},
    ]
    _, elder, sentry, stranger = read({"monster": [FIVE_ETOOLS, *copies]}).creatures
    assert (elder.creature.ac, elder.creature.hp, [a.name for a in elder.creature.attacks]) == (
        13,
        30,
        ["Claw", "Tail"],
    )
    assert "replaceTxt" in elder.unread[0]
    assert (sentry.creature.ac, sentry.creature.attacks[0].name) == (15, "Scimitar")
    assert stranger.creature.ac is None and "Nothing Known" in stranger.unread[0]


def test_the_5e_api_keeps_limits_apart_from_the_name():
    usage = {"type": "recharge on roll", "min_value": 5}
    assert (
        last({"results": [API | {"actions": [{"name": "Claw", "desc": CLAW, "usage": usage}]}]}).actions[0].recharge
        == 5
    )


@pytest.mark.parametrize(
    ("armor", "ac"),
    [("none", 14), ("natural armor", 17), ("mage armor", 14), ("half plate", 19), ("plate", 20), ("other", 10)],
)
def test_tetra_cube_works_out_its_ac(armor, ac):
    assert last(TETRA_CUBE | {"armorName": armor, "natArmorBonus": 3, "shieldBonus": 2}).ac == ac


def test_a_fight_club_campaign():
    imp = """<combatant><monster><label>Imp A</label><name>Imp</name><abilities>8,14,12,10,10,10,</abilities>
    <hpMax>9</hpMax><ac>13</ac><cr>-1</cr>
    <action><name>Claw</name><attack><atk>4</atk><dmg>1d6+2</dmg></attack></action>
    </monster></combatant>"""
    imported = read(
        f"""<data><campaign><pc><uid>1</uid><label>Scout</label><name>Elf Rogue 3</name></pc>
        <encounter><name>Ford</name>
        <combatant><monster><uid>1</uid></monster></combatant>{imp}{imp}</encounter></campaign></data>"""
    )
    scout, monster = (catch.creature for catch in imported.creatures)
    assert (scout.name, scout.character, scout.class_name, scout.level, scout.ac) == ("Scout", True, "rogue", 3, None)
    assert (monster.cr, monster.attacks[0].attack) == (0.25, AttackStats(4, "1d6+2"))
    assert [squad.count for squad in imported.encounters[0].squads] == [2]


def test_obsidian_front_matter_that_extends_another_creature():
    note = f"""---
statblock: true
name: Sentry
extends: Goblin
ac: 17
actions-:
  - name: Shortbow
actions+:
  - name: Claw
    desc: "{CLAW}"
---
```statblock
monster: Sentry
```"""
    (catch,) = read(note).creatures
    assert (catch.creature.ac, catch.creature.hp) == (17, 7)
    assert [action.name for action in catch.creature.attacks] == ["Scimitar", "Claw"]


def test_obsidians_old_school_layout_gives_damage_by_position():
    fields = (
        'layout: BFRPG\nname: Bog Cat\nstats: [3, 14, "5 [14]", "17 [+2]"]\nattack: 2 claws/1 bite\ndamage: 1d3/1d3/1d8'
    )
    cat = last(f"```statblock\n{fields}\n```")
    assert (cat.ac, cat.hp, [action.attack for action in cat.attacks]) == (
        14,
        14,
        [AttackStats(2, "1d3"), AttackStats(2, "1d8")],
    )


def test_a_stat_line_is_not_taken_for_a_table():
    imported = read("Bog Cat: AC 5 [14], HD 3 (14hp), Att 1 × bite (1d8), THAC0 17 [+2], ML 8")
    assert (imported.format, imported.creatures[0].creature.ac) == ("B/X stat line", 14)


def test_json_pasted_from_a_chat():
    assert last(f"```json\n{json.dumps(API)}\n```\n").name == "Bog Imp"


def test_markdown_with_a_table_of_monsters_a_wrapped_label_and_a_stray_line():
    text = LEGACY.replace("** cold", "** cold,\n> fire").replace("> ### Actions", ">\nA stray line.\n> ### Actions")
    imp = last("| Monster | CR |\n|-|-|\n| Bog Imp | 1/4 |\n\n" + text)
    assert (imp.cr, len(imp.resist), imp.attacks[0].name) == (0.25, 2, "Claw")


def test_records_keyed_by_name_and_open5es_data_files():
    assert last({"Bog Imp": IMPROVED_INITIATIVE}).ac == 13
    fields = {"name": "Bog Imp", "hit_points": 9, "actions_json": json.dumps([{"name": "Claw", "desc": CLAW}])}
    assert last([{"model": "api.monster", "fields": fields}]).attacks[0].attack == AttackStats(4, "1d6+2 slashing")


def test_the_5e_api_lists_spells_apart_from_the_prose():
    spells = [{"name": "Fireball", "level": 4, "usage": {"type": "per day", "times": 2}}]
    casting = {"name": "Spellcasting", "desc": "It casts (spell save DC 13):", "spellcasting": {"spells": spells}}
    fireball = last(API | {"actions": [casting]}).action("Fireball")
    assert (fireball.uses, fireball.save.damage) == (2, "9d6 fire")


def test_tetra_cube_with_an_armor_of_the_gms_own():
    assert last(TETRA_CUBE | {"armorName": "reed coat", "otherArmorDesc": "16 (reed coat)"}).ac == 16


def test_fight_club_dice_complete_a_text_with_only_a_bonus():
    claw = "<action><name>Claw</name><text>Melee Weapon Attack: +4 to hit.</text><attack>|4|1d6+2</attack></action>"
    assert last(f"<monster><name>Imp</name>{claw}</monster>").attacks[0].attack == AttackStats(4, "1d6+2")


@pytest.mark.parametrize(("slot", "ac"), [("<slot>5</slot>", 14 + 2 + 1 + 2), ("", 10 + 3 + 2 + 2)])
def test_a_fight_club_players_file(slot, ac):
    (catch,) = read(
        f"""<pc version="5"><character><name>Scout</name><abilities>10,14,14,10,12,8,</abilities>
        <hpMax>40</hpMax><hpCurrent>31</hpCurrent>
        <race><name>Elf</name><mod><category>1</category><type>1</type><value>2</value></mod></race>
        <class><name>Barbarian</name><level>5</level><proficiency>2</proficiency><proficiency>111</proficiency>
        <autolevel><feat><mod><category>1</category><value>4</value></mod></feat></autolevel>
        <feat><name>Extra Attack</name></feat></class>
        <item><name>Scale Mail +1</name><type>2</type>{slot}<ac>14</ac></item>
        <item><name>Shield</name><type>4</type><slot>4</slot><ac>2</ac></item>
        <item><name>Charm</name><slot>1</slot><mod><type>9</type><value>1</value></mod></item>
        <item><name>Dagger</name><type>5</type><damage1H>1d4</damage1H><damageType>2</damageType>
        <weaponProperty>2</weaponProperty></item></character></pc>"""
    ).creatures
    scout = catch.creature
    assert (scout.level, scout.ac, scout.hp, catch.member.lost) == (5, ac, 40, 9)
    assert scout.attacks_per_turn == 2
    assert (scout.scores["str"], scout.scores["dex"], scout.saves, scout.perception) == (10, 16, {"con": 5}, 14)
    assert scout.attacks[0].attack == AttackStats(6, "1d4+3 piercing")
    assert catch.unread == ("The modifiers of “Charm” were not applied.",)
