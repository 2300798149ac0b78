"""Who is marked as having acted in this round."""

from flatfoot.fight.turns.acted import has_acted_this_round
from playing import Table

SIDES = "rules initiative side; new Ann pc hp=90 attack=mace; add 3 orcs; init Ann 2 o1 5; start"


def acted(table):
    fight = table.fight
    return [who.name for who in fight.combatants.values() if has_acted_this_round(fight, who)]


def test_on_a_sides_turn_those_who_attacked_are_marked_until_the_round_ends():
    table = Table(SIDES)
    assert acted(table) == []
    table.play("attack Ann by o2")
    assert acted(table) == ["Orc 2"]
    table.play("next")
    assert acted(table) == ["Orc 1", "Orc 2", "Orc 3"]
    table.play("next")
    assert acted(table) == []


def test_an_attack_on_a_foes_turn_does_not_count():
    table = Table(f"{SIDES}; attack o1 by Ann 2; next")
    assert "Ann" not in acted(table)
