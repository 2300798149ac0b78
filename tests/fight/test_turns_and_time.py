"""What must hold as turns pass, are given back, or are set aside: questions, durations, waves, sides and volleys."""

import pytest

from flatfoot.encounters.end_fight import summary_of
from flatfoot.encounters.run_encounter import RunEncounter
from flatfoot.fight.combat.volley import volley_of
from flatfoot.fight.effects.durations import rounds_left
from flatfoot.fight.state import Squad, Wave
from flatfoot.library.encounter import Encounter
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.refusal import Refusal
from playing import Table

DUEL = "new Ann pc hp=30; new Orc hp=30; init Ann 20 Orc 10; start"
SPIDER = "new Ann pc hp=90; add giant spider; init giant 20 Ann 10; start; attack Ann 25"
ORCS = "rules bx; new Ann pc hp=50; add 4 orcs; init Ann 2 o1 5; start"
KOBOLDS = "new Ann pc hp=90; add 3 kobolds; init k1 20 k2 15 Ann 10 k3 5; start"


def said(table, words):
    return any(words in line for line in table.said)


def acting(table):
    return [who.name for who in table.fight.combatants.values() if table.fight.acting(who)]


@pytest.mark.parametrize("answer", ["deathsave Ann 12", "answer 12"])
def test_three_dying_turns_owe_three_death_saves(answer):
    table = Table(f"{DUEL}; hp Ann 0;" + "next;" * 6 + "back; next")
    assert table.questions == [("death", "Ann")] * 3
    assert table.play(answer).questions == [("death", "Ann")] * 2


def test_each_turn_owes_its_own_save_even_if_it_is_given_back():
    table = Table(f"{DUEL}; apply poisoned Ann save con 12; next; back; next; next; next")
    assert table.questions == [("save", "Ann")] * 2


def test_a_poison_save_waits_through_later_turns_and_the_end_of_the_fight():
    table = Table(f"{SPIDER};" + "next;" * 4 + "end")
    assert table.questions == [("rider", "Ann")]
    assert table.play("answer fail")["Ann"]["hp"] < 90 - 4


@pytest.mark.parametrize(
    "script",
    [
        f"{DUEL}; hp Ann 0; next; next; heal Ann 1",
        f"{DUEL}; apply poisoned Ann save con 12; next; end",
        f"{SPIDER}; kill Ann",
    ],
)
def test_a_question_lapses_only_with_a_line_in_the_log(script):
    table = Table(script)
    assert (table.questions, said(table, "lapses unanswered")) == ([], True)


def test_the_summary_names_whoever_is_still_dying():
    table = Table(f"{DUEL}; hp Ann 0; deathsave Ann 4")
    assert [who.name for who in summary_of(table.fight).dying] == ["Ann"]
    assert "Ann is still dying: 0 saved, 1 failed" in table.play("end").said


def test_effects_given_while_a_fight_is_parked_last_their_full_time_in_it():
    table = Table(f"{DUEL};" + "next;" * 22 + "park; effect bless Ann; apply poisoned Ann until start of Ann; resume")
    assert (table.fight.round, table.play("next")["Ann"]["conditions"]) == (12, ["poisoned"])
    (bless,) = table.play("next").who("Ann").effects
    assert rounds_left(bless, table.fight) == 9
    assert table.play("next;" * 17).who("Ann").effects
    assert not table.play("next").who("Ann").effects


@pytest.mark.parametrize("later", ["effect haste Ann by Ann", "effect bless Ann by Ann", "apply stunned Ann"])
def test_back_does_not_restore_a_spell_that_its_caster_could_not_hold_now(later):
    table = Table(f"new Bo pc hp=9; init Bo 1; {DUEL}; effect bless Bo by Ann for 1 round; next; next; next")
    assert table.play("back").who("Bo").effects
    assert not table.play(f"next; {later}; back").who("Bo").effects


