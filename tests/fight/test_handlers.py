"""What the fight's commands do that `play --json` does not report: questions, uses, summaries, the log."""

import pytest
from msgspec.structs import replace

from flatfoot.fight.effects.limited_uses import uses_left_text
from flatfoot.fight.questions import Answer
from flatfoot.fight.rolls import Roll
from flatfoot.fight.state import Squad, Wave
from flatfoot.library.creature_search import find_creature
from flatfoot.rules.refusal import Refusal
from playing import Table

DUEL = 'new Ann pc hp=30 armor=plate; new Bo pc hp=30; new Orc hp=15 attack="Axe +5 1d12+3 slashing"; '
DRAGON = "new Ann pc hp=500; new Bo pc hp=500; add adult red dragon; init Ann 22 Bo 18 adult 15; "


def left(table, who, action):
    return uses_left_text(table.who(who), table.who(who).creature.action(action))


@pytest.mark.parametrize(
    ("how", "ann", "marks", "bo"),
    [("halve", 26, 0, 30), ("miss", 30, 0, 30), ("crit", 10, 1, 30), ("full", 22, 1, 30), ("target Bo", 30, 0, 22)],
)
@pytest.mark.parametrize("hit", ["dice 15 5; attack Ann by Orc", "attack Ann by Orc 20 for 8"])
def test_an_amended_hit_keeps_its_dice(hit, how, ann, marks, bo):
    table = Table(f"{DUEL}{hit}; amend {how}")
    assert (table["Ann"]["hp"], table["Ann"]["marks"], table["Bo"]["hp"]) == (ann, marks, bo)


def test_amending_takes_back_the_drop_and_the_lost_concentration():
    table = Table(DUEL + "effect bless Bo by Ann; attack Ann by Orc 20 for 30; amend halve")
    assert (table["Ann"]["state"], table["Ann"]["conditions"], table["Ann"]["concentration_dc"]) == ("up", [], 10)
    assert table["Bo"]["effects"] == ["Bless"]
    assert table.play("maintain Ann fail; amend miss")["Bo"]["effects"] == ["Bless"]


def test_amending_a_drop_asks_the_earlier_concentration_check_again():
    table = Table(DUEL + "concentrate Ann Web; damage Ann 24; attack Ann by Orc 20 for 8; amend miss")
    assert (table["Ann"]["hp"], table["Ann"]["concentration_dc"]) == (6, 12)


def test_a_hit_moved_to_another_target_must_reach_its_defense():
    assert Table(DUEL + "attack Bo by Orc 12 for 8; amend halve; amend target Ann")["Ann"]["hp"] == 30


def test_healing_that_came_after_an_amended_hit_stays():
    assert Table(DUEL + "attack Ann by Orc 20 for 8; heal Ann 1; amend halve")["Ann"]["hp"] == 30 - 4 + 1


def test_a_multiattack_holds_back_what_a_fallen_target_no_longer_needs():
    table = Table("new Ann pc hp=1; add troll; dice 15 1; use multiattack by troll on Ann")
    assert table["Ann"]["death_saves"] == [0, 0]
    assert table.said[-2:] == ["Troll still has Claw to use"] * 2


def test_cover_counts_against_an_action_and_a_volley():
    table = Table("new Ann pc hp=50; add 2 kobolds; dice 7; use sling by k1 on Ann cover=2")
    assert table.play("volley kobolds at Ann faces 7,8 rolled 1 cover=2")["Ann"]["hp"] == 47


def test_a_volley_takes_lists_of_dice_and_is_one_step():
    table = Table('rules bx; new Ann pc hp=20 armor=chain; new Imp attack="Spear +0 1d6"; duplicate Imp; duplicate i1')
    table.play("volley imps at Ann hits 2 rolled 5,6 soak 2,1")
    assert (table["Ann"]["hp"], table["Ann"]["marks"]) == (12, 1)
    assert table.play("undo")["Ann"]["hp"] == 20
    with pytest.raises(Refusal, match="3 attackers, but 2 faces"):
        table.play("volley imps at Ann faces 3,4")


def test_a_volley_can_use_a_weapon_from_the_table():
    assert Table("new Ann pc hp=20; add kobold; volley kobold at Ann with longbow hits 1 rolled 8")["Ann"]["hp"] == 10


