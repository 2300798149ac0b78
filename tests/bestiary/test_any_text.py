"""The parsers answer any text with creatures that can be stored, or with a refusal, and quickly."""

import time
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flatfoot.bestiary.catalog import entries, find, search
from flatfoot.exchange.import_files import read_text
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.refusal import Refusal

QUICK = settings(max_examples=150, derandomize=True, deadline=None, database=None)
BLOCK = "Imp\nTiny fiend, evil\nArmor Class 13\nHit Points 10 (3d4 + 3)\n"
ATTACK = BLOCK + "Actions\nSting. Melee Weapon Attack: +5 to hit. Hit: "
CASTER = BLOCK + "Spellcasting. It casts (spell save DC 12):\nAt will: "
LINE = "Imp: AC 5, HD 2, Att "
NOTE = "## Den\n**Imp:** AC 13, HP 9. Claw +4, "
OPENINGS = ["", NOTE, BLOCK, ATTACK, CASTER, LINE, "Imp: AC 15, HD ", "Imp: AC 15, HD 2, #At 1 bite, Dam "]
PIECES = [
    *("\n", " ", ". ", ", ", "(", ")", "-", "+", " or ", "0", "7", "999999", "0d0", "2d6", "9999d9999", "½", "²", "٣"),
    *("fire damage", " plus ", "DC 12 Dexterity saving throw", "Multiattack. It makes ", "two attacks", "Challenge "),
    *("Legendary Actions", "Lair Actions", "•", "STR ", "fireball", "9th level (3 slots): ", "2 × claw", ", SV ", "F"),
    *(", THAC0 ", ", ML ", " hp", "breath", "Cone (Recharge 5). ", "magic missile (level 9 version)", BLOCK),
    *(
        "\n## ",
        "**",
        "\n- ",
        "\n> ",
        "| AC | HP |\n",
        "\n| ",
        "<div>",
        "<tr><td>",
        "two goblins",
        "```encounter\n",
        NOTE,
    ),
]


def read(text):
    with suppress(Refusal):
        return read_text(text).creatures
    return []


@QUICK
@given(st.sampled_from(OPENINGS), st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25))
def test_whatever_is_read_can_be_stored(opening, pieces):
    for built in read(opening + "".join(pieces)):
        assert msgspec.json.decode(msgspec.json.encode(built.creature), type=Creature) == built.creature


@QUICK
@given(st.text(max_size=30))
def test_any_words_can_be_looked_up(words):
    assert set(search(words, entries())) <= set(entries())
    with suppress(Refusal):
        find(words, "srd51")


@pytest.mark.parametrize(
    "opening", [BLOCK, ATTACK, CASTER, LINE, NOTE], ids=["header", "attack", "spells", "line", "note"]
)
@pytest.mark.parametrize("piece", ["1", "(", "a-\n", "1d6+", "A. B\n", "is prone, ", "AC 5 HP 3 Speed 3 ", "Aa Bb. "])
def test_long_repetitive_text_is_read_quickly(opening, piece):
    start = time.process_time()
    read(opening + piece * (50_000 // len(piece)))
    assert time.process_time() - start < 2


@pytest.mark.parametrize(
    "piece",
    ["## a\n", "**a** ", "2 orcs, ", "- AC 5, HP 3\n", "<tr>\n", "<!--", "| 1 ", "Claw +4, 1d6, ", "Aa (AC 5, HP 3). "],
)
def test_a_long_repetitive_document_is_read_quickly(piece):
    start = time.process_time()
    read(NOTE + "1d6\n" + piece * (50_000 // len(piece)))
    assert time.process_time() - start < 2
