"""No number of a pasted 5e stat block is handed over as known when the text says otherwise."""

import re

import pytest
from msgspec.structs import replace

from flatfoot.exchange.import_files import read_text
from flatfoot.rules.creatures.action import AttackStats, Save

SCORES = "STR DEX CON INT WIS CHA\n8 (-1) 16 (+3) 12 (+1) 3 (-4) 11 (+0) 6 (-2)\n"
CAT = (
    f"Mud Cat\nSmall beast, unaligned\nArmor Class 13\nHit Points 9 (2d6 + 2)\n{SCORES}"
    "Saving Throws Dex +5, Con +3\nChallenge 1/4 (50 XP)\nActions\n"
    "Multiattack. It makes two attacks: one with its bite and one with its claw.\n"
    "Bite. Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 8 (1d10 + 3) piercing damage.\n"
    "Claw. Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 5 (1d4 + 3) slashing damage.\n"
    "Spit (1/Day). One creature must succeed on a DC 11 Dexterity saving throw or take 7 (2d6) acid damage.\n"
)
MULTIATTACK = "makes two attacks: one with its bite and one with its claw"
SPIT = "One creature must succeed on a DC 11 Dexterity saving throw or take 7 (2d6) acid damage."


def read(text, old="", new=""):
    assert old in text
    (catch,) = read_text(text.replace(old, new) if old else text).creatures
    return catch


def test_a_sound_block_raises_no_doubt():
    assert not read(CAT).unread


@pytest.mark.parametrize(
    ("old", "new", "doubt"),
    [
        ("(2d6 + 2)", "(2d8 + 2)", "It has 9 hit points, but its hit dice, 2d8+2, average 11."),
        ("Hit Points 9 (2d6 + 2)\n", "", "No hit points were found."),
        ("Class 13", "Class 1", "Its AC was read as 1"),
        ("Class 13", "Class 1S", "Armor Class “1S” was not read"),
        ("16 (+3)", "6 (+3)", "disagree in “6 (+3)”"),
        ("Dex +5,", "Dex +1 + PB,", "leave out “+ PB”"),
        ("Con +3", "Kon +3", "not all were read"),
        ("1/4 (50", "14 (50", "worth 11,500 XP, but it has 50"),
        ("Challenge 1/4", "Speed 30 ft.\nChalenge 1/4", "“chalenge 1/4 (50 xp)” was not read"),
        ("Challenge", "Speed 30 ft.\nVunerable to fire\nChallenge", "“vunerable to fire” was not read"),
        ("Mud Cat", "Page 12: Beasts", "does not look like one"),
        ("8 (1d10 + 3)", "8 (1d4 + 3)", "“Bite” gives 8 for 1d4+3, which averages 5."),
        ("8 (1d10 + 3)", "1d1 + 3", "may be mistyped"),
        ("1d10 + 3", "1d1B + 3", "“Bite” is kept as text. “1d1B” is not a number or dice."),
        ("+5 to hit, reach 5 ft., one target. Hit: 8", "+3 + PB to hit, Hit: 8", "attack roll of “Bite” leaves out"),
        ("piercing damage.", "piercing damage. It also deals 3 (1d6) fire damage.", "“1d6” of “Bite” was not read"),
        ("damage.\nSpit (1/Day).", "damage; spit (Recharge 6):", "An entry with a recharge was not found"),
        ("Actions\nMultiattack", "Actions\nIts Ways. Sly, Multiattack", "Its Multiattack was not found"),
        ("(1/Day)", "(1jDay)", "The limit “1jDay” of “Spit” was not read."),
        (SPIT, "One creature rolls Dexterity against DC 11 or slips.", "“DC 11” in “Spit” was not read"),
        ("acid damage.", "acid damage, halved by a success.", "speaks of half"),
        ("acid damage.\n", "acid damage.\nTactics\nIt pounces, +7 to hit.\n", "“+7 to hit.” is in no entry"),
    ],
)
def test_a_doubt_about_a_5e_block(old, new, doubt):
    assert any(doubt in line for line in read(CAT, old, new).unread)


@pytest.mark.parametrize(
    "wording", ["makes three attacks: one with its bite and two with its tail", "makes two tail attacks"]
)
def test_a_multiattack_that_does_not_add_up_stays_text(wording):
    catch = read(CAT, MULTIATTACK, wording)
    assert not catch.creature.action("Multiattack").rolls
    assert catch.unread == ("The attacks of “Multiattack” were not read.",)


@pytest.mark.parametrize(
    ("wording", "routine"),
    [
        ("makes two attacks, one of which can be a bite attack", ("Claw", "Claw")),
        ("makes two claw attacks, one of which can be replaced by a bite attack", ("Claw", "Claw")),
        ("makes three attacks, one of which must be a bite", ("Bite", "Claw", "Claw")),
        ("makes two Claw or two Bite attacks", ("Claw", "Claw")),
        ("attacks twice with its claw or throws two bites", ("Claw", "Claw")),
    ],
)
def test_a_multiattack_with_a_proviso(wording, routine):
    catch = read(CAT, MULTIATTACK, wording)
    assert (catch.creature.action("Multiattack").routine, catch.unread) == (routine, ())


