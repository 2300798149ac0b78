"""What is the GM's to apply is marked in the stat block and quoted in the log, and what is not marked is played."""

import json

import pytest
from msgspec.structs import replace

from flatfoot.cli import main
from flatfoot.fight.combat.attack_commands import UseAction
from flatfoot.fight.events import YoursQuoted
from flatfoot.fight.rolls import ProgramDice
from flatfoot.fight.run_command import run_command
from flatfoot.views.player_view import player_view
from flatfoot.views.statblock.block_parts import plain_text
from flatfoot.views.statblock.creature_block import creature_block
from flatfoot.views.statblock.reference_text import spell_page
from playing import Table

HERO = "new Hero pc hp=900 ac=2"


def quotes(table):
    return [line for line in table.said if line.startswith("Yours to apply")]


def passages(table, who, name):
    entry = next(entry for entry in creature_block(table.who(who), table.fight.rules).entries if entry.name == name)
    return [(passage.yours, plain_text(passage.text)) for passage in entry.passages]


@pytest.mark.parametrize("rules", ["5e-2014", "house", "scaling", "evasion"])
def test_the_stat_block_sets_your_sentences_apart(rules):
    shown = passages(Table(f"rules {rules}; add aboleth"), "aboleth", "Tentacle")
    assert [(yours, text[:4]) for yours, text in shown] == [(False, "Mele"), (True, "The ")]
    assert shown[1][1].endswith("before 10 minutes have passed.")


def test_a_spell_and_a_heading_are_marked():
    table = Table("rules 5e-2014; add mage; set Mage spells=wish; rules 5e-2024; add night hag")
    assert any(yours for yours, _ in passages(table, "mage", "Wish"))
    assert passages(table, "night", "Nightmare Haunting")[-1][1].endswith("(Requires Soul Bag)")


def test_a_hit_quotes_what_is_left_and_a_miss_does_not():
    table = Table(f"rules 5e-2014; {HERO}; add aboleth; attack hero by aboleth with tentacle nat 15")
    (quote,) = quotes(table)
    assert quote.startswith("Yours to apply · Tentacle: The disease has no effect for 1 minute")
    assert "disease" not in repr(player_view(table.fight))
    assert not quotes(table.play("attack hero by aboleth with tentacle nat 1"))
    assert not quotes(table.play("attack hero by aboleth with tail nat 15"))


def test_an_entry_is_quoted_once_a_step_and_briefly():
    table = Table(f"rules 5e-2014; {HERO}; add owlbear")
    owlbear = table.who("owlbear").creature
    wordy = tuple(replace(a, text=a.text + " The moon decides what follows." * 20) for a in owlbear.actions)
    twice = tuple(replace(a, routine=("Beak", "Beak"), routines=()) if a.routine else a for a in wordy)
    fight = table.fight
    changed = {
        who.id: who if who.character else replace(who, creature=replace(owlbear, actions=twice))
        for who in fight.combatants.values()
    }
    use = UseAction(table.who("owlbear").id, next(a for a in twice if a.routine), (table.who("hero").id,))
    step = run_command(replace(fight, combatants=changed), use, ProgramDice(1))
    said = [event for event in step.events if isinstance(event, YoursQuoted)]
    assert [quote.action for quote in said] == ["Multiattack", "Beak"]
    assert all(len(quote.text) < 400 and quote.more for quote in said)


def test_a_duration_that_is_not_marked_is_played():
    table = Table("rules 5e-2014; new Hero pc hp=900 saves=wis-20; add adult red dragon; init hero 1 dragon 20; start")
    table.play("use frightful presence by dragon on hero")
    assert "Hero: Frightened for 10 rounds, until it saves (Wisdom DC 19)" in table.said
    assert not quotes(table)


def test_json_lists_what_is_yours(capsys, tmp_path):
    main(["bestiary", "aboleth", "--source", "srd51", "--json"])
    assert any(text.startswith("The disease has no effect") for text in json.loads(capsys.readouterr().out)[0]["yours"])

    file = tmp_path / "snapper.txt"
    file.write_text("Snapper\nArmor Class 12\nHit Points 9 (2d8)\nGlare. The snapper blinds all who mock it.\n")
    main(["import", str(file), "--json"])
    assert json.loads(capsys.readouterr().out)[0]["yours"] == ["The snapper blinds all who mock it."]
    main(["import", str(file), "--shares"])
    assert "| imported | 1 | 0 (0%) | 1 |" in capsys.readouterr().out


def test_a_spells_own_page_marks_what_is_yours():
    game = Table("rules 5e-2024").fight.rules.game

    def marked(name):
        entries = spell_page(name, "", game)[1].entries
        return [plain_text(one.text) for entry in entries for one in entry.passages if one.yours]

    assert marked("Fireball") == []
    assert marked("Chromatic Orb")[0].startswith("If you roll the same number")
