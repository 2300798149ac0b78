"""What a B/X fight comes to: who counts as beaten, the shares of XP, and how it is told."""

import pytest

from flatfoot.encounters.end_fight import summary_of
from flatfoot.fight.damage.morale import scores_text
from flatfoot.rules.armor.defenses import defenses
from flatfoot.rules.clock import time_text
from flatfoot.rules.editions import BASIC, FIFTH
from flatfoot.views.player_view import player_view
from playing import Table

CLERIC = "rules bx; new Cleo pc hp=13 class=cleric level=3"
TURNING = f'{CLERIC}; add 2 skeletons; add ghoul; start; dice 12 3 3 1 1 1 1; use "Turn Undead" by Cleo on '


def test_the_turned_count_as_down_and_give_their_xp():
    table = Table(f"{TURNING}skeleton1 skeleton2 ghoul")
    assert table.questions == [("morale", "Ghoul")]
    assert summary_of(table.fight).xp == 2 * 25


def test_the_turned_who_have_come_back_give_none():
    assert summary_of(Table(f"{TURNING}skeleton1; clear Turned skeleton1").fight).xp == 0


def test_a_retainers_share_is_told():
    table = Table(f"{CLERIC}; new Hob hp=4 retainer=on; add ghoul; start; damage ghoul 99; end")
    assert any("100 XP, 66 each, 33 for a retainer" in line for line in table.said)
    assert (table.who("Cleo").experience, table.who("Hob").experience) == (66, 33)


@pytest.mark.parametrize(
    ("script", "awake", "asleep"),
    [
        ("add goblin", 12, 10),
        ("new Goblin hp=4 ac=16 hd=1", 12, 10),
        ("new Goblin hp=4 ac=16 hd=1 evasion=14", 14, 10),
        ("new Goblin hp=4 ac=16 hd=1 evasion=8", 8, 8),
        ("new Goblin pc hp=4 dex=16 evasion=13", 13, 11),
    ],
)
def test_a_sleeper_loses_what_stands_for_dex(script, awake, asleep):
    table = Table(f"rules bx; {script}")
    assert defenses(table.who("Goblin"), table.fight.rules).normal.total == awake
    table.play("apply unconscious Goblin")
    assert defenses(table.who("Goblin"), table.fight.rules).normal.total == asleep


def test_a_sleeper_that_is_killed_is_not_said_to_wake():
    table = Table(f"{CLERIC}; add goblin; dice 1; cast sleep by Cleo on goblin").play("damage goblin 20")
    assert "dead" in table.said[0]
    assert not any("ends on" in line for line in table.said)


def test_time_is_told_in_dungeon_turns():
    told = [time_text(rounds, BASIC) for rounds in (15, 60, 534, 540, 8640)]
    assert told == ["15 rounds", "1 turn", "9 turns", "9 turns", "24 hours"]
    assert time_text(900, FIFTH) == "90 minutes"


def test_a_morale_check_that_was_never_shown_does_not_lapse_in_the_log():
    table = Table(f"{CLERIC}; add 4 goblins; start").play("damage goblins 30")
    assert not table.questions
    assert not any("lapses" in line for line in table.said)


def test_a_sides_turn_begins_with_one_who_is_not_turned():
    table = Table(f"{CLERIC}; add 2 skeletons; init Cleo 6 skeleton1 1; start")
    table.play('dice 12 3 3 1 1; use "Turn Undead" by Cleo on skeleton1; next')
    assert table.fight.actor.name == "Skeleton 2"


@pytest.mark.parametrize(
    ("step", "tag"),
    [
        ('dice 12 3 3 1 1; use "Turn Undead" by Cleo on skeleton1', "Turned"),
        ("apply paralyzed skeleton1", "Paralyzed"),
    ],
)
def test_the_players_see_who_takes_no_part_in_its_sides_turn(step, tag):
    table = Table(f"{CLERIC}; add 2 skeletons; init Cleo 6 skeleton1 1; start; {step}; next")
    rows = {row.name: row for row in player_view(table.fight).rows}
    assert [name for name, row in rows.items() if row.acting] == ["Skeleton 2"]
    assert [one.text for one in rows["Skeleton 1"].tags] == [tag]


def test_a_save_against_poison_is_not_called_a_death_save():
    table = Table(CLERIC).play("dice 15; save death Cleo")
    assert any("Death/poison save" in line for line in table.said)


def test_morale_scores_are_in_the_order_of_those_who_check():
    fight = Table("rules bx; add skeleton; add ghoul").fight
    assert scores_text(fight.combatants.values(), fight.rules) == "12 and 9"


def test_one_whom_a_trait_spares_is_not_asked_for_morale():
    room = "rules bx-plain; new Bran pc hp=9; add orc; add giant centipede; set Centipede hp=4; start;"
    assert not Table(room + "damage Orc 20").fight.questions
    (question,) = Table(room + "damage Centipede 1; damage Orc 20").fight.questions
    assert question.kind == "morale"
