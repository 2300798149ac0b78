"""Changing sides, tied sides, and who shares the XP."""

import pytest

from flatfoot.encounters.end_fight import summary_of
from flatfoot.encounters.run_encounter import party_of
from flatfoot.fight.initiative.change_sides import TakeSide
from flatfoot.forecast.worker.worker_jobs import ForecastJob
from flatfoot.views.player_view import player_view
from playing import Table

PARTY = (
    "rules scaling; new Fighter pc class=fighter level=5 con=16 hp=60 armor=plate attack=longsword xp=500;"
    "new Wizard pc hp=20; new Porter ally hp=10 xp=25; add ogre;"
)
BX = "rules bx; new Fighter pc hp=9; new Thief pc hp=4; new Cleric pc hp=6; new Brute hp=5 xp=60;"
TIED = "The sides are tied: they act at the same time, and whoever falls still strikes"


def take_side(table, name, *, friendly):
    table.campaign.perform(TakeSide((table.who(name).id,), friendly))
    return table.who(name)


@pytest.mark.parametrize("name", ["Fighter", "Porter"])
def test_only_the_side_changes_and_it_comes_back_as_it_was(name):
    table = Table(PARTY + f"start; damage {name} 1 exact")
    before, numbers = table.who(name), table[name]
    assert not take_side(table, name, friendly=False).friendly
    assert table[name] == numbers
    assert table.who(name) in party_of(table.fight)
    assert take_side(table, name, friendly=True) == before


def test_a_turned_character_makes_death_saves_gives_no_xp_and_outlasts_the_fight():
    table = Table(PARTY + "start; set Fighter turned; set Porter turned; hp Fighter 0; kill Porter")
    assert (table.who("Fighter").state, summary_of(table.fight).xp) == ("dying", 0)
    assert "Fighter: sides with the party again" in table.play("end").said
    assert [(who.name, who.friendly) for who in party_of(table.fight)] == [
        (name, True) for name in ("Fighter", "Wizard", "Porter")
    ]


def test_a_parked_fight_keeps_who_was_turned_in_it():
    table = Table(PARTY + "start; set Fighter turned; park; damage Fighter 2 exact")
    assert table.who("Fighter").friendly
    fighter = table.play("resume").who("Fighter")
    assert (fighter.friendly, fighter.character, fighter.lost) == (False, True, 2)
    assert "Fighter" not in table.play("park; remove Fighter; resume").order


def test_the_players_keep_a_turned_character_s_row():
    table = Table(PARTY)
    before = player_view(table.fight)
    assert player_view(table.play("set Fighter turned").fight) == before


def test_the_side_field_makes_a_real_monster_and_says_what_that_does_to_its_hit_points():
    table = Table(PARTY + "set Fighter turned; set Fighter side=enemy")
    assert table.said[-1] == "Hit points: Fighter 13/13 → 12/12"
    assert "Fighter" not in table.play("start; end").order


def test_an_enemy_that_was_won_over_goes_back_as_an_enemy():
    table = Table(PARTY + "start")
    assert take_side(table, "Ogre", friendly=True).side == "ally"
    assert take_side(table, "Ogre", friendly=False).side == "enemy"
    assert summary_of(table.play("kill Ogre").fight).xp == 450


def test_under_side_initiative_it_goes_with_its_new_side_and_the_turn_stays():
    table = Table(BX + "init Fighter 6 Brute 2; start")
    assert take_side(table, "Fighter", friendly=False).initiative == 2
    assert table.turn == "Thief"
    fight = table.play("next").fight
    assert {who.name for who in fight.combatants.values() if fight.acting(who)} == {"Brute"}  # it has had its turn
    assert table.play("next").fight.round == 2


def _win(table):
    return list(ForecastJob(table.fight, fights=200).answers(lambda: None))[-1].win


def test_the_forecast_counts_a_turned_character_against_the_party():
    table = Table('rules 5e-2014; new Fighter pc hp=500 attack="Maul +30 50"; new Wizard pc hp=1; new Rat hp=1')
    wins = [_win(table.play(f"set Fighter turned={on}")) for on in ("off", "on")]
    assert wins == [1, 0]


@pytest.mark.parametrize(
    ("script", "times"),
    [
        ("dice 3 3; start", 1),
        ("dice 3 4; start", 0),
        ("init Fighter 2 Brute 2", 1),
        ("dice 3 3; start; add goblin", 1),
        ("dice 3 3; start; next; dice 5 5; next", 2),
    ],
)
def test_a_tie_is_said_as_it_is_rolled(script, times):
    assert Table(BX).play(script).said.count(TIED) == times


@pytest.mark.parametrize(("rules", "each"), [("bx", 30), ("5e-2014", 20)])
def test_under_bx_only_the_survivors_share_the_xp(rules, each):
    table = Table(BX + f"rules {rules}; start; kill Thief; kill Brute")
    assert summary_of(table.fight).each == each
