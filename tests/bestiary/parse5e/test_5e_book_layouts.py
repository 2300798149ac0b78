import textwrap

import pytest

from flatfoot.exchange.import_files import read_text
from flatfoot.rules.refusal import Refusal

WITCH = """\
BOG WITCH
Medium humanoid (human, shapechanger), neutral evil
Armor Class 13 (hide armor)
Hit Points 27 (5d8 + 5)
Speed 30 ft., swim 20 ft.
STR DEX CON INT WIS CHA
9 (−1) 12 (+1) 13 (+1) 11 (+0) 16 (+3) 10 (+0)
Saving Throws Wis +5
Damage Resistances acid; bludgeoning, piercing, and slashing from nonmagical attacks
Senses darkvision 60 ft., passive Perception 13
Challenge 2 (450 XP)
Spellcasting. The witch is a 5th-level spellcaster (spell save DC 13, +5 to hit with spell attacks). It has prepared:
Cantrips (at will): chill touch, druidcraft
1st level (4 slots): entangle, bog call
3rd level (2 slots): fireball
Mire Step. The witch ignores mud.
Actions
Multiattack. The witch makes two ladle attacks.
Ladle (Human Form Only). Melee Weapon Attack: +3 to hit, reach 5 ft., one target. Hit: 4 (1d6 + 1) bludgeoning damage.
Legendary Actions
The witch can take 2 legendary actions, choosing from the options below.
Swat (Costs 2 Actions). The witch makes one ladle attack.
Bog witches brew in the fens and trade in secrets.
"""
EEL = """\
Storm Eel

Large Beast, Unaligned

AC 14 Initiative +4 (14) HP 30 (4d10 + 8) Speed 5 ft., Swim 40 ft.

MOD SAVE
MOD SAVE
Str 15 +2 +2 Dex 14 +2 +4 Con 14 +2 +2
Int 2 -4 -4 Wis 10 +0 +0 Cha 4 -3 -3
Immunities Lightning; Prone Senses Blindsight 10 ft.;
Passive Perception 10 Languages None CR 1 (XP 200; PB +2)

12 System Reference Document 5.2.1

Actions
Bite. Melee Attack Roll: +4, reach 5 ft. Hit: 9 (2d6
+ 2) Pierc-
ing damage plus 2 (1d4)
Lightning damage. It lets go.
Bonus Actions
Shape-Shift. The eel becomes a 5-
foot rope.
"""


def one(text):
    (built,) = read_text(text).creatures
    return built.creature


def test_the_layout_of_2014():
    witch = one(WITCH)
    assert (witch.name, witch.kind, witch.alignment) == ("Bog Witch", "humanoid (human, shapechanger)", "neutral evil")
    assert (witch.ac, witch.armor, witch.hp, witch.cr, witch.xp, witch.perception) == (13, "hide", 27, 2, 450, 13)
    assert (witch.scores["str"], witch.saves, len(witch.resist), witch.legendary) == (9, {"wis": 5}, 4, 2)
    entries = [action.name for action in witch.actions if action.kind != "spell"]
    assert entries == ["Spellcasting", "Mire Step", "Multiattack", "Ladle", "Swat"]
    assert (witch.action("Swat").routine, witch.action("Swat").cost) == (("Ladle",), 2)
    assert witch.lore == "Bog witches brew in the fens and trade in secrets."


@pytest.mark.parametrize("width", [52, 57, 64, 80])
def test_wrapping_changes_nothing(width):
    wrapped = "\r\n".join(textwrap.fill(line, width, break_on_hyphens=False) for line in WITCH.splitlines())
    assert one(wrapped) == one(WITCH)


def test_the_layout_of_2024():
    eel = one(EEL)
    assert (eel.size, eel.ac, eel.hp, eel.initiative, eel.proficiency, eel.saves) == ("large", 14, 30, 4, 2, {"dex": 4})
    assert eel.immune_conditions == ("prone",)
    bite, shift = eel.actions
    assert bite.attack.damage == "2d6+2 piercing + 1d4 lightning"
    assert (shift.kind, shift.text) == ("bonus", "The eel becomes a 5-foot rope.")


def test_several_blocks_with_headings_between_them():
    assert [built.creature for built in read_text(f"{WITCH}Eels\n{EEL}").creatures] == [one(WITCH), one(EEL)]


def test_spells_become_actions():
    (built,) = read_text(WITCH).creatures
    witch = built.creature
    assert witch.slots == (4, 0, 2)
    chill, fireball = witch.action("Chill Touch").attack, witch.action("Fireball")
    assert (chill.bonus, chill.damage, chill.forms) == (5, "2d8 necrotic", ("ranged", "spell", "touch"))
    assert (fireball.kind, fireball.slot, fireball.save.dc, fireball.text) == ("spell", 3, 13, "")
    assert witch.action("Entangle").concentration
    assert witch.action("bog call").slot == 1
    assert "bog call" in built.unread[0]


def test_text_with_no_stat_block_is_refused():
    with pytest.raises(Refusal, match="No creature was found"):
        read_text("Dear diary,\nArmor is heavy.")
