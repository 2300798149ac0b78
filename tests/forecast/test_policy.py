"""What the policy chooses, and what a forecast makes of the GM's own rules."""

from typing import get_args

import pytest
from msgspec.structs import replace

from agreement import differences
from flatfoot.forecast.batch.rules.vocabulary import PLAYED_KEYS, PLAYED_MEANS, PLAYED_WORDS
from flatfoot.forecast.policy.participants import Roster
from flatfoot.forecast.result import LAST_ROUND, Assumptions
from flatfoot.forecast.simulate import forecast
from flatfoot.rules.features.outcomes import EndEffects, LogNote, Modifier, TakeDamage
from flatfoot.rules.features.predicate import Facts, Means, Predicate
from flatfoot.rules.features.rule import NamedRules, Outcome, Rule, TableRow
from flatfoot.rules.own_rules.examples import examples
from playing import Table

PAIR = 'new Ann pc hp=20 ac=14 attack="Sword +5 1d8+3"; new Bo pc hp=20 ac=14 attack="Sword +5 1d8+3";'


def under(fight, *house_rules):
    return replace(fight, rules=replace(fight.rules, house_rules=house_rules))


def options_of(script, name):
    table = Table(script)
    return Roster(table.fight, Assumptions()).planner.plan(table.who(name)).options


@pytest.mark.parametrize("stepwise", [False, True])
def test_a_house_rule_is_played(stepwise):
    """Everyone loses 5 as its turn starts, so the 4 hit points of the rat are gone before it can bite."""
    gas = NamedRules("Gas", (Rule("turn-start", (TakeDamage("5", on="me"),)),))
    fight = Table('new Ann pc hp=20 ac=1 attack="Poke -99 0"; new Rat hp=4 attack="Bite +99 9"; init Ann 9 Rat 1').fight
    found = forecast(under(fight, gas), Assumptions(stepwise=stepwise), 20, 1)
    assert (found.stepwise, found.win, found.risks[0].hp_lost, found.left_out) == (stepwise, 1, 5, ())


@pytest.mark.parametrize(
    "named",
    [
        NamedRules("Quick potions", text="Drinking a potion is a bonus action."),
        NamedRules("Taunt", (Rule("turn-start", (LogNote("It jeers", on="me"),), optional=True),)),
    ],
)
def test_a_house_rule_that_is_not_played_is_named_and_makes_the_figures_rough(named):
    found = forecast(under(Table(PAIR + "add orc").fight, named), Assumptions(), 20, 1)
    assert [one.entry for one in found.notable] == [named.name]


def test_the_example_house_rules_are_batched_as_they_are_played():
    fight = under(Table(PAIR + "add 2 orc").fight, *examples().everyone)
    assert all(abs(errors) < 4 for *_, errors in differences(fight, Assumptions(), 80, 2000, 1).values())


def test_a_frail_character_is_attacked_like_any_other():
    fight = Table('new Ann pc hp=1; new Bo pc hp=100; new Giant hp=500 attack="Club +99 50"').fight
    assert forecast(fight, Assumptions("weakest"), 20, 1).risks[0].drop == 1


def test_attacks_that_need_a_true_form_count_in_a_multiattack():
    options = options_of(PAIR + "add vampire", "vampire")
    assert "Multiattack" in [option.move.cast.name for option in options["action"]]
    assert options["legendary"]


def test_a_harmful_zone_is_never_cast_on_allies():
    options = options_of(PAIR + "new Cy pc class=wizard level=3 int=16 spells=web; add 4 orc", "Cy")
    assert {option.first.aim for option in options["action"]} == {"enemy"}


def test_banishment_does_not_stall_a_fight():
    party = "".join(f"new {name} pc class={name} level=12;" for name in ("fighter", "cleric", "wizard"))
    found = forecast(Table(party + "add hill giant; add 6 black bears").fight, Assumptions(), 200, 1)
    assert max(found.by_round) < LAST_ROUND


def test_a_key_that_the_batch_does_not_list_is_played_stepwise():
    cure = NamedRules("Cure", (Rule("turn-start", (EndEffects(("poisoned",), oldest=True, on="me"),)),))
    assert forecast(under(Table(PAIR + "add orc; apply poisoned Ann").fight, cure), Assumptions(), 2, 1).stepwise


def test_each_word_and_key_of_the_record_is_batched_or_known_to_be_stepwise():
    """When the record gains one, teach it to the batch simulator, or add it here and to docs/forecast.md."""
    records = (*(one for one in PLAYED_WORDS if not issubclass(one, Modifier)), Rule, Predicate, Facts, TableRow)
    keys = {key for record in records for key in record.__struct_fields__} - PLAYED_KEYS
    assert keys == {"again", "best_of", "clings", "from_types", "lose", "magical", "oldest", "stands", "whole"}
    assert set(get_args(Means)) - PLAYED_MEANS == {"sole-target"}
    assert {one.__struct_config__.tag for one in get_args(Outcome) if one not in PLAYED_WORDS} == {
        *("contest", "decoys", "dispel", "drain-levels", "foil", "grow", "heal-from-pool", "lose-head"),
        *("regrow-heads", "setting", "shape", "share", "split", "summon", "turn-undead"),
        *("bind-weapon", "least-face"),
    }
