"""Small inputs, each standing for a kind of file that GMs keep."""

from pathlib import Path

import pytest

from flatfoot.bestiary.played.sentence_states import yours_in_entry
from flatfoot.exchange.import_files import read_path, read_text
from flatfoot.rules.creatures.creature import Resistance
from flatfoot.rules.refusal import Refusal

NOTES = Path(__file__).parent / "notes"
SLAM = {"Slam": (4, "1d8+2 bludgeoning")}
CREATURES = {
    "osr-under-heading.md": ("Peat Lurker", 13, 14, {"Bite": (3, "1d8")}),
    "html-in-markdown.md": ("Sack Horror", 11, 52, {"Flop": (5, "2d8+3 bludgeoning")}),
    "header-in-callout.md": ("Lantern Stoat", 14, 18, {"Nip": (5, "1d6+3 piercing")}),
    "italic-entry-names.md": (
        "Salt Raider",
        14,
        26,
        {"Gaff": (4, "1d8+2 piercing"), "Sling": (3, "1d4+1 bludgeoning")},
    ),
    "gm-note-line.md": ("Sump Lizard", 13, 17, {"Bite": (4, "1d10+2 piercing")}),
    "attacks-on-one-line.md": (
        *("Cinder Drake", 16, 85),
        {"Bite": (6, "2d8+3 piercing + 1d6 fire"), "Tail": (6, "1d10+3 bludgeoning")},
    ),
    "osr-bare-damage.md": ("Bell wraith", 16, 23, {"Attack": (5, "1d8")}),
    "osr-attack-bonus.txt": ("Captain Orrel (Pal6)", 17, 41, {"Longsword": (6, "1d8+1")}),
    "character-notes.md": ("Wren Aldous", 17, 24, {"Mace": (4, "1d6+2 bludgeoning")}),
    "mcdm-layout.txt": ("Dock Tough", 12, 7, {"Belaying Pin": (3, "2 bludgeoning")}),
    "split-digits.txt": ("Yard Bully", 13, 32, SLAM),
    "spell-table.md": ("Tide Priest", 14, 38, {"Staff": (2, "1d6 bludgeoning")}),
    "encounterplus-block.md": ("Soot Goblin", 14, 10, {"Poker": (4, "1d6+2 piercing")}),
}


def last(name):
    return read_path(NOTES / name).creatures[-1].creature


@pytest.mark.parametrize("name", CREATURES)
def test_a_notes_creature(name):
    found = last(name)
    attacks = {one.name: (one.attack.bonus, one.attack.damage) for one in found.attacks if one.kind != "spell"}
    assert (found.name, found.ac, found.hp, attacks) == CREATURES[name]


def test_saves_in_shorthand():
    breath = last("attacks-on-one-line.md").action("Ash Breath")
    assert (breath.kind, breath.recharge) == ("action", 5)
    assert (breath.save.ability, breath.save.dc, breath.save.damage, breath.save.half) == ("dex", 13, "6d6 fire", True)
    (rider,) = last("shorthand-save.txt").action("Dart").attack.riders
    assert (rider.save.ability, rider.save.dc, rider.save.conditions) == ("con", 12, ("poisoned",))


@pytest.mark.parametrize(
    ("name", "routine"),
    [("italic-entry-names.md", ("Gaff", "Gaff")), ("small-caps-heading.txt", ("Fist", "Fist"))],
)
def test_a_multiattack(name, routine):
    assert last(name).action("Multiattack").routine == routine


def test_smaller_facts():
    priest, wren = last("spell-table.md"), last("character-notes.md")
    assert [one.name for one in priest.actions if one.kind == "spell"] == ["Sacred Flame", "Guiding Bolt", "Bless"]
    assert (priest.slots, priest.action("Sacred Flame").save.dc) == ((4,), 13)
    assert (wren.character, wren.class_name, wren.level) == (True, "cleric", 3)
    assert (last("mcdm-layout.txt").cr, last("mcdm-layout.txt").xp) == (0.25, 10)
    assert last("uses-notation.txt").action("Evil Eye").uses == 2
    assert last("resistance-wording.txt").resist == tuple(
        Resistance(kind, ("magic",)) for kind in ("bludgeoning", "piercing", "slashing")
    )


@pytest.mark.parametrize("others", ["fire", "fire, slashing"])
def test_one_unknown_word_drops_no_list(others):
    (entry,) = read_text(f"Imp\nTiny fiend, evil\nAC 12\nHP 5\nImmunities {others}, Elemental Resilience").creatures
    assert [one.type for one in entry.creature.immune] == others.split(", ")
    assert "“Elemental Resilience” is left to the GM" in entry.unread[0]


