"""What a chapter counts under its headings becomes prepared encounters."""

from pathlib import Path

import pytest

from flatfoot.exchange.counted_encounters import KnownCreatures
from flatfoot.exchange.import_files import read_path, read_paths, read_text
from flatfoot.exchange.import_result import reports
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet

NOTES = Path(__file__).parents[1] / "bestiary" / "documents" / "notes"


def members(imported):
    return {one.name: {squad.creature.name: squad.count for squad in one.squads} for one in imported.encounters}


def room(text):
    return read_text(f"# The Mill\n## Yard\nTwo **wolves** sniff about.\n## 2. Loft\n{text}")


@pytest.mark.parametrize(
    "text",
    [
        "Five goblins and one bugbear are eating here.",
        "A **bugbear** bullies 5 hungry **goblins**. The goblins flee.",
        "### Creatures\n- 5× [[Goblin]]\n- [Bugbear](bestiary.md)\n### Treasure\n50 **gp** and two potions.",
        "**Enemies:** Goblin (5), Bugbear (1)",
        "| Creature | Qty | XP |\n|-|-|-|\n| Goblin | 5 | 250 |\n| Bugbear | 1 | 200 |",
        "```encounter\ncreatures:\n  - 5: Goblin\n  - Bugbear\n```",
        "```encounter\ncreatures:\n  - 5:[[Goblin]]\n  - [Bugbear]\n```",
        "**Encounters:** Bugbear, 5 goblins",
        "Around the fire sit a **bugbear** and 5\ngoblins.",
    ],
)
def test_ways_to_count(text):
    imported = room(text)
    assert members(imported) == {"Yard": {"Wolf": 2}, "2. Loft": {"Goblin": 5, "Bugbear": 1}}
    assert ({one.folder for one in imported.encounters}, reports(imported)) == ({"The Mill"}, [])


def test_the_rooms_text_is_its_notes_and_the_file_its_folder():
    guardroom, _ = read_path(NOTES / "adventure-counts.md").encounters
    assert (guardroom.folder, guardroom.notes) == ("adventure-counts", "Five goblins and one bugbear are eating here.")


def test_a_named_encounter_block():
    assert members(read_path(NOTES / "obsidian-encounter.md")) == {"Broken Cart": {"Bandit": 4, "Bandit Captain": 1}}


def test_an_encounter_blocks_allies_hidden_foes_and_own_numbers():
    entries = ["Wolf", "Wolf, hidden", "2: Guard, ally", "Goblin, 12, 17", '["Bog Imp, Elder", 20, 14]']
    (encounter,) = read_text("```encounter\nname: Ford\ncreatures:\n  - " + "\n  - ".join(entries) + "\n```").encounters
    assert [
        (s.count, s.creature.name, s.creature.hp, s.creature.ac, s.side, s.concealed) for s in encounter.squads
    ] == [
        (1, "Wolf", 11, 13, "enemy", False),
        (1, "Wolf", 11, 13, "enemy", True),
        (2, "Guard", 11, 16, "ally", False),
        (1, "Goblin", 12, 17, "enemy", False),
        (1, "Bog Imp, Elder", 20, 14, "enemy", False),
    ]


def test_a_table_of_rooms_has_an_encounter_to_a_room():
    rows = ["| Room | Monsters | Notes |", "|-|-|-|", "| A1 | 3x [Rats](rat.md) | Damp |", "| | Ogre | |"]
    imported = read_text("# Cellar\nDown the stairs.\n\n" + "\n".join([*rows, "| A2 | Old Nan, 2 wolves | |"]))
    assert members(imported) == {"A1": {"Rat": 3, "Ogre": 1}, "A2": {"Wolf": 2}}
    assert "Notes: Damp" in imported.encounters[0].notes
    assert reports(imported) == ["A2: not understood: “Old Nan” matches no creature, so it was left out."]


def test_rooms_in_a_numbered_list_under_an_underlined_heading():
    rooms = "1. **Hall** - 2 goblins (HP: 6, 4)\n2. **Den** - 3x Grey [Wolves](wolf.md)\n    1. Dead End"
    imported = read_text(f"The Caves\n---------\n{rooms}")
    assert members(imported) == {"1. Hall": {"Goblin": 1}, "2. Den": {"Wolf": 3}}
    assert [squad.creature.hp for squad in imported.encounters[0].squads] == [6, 4]
    assert ({one.folder for one in imported.encounters}, reports(imported)) == ({"The Caves"}, [])


def test_a_note_may_list_hit_points_too():
    (encounter,) = read_text("## Den\nMud Cats\n- HP 5 and 8\n- AC 10\n- Bite +2, 1d4").encounters
    assert [(squad.count, squad.creature.hp) for squad in encounter.squads] == [(1, 5), (1, 8)]


def test_the_start_of_a_proper_name_is_no_creature():
    assert "“1 shadow demon” matches no creature" in reports(room("**Enemies:** 1 Shadow Demon"))[0]


