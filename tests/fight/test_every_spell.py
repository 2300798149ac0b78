"""Every spell's data is cast, and held to its printed text."""

import re

import pytest

from flatfoot.bestiary import catalog
from flatfoot.bestiary.played.sentence_states import split_sentences, yours_in_creature
from flatfoot.bestiary.spell_blocks import spell_block
from flatfoot.bestiary.spell_casting import cast, rules_for
from flatfoot.rules.features.outcomes import SummonCreatures
from flatfoot.rules.features.rule import Rule, outcomes_of
from flatfoot.rules.spells.spell_rules import spell_index, spells_of_level
from playing import Table

EDITIONS = {"srd51": "5e-2014", "srd52": "5e-2024"}
FIGHT = (
    "new Cy pc hp=500 class=wizard level=20 int=20; new Orc hp=300 ac=5 type=humanoid attack=club;"
    "init Cy 20 Orc 10; start"
)


def with_rules(source):
    return [spell for spell in catalog.spellbook(source).values() if rules_for(spell)]


def test_each_entry_names_a_spell_of_its_level():
    for level in range(10):
        for name, entries in spells_of_level(level).items():
            for entry in entries:
                assert catalog.spell(name, entry.source or "srd51").level == level, name
    assert all(catalog.spell(name, "srd52") for name in spell_index().scenery)


@pytest.mark.parametrize("source", EDITIONS)
def test_the_data_has_only_dice_saves_and_words_that_the_text_has(source):
    for spell in with_rules(source):
        text = spell.text.lower().replace("’", "'")
        action = cast(spell, bonus=0, dc=10, level=1)
        damage = (action.attack or action.save or action).damage
        for dice, kind in re.findall(r"(\d+d\d+)\S* (\w+)", damage if not action.damage else ""):
            assert dice in text and kind in text, (spell.name, damage)
        if action.save:
            assert re.search(rf"\b{action.save.ability}\w+ sav", text), spell.name
            halves = bool(damage and re.search(r"half (as much|the initial)", text))
            assert action.save.half == halves or rules_for(spell).also or not damage, spell.name
        for words in rules_for(spell).yours:
            assert any(words in sentence for sentence in split_sentences(text)), (spell.name, words)


@pytest.mark.parametrize("source", EDITIONS)
def test_each_is_cast_played_for_a_round_and_undone(source):
    table = Table(f"rules {EDITIONS[source]}; {FIGHT}")
    before = table.fight.combatants
    for spell in with_rules(source):
        choice = f' as "{names[-1]}"' if (names := rules_for(spell).choice_names) else ""
        table.play(f'dice 2 2; cast "{spell.name}" on Orc{choice}; dice; next; next; wait 30 days')
        assert not table["Cy"]["concentrating"], spell.name
        table.play("undo; undo; undo; undo")
        assert table.fight.combatants == before, spell.name


@pytest.mark.parametrize("source", EDITIONS)
def test_each_printed_stat_block_is_read_whole(source):
    table = Table(f"rules {EDITIONS[source]}; {FIGHT}")
    for spell in with_rules(source):
        known = rules_for(spell)
        for summons in outcomes_of([Rule("use", one.use) for one in (*known.choices, *known.also)], SummonCreatures):
            if block := spell_block(summons.creature):
                creature = block.creature(summons.creature, table.who("Cy"), 9, table.fight.rules)
                assert creature.name == summons.creature
                assert yours_in_creature(creature) == [], creature.name
