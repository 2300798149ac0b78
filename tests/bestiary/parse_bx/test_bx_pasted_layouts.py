"""The layouts that pasted stat lines of B/X and its kin come in."""

import pytest

from flatfoot.bestiary.parse_bx.find_statlines import find_statlines
from flatfoot.exchange.import_files import read_text
from flatfoot.rules.creatures.action import AttackStats


def only(text):
    (catch,) = read_text(text).creatures
    assert not catch.unread
    return catch.creature


OLD_SCHOOL = [
    "Mud Cat (3): AC 6; HD 2; hp 9, 7, 4; #AT 3; D 1-3/1-3/2-7; ML 8.",
    "Mud Cat (HD 2; AC 6; ML 8; Atk 2 claws (1d3), 1 bite (2-7))",
    "Mud Cat: MV 90’, AC 6, HD 2, #AT 3 (claw, claw, bite), D 1d3/1d3/1d6+1, SA none, ML 8",
    "Mud Cat\nNo. Enc.: 1d6\nAlignment: Neutral\nMovement: 90’\nArmor Class: 6\nHit Dice: 2\n"
    "Attacks: 3 (2 claws, bite)\nDamage: 1d3/1d3/1d6+1\nMorale: 8",
    "Mud Cat\nARMOR CLASS: 6\nMOVE: 9\nHIT DICE: 2\nNo. of Attacks: 3\nDamage/Attack: 1-3/1-3/2-7\nMorale: 8",
    "Mud Cat\nLean hunters of the\nreeds and pools.\nAC 6 [13] Hd 2 (9hp) Att 2 × claw (1d3), 1\n"
    "× bite (1d6+1) THAC0 18 [+1] sv D12 W13\nP14 B15 S16 (1) ML 8 nA 1d6\n▶ Sly: Hides\nwell.",
    "Mud Cat: Lean hunters. Live in bogs.\nAC 6 [13], HD 2, Att 2 × claw (1d3), 1 × bite (1d6+1), ML 8",
    "At night: 3 Mud Cat. AC 6 [13], HD 2, Att 2 × claw (1d3), 1 × bite (1d6+1), Ml 8",
    "Mud Cat: HD 2; AC 6 [13]; Atk 2 claws 1d3, bite 1d6+1; Spec\npounces, hides; ML 8.",
    "Mud Cat — HD 2 | AC 13 | two claws 1d3, bite 1d6+1 | ML 8",
    "Mud Cat: 2 HD, AC 6, 9 hp, #AT 3, Dmg 1-3(x2)/2-7, +1 initiative, ML 8",
    "3 Mud Cat. AL N; MV 9; AC 6; HD 2; hp 9\neach; #AT 3; Dmg 1d3, 1d3, 1d6+1; ML 8",
    "Mud Cat\nArmour Class\n6 [13]\nHit Dice\n2 (9hp)\nAttacks\n2 × claw (1d3), 1 × bite (1d6+1)\nMorale\n8",
    "Mud Cat\nArmor Class: 6\tSave As: Fighter 2\nHit Dice: 2\tMorale: 8\nAttacks: 2 claws/1 bite\nDamage: 1-3/1-3/2-7",
    "Mud Cat\nDiet Fish\nAlignment N\nArmor Class 6\nHit Dice 2\nNo. of Attacks 3\nDamage 1d3/1d3/1d6+1\n"
    "Magic Resistance 0\nSize S\nMorale 8",
    "Mud Cat\nAC 6\nHD 2\nAttacks: 3 or 1 (2 claws, 1 bite, or breath)\nDamage: 1d3/1d3/1d6+1 or 2d6\nMorale: 8",
    "**Mud Cat** — *a lean hunter.*\n**AC** 13, **HD** 2, **Att** 2 × claw (1d3), 1 × bite (1d6+1), **ML** 8",
]


@pytest.mark.parametrize("text", OLD_SCHOOL)
def test_a_stat_line_in_any_layout(text):
    cat = only(text)
    assert (cat.name, cat.ac, cat.hd, cat.hp, cat.morale) == ("Mud Cat", 13, 2, 9, 8)
    assert [cat.action(name).attack.damage for name in cat.action("Multiattack").routine] == ["1d3", "1d3", "1d6+1"]


@pytest.mark.parametrize(
    ("span", "dice"), [("1-8", "1d8"), ("2-12", "2d6"), ("3-12", "3d4"), ("2-5", "1d4+1"), ("1-4 + 5% disease", "1d4")]
)
def test_a_range_of_damage_is_dice(span, dice):
    assert only(f"Eel: AC 6, HD 1, #AT 1, D {span}").actions[0].attack.damage == dice


