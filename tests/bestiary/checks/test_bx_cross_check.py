"""No number of a pasted stat line is handed over as known when the text says otherwise."""

import pytest

from flatfoot.exchange.import_files import read_text
from flatfoot.rules.creatures.action import AttackStats
from flatfoot.rules.refusal import Refusal

EEL = "Reed Eel: AC 6 [13], HD 2 (9hp), Att 2 × bite (1d6), THAC0 18 [+1], SV D12 W13 P14 B15 S16, ML 8"


def read(text, old="", new=""):
    assert old in text
    (catch,) = read_text(text.replace(old, new) if old else text).creatures
    return catch


def test_a_sound_line_raises_no_doubt():
    assert not read(EEL).unread


@pytest.mark.parametrize(
    ("old", "new", "doubt"),
    [
        ("6 [13]", "6 [15]", "The two numbers of “AC 6 [15]” disagree."),
        ("18 [+1]", "18 [+4]", "The two numbers of “THAC0 18 [+4]” disagree."),
        ("9hp", "90hp", "It has 90 hit points, which its hit dice, 2d8, cannot roll."),
        ("(1d6)", "(1d6 + 1d4)", "The damage “1d4” went to no attack."),
        (" (1d6)", "", "No damage was found for “Bite”."),
        ("Att 2 × bite (1d6)", "#AT 3 (claw, bite), Dmg 1d6", "It has 3 attacks, but a turn was read as 2."),
        ("Att 2 × bite (1d6)", "#AT 3/2, Dmg 1d6", "It has 3/2 attacks, but a turn was read as 1."),
        ("2 × bite (1d6)", "bite (1d6 x 2)", "was read as one attack"),
        ("(1d6),", "(1d6), surprise 3:6,", "was taken as an attack, but does not look like one"),
        ("Att 2 × bite (1d6), THAC0 18 [+1]", "MV 90’ Att? d6", "No attack was found."),
        ("D12 W13 P14 B15 S16", "D3 W2 P3 B2 S1", "look like bonuses"),
        ("D12 W13 P14 B15 S16", "Eternal 3", "Saves “Eternal 3” was not read"),
        ("ML 8", "ML: +2", "Morale “+2” was not read"),
        ("ML 8", "ML 0", "Morale “0” was not read"),
        ("ML 8", "ML 8, XP 1,200,000", "XP “1,200,000” was not read"),
        ("ML 8", "ML 8\nFighting Skill: +3", "“Fighting Skill: +3” was not read."),
    ],
)
def test_a_doubt_about_a_stat_line(old, new, doubt):
    assert any(doubt in line for line in read(EEL, old, new).unread)


@pytest.mark.parametrize(
    "attacks", ["Att claw/claw/bite (1d4/1d4/1d8)", "Att 1d4/1d4/1d8", "Att 2 claws/bite, Dmg 1d4 each/1d8"]
)
def test_damage_listed_in_turn(attacks):
    catch = read(EEL, "Att 2 × bite (1d6)", attacks)
    routine = catch.creature.action("Multiattack").routine
    assert ([catch.creature.action(name).attack.damage for name in routine], catch.unread) == (
        ["1d4", "1d4", "1d8"],
        (),
    )


@pytest.mark.parametrize(
    ("attacks", "damage"), [("2x1d8", "1d8"), ("2, D 5-8", "1d4+4"), ("2 (+1) @ 1d4 (fin)", "1d4")]
)
def test_counted_damage(attacks, damage):
    eel = read(EEL, "2 × bite (1d6)", attacks).creature
    assert (len(eel.action("Multiattack").routine), eel.attacks[0].attack.damage) == (2, damage)


def test_hit_points_in_place_of_hit_dice_give_its_strength():
    idol = read("Mud Idol: AC 7, HD 36 hit points, Att fist (2d6)").creature
    assert (idol.hp, idol.hd, idol.attacks[0].attack.bonus) == (36, 8, 7)


def test_an_ac_in_a_special_attack_starts_no_creature():
    assert (
        read("Reed Eel\nAC 6\nHD 2\nSpecial Attacks: It strikes all as AC 9 (no armor).\nMorale: 8").creature.morale
        == 8
    )


def test_rows_below_a_long_remark():
    remark = "Weakness: " + "it cannot bear the sun, " * 5
    eel = read(f"Reed Eel\nAC 6\nHD 2\n{remark}or salt.\nSaves: F2\nXP: 20").creature
    assert (eel.saves["death"], eel.xp) == (12, 20)


@pytest.mark.parametrize("saves", ["M10 V11 P14 B15 S16", "Poison 10, Petrify 14, Wand 11, Breath 15, Spell 16"])
def test_five_saves_under_other_labels(saves):
    assert list(read(EEL, "D12 W13 P14 B15 S16", saves).creature.saves.values()) == [10, 11, 14, 15, 16]


def test_a_condensed_line_keeps_its_attacks_and_saves_whatever_follows():
    catch = read("Reed Eel: AC6[13],HD2,2×bite(1d6+hold),THAC0 18[+1],MV90',F1,ML var,N; hold 1d3/rd,ink")
    assert (catch.creature.action("Multiattack").routine, catch.creature.saves["death"]) == (("Bite", "Bite"), 12)


def test_a_line_with_a_level_for_its_hit_dice():
    armor_reduction = read("Guard (Ftr2): HP 9; AC 7[12]; Atk club (1d4); Save 14; CL/XP 2/30.").creature
    assert (armor_reduction.hp, armor_reduction.xp, armor_reduction.attacks[0].attack) == (9, 30, AttackStats(2, "1d4"))


def test_the_next_room_is_not_the_creatures_lore():
    assert not read(f"{EEL}\n6. DRY CAVE: Nothing lives in the\nsand here.").creature.lore


def test_a_lone_ac_is_refused_with_the_cause():
    with pytest.raises(Refusal, match=r"Line 1, “Reed Eel.*needs a name, an AC, and hit points"):
        read_text("Reed Eel (AC 6)")
