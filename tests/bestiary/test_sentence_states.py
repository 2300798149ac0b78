"""Which sentences are played, yours or scenery. The expected states come from the printed text."""

import random
import re

import pytest
from msgspec.structs import replace

from flatfoot.bestiary import catalog
from flatfoot.bestiary.entries.action_text import read_action
from flatfoot.bestiary.parse_bx.builder_bx import StatLine, build_bx
from flatfoot.bestiary.played import wordings
from flatfoot.bestiary.played.claims import CHECKS
from flatfoot.bestiary.played.compile_riders import with_compiled_actions
from flatfoot.bestiary.played.sentence_states import (
    entry_sentences,
    heading_remark,
    split_sentences,
    yours_in_creature,
    yours_in_entry,
)
from flatfoot.bestiary.played.shares import shares
from flatfoot.exchange.import_files import read_text
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.spells.spell_rules import spell_index

OPENING = "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. "
BREATH = (
    "Each creature in that area must make a DC 13 Dexterity saving throw, taking 21 (6d6) fire damage on a failed "
    "save, or half as much damage on a successful one."
)


def bundled(name, source="srd51"):
    return catalog.load(catalog.find(name, source))


def states(action, creature=None):
    """One letter for each sentence: Played, Yours or Scenery."""
    if not creature:
        creature = with_compiled_actions(Creature("Snapper", actions=(action,)))
        (action,) = creature.actions
    return "".join(sentence.state[0].upper() for sentence in entry_sentences(action, creature))


@pytest.mark.parametrize(
    ("source", "name", "entry", "expected"),
    [
        ("srd51", "wolf", "Bite", "PPP"),
        ("srd51", "wolf", "Keen Hearing and Smell", "S"),
        ("srd51", "wolf", "Pack Tactics", "P"),
        ("srd51", "knight", "Parry", "PP"),
        ("srd51", "lion", "Pounce", "PP"),
        ("srd51", "troll", "Regeneration", "PPP"),
        ("srd51", "vampire", "Regeneration", "PP"),  # sunlight, holy water
        ("srd51", "ghoul", "Claws", "PPPP"),
        ("srd52", "ghoul", "Claw", "PPPPP"),
        ("srd51", "crocodile", "Bite", "PPP"),
        ("srd51", "wight", "Life Drain", "PPPPPSS"),
        ("srd51", "adult red dragon", "Multiattack", "PP"),
        ("srd51", "adult red dragon", "Frightful Presence", "PPP"),
        ("srd51", "adult red dragon", "Fire Breath", "SP"),
        ("srd52", "adult red dragon", "Fiery Rays", "PP"),
        ("srd52", "adult silver dragon", "Paralyzing Breath", "PPPP"),
        ("srd52", "knight", "Multiattack", "P"),
        ("srd51", "mage", "Magic Missile", "PPPPPP"),  # a higher slot adds no dart
        ("srd51", "mage", "Cone of Cold", "PPPPSS"),  # it has no higher slot
        ("srd52", "mage", "Fireball", "PPPPP"),  # always at level 4
        ("srd51", "priest", "Cure Wounds", "PPPP"),
        ("bfrpg", "troll", "Multiattack", "P"),
        ("bfrpg", "troll", "Bite", "PP"),
        ("bfrpg", "ghoul", "Bite", "PPP"),
    ],
)
def test_bundled_entries(source, name, entry, expected):
    creature = bundled(name, source)
    assert states(creature.action(entry), creature) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (OPENING + "Hit: 5 (1d6 + 2) slashing damage plus 3 (1d6) fire damage.", "PP"),
        (OPENING + "Hit: 5 (1d6 + 2) slashing damage, and the target is knocked prone.", "PP"),
        (OPENING + "Hit: 5 (1d6 + 2) slashing damage, and the target is blinded until dawn.", "PY"),
        (OPENING + "Hit: 5 (1d6 + 2) slashing damage. Hit: 5 (1d6 + 2) slashing damage.", "PPY"),
        (OPENING + "Hit: 5 (1d6 + 2) sonic damage.", "PY"),
        ("+5 to hit, 1d8+3 slashing", "P"),
        (BREATH, "P"),
        (f"{BREATH} {BREATH}", "PY"),
        ("The target must succeed on a DC 12 Wisdom saving throw or be stunned for 1 minute.", "P"),
        ("The snapper can breathe air and water.", "S"),
        ("The target can breathe air and water.", "Y"),
        ("Le monstre mord deux fois.", "Y"),
    ],
)
def test_pasted_entries(text, expected):
    assert states(read_action("Snap", text)) == expected


@pytest.mark.parametrize("change", [{"dc": 14}, {"ability": "con"}, {"half": False}, {"damage": "6d6 cold"}])
def test_a_sentence_that_the_record_does_not_bear_out_is_yours(change):
    breath = read_action("Breath", BREATH)
    assert states(replace(breath, save=replace(breath.save, **change))) == "Y"


def test_text_with_no_record_is_yours():
    assert states(Action("Bite", text=OPENING + "Hit: 5 (1d6 + 2) piercing damage.")) == "YY"