def test_recharge_is_rolled_once_at_the_start_of_the_turn():
    table = Table(DRAGON + "start; use fire breath by adult on Ann; next; dice 4; next; dice 5; back; next")
    assert left(table, "adult", "Fire Breath") == "recharging"
    assert left(table.play("next; next; next"), "adult", "Fire Breath") == "recharge 5+"


def test_legendary_actions_are_offered_between_turns_and_refill():
    table = Table(DRAGON + "start; next")
    assert table.questions == [("legendary", "Adult Red Dragon")]
    assert table.play("use wing attack by adult").questions == []
    assert left(table, "adult", "Tail Attack") == "legendary 1/3"
    assert left(table.play("next; dismiss"), "adult", "Tail Attack") == "legendary 3/3"


def test_a_lair_action_comes_on_20_and_again_when_that_turn_is_given_back():
    table = Table("new Ann; new Hag lair; init Ann 20 Hag 19; start")
    assert table.questions == []
    assert table.play("next").questions == [("lair", "Hag")]
    assert table.play("back").questions == []
    assert table.play("next").questions == [("lair", "Hag")]


def test_an_answer_goes_to_the_roll_and_not_to_an_older_offer():
    table = Table(DRAGON + "start; next; concentrate Ann Bless; damage Ann 1; answer 3")
    assert not table["Ann"]["concentrating"]
    assert table.play("dismiss").said == ["Adult Red Dragon: legendary action dismissed"]


def test_legendary_resistance_passes_a_save_and_is_counted():
    table = Table(DRAGON + "save wis 30 adult:legendary or stunned")
    assert table["adult"]["conditions"] == []
    assert left(table, "adult", "Legendary Resistance") == "2/3"


def test_a_spell_takes_the_lowest_slot_that_is_left():
    table = Table("add mage; use fireball by mage; use fireball by mage")
    assert left(table, "mage", "Fireball") == "slot 3: 1/3"
    assert left(table.play("use fireball by mage"), "mage", "Fireball") == "slot 4: 3/3"
    assert left(table.play("rest short"), "mage", "Fireball") == "slot 4: 3/3"
    assert left(table.play("rest long"), "mage", "Fireball") == "slot 3: 3/3"


def test_regaining_a_spell_gives_back_the_slot_that_it_took():
    table = Table("add mage;" + "use fireball by mage;" * 3 + "regain fireball by mage")
    assert left(table, "mage", "Fireball") == "slot 3: 1/3"


def test_fire_suspends_regeneration_for_one_turn():
    table = Table("new Ann; add troll; init Ann 20 troll 10; start; damage troll 30 fire; next")
    assert table["troll"]["hp"] == 54
    assert table.play("next; next")["troll"]["hp"] == 64


def test_a_rider_is_offered_and_its_save_repeats():
    table = Table("new Ann pc hp=50; add ghoul; init ghoul 20 Ann 10; start; attack Ann with claws hit")
    assert table.questions == [("rider", "Ann")]
    assert table.play("answer 9")["Ann"]["conditions"] == ["paralyzed"]
    assert table.play("next; next; answer 10")["Ann"]["conditions"] == []


def test_an_effect_changes_rolls_until_its_holder_loses_concentration():
    table = Table(DUEL + "effect bless Orc by Bo; dice 10 3 1; attack Ann by Orc")
    assert table["Ann"]["hp"] == 26
    assert table.play("apply stunned Bo")["Orc"]["effects"] == []


def test_an_effect_of_the_gms_is_offered_again():
    table = Table(DUEL + "effect Ward Ann deflection=2 max=5; effect ward Bo")
    assert (table["Bo"]["defense"], table["Bo"]["flat"], table["Bo"]["hp"]) == (12, 10, 35)
    assert table.play("clear ward Bo")["Bo"]["hp"] == 30


def test_morale_is_offered_at_the_first_death_and_at_half():
    table = Table("rules bx; new Ann pc; new Imp hp=1 morale=6 xp=5; duplicate Imp; duplicate imps; damage i1 1")
    assert [kind for kind, _ in table.questions] == ["morale"]
    assert table.play("answer 6; damage i2 1").questions == [("morale", "Imp 3")]
    assert table.play("answer 7").who("i4").away == "fled"
    assert "20 XP" in table.play("end").said


def test_a_retainer_checks_morale_alone():
    table = Table("rules bx; new Ann pc hp=1; new Hob retainer; new Nob retainer; kill Ann; answer Hob 12")
    assert (table.who("Hob").away, table.who("Nob").away, table.questions) == ("fled", "", [("morale", "Nob")])


