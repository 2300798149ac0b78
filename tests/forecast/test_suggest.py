"""Encounters that are built to a chosen risk."""

from random import Random

import pytest
from msgspec.structs import replace

from flatfoot.fight.command import StoreRecords
from flatfoot.forecast.planning.candidates import candidates
from flatfoot.forecast.planning.line_ups import LineUps
from flatfoot.forecast.planning.suggestion import Wish
from flatfoot.library.shelves import CREATURES
from flatfoot.rules.refusal import Refusal
from playing import Table

PARTY = "; ".join(f'new {name} pc hp=24 ac=15 attack="Sword +5 1d8+3 slashing"' for name in ("Ann", "Bo", "Cy"))


def drawn(words, strength=40, source="srd51", seen=()):
    line_ups = LineUps(Wish("hard", words, seen=seen), source, Random(1))
    return [line_ups.draw(strength, ()) for _ in range(10)]


def enemies(table):
    return [who.creature for who in table.fight.combatants.values() if not who.friendly]


def test_a_suggestion_has_its_verdict_under_another_seed_and_is_one_step():
    table = Table(f"{PARTY}; suggest deadly, undead")
    first = {one.name for one in enemies(table)}
    assert {one.kind.split()[0] for one in enemies(table)} == {"undead"}
    assert table.play("forecast 2000").reply.figures["forecast"]["verdict"] == "deadly"
    assert not enemies(table.play("undo"))
    assert {one.name for one in enemies(table.play("suggest deadly undead"))} != first


def test_the_gms_own_creatures_are_suggested():
    table = Table(PARTY)
    mudling = replace(Table("add goblin").who("Goblin").creature, name="Mudling")
    table.campaign.perform(StoreRecords("a creature", {(CREATURES.kind, "mudling"): mudling}))
    assert {one.name for one in enemies(table.play("suggest fair mudlings"))} == {"Mudling"}


def test_when_nothing_fits_the_nearest_is_offered_as_a_line_to_type():
    table = Table(PARTY)
    with pytest.raises(Refusal, match=r"Nothing easy was found.*`add 1 Tarrasque`"):
        table.play("suggest easy tarrasque")
    assert not enemies(table)


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("suggest hard", "no party"),
        (f"{PARTY}; suggest brutal", "brutal"),
        (f"{PARTY}; suggest hard undead, xyzzy", "No creature fits .xyzzy"),
        (f"{PARTY}; add 3 ogres; suggest easy", "deadly already"),
    ],
)
def test_refusals(script, said):
    with pytest.raises(Refusal, match=said):
        Table(script)


@pytest.mark.parametrize(
    ("source", "leader", "follower", "together"),
    [
        ("srd51", "Vampire", "Wolf", True),
        ("srd51", "Wight", "Zombie", True),
        ("srd51", "Bandit Captain", "Bandit", True),
        ("srd51", "Balor", "Dretch", True),
        ("srd51", "Balor", "Lemure", False),
        ("srd51", "Adult Red Dragon", "Red Dragon Wyrmling", True),
        ("srd51", "Adult Red Dragon", "White Dragon Wyrmling", False),
        ("srd52", "Stone Golem", "Stone Giant", False),
        ("srd52", "Pirate Captain", "Hobgoblin Captain", False),
        ("srd52", "Dire Wolf", "Giant Wolf Spider", False),
        ("bfrpg", "Bugbear", "Goblin", True),
        ("bfrpg", "Bugbear", "Gnome", False),
    ],
)
def test_who_belongs_together(source, leader, follower, together):
    named = {one.creature.name: one for one in candidates((), source)}
    assert named[leader].may_lead(named[follower]) == together


def test_words_choose_the_shape():
    assert {(one.leader, one.count) for one in drawn("a pair of beasts")} == {(None, 2)}
    assert all(one.count >= 6 and not one.leader for one in drawn("undead horde"))
    assert all(one.leader.may_lead(one.follower) for one in drawn("a boss with minions"))
    assert {one.names for one in drawn("goblin boss", source="srd52")} == {("Goblin Boss",)}


def test_two_kinds_that_are_named_come_together():
    for one in drawn("undead and wolves"):
        assert sorted(squad.creature.kind.startswith("undead") for squad in one.squads) == [False, True]


def test_what_was_suggested_before_is_avoided():
    seen = tuple(one.names for one in drawn("undead")[:3])
    assert not {one.names for one in drawn("undead", seen=seen)} & set(seen)
