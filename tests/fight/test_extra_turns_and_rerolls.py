"""Several turns a round for one combatant, a new initiative each round, and hit points rolled after adding."""

from collections import Counter
from random import Random

import pytest

from flatfoot.fight.turns.next_turn import up_next
from flatfoot.rules.refusal import Refusal
from playing import Table

BOSS = "new Boss hp=90 turns=2; new Ann pc hp=30; new Bo pc hp=30; init Boss 20 Ann 15 Bo 5"
PAIR = "rules initiative reroll; new Ann pc hp=30; new Orc hp=30; init Ann 20 Orc 10; start"


def turns(table, count):
    return [(table.play("next").fight.round, table.turn) for _ in range(count)]


def test_the_second_turn_comes_ten_counts_after_the_first():
    table = Table(f"{BOSS}; start; next")
    assert up_next(table.fight).name == "Boss"
    assert "Boss's second turn" in table.play("next").said
    assert turns(table, 5) == [(1, "Bo"), (2, "Boss"), (2, "Ann"), (2, "Boss"), (2, "Bo")]


def test_an_extra_turn_loses_ties_and_follows_the_gap():
    table = Table(f"{BOSS}; set Boss turns=3 turn-gap=5; start")
    assert [name for _, name in turns(table, 5)] == ["Ann", "Boss", "Boss", "Bo", "Boss"]


def test_a_boss_below_everyone_takes_both_turns_in_the_same_round():
    assert turns(Table(f"{BOSS}; init Boss 1; start; next"), 3) == [(1, "Boss"), (1, "Boss"), (2, "Ann")]


@pytest.mark.parametrize("cause", ["surprise Boss", "kill Boss", "out Boss"])
def test_whoever_cannot_act_loses_both_turns(cause):
    table = Table(f"{BOSS}; {cause}; start")
    assert (table.turn, turns(table, 1)) == ("Ann", [(1, "Bo")])


def test_an_effect_until_its_next_turn_ends_at_whichever_comes_first():
    table = Table(f"{BOSS}; start; apply poisoned Ann until end of Boss; next; next")
    assert table["Ann"]["conditions"] == ["poisoned"]
    assert table.play("next")["Ann"]["conditions"] == []


def test_rounds_count_from_the_extra_turn_on_which_an_effect_began():
    table = Table(f"{BOSS}; start; next; next; apply poisoned Ann for 1 round; next; next; next")
    assert (table.fight.round, table.turn, table["Ann"]["conditions"]) == (2, "Ann", ["poisoned"])
    assert table.play("next")["Ann"]["conditions"] == []


def test_regeneration_comes_once_a_round_and_a_save_after_each_turn():
    table = Table("add troll; set Troll turns=2; new Ann pc hp=9; init Troll 20 Ann 15; hp Troll 10")
    table.play("apply poisoned Troll save con 30; start; next; next; next")
    assert (table.fight.round, table["Troll"]["hp"]) == (2, 10 + 2 * 10)
    assert ("save", "Troll") in table.questions


def test_legendary_actions_are_offered_before_an_extra_turn_but_not_after_it():
    table = Table(f"{BOSS}; set Boss legendary=3; start; next; next")
    assert table.questions == [("legendary", "Boss")]
    assert table.play("next").questions == []


def test_back_turn_and_stepping_in_neither_repeat_nor_skip_an_extra_turn():
    assert turns(Table(f"{BOSS}; start; next; next; next; back"), 2) == [(1, "Bo"), (2, "Boss")]
    assert turns(Table(f"{BOSS}; start; next; next; back"), 2) == [(1, "Boss"), (1, "Bo")]
    assert turns(Table(f"{BOSS}; start; turn Bo"), 1) == [(2, "Boss")]
    assert turns(Table(f"{BOSS}; start; next; next; next; turn Ann"), 2) == [(1, "Boss"), (1, "Bo")]
    assert turns(Table(f"{BOSS}; start; next; delay; act Ann"), 3) == [(1, "Boss"), (1, "Bo"), (2, "Boss")]


def test_under_side_initiative_the_extra_turn_is_the_bosss_alone():
    table = Table("rules initiative side; new Boss hp=9 turns=2; new Imp hp=5; new Ann pc hp=9; init Boss 5 Ann 2")
    fight = table.play("start; next; next").fight
    assert (fight.round, [who.name for who in fight.combatants.values() if fight.acting(who)]) == (1, ["Boss"])
    assert table.play("next").fight.round == 2


def test_everyone_rolls_again_as_each_round_begins():
    table = Table(f"{PAIR}; next")
    assert up_next(table.fight) is None
    table.play("dice 3 17; next")
    assert (table.fight.round, table.turn, table["Ann"]["initiative"]) == (2, "Orc", 3)
    assert table.play("back").order == ["Ann", "Orc"]


def test_the_dead_roll_no_new_initiative():
    table = Table(f"{PAIR}; new Imp hp=1; kill Orc; init Imp 1; next; dice 4 9; next")
    assert [table[name]["initiative"] for name in ("Ann", "Orc", "Imp")] == [4, 10, 9]


def test_an_effect_waits_for_its_anchors_turn_wherever_the_new_roll_puts_it():
    table = Table(f"{PAIR}; apply stunned Orc until end of Ann; next; dice 3 17; next; next")
    assert (table.turn, table["Orc"]["conditions"]) == ("Ann", ["stunned"])
    assert table.play("next")["Orc"]["conditions"] == []


def test_hit_points_given_as_dice_are_rolled():
    table = Table("dice 2 3; new Ogre hp=2d10+20; damage Ogre 5")
    assert (table["Ogre"]["hp"], table["Ogre"]["max_hp"]) == (20, 25)
    assert table.play("dice 8; set Ogre hp=d8+1")["Ogre"]["hp"] == 9 - 5
    assert table.play("dice 1; set Ogre hp=1d4-3")["Ogre"]["max_hp"] == 1


def test_each_copy_rolls_its_own_hit_dice_after_adding():
    table = Table("add 2 goblins; new Ann pc hp=9; dice 1 2 6 6; rollhp everyone")
    assert [table[name]["max_hp"] for name in ("g1", "g2", "Ann")] == [3, 12, 9]


@pytest.mark.parametrize(
    "line", ["rollhp Ann", "set Ann hp=2d", "set Ann hp=1d0", "set Ann turns=0", "set Ann turns=6"]
)
def test_what_makes_no_sense_is_refused(line):
    with pytest.raises(Refusal):
        Table("new Ann pc hp=9").play(line)


@pytest.mark.parametrize("kind", ["individual", "group", "reroll"])
@pytest.mark.parametrize("seed", range(5))
def test_everyone_gets_exactly_its_turns_however_the_order_changes(kind, seed):
    random, wanted = Random(seed), {"Ann": 1, "Boss": 2, "Hydra": 3}
    table = Table(f"rules initiative {kind}; new Ann pc; new Boss turns=2; new Hydra turns=3 turn-gap=4", seed=seed)
    taken = Counter()
    table.play("start")
    while table.fight.round < 5:
        taken[table.fight.round, table.turn] += 1
        table.play(
            random.choice(["next; back", f"init {random.choice(list(wanted))} {random.randint(-5, 25)}", "show"])
        )
        table.play("next")
    assert taken == {(n, name): count for n in range(1, 5) for name, count in wanted.items()}