@pytest.mark.parametrize(
    ("old", "new", "damage"),
    [
        ("1d10", "1d1O", "1d10+3 piercing"),
        ("piercing damage", "piercing damage, 3 (1d6) fire damage", "1d10+3 piercing + 1d6 fire"),
        ("3) piercing", "3) or 9 (1d12 + 3) piercing", "1d10+3 piercing"),
        ("piercing damage", "piercing damage +2 acid damage", "1d10+3 piercing + 2 acid"),
        ("piercing damage", "piercing damage, 9 (1d12 + 3) piercing damage in water", "1d10+3 piercing"),
    ],
)
def test_damage_whose_reading_is_plain(old, new, damage):
    assert read(CAT, old, new).creature.action("Bite").attack == AttackStats(5, damage)


def test_damage_that_comes_before_its_save():
    catch = read(CAT, SPIT, "It deals 7 (2d6) acid damage, or half damage with a successful DC 11 Dexterity save.")
    assert (catch.creature.action("Spit").save, catch.unread) == (Save("dex", 11, "2d6 acid", half=True), ())


def test_entries_with_colons_that_run_on():
    entries = CAT.partition("Actions\n")[2]
    run_on = re.sub(r"(?m)^([^.]+)\. ", r"\1: ", entries).replace("\n", " ")
    assert read(CAT, entries, run_on).creature == read(CAT).creature


def test_modifiers_above_a_line_with_an_unknown_label():
    catch = read(CAT, SCORES, "Str 0 Dex 3 Con 1 Int 0 Wis 2 Cha 0\nTalents: Stealth +5 (1d4)\n")
    assert list(catch.creature.scores.values()) == [10, 16, 12, 10, 14, 10]


def test_a_sentence_that_wraps_before_a_labels_word_keeps_its_stop():
    cat = read(CAT, "acid damage.", "acid damage, and the cat regains 2\nHit Points. Then it purrs.").creature
    assert cat.action("Spit").text.endswith("regains 2 Hit Points. Then it purrs.")


def test_a_recharge_that_opens_the_text():
    assert read(CAT, "(1/Day). ", "Jet. Recharge 5-6, ").creature.action("Spit Jet").recharge == 5


@pytest.mark.parametrize("row", ["{} {} ({}) Save {}\n", "{} | {} | {} | {} |\n"])
def test_saves_beside_the_scores(row):
    cells = [
        ("STR", 8, "-1", "-1"),
        ("DEX", 16, "+3", "+5"),
        *((a, 10, "+0", "+0") for a in ("CON", "INT", "WIS", "CHA")),
    ]
    catch = read(CAT, f"{SCORES}Saving Throws Dex +5, Con +3\n", "".join(row.format(*cell) for cell in cells))
    assert (catch.creature.saves, catch.creature.scores["dex"], catch.unread) == ({"dex": 5}, 16, ())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Challenge 1/4", "Challenge. 1/4"),
        ("STR DEX", "Source: a bog, page 4\nSTR DEX"),
        ("Small beast", "Family: Cats\nSmall beast"),
        ("Small beast", "CR 1/4 Small beast"),
        ("Small beast", "by A Ranger\nSmall beast"),
        ("damage.\nClaw.", "damage. - Claw."),
    ],
)
def test_a_pages_furniture_changes_no_number(old, new):
    found, cat = read(CAT, old, new).creature, read(CAT).creature
    assert replace(found, lore="") == cat


@pytest.mark.parametrize("top", ["# Mud Cat\n## Statistics\n", "## Full Stat Block\n**Mud Cat**\n", "# Mud Cat\n## "])
def test_markdown_with_a_subheading_and_hard_line_breaks(top):
    bite = "Bite. Melee Attack Roll: +5. Hit: 5 (1d4 + 3)\\\nPiercing damage plus 2 Fire damage."
    body = f"AC 13\\\nHP 9\\\n### Actions\n{bite}"
    cat = read(f"{top}Small Beast, Unaligned\\\n{body}").creature
    assert (cat.name, cat.size, cat.attacks[0].attack) == (
        "Mud Cat",
        "small",
        AttackStats(5, "1d4+3 piercing + 2 fire"),
    )


@pytest.mark.parametrize(
    "lead",
    [
        "### Traits\n***Bite.*** ",
        "### Actions\n#### Bite\n",
        "###\xa0Actions\n-\xa0***Bite.*** ",
        "### Actions\n\x1b[1m**Bite.** ",
    ],
)
def test_a_markdown_attack_among_the_traits_or_under_a_heading(lead):
    cat = read(f"## Mud Cat\n**AC** 13\n**HP** 9\n{lead}+5 to hit. Hit: 1d4 piercing damage.").creature
    assert cat.action("Bite").attack == AttackStats(5, "1d4 piercing")