@pytest.mark.parametrize(("faces", "acting"), [("3 3", ["Imp 1", "Imp 2", "Imp 3"]), ("4 3", ["Imp 3"])])
def test_the_fallen_still_strike_only_when_the_sides_are_tied(faces, acting):
    table = Table(f"rules bx; new Ann pc; new Imp; new Imp; new Imp; dice {faces}; start; kill i1 i2; next")
    assert [who.name for who in table.fight.combatants.values() if table.fight.acting(who)] == acting


def with_wave(script, **wave):
    table = Table(script)
    rats = Squad(find_creature("rat", table.fight.rules, table.campaign.library), 2)
    table.campaign.fight = replace(table.fight, waves=(Wave("Rats", (rats,), **wave),))
    return table


def test_a_wave_arrives_with_its_round_and_acts_in_it():
    table = with_wave("new Ann; init Ann 10; start", round=2).play("dice 20 1; next")
    assert (table.order, table.turn, table.fight.waves) == (["Rat 1", "Ann", "Rat 2"], "Rat 1", ())


def test_a_wave_with_no_round_waits_to_be_called():
    table = with_wave("new Rat pc; start").play("next")
    assert table.order == ["Rat"]
    assert sorted(table.play("wave").order) == ["Rat", "Rat 1", "Rat 2"]


def test_a_wave_that_does_not_fit_never_blocks_the_turn():
    table = with_wave("rules initiative side; add 999 cats; start", round=2).play("next")
    assert (table.fight.round, len(table.fight.waves)) == (2, 1)


def test_the_summary_counts_damage_crits_wear_and_xp():
    table = Table(DUEL + "set Orc xp=100; init Orc 20 Ann 10 Bo 5; start; attack Ann nat 20 for 20; next")
    assert table.play("damage Orc 15; end").said[1:] == [
        "The fight is over after 1 round",
        "Ann dealt 15, took 20, 1 armor mark",
        "Bo dealt 0, took 0",
        "The enemies dealt 20, took 15, 1 crit",
        "100 XP, 50 each",
    ]


def test_a_long_rest_gives_back_half_the_hit_dice_and_a_level_of_exhaustion():
    table = Table("new Ann pc class=fighter level=4 hp=40; apply exhaustion Ann level=4;" + "spend Ann;" * 4)
    assert table["Ann"]["max_hp"] == 20
    assert table.play("rest long")["Ann"]["hp"] == 40
    assert table.play("spend Ann").said[0].endswith("1 hit die left")


@pytest.mark.parametrize(
    ("script", "line"),
    [
        (
            "dice 20 5; attack Ann by Orc",
            "Orc → Ann · Axe · natural 20 against AC 18 · critical · 12 max + 1d12 (5) + 3 = 20 slashing"
            " · full blow on the plate: 1 of 8 · hp 30 → 10",
        ),
        ("rules scaling; hp Ann 1; heal Ann 4d4+4", "Ann heals 4d4+4 (average 14) ÷ 5 = 2 · hp 1 → 3"),
        (
            "rules system penetration; dice 5; damage Ann 1d8",
            "Ann · 1d8 (5) = 5 damage · the dice do not beat factor 5: 0 · no loss",
        ),
        ("temp Ann 5; temp Ann 2", "Ann gains 2 temporary hit points · they do not stack, so it has 5"),
        ("kill Orc; heal Orc 5", "Orc is dead, and regains nothing"),
        ("wear Ann 64; repair Ann", "Ann's plate is whole again, for 750 gp"),
        ("wear Ann 32; repair Ann", "Ann's plate is whole again, for 375 gp"),
        ("conceal Orc", "Orc: concealed · now Orc A"),
        ("dice 9; save dex 12 Bo", "Bo: Dexterity save · d20 (9) = 9 against 12 · fails"),
    ],
)
def test_the_log_shows_its_arithmetic(script, line):
    assert Table(DUEL + script).said[-1] == line


def test_of_two_morale_questions_the_answered_one_goes():
    table = Table("rules bx; new Ann pc; new Imp hp=1; duplicate Imp; duplicate imps; damage i1 1; damage i2 1")
    first, second = table.fight.questions
    table.campaign.perform(Answer(second, Roll(passed=True)))
    assert table.fight.questions == (first,)