def test_what_cannot_be_read_is_named(tmp_path):
    with pytest.raises(Refusal, match="Shadowdark"):
        read_path(NOTES / "shadowdark.md")
    (tmp_path / "book").write_bytes(b"%PDF-1.7\n1 0 obj")
    with pytest.raises(Refusal, match=r"PDF.*copy"):
        read_path(tmp_path / "book")
    (tmp_path / "sheet").write_text("Name,AC,HP\nГоблин,15,7", encoding="cp1251")
    assert "Save the file as UTF-8" in read_path(tmp_path / "sheet").notes[0]


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("It rises to slay whoever broke the urn (HD 3 AC 4 1d12 ML 12).", "taken from the sentence"),
        ("Something sits in the dark,\nquietly sewing (HD 3 AC 4 1d6 ML 9).", "taken from the sentence"),
        ("A **bog hag** sits by the fire and stirs her pot (HD 3 AC 4 1d6 ML 9).", "taken from the sentence"),
        ("Breaking anything starts a long fight\nTiny fey\nAC 14\nHP 8\nSting +4 1d4", "does not look like one"),
        ("Mire Rat: AC 7, HD 1-4, #AT 1, D 1-3, ML 6", "are a range"),
    ],
)
def test_a_guess_is_reported(text, doubt):
    (entry,) = read_text(text).creatures
    assert doubt in " ".join(entry.unread)


def test_stat_lines_within_a_wrapped_paragraph():
    imported = read_text(
        "## Rooms\n1. An empty porch.\n2. A kennel, where 3 **pit hounds** doze<span\n"
        '   class="stats"> (HD 2+1 AC 7 1d6 <i>bite</i> MV 15 ML 8)</span> beside 1 **keeper** (HD\n'
        "   1 AC 6 1d8 (a cleaver) F1 MV 12 ML 7).\n3. Stairs."
    )
    (kennel,) = imported.encounters
    assert kennel.name == "Area 2"
    assert [(one.count, one.creature.name, one.creature.ac, one.creature.hd) for one in kennel.squads] == [
        (3, "Pit hound", 12, 2),
        (1, "Keeper", 13, 1),
    ]
    attacks = [(one.name, one.attack.damage) for entry in imported.creatures for one in entry.creature.attacks]
    assert attacks == [("Bite", "1d6"), ("Attack", "1d8")]
    assert not any(entry.unread for entry in imported.creatures)


def test_hit_dice_given_as_a_range_of_hit_points():
    (entry,) = read_text("Mire Rat: AC 7, HD 1-4 hit points, #AT 1, D 1, ML 6").creatures
    assert (entry.creature.hit_dice, entry.creature.hp) == ("1d4", 2)


def test_an_attack_made_twice_a_turn():
    (entry,) = read_text("Cinder Imp\nAC 13\nHP 20\nSpark +4 1d10 twice per turn").creatures
    assert entry.creature.action("Multiattack").routine == ("Spark", "Spark")


def test_saves_that_touch_the_next_label():
    scores = "Str 16+3+5Dex 10+0+0Con 14+2+2\nInt 8−1−1Wis 10+0+2Cha 8−1−1"
    (entry,) = read_text(f"Reeve\nMedium Humanoid, Neutral\nAC 16\nHP 30\n{scores}\nCR 1").creatures
    assert entry.creature.saves == {"str": 5, "wis": 2}


def test_hit_points_with_no_ac_are_accounted_for():
    imported = read_text("Imp: AC 12, HP 5. Sting +4, 1d4\n\n# The Colossus\nGargantuan. 500 HP.\n\nIt heals 9 HP.")
    assert [one.text for one in imported.leftovers] == ["Gargantuan. 500 HP."]


@pytest.mark.parametrize("name", ["dndbeyond-character.json", "foundry-dice-modifiers.json", "italic-entry-names.md"])
def test_a_plain_weapon_leaves_nothing_to_the_gm(name):
    found = last(name)
    assert [yours_in_entry(attack, found) for attack in found.attacks] in ([[]], [[], []])


def test_the_stat_block_that_a_creature_uses_is_not_its_name():
    (entry,) = read_text("# Captain Orl\nStat block: Veteran\nAC 18, HP 70").creatures
    assert (entry.creature.name, entry.creature.ac, entry.creature.hp) == ("Captain Orl", 18, 70)
    assert entry.creature.action("Longsword").attack.bonus == 5