def test_back_makes_a_wave_wait_again_and_it_returns_as_it_was():
    wolf = Creature("Wolf", hp=11)
    table = Table("new Ann pc hp=30; init Ann 30")
    encounter = Encounter("Ford", squads=(Squad(Creature("Orc", hp=9)),), waves=(Wave("Pack", (Squad(wolf, 2),), 2),))
    table.campaign.perform(RunEncounter(encounter, "1"))
    table.play("start; next; next; damage w2 4; back")
    assert (table.fight.round, table.order) == (1, ["Ann", "Orc"])
    assert [(wave.label, wave.round) for wave in table.fight.waves] == [("Pack", 2)]
    table.play("next")
    assert (table["Wolf 1"]["hp"], table["Wolf 2"]["hp"], table.fight.waves) == (11, 7, ())
    assert sorted(table.play("next").turn for _ in range(3)) == ["Orc", "Wolf 1", "Wolf 2"]


@pytest.mark.parametrize("check", ["answer fail", "morale orcs fail"])
def test_those_who_fled_over_a_death_return_when_it_is_amended(check):
    table = Table(f"{ORCS}; next; attack o1 by Ann 19 for 20; {check}")
    assert table.who("o2").away == "fled"
    table.play("amend miss")
    assert all(who.standing for who in table.fight.combatants.values())


@pytest.mark.parametrize("joining", ["set o2 ally", "set o2 ally; return o2", "return o2; set o2 ally", "set o2 pc"])
def test_an_enemy_that_surrenders_gives_its_xp_once_even_if_it_joins_the_party(joining):
    table = Table(f"{ORCS}; set o2 xp=70; surrender o2; {joining}")
    assert summary_of(table.fight).xp == 70
    assert summary_of(table.play("end").fight).xp == 0


@pytest.mark.parametrize("script", ["set o2 ally; next", "next; set o2 ally"])
def test_whoever_changes_sides_does_not_act_twice_in_that_round(script):
    table = Table(f"{ORCS}; {script}")
    assert acting(table) == ["Ann"]
    assert sorted(acting(table.play("dice 6 1; next"))) == ["Ann", "Orc 2"]


def test_the_last_of_a_side_to_change_sides_gives_its_new_side_no_second_turn():
    table = Table(f"{ORCS}; remove o2 o3 o4; set o1 ally")
    assert (acting(table), acting(table.play("next")), table.fight.round) == (["Orc 1"], ["Ann"], 1)


def test_a_rest_names_the_enemies_that_it_heals():
    assert said(Table(f"{DUEL}; damage Orc 5; rest long"), "The enemies rest too: Orc")
    assert not said(Table(f"{DUEL}; end; rest long"), "rest too")


def test_a_volley_leaves_out_those_who_have_attacked():
    table = Table(f"{KOBOLDS}; attack Ann; next")
    assert [who.name for who in volley_of([table.who("Ann")], table.fight)[0]] == ["Kobold 2", "Kobold 3"]
    assert said(table.play("volley kobolds at Ann"), "a volley of 2")
    assert said(table.play("volley kobolds at Ann"), "a volley of 3")


def test_a_volley_uses_up_its_attackers_turns_though_their_effects_tick():
    table = Table(f"{KOBOLDS}; apply poisoned Ann until end of k2; volley kobolds at Ann hits 1; next")
    assert (table.turn, table["Ann"]["conditions"]) == ("Ann", [])
    assert [table.play("next").turn for _ in range(2)] == ["Kobold 1", "Kobold 2"]


def test_a_volley_on_a_foes_turn_uses_up_no_turn():
    assert Table(f"{KOBOLDS}; next; next; volley k2 k3 at Ann; next").turn == "Kobold 3"


def test_a_plural_or_a_name_of_several_words_needs_no_quotes():
    table = Table("add 3 brown bears; add 2 black bears; add 2 orcs; damage brown bears o1 4; remove brown bear 3")
    assert [who.lost for who in table.fight.combatants.values()] == [4, 4, 0, 0, 4, 0]
    assert table.play("remove o2 brown bears").order == ["Black Bear 1", "Black Bear 2", "Orc 1"]
    with pytest.raises(Refusal):
        table.play("remove o1 polar bears")
