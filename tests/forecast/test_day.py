"""The adventuring day, as `forecast day=…` plays it."""

import pytest

from flatfoot.fight.command import StoreRecords
from flatfoot.fight.state import Squad
from flatfoot.forecast.planning.day import day_story
from flatfoot.forecast.planning.day_result import DayForecast, StopForecast
from flatfoot.forecast.result import Assumptions, Forecast
from flatfoot.library.encounter import Encounter
from flatfoot.library.shelves import ENCOUNTERS
from flatfoot.rules.refusal import Refusal
from flatfoot.views.styled_text import plain
from playing import Table

# It strikes first, surely and once, and then the Hero surely kills it.
NEEDLE = 'new Needle hp=1 ac=1 dex=30 attack="Prick +40 10 piercing"'
HERO = 'new Hero pc hp=100 ac=10 dex=1 attack="Blow +40 50 slashing"'
WIZARD = (
    "new Wizard pc class=wizard level=3 hp=500 ac=10 int=16 attack='Staff +40 6 bludgeoning' spells='magic missile'"
)


def creature(line):
    return next(iter(Table(line).fight.combatants.values())).creature


def prepared(script, **encounters):
    table = Table(script)
    records = {(ENCOUNTERS.kind, name): Encounter(name, squads=squads) for name, squads in encounters.items()}
    table.campaign.perform(StoreRecords("encounters", records))
    return table


def stops_of(table, typed):
    return table.play(f"forecast {typed}").reply.figures["forecast"]["day"]


def test_wounds_carry_over_until_a_long_rest():
    table = prepared(f"rules 5e-2014; {HERO}", Trap=(Squad(creature(NEEDLE)),))
    before, stops = table.fight, stops_of(table, "30 day=Trap,Trap,long rest,Trap")
    assert [stop["hp"] for stop in stops] == pytest.approx([0.9, 0.8, 1, 0.9], abs=0.025)
    assert table.fight is before


def test_a_short_rest_turns_hit_dice_into_hit_points():
    table = prepared(f"rules 5e-2014; {HERO} class=barbarian level=4", Trap=(Squad(creature(NEEDLE), 4),))
    fight, rest = stops_of(table, "8 day=Trap,rest")
    assert fight["hit_dice"] == 1 > rest["hit_dice"]
    assert rest["hp"] > fight["hp"]


def test_slots_are_shared_among_the_fights_that_are_left():
    post = creature('new Post hp=150 ac=1 attack="Tap +0 1 bludgeoning"')
    table = prepared(f"rules 5e-2014; {WIZARD}".replace("'", '"'), Post=(Squad(post),))
    alone, shared = (stops_of(table, f"2 day={day}")[0]["slots"] for day in ("Post,long rest,Post", "Post,Post"))
    assert (alone, shared) == (0, 0.5)


def test_armor_that_wears_is_named():
    brute = creature('new Brute hp=400 ac=1 attack="Maul +40 1d2+29 bludgeoning"')
    table = prepared(f"rules house; {HERO.replace('hp=100 ac=10', 'hp=900 armor=leather')}", Pit=(Squad(brute, 2),))
    (worn,) = stops_of(table, "3 day=Pit")[0]["armor"]
    assert worn.startswith("Hero's leather")


def test_the_day_turns_deadly_where_the_wounds_add_up():
    table = prepared(f"rules 5e-2014; {HERO}; set Hero hp=25", Trap=(Squad(creature(NEEDLE)),))
    figures = table.play("forecast 20 day=Trap,Trap,Trap,Trap,Trap,Trap").reply.figures["forecast"]
    assert figures["turns_deadly"] == 2
    assert table.said[0].startswith("The day turns deadly at Trap.")
    assert table.said[6] == "Trap: the party never gets this far."


def test_risks_that_are_each_bearable_add_up_to_a_deadly_day():
    hard = Forecast(1000, win=0.9, rounds=3, any_down=0.5, any_death=0)
    assert DayForecast(hard, (StopForecast("One", hard), StopForecast("Two", hard))).turns_deadly == 1


def test_an_encounters_ally_fights_in_that_one_alone():
    needle, friend = Squad(creature(NEEDLE)), Squad(creature(HERO.replace("Hero pc", "Guide")), side="ally")
    table = prepared(HERO, Road=(needle, friend), Cave=(needle,))
    road, cave = (table.campaign.library.all(ENCOUNTERS)[name] for name in ("Road", "Cave"))
    first, second = (
        " ".join(map(plain, day_story(table.fight, (road, cave), place, Assumptions(), 1).lines)) for place in (0, 1)
    )
    assert "Guide" in first
    assert "Guide 2" not in first
    assert "Guide" not in second


def test_a_death_counts_only_in_the_fight_where_it_happened():
    sword = creature(NEEDLE.replace("10 piercing", "50 piercing"))
    party = f"rules 5e-2014; {HERO}; new Page pc hp=24 ac=10 dex=1 attack=dagger"
    table = prepared(party, Trap=(Squad(sword),), Door=(Squad(creature("new Door hp=1 ac=1")),))
    trap, door = stops_of(table, "10 targets=weakest day=Trap,Door")
    assert trap["any_death"] > 0.5
    assert door["any_death"] == door["any_down"] == 0


@pytest.mark.parametrize(
    ("day", "said"),
    [
        (",".join(["Trap"] * 21), "at most 20 encounters"),
        ("rest,long rest", "needs a prepared encounter"),
        ("Trap,Tarp", "Tarp"),
        ("Trap,Empty", "Empty.* has no creatures"),
        ("Trap read", "but not a day"),
    ],
)
def test_refusals(day, said):
    with pytest.raises(Refusal, match=said):
        prepared(HERO, Trap=(Squad(creature(NEEDLE)),), Empty=()).play(f"forecast day={day}")


def test_hit_dice_do_not_rise_over_a_fight_that_only_the_fresher_parties_win():
    # A Hero whom the first trap hurts badly spends every hit die, is still hurt, and falls to the second.
    wild, sure = (creature(NEEDLE.replace("10 piercing", f"{damage} piercing")) for damage in ("1d60", "85"))
    table = prepared(f"rules 5e-2014; {HERO} class=barbarian level=4", Wild=(Squad(wild),), Sure=(Squad(sure),))
    _, rest, fight, night = stops_of(table, "40 day=Wild,rest,Sure,long rest")
    assert 0 < fight["win"] < 0.9
    assert fight["hit_dice"] == rest["hit_dice"] < night["hit_dice"]
    assert fight["hp"] < rest["hp"] < night["hp"] == 1


def test_a_few_days_show_only_that_the_day_may_turn_deadly():
    few = Forecast(10, win=0.8, rounds=3, any_down=0.9, any_death=0)
    lost = Forecast(10, win=0, rounds=3, any_down=1, any_death=0)
    day = DayForecast(lost, (StopForecast("One", few), StopForecast("Two", lost)))
    assert day.outlook.startswith("The day may turn deadly at One.")