@pytest.mark.parametrize(
    "text",
    [
        "Eel: HD 3; AC 6[13]; Atk bite (1d6); Move 9; Save 14; AL N; CL/XP 4/120; Special: shocks (1d4 damage).",
        "Eel\nHit Dice: 3-5\nArmor Class: 6 [13]\nAttacks: Bite (1d6)\nSaving Throw: 14, 13 or 12\n"
        "Special: Shocks those who\nwade\nMove: 9\nChallenge Level/XP: HD 3 (4/120); HD 4 (5/240)",
    ],
)
def test_swords_and_wizardry_has_one_save_and_adds_hit_dice_to_attacks(text):
    (entry,) = read_text(text).creatures
    assert ["are a range" in doubt for doubt in entry.unread] == [True] * ("3-5" in text)
    eel = entry.creature
    assert (eel.name, eel.ac, eel.hp, eel.xp, set(eel.saves.values())) == ("Eel", 13, 13, 120, {14})
    assert [action.attack for action in eel.actions] == [AttackStats(3, "1d6")]


@pytest.mark.parametrize("attacks", ["bite +4 (1d6), tail +1 (1d4)", "bite (+4, 1d6) and tail (+1, 1d4)"])
def test_an_attack_with_its_own_bonus(attacks):
    eel = only(f"Eel: AC 13, HD 3, Atk {attacks}, ML 8")
    assert [action.attack for action in eel.attacks] == [AttackStats(4, "1d6"), AttackStats(1, "1d4")]


@pytest.mark.parametrize("saves", ["T3", "as 3rd-level thief", "As: Thief 3", "13/14/13/16/15"])
def test_saves(saves):
    assert list(only(f"Eel: AC 13, HD 3, Save {saves}, ML 8").saves.values()) == [13, 14, 13, 16, 15]


def test_a_magic_weapon_adds_to_the_bonus_of_a_level_in_the_name():
    armor_reduction = only("Guard (Ftr3): HP 14; AC 4[15]; #AT +1 long sword (1d8+1) or sling x2 (1d4); Save 12")
    assert [action.attack for action in armor_reduction.attacks] == [
        AttackStats(4, "1d8+1", ("magic",)),
        AttackStats(3, "1d4", ("ranged",)),
    ]


def test_creatures_in_one_paragraph():
    text = "Here are 3 mud cats (AC 7, HD 1, #AT 1, D 1-3). They nap. An eel (AC 6, HD 2, #AT 1, D 1-8) waits."
    found = [(one.creature.name, one.creature.ac, one.creature.hd) for one in read_text(text).creatures]
    assert found == [("Mud cats", 12, 1), ("Eel", 13, 2)]


@pytest.mark.parametrize(
    ("text", "name"), [("Attack Dog\nAC 7, HD 2", "Attack Dog"), ("Level 2 Guard (AC 7, HD 2)", "Level 2 Guard")]
)
def test_a_name_may_hold_a_labels_word(text, name):
    assert only(text).name == name


def test_a_class_level_stands_in_for_hit_dice():
    (line,) = find_statlines("Cutpurse: Thief 4; AC 8 [11]; Atk knife 1d4; ML 7")
    assert (line.name, line.level) == ("Cutpurse", "4")


@pytest.mark.parametrize(
    ("text", "report"),
    [
        ("Eel: AC 6, HD 2, Morale 15-16", "not a score for 2d6"),
        ("Eel: AC 6, HD 2, #AT 1 bite, Dam 1d4 small bite, 1d8 large bite", "“1d8” went to no attack"),
        ("Eel: AC 6, HD 2, #AT 1; (teeth: 8+, 1d6); ML 8", "was not read as an attack"),
        ("Eels\nArmor Class: 14 16\nHit Dice: 2 4", "a column for each"),
        ("Cat: AC 6, HD 1\nEel: HD 2; #AT 1; D 1-6", "No Armor Class"),
    ],
)
def test_what_falls_short_is_reported(text, report):
    assert report in read_text(text).creatures[-1].unread[0]


def test_a_line_after_a_fifth_edition_block_is_read_too():
    block = "Mud Hound\nMedium beast, unaligned\nArmor Class 12\nHit Points 9 (2d8)\nChallenge 1/4 (50 XP)\n"
    found = read_text(f"{block}\n{OLD_SCHOOL[0]}").creatures
    assert [(catch.creature.name, catch.creature.ac) for catch in found] == [("Mud Hound", 12), ("Mud Cat", 13)]
