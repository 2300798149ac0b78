"""The layouts that pasted 5e text and hand-kept notes come in, beyond those of the books."""

import re
import textwrap

import pytest

from flatfoot.exchange.import_files import read_text
from flatfoot.rules.creatures.action import AttackStats

TOP = "Mud Cat\nSmall beast, unaligned\n"
VITALS = "Armor Class 13\nHit Points 9 (2d6 + 2)\n"
SCORES = "STR DEX CON INT WIS CHA\n8 (-1) 16 (+3) 12 (+1) 3 (-4) 11 (+0) 6 (-2)\n"
CHALLENGE = "Challenge 1/4 (50 XP)\n"
TRAIT = "Sly. It hides well.\n"
CLAW = "Claw. Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 5 (1d4 + 3) slashing damage.\n"
YOWL = "Yowl (1/Day). One creature must succeed on a DC 11 Wisdom saving throw or be frightened.\n"
ENTRIES = f"{TRAIT}Actions\n{CLAW}{YOWL}"
HEADER = TOP + VITALS + SCORES + CHALLENGE
MARKDOWN = "## Mud Cat\n*Source: a bog*\n*Small beast, unaligned* | **CR** 1/4\n**AC** 13\n**HP** 9\n"
TABLE = "|Str|8|--1|--1|Dex|16|+3|+3|Con|12|+1|+1|\n|Int|3|--4|--4|Wis|11|+0|+0|Cha|6|--2|--2|\n"

FIFTH = {
    "scores above the AC": TOP + SCORES + VITALS + CHALLENGE + ENTRIES,
    "scores by column": TOP + VITALS + "STR 8 CON 12 WIS 11 DEX 16 INT 3 CHA 6\n" + CHALLENGE + ENTRIES,
    "colons": HEADER + ENTRIES.replace("Sly.", "Sly:").replace("Claw.", "Claw:").replace("Day).", "Day):"),
    "a stop before the note": HEADER + ENTRIES.replace("Yowl (", "Yowl. ("),
    "wrapped before Attack": HEADER + ENTRIES.replace("Weapon Attack", "Weapon\nAttack"),
    "a caption": HEADER + ENTRIES.replace("Actions", "A Mud Cat\nActions"),
    "run on": TOP + (VITALS + SCORES + CHALLENGE + ENTRIES).replace("\n", " "),
    "quoted": "".join(f">{line}\n" for line in (HEADER + ENTRIES).splitlines()),
    "links": HEADER + ENTRIES.replace("frightened", "[frightened](rules/conditions)"),
    "tags": HEADER + ENTRIES.replace("+5", "{@hit 5}").replace("DC 11", "{@dc 11}"),
    "other headings": f"{MARKDOWN}{TABLE}### Special Abilities\n{TRAIT}### Actions\n{CLAW}{YOWL}",
    "one line": (HEADER + ENTRIES).replace("\n", " "),
    "one line, wrapped anew": textwrap.fill(HEADER + ENTRIES, 70),
    "breaks copied as nothing": (HEADER + ENTRIES).replace("\n", ""),
    "a cell to a line": TOP + re.sub(r" (?=[\d(])", "\n", VITALS + SCORES + CHALLENGE) + ENTRIES,
    "bullets": TOP + textwrap.indent(VITALS + CHALLENGE, "- ") + SCORES + textwrap.indent(ENTRIES, "  • "),
    "indented": textwrap.indent(HEADER + ENTRIES, "    "),
    "names on their own lines": HEADER + re.sub(r"(Sly|Claw|Day\))\. ", r"\1\n", ENTRIES),
    "dashes": HEADER + re.sub(r"(Sly|Claw|Day\))\. ", r"\1 – ", ENTRIES),
    "no mark after a name": HEADER + ENTRIES.replace("Claw.", "Claw").replace("Day).", "Day)"),
    "lower case": HEADER + ENTRIES.replace("Claw.", "claw."),
    "no title over the actions": HEADER + ENTRIES.replace("Actions\n", ""),
    "an ornate title": HEADER + ENTRIES.replace("Actions", "--ACTIONS--"),
    "a spaced title": HEADER + ENTRIES.replace("Actions", "Ac t ions"),
    "a template's brackets": HEADER + ENTRIES.replace("slashing", "[slashing]").replace("DC 11", "DC: 11"),
    "the rating beside the name": TOP.replace("Cat", "Cat CR: 1/4") + VITALS + SCORES + ENTRIES,
    "the rating under the name": TOP.replace("\n", "\nCR 1/4\n", 1) + VITALS + SCORES + ENTRIES,
    "a page's notice": HEADER.replace("\n", "\nLegacy This is old. Learn More\n", 1) + ENTRIES,
    "the type in cells": "Mud Cat\nSize\nSmall\nType\nBeast\n" + VITALS + SCORES + CHALLENGE + ENTRIES,
    "scores with no labels": TOP + VITALS + SCORES.partition("\n")[2] + CHALLENGE + ENTRIES,
    "a misspelt type": HEADER + ENTRIES.replace("slashing", "slahsing"),
    "a bullet on the type line": HEADER.replace("Small", "- Source: a bog\n- Small") + ENTRIES,
    "a score among the saves": TOP + VITALS + "STR 8 (-1) DEX 16 (+3) CON 12 (+1) INT 3 (-4) WIS 11 (+0)\n"
    "Saving Throws Dex +5 CHA 6 (-2)\n" + CHALLENGE + ENTRIES,
    "scores in the other column": TOP + VITALS + CHALLENGE + ENTRIES + SCORES,
}


