"""The last attack, hit or miss, is amended as things stood when it was made."""

import pytest

from flatfoot.rules.refusal import Refusal
from flatfoot.session import amend_attack
from playing import Table

CAST = (
    'new Rogue pc hp=40 dex=18 armor="studded leather"; new Wizard pc hp=40; '
    'new Orc hp=40 attack="Axe +5 1d12+3 slashing"; init Orc 20 Rogue 10 Wizard 5; start; '
)
LATER = CAST + "next; next; next; "


def offered(table):
    attacks = amend_attack.last_attacks(table.campaign)
    return amend_attack.offered(attacks[-1], table.fight) if attacks else []


def caption(table):
    return amend_attack.last_attacks(table.campaign)[-1].caption


def test_flat_footedness_is_that_of_the_attack():
    table = Table(CAST + "attack Rogue 13 for 10; next; amend halve")
    assert "13 against flat-footed AC 12" in " ".join(table.said)
    assert (table["Rogue"]["hp"], table.turn) == (35, "Rogue")
    assert "flat-footed AC 12" in " ".join(table.play("amend crit").said)


def test_a_condition_gained_since_makes_no_crit():
    table = Table(LATER + "attack Rogue 17 for 10; apply paralyzed Rogue; amend halve")
    assert "17 against AC 16 · hit" in " ".join(table.said)


def test_a_resistance_gained_since_does_not_count():
    assert Table(LATER + "attack Rogue 17 for 12; effect rage Rogue; amend halve")["Rogue"]["hp"] == 34


@pytest.mark.parametrize(("before", "since", "defense"), [(True, False, 12), (False, True, 16), (True, True, 12)])
def test_hiding_is_that_of_the_attack(before, since, defense):
    hide = "apply hidden Orc; "
    table = Table(f"{LATER}{hide * before}attack Rogue 17 for 10; {hide * since}amend halve")
    assert f"AC {defense} " in " ".join(table.said)
    assert table["Orc"]["conditions"] == ["hidden"] * since


def test_defense_points_are_not_spent_from_the_next_turns_pool():
    table = Table("rules system penetration; " + LATER + "attack Rogue 12 for 10 spend=3; next; amend hit")
    assert "against defense 13" in " ".join(table.said)
    assert (table["Rogue"]["hp"], table["Rogue"]["defense"]) == (30, 10 + 4 + 2)


def test_defense_points_are_spent_once_and_follow_the_attack():
    table = Table("rules system penetration; " + LATER + "attack Rogue 12 for 10 spend=3; amend hit")
    assert table["Rogue"]["defense"] == 16 - 3
    table.play("amend target Wizard")
    assert (table["Rogue"]["defense"], table["Wizard"]["defense"]) == (16, 10)


def test_a_hit_out_of_turn_does_not_wait_for_the_turn_that_came_since():
    table = Table("rules scaling; rules attrition combined; " + CAST + "attack Orc by Rogue hit for 20; next")
    assert (table.play("amend halve")["Orc"]["hp"], table.who("Orc").pending) == (8 - 2, {})


def test_a_miss_made_a_hit_after_its_turn_is_divided_at_once():
    table = Table("rules scaling; rules attrition combined; " + CAST + "attack Wizard 2 for 20; next; amend hit")
    assert (table["Wizard"]["hp"], table.who("Wizard").pending, table.turn) == (8 - 4, {}, "Rogue")
    assert table.play("amend halve")["Wizard"]["hp"] == 8 - 2


@pytest.mark.parametrize("miss", ["dice 2 4; attack Rogue", "attack Rogue 7 for 7", "attack Rogue 7 rolled 4"])
def test_a_miss_is_made_a_hit(miss):
    table = Table(LATER + miss)
    assert (offered(table), caption(table)) == (["hit", "target"], "Orc → Rogue")
    assert table.play("amend hit")["Rogue"]["hp"] == 33
    assert table.play("amend miss")["Rogue"]["hp"] == 40
    assert table.play("dice 12; amend hit")["Rogue"]["hp"] == 33


def test_a_miss_may_hit_another_target():
    table = Table(LATER + "attack Rogue 12 for 7; amend target Wizard")
    assert (table["Rogue"]["hp"], table["Wizard"]["hp"], caption(table)) == (40, 33, "Orc → Wizard")


def test_a_miss_puts_an_older_hit_out_of_reach():
    table = Table(CAST + "attack Orc by Rogue hit for 50; attack Wizard by Rogue 2")
    with pytest.raises(Refusal, match="last attack missed"):
        table.play("amend halve")


@pytest.mark.parametrize("later", ["save dex 10 Wizard:fail for 5 fire", 'effect "on fire" Wizard; next; next'])
def test_other_damage_ends_the_offer(later):
    assert offered(Table(f"{CAST}attack Orc by Rogue hit for 5; {later}")) == []


def test_a_riders_damage_is_part_of_its_hit():
    table = Table("new Wizard pc hp=90; add giant spider; concentrate Wizard Fly; attack Wizard by giant hit for 5")
    table.play("maintain Wizard 20; answer fail; amend miss")
    assert (table["Wizard"]["hp"], table.questions) == (90, [])
