"""A document is read block by block, and every part with game numbers is accounted for."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flatfoot.exchange.import_files import read_text
from flatfoot.exchange.import_result import reports
from imported import LEGACY, OBSIDIAN, TEXT, V3

BLOCKS = {
    "Quoted Imp": LEGACY.replace("Bog Imp", "Quoted Imp"),
    "Framed Imp": V3.replace("Bog Imp", "Framed Imp"),
    "Fenced Imp": OBSIDIAN.replace("Bog Imp", "Fenced Imp"),
    "Pasted Imp": "## A paste\n\n" + TEXT.replace("BOG IMP", "Pasted Imp"),
    "Old Imp": "## Old Imp\nAC 6 [13], HD 2 (9hp), Att 1 × claw (1d6+2), THAC0 15 [+4], ML 7",
    "Noted Imp": "## A note\n\n**Noted Imp.** AC 13, HP 9. Claw +4, 1d6+2.\n\nThe door is stuck.",
    "Tabled Imp": "## A table\n\n| Enemy | AC | HP | Attack |\n|-|-|-|-|\n| Tabled Imp | 13 | 9 | Claw +4 (1d6+2) |",
}


def figures(creature):
    return creature.ac, creature.hp, [(one.name, one.attack.bonus, one.attack.damage[:5]) for one in creature.attacks]


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(list(BLOCKS)), min_size=1, unique=True))
def test_blocks_of_any_kinds_in_any_order(names):
    imported = read_text("# Notes\n\nRoll STR DEX CON in order.\n\n" + "\n\n".join(BLOCKS[name] for name in names))
    assert [entry.creature.name for entry in imported.creatures] == names
    assert [figures(entry.creature) for entry in imported.creatures] == [(13, 9, [("Claw", 4, "1d6+2")])] * len(names)
    assert not reports(imported)


NOTES = [
    "3 Mud Cats. AC 13, HP 9 each. Claw +4, 1d6+2",
    "Three mud cats (AC 13, 9 hp, claw +4 to hit, 1d6+2) wait here.",
    "- **Mud Cat** (×3): AC 13 | HP 9 | Claw: +4 (1d6+2)",
    "**Mud Cats (3)**\n- AC: 13\n- HP: 9 each\n- Attack: Claw +4 to hit, 1d6+2 damage",
    "### Enemy: Mud Cat x3\n**HP:** 9  **AC:** 13\n\n**Claw**\n- To hit: +4\n- Damage: 1d6+2",
    "### Mud Cats (3)\n#### Stats\n| AC | HP |\n|-|-|\n| 13 | 9 |\n\n"
    "| Attack | Bonus | Damage |\n|-|-|-|\n| Claw | 4 | 1d6+2 |",
    "| Creature | Qty | AC | HP | Attack |\n|-|-|-|-|-|\n| Mud Cat | 3 | 13 | 9 | Claw +4, 1d6+2 |",
    "- 3 Mud Cats\n  - AC 13, HP 9\n  - Claw +4 (1d6+2)\n- A rusty key",
]


@pytest.mark.parametrize("note", NOTES)
def test_a_gms_shorthand(note):
    imported = read_text(f"## Pool\n\n{note}\n")
    ((squad,),) = (encounter.squads for encounter in imported.encounters)
    assert (imported.encounters[0].name, squad.creature.name, squad.count) == ("Pool", "Mud Cat", 3)
    assert figures(squad.creature) == (13, 9, [("Claw", 4, "1d6+2")])
    assert not reports(imported)


@pytest.mark.parametrize("attacks", ["2× Claw +4 (1d6), Bite +3 (1d4)", "Claw x2: +4 to hit, 1d6; Bite: +3, 1d4"])
def test_an_attack_that_is_made_twice(attacks):
    (entry,) = read_text(f"**Mud Cat:** AC 13, HP 9\n- Attacks: {attacks}").creatures
    assert entry.creature.action("Multiattack").routine == ("Claw", "Claw")
    assert entry.creature.action("Bite").attack.damage == "1d4"


def test_what_is_not_understood_stays_with_the_creature():
    text = "## Mud Cat\nIt lives in bogs.\n\n**AC** 13\n**HP** 9\n\n**Claw.** +4, 1d6\n\n"
    text += "### Young\nKits bite at +1 for 1d2."
    (entry,) = read_text(text).creatures
    assert entry.creature.lore == "It lives in bogs.\nYoung\nKits bite at +1 for 1d2."
    assert "“Kits bite at +1 for 1d2.” is kept as text" in entry.unread[0]


def test_game_numbers_outside_every_block_are_listed_by_line():
    imported = read_text("## Hall\n\nThe door (AC 15, HP 18) is barred.\n\nA dart flies: +5 to hit.\n\nTwo **wolves**.")
    assert not imported.creatures
    assert [one.place for one in imported.leftovers] == ["Line 3", "Line 5"]


def test_a_note_may_lean_on_a_bundled_creature():
    (entry,) = read_text("# Moira\n\n**Use Stat Block**: Veteran\n**AC**: 18 | **HP**: 70").creatures
    assert (entry.creature.name, entry.creature.ac, entry.creature.hp) == ("Moira", 18, 70)
    assert entry.creature.action("Longsword").attack.bonus == 5
    assert "taken from the Veteran" in entry.unread[0]


def test_a_summary_is_not_a_second_creature():
    imported = read_text(f"| Name | AC | HP |\n|-|-|-|\n| Bog Imp | 13 | 9 |\n\n{LEGACY}")
    assert [len(entry.creature.attacks) for entry in imported.creatures] == [1]


@pytest.mark.parametrize(
    "top",
    [
        "## Mud Cat\n**Custom | CR 3 | 700 XP**\n",
        "## Mud Cat — a lean hunter\n**Background**: Hermit\n",
        "## Mud Cat\n**Tactics**:\n- Use terrain\n\n**Stats** (as a cat):\n",
        "## Mud Cat\nIt is a cat, with\nthe following changes:\n",
        "<details><summary>Mud Cat</summary>\n\n",
        "## The bog\n\nName: Mud Cat\n",
    ],
)
def test_a_line_between_the_name_and_the_facts_is_not_the_name(top):
    (entry,) = read_text(f"{top}- AC: 13\n- HP: 9\n- Claw +4, 1d6").creatures
    assert (entry.creature.name, entry.unread) == ("Mud Cat", ())


@pytest.mark.parametrize(
    "text",
    [
        "DC 13 Dex save, 2d6 fire (half on save)",
        "2d6 fire damage, Dex DC 13 for half",
        "One target. DEX save DC 13. *Fail:* 2d6 fire. *Success:* half.",
    ],
)
def test_a_save_in_shorthand(text):
    (entry,) = read_text(f"**Mud Cat:** AC 13, HP 9\n- **Spit:** {text}").creatures
    save = entry.creature.action("Spit").save
    assert (save.ability, save.dc, save.damage, save.half) == ("dex", 13, "2d6 fire", True)


def test_an_ac_within_an_entry_starts_no_block():
    web = "***Web.*** *Ranged Weapon Attack:* +5 to hit. *Hit:* The target is restrained. The web (AC 10; hp 5) burns."
    (entry,) = read_text(V3.replace("}}", f"{web}\n}}}}", 1)).creatures
    assert [action.name for action in entry.creature.attacks] == ["Claw", "Web"]


def test_a_converted_pdf_with_tight_saves_split_words_and_a_fact_as_a_heading():
    text = "## Mud Cat\nSmall Beast, Unaligned\nAC 13\nHP 9\nStr 10+0+0 Dex 14+2+4 Con 10+0+0\n"
    text += "Int 3−4−4 Wis 12+1+1 Cha 6−2−2\n## Immunities Fire\n### Actions\n"
    text += "Claw. Melee Attack Roll: +4, reach 5 ft. Hit: 5 (1d6 + 2) Slashing damage plus 2 (1d4) Ne crotic dam age."
    (entry,) = read_text(text).creatures
    assert (entry.creature.saves, [one.type for one in entry.creature.immune]) == ({"dex": 4}, ["fire"])
    assert (entry.creature.action("Claw").attack.damage, entry.unread) == ("1d6+2 slashing + 1d4 necrotic", ())


@pytest.mark.parametrize("fenced", [True, False])
def test_a_creature_that_a_note_gives_several_times_is_one(fenced):
    text = "# Mud Cat\n**AC:** 13\n**HP:** 9\n\n> [!infobox]\n> # Mud Cat\n> | AC | 13 |\n> |-|-|\n> | HP | 9 |\n\n"
    text += "# Actions\n**Claw.** +4 to hit, 1d6+2\n\n"
    fence = "```statblock\nname: Mud Cat\nac: 13\nhp: 9\nsenses: [[Darkvision]] 60 ft.\nactions:\n"
    fence += "  - name: [[Weapons|Claw]]\n    desc: +4 to hit, 1d6+2\n```"
    imported = read_text(text + fence if fenced else text)
    assert [figures(entry.creature) for entry in imported.creatures] == [(13, 9, [("Claw", 4, "1d6+2")])]
    assert not reports(imported)


def test_the_parts_of_a_sheets_equipment_are_no_traits():
    text = "# Wren\n**Class:** Fighter 2\n**AC** 16\n**HP** 20\n## Attacks\n**Axe.** +4, 1d8+2\n## Traits\n"
    text += "**Fighting Style:** Dueling (+2 damage)\n## Equipment\n### Special Gear\n**Lamp:** lights 20 feet"
    (entry,) = read_text(text).creatures
    assert [one.name for one in entry.creature.actions] == ["Fighting Style", "Axe"]
    assert entry.creature.features == ("Dueling",) and "Lamp: lights 20 feet" in entry.creature.lore


def test_legendary_actions_with_no_markup_and_a_table_that_lost_a_column():
    text = "## Cats\n**MUD CAT**\n\nSmall, Medium, or Large Creature\n\nAC 13\n\nHP 9\n\n"
    text += "|STR|10|+0|+0|DEX|14|+2|+4|CON|10|+0|\n|INT|3|-4|-4|WIS|12|+1|+1|CHA|6|-2|\n\n### Actions\n"
    text += "Claw. Melee Attack Roll: +4, reach 5 ft. Hit: 5 (1d6 + 2) Slashing damage.\n### Legendary Actions\n"
    text += "Legendary Action Uses: 2. It may act after another.\n\nSwipe. The cat makes one Claw attack."
    (entry,) = read_text(text).creatures
    found = entry.creature
    assert (found.name, found.saves, found.legendary) == ("Mud Cat", {"dex": 4}, 2)
    assert (found.action("Swipe").kind, found.action("Swipe").routine) == ("legendary", ("Claw",))


def test_a_books_blocks_that_have_lost_their_headings():
    block = "*Small beast, unaligned*\n\n**Armor Class** 13\n\n**Hit Points** {}\n\n**Challenge** {}\n\n"
    block += "***Innate Spellcasting***. It casts (spell save DC 11):\n\nAt will: *light*\n\n"
    block += "***Claw***. *Melee Weapon Attack:* +4 to hit. *Hit:* 5 (1d6+2) slashing damage.\n\n"
    block += "***Blink***. It goes.\n\n"
    found = [entry.creature for entry in read_text(block.format(9, 1) + block.format(20, 2)).creatures]
    assert [(one.hp, one.cr, len(one.attacks), one.action("Blink").kind) for one in found] == [
        (9, 1, 1, "action"),
        (20, 2, 1, "action"),
    ]


def test_a_noted_character_of_two_classes():
    (entry,) = read_text("# Wren\n**Class:** Cleric (Life Domain) 3 / Bard 2\n**AC** 16\n**HP** 30").creatures
    assert (entry.creature.levels, entry.creature.features) == ({"cleric": 3, "bard": 2}, ("Life Domain",))