def only(text):
    (catch,) = read_text(text).creatures
    assert not catch.unread
    return catch.creature


@pytest.mark.parametrize("layout", FIFTH)
def test_a_stat_block_in_any_layout(layout):
    cat = only(FIFTH[layout])
    assert (cat.name, cat.size, cat.ac, cat.hp, cat.cr, cat.scores["dex"]) == ("Mud Cat", "small", 13, 9, 0.25, 16)
    assert [action.name for action in cat.actions] == ["Sly", "Claw", "Yowl"]
    assert cat.action("Claw").attack == AttackStats(5, "1d4+3 slashing")
    assert (cat.action("Yowl").uses, cat.action("Yowl").save.conditions) == (1, ("frightened",))


def test_a_recharge_starts_an_entry_though_the_one_above_has_no_full_stop():
    cat = only(HEADER + ENTRIES.replace("damage.", "damage").replace("1/Day", "Recharge 6"))
    assert cat.action("Yowl").recharge == 6


@pytest.mark.parametrize("joint", ["\n", " "])
def test_blocks_that_follow_each_other(joint):
    text = (HEADER + ENTRIES + HEADER.replace("Mud Cat", "Large Reed Cat") + CLAW).replace("\n", joint)
    found = [(one.creature.name, len(one.creature.actions)) for one in read_text(text).creatures]
    assert found == [("Mud Cat", 3), ("Large Reed Cat", 1)]


def test_a_block_without_an_ac_is_not_part_of_the_one_above():
    cat, eel = read_text(f"{HEADER}{ENTRIES}Eel\nSmall beast, unaligned\nHit Points 4\nActions\n{CLAW}").creatures
    assert (len(cat.creature.actions), eel.creature.name, eel.creature.hp) == (3, "Eel", 4)
    assert list(eel.unread) == ["No Armor Class was found."]


def test_an_objects_ac_within_an_entry_starts_no_block():
    cat = only(f"{HEADER}Actions\nWeb. It spins a web that has\nAC 10; HP 5.\n{CLAW}")
    assert [action.name for action in cat.actions] == ["Web", "Claw"]


def test_colons_in_one_section_only():
    cat = only(
        f"{HEADER}{ENTRIES}Legendary Actions\nIt can take 2 legendary actions.\nSwipe: It makes one claw attack."
    )
    assert (cat.legendary, cat.action("Swipe").routine) == (2, ("Claw",))


def test_a_made_up_type_of_damage_is_untyped():
    cat = only(HEADER + ENTRIES.replace("slashing damage", "slashing damage plus 2 (1d4) bog damage"))
    assert cat.action("Claw").attack.damage == "1d4+3 slashing + 1d4"