def test_a_renamed_creature_keeps_its_states():
    dragon = bundled("adult red dragon")
    assert yours_in_creature(replace(dragon, name="Old Cinder (asleep)")) == yours_in_creature(dragon)


def test_headings_and_header_lines_are_classed_too():
    werewolf, dragon = bundled("werewolf"), bundled("adult red dragon")
    assert heading_remark(werewolf.action("Bite"), werewolf) == ""
    assert heading_remark(werewolf.action("Bite"), dragon) == "(Wolf or Hybrid Form Only)"  # which has no such forms
    assert heading_remark(dragon.action("Fire Breath"), dragon) == ""
    assert "wielded by good creatures" in yours_in_creature(bundled("rakshasa"))[0]
    assert yours_in_entry(Action("Zap", "spell"), werewolf) == ["All that Zap does."]


def test_the_dice_of_a_higher_slot_are_played():
    fireball = catalog.spell_action("fireball", "srd52", bonus=5, dc=13, level=9)
    assert yours_in_entry(fireball, Creature("Ann", source="srd52")) == []


def test_a_higher_slot_can_make_a_rule_of_scenery():
    image = catalog.spell_action("major image", "srd52", bonus=5, dc=13, level=9)
    assert not yours_in_entry(image, Creature("Ann", source="srd52", slots=(4, 3, 2)))
    (yours,) = yours_in_entry(image, Creature("Ann", source="srd52", slots=(4, 3, 3, 1)))
    assert "without requiring Concentration" in yours


def test_the_rules_in_an_old_school_description_are_yours():
    yours = " ".join(yours_in_creature(replace(bundled("troll", "bfrpg"), read_lore=None)))  # as if pasted
    assert "they heal 1 hit point of damage each round" in yours
    assert "lumpy skin" not in yours


def test_what_ends_an_effect_is_not_a_routine():
    assert not bundled("quasit").action("Invisibility").routine
    assert not bundled("clay golem").action("Haste").routine


def test_an_unknown_clause_makes_any_sentence_yours():
    dice = random.Random(14)
    clauses = ["unless the moon is full", "and loses a turn", "if it wears iron", "until dawn", "or 2 rounds later"]
    tried = 0
    for entry in dice.sample(catalog.entries(), 150):
        creature = catalog.load(entry)
        for action in creature.actions:
            parts = split_sentences(action.text)
            for n, (text, state) in enumerate(entry_sentences(action, creature) if action.text else ()):
                if state == "yours":
                    continue
                clause, body = dice.choice(clauses), text.rstrip(".:")
                at = dice.choice([found.start() for found in re.finditer(" |$", body)])
                longer = f"{body[:at]}{dice.choice(['', ','])} {clause}{body[at:]}{text[len(body) :]}"
                changed = replace(action, text="\n".join([*parts[:n], longer, *parts[n + 1 :]]))
                classed = entry_sentences(changed, creature)
                assert [s.state for s in classed if clause in s.text] == ["yours"], longer
                tried += 1
    assert tried > 500


def test_every_wording_compiles_and_names_known_claims():
    file = wordings.wording_file()
    for pattern in (*(wording.pattern for wording in wordings._wordings()), *file.notes):
        claims = {name.rstrip("0123456789") for name in wordings._compiled(pattern).groupindex}
        assert claims <= {*CHECKS, "casts"}, pattern


@pytest.mark.parametrize("source", ["srd51", "srd52"])
def test_no_scenery_spell_asks_for_a_roll(source):
    for name in spell_index().scenery:
        assert not re.search(r"(?i)attack roll|\dd\d+ \w+ damage", catalog.spell(name, source).text), name


def test_shares():
    assert shares([Creature("Odd", "srd51", actions=(Action("Moon", text="It is odd."),)), bundled("owlbear")]) == {
        "srd51": {"creatures": 2, "whole": 1, "played": 5, "scenery": 1, "yours": 1, "spells": 0, "whole_spells": 0}
    }


def test_of_a_stat_lines_damage_only_what_follows_the_dice_is_yours():
    imp = build_bx(StatLine(name="Imp", hd="2", attacks="1 bite", damage="1d6 + poison", alignment="C")).creature
    assert yours_in_creature(imp) == ["+ poison."]
    assert imp.alignment == "chaotic"


@pytest.mark.parametrize(("entry", "named"), [("War hammer", "warhammer"), ("Warhammer", "war hammer")])
def test_a_name_that_is_broken_in_two_is_still_a_choice_of_the_multiattack(entry, named):
    hit = f"{OPENING}Hit: 5 (1d6 + 2) slashing damage."
    block = "Imp\nSmall fiend, evil\nArmor Class 13\nHit Points 9 (2d6 + 2)\nActions\n"
    block += f"Multiattack. The imp makes two attacks with its {named} or its claw.\nClaw. {hit}\n{entry}. {hit}\n"
    imp = read_text(block).creatures[0].creature
    (routine,) = imp.action("Multiattack").routines
    assert [step.choices for step in routine.steps] == [(entry, "Claw")] * 2