def test_each_has_its_listed_hit_points():
    (encounter,) = read_path(NOTES / "statline-counts.txt").encounters
    assert [(squad.count, squad.creature.hp) for squad in encounter.squads] == [(1, hp) for hp in (5, 3, 7, 2, 6, 4)]


@pytest.mark.parametrize(
    "words", ["Three **gloom hounds**", "three ice goblins", "three goblin archers", "3 Gloom Stalkers"]
)
def test_an_unknown_name_is_listed_and_never_guessed(words):
    imported = room(f"{words} wait here.")
    assert list(members(imported)) == ["Yard"]
    assert reports(imported) == [
        f"2. Loft: not understood: “{words.replace('*', '')}” matches no creature, so it was left out."
    ]


@pytest.mark.parametrize(
    "text", ["A guard once slept here, for 3 days.", "| d6 | Result |\n|-|-|\n| 1 | 2 **orcs** |", "It takes 2 rounds."]
)
def test_what_counts_nobody(text):
    imported = room(text)
    assert (list(members(imported)), reports(imported)) == (["Yard"], [])


def test_a_rolled_count_and_a_second_count_are_reported():
    imported = room("1d4+2 **rats** and four orcs. For a small party, use two orcs.")
    assert members(imported)["2. Loft"] == {"Rat": 4, "Orc": 4}
    assert "It also counts “two orcs”" in reports(imported)[0] and "taken as 4" in reports(imported)[0]


def test_the_gms_own_creatures_and_the_rules_source_are_preferred():
    known = KnownCreatures([Creature("Gloom Hound", hp=5)], "bfrpg")
    (encounter,) = read_text("## Den\nThree gloom hounds and two goblins.", known=known).encounters
    assert [(squad.creature.name, squad.creature.source) for squad in encounter.squads] == [
        ("Gloom Hound", ""),
        ("Goblin", "bfrpg"),
    ]


def test_one_file_may_count_anothers_creatures(tmp_path):
    (tmp_path / "key.md").write_text("## Den\nThree **gloom hounds**.")
    (tmp_path / "appendix.md").write_text("Gloom Hound: AC 12, HP 5. Bite +2, 1d4")
    imported = read_paths([tmp_path / "key.md", tmp_path / "appendix.md"], RuleSet())
    assert members(imported) == {"Den": {"Gloom Hound": 3}}
    with pytest.raises(Refusal, match="“Three gloom hounds” matches no creature"):
        read_path(tmp_path / "key.md")


def test_a_count_in_passing_is_doubted_and_a_part_that_every_room_has_names_none():
    imported = read_text(
        "## History\nTwo orcs built it.\n## 1. Pit\n### Who waits\n2 orcs\n## 2. Den\n### Who waits\n3 orcs"
    )
    assert members(imported) == {"History": {"Orc": 2}, "1. Pit": {"Orc": 2}, "2. Den": {"Orc": 3}}
    assert [line.partition(":")[0] for line in reports(imported)] == ["History"]


def test_a_stat_line_that_rooms_repeat_is_one_creature():
    line = "Orcs: AC 14, HD 1, #At 1 spear, Dam 1d6, Sv F1, ML 8\nHP"
    imported = read_text(f"1. GATE: Two orcs doze.\n2 {line} 4 4\n2. HALL: Dust.\n3 {line} 6 6 6\n22")
    assert len(imported.creatures) == 1
    assert [[(s.count, s.creature.hp) for s in one.squads] for one in imported.encounters] == [[(2, 4)], [(3, 6)]]


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ("**1** A porch.", "**2** A hall.", ["Area 1", "Area 2"]),
        ("**01.02** Reeds.", "**01.03** A ford.", ["Area 01.02", "Area 01.03"]),
        ("7. MESS/GUARD ROOM: Benches.", "B. WOLF DEN\nStraw.", ["7. Mess/Guard Room", "B. Wolf Den"]),
    ],
)
def test_keys_that_open_a_room(first, second, names):
    imported = read_text(f"# The Mill\n\n{first} Here are **3 orcs**.\n\n{second} Here are **2 wolves**.")
    assert members(imported) == dict(zip(names, [{"Orc": 3}, {"Wolf": 2}], strict=True))


def test_counts_far_apart_under_one_heading_are_reported():
    imported = read_text("# The Mill\n**3 orcs** loaf here.\n\nA stair.\n\nA door.\n\nUp top are **2 wolves**.")
    assert "separate fights" in reports(imported)[0]


def test_a_stat_lines_count_is_not_taken_again_from_the_prose():
    imported = read_text("1. GATE: Expect 4 orcs here.\n4 Gate Orcs: AC 6, HD 1, #AT 1, D 1-6, ML 8")
    assert members(imported) == {"1. Gate": {"Gate Orcs": 4}}