def test_a_type_line_is_never_the_name():
    cat = only(HEADER.removeprefix("Mud Cat\n"))
    assert (cat.name, cat.size, cat.kind) == ("Unnamed creature", "small", "beast")


def test_a_note_on_one_line():
    cat = only("Mud Cat: AC 13, HP 9, Speed 30 ft. Claw +5 to hit, 1d4+3 slashing. Bite +3 (1d6 piercing).")
    assert (cat.name, cat.ac, cat.hp) == ("Mud Cat", 13, 9)
    assert [action.attack for action in cat.actions] == [
        AttackStats(5, "1d4+3 slashing"),
        AttackStats(3, "1d6 piercing"),
    ]


def test_spell_lists_that_have_lost_their_line_breaks():
    spells = "Spellcasting. It casts (spell save DC 12): At will: light 1st level (2 slots): bane, sleep "
    cat = only((HEADER + spells + ENTRIES).replace("\n", " "))
    assert [action.name for action in cat.actions] == ["Spellcasting", "Sly", "Claw", "Yowl", "Light", "Bane", "Sleep"]
    assert cat.slots == (2,)


@pytest.mark.parametrize(
    "row", ["STR -1, DEX +3, CON +1, INT -4, WIS 0, CHA -2", "Str -1 Dex 3 Con 1 Int -4 Wis 0 Cha -2"]
)
def test_modifiers_become_even_scores_and_say_so(row):
    (catch,) = read_text(f"{TOP}{VITALS}{row}").creatures
    assert list(catch.creature.scores.values()) == [8, 16, 12, 2, 10, 6]
    assert "modifiers" in catch.unread[0]


def test_six_saves_are_not_the_scores():
    cat = only(f"{TOP}{VITALS}Saving Throws Str +1, Dex +5, Con +3, Int (+2), Wis +2, Cha +0\n{SCORES}")
    assert (cat.scores["dex"], cat.saves["dex"], cat.saves["int"]) == (16, 5, 2)


@pytest.mark.parametrize("text", ["2 claws and 1 bite.", "It attacks with two claws and one bite."])
def test_a_multiattack_in_a_gms_words(text):
    cat = only(f"{HEADER}Actions\nMultiattack: {text}\n{CLAW}{CLAW.replace('Claw', 'Bite')}")
    assert cat.action("Multiattack").routine == ("Claw", "Claw", "Bite")


@pytest.mark.parametrize(
    ("entries", "report"),
    [
        (f"Actions\n{CLAW}It may instead kick at +3 to hit for 1d4 damage.", "several attack rolls"),
        (f"Actions\n{YOWL}Kittens\nThe young bite at +1 to hit for 1d2 damage.", "No attack was read"),
        ("Actions\nYowl. Those near it make a DC 11 saving throw.", "The saving throw of “Yowl”"),
        ("Actions\nit scratches for 1d4 damage", "has no name"),
    ],
)
def test_a_roll_that_was_not_read_is_reported(entries, report):
    (catch,) = read_text(HEADER + entries).creatures
    assert report in catch.unread[0]


def test_a_note_as_the_plugin_saves_it():
    cat = only(
        "```statblock\nname: Mud Cat\nsize: Small/Medium\nac: 13\n"
        "condition_immunities: paralysed, <STATBLOCK-WIKI-LINK>Rules#Prone|prone<STATBLOCK-WIKI-LINK>\n"
        "actions:\n  0: {name: Claw, desc: '`dice:1d20+5|text(+5)` to hit. Hit: `dice:1d4|avg` slashing damage.'}\n```"
    )
    assert (cat.size, cat.immune_conditions) == ("small", ("paralyzed", "prone"))
    assert cat.action("Claw").attack == AttackStats(5, "1d4 slashing")


@pytest.mark.parametrize(("table", "hp"), [("Name,HP,Max HP\nEel,3,7", 7), ("Name,HP,Min HP,Max HP\nEel,7,2,12", 7)])
def test_hit_points_beside_a_maximum(table, hp):
    assert only(table).hp == hp
