"""Traits are read as rules from their wording, and played in rolls, prompts and odds alike."""

import pytest

from flatfoot.bestiary import catalog
from flatfoot.bestiary.entries.rule_wordings import with_rules
from flatfoot.bestiary.played.sentence_states import yours_in_entry
from flatfoot.commands.parser import parse
from flatfoot.rules.creatures.action import Action
from flatfoot.session.session import Session
from playing import Table

RESISTS = "The mudling has advantage on saving throws against spells and other magical effects."
ANN = "rules 5e-2014; new Ann pc hp=200 ac=12"


def trait(text, **more):
    return Action("Anything", "trait", text, **more)


def test_a_trait_is_known_by_its_words_and_not_its_name():
    assert [rule.when for rule in with_rules(trait(RESISTS)).rules] == ["save"]
    assert with_rules(Action("Magic Resistance", "trait", "The mudling dislikes wizards.")).rules == ()


@pytest.mark.parametrize(
    "unread",
    [
        trait(RESISTS.replace(".", " while it is in mud.")),
        trait(RESISTS + " Fire ends this for a round."),
        trait("While it is wet, " + RESISTS),
        trait(RESISTS.replace("mudling", "mudling's rider")),
        trait(RESISTS, note="Mud Form Only"),
        trait(RESISTS, note="1/Day", uses=1),
    ],
)
def test_a_trait_with_anything_unread_has_no_rules(unread):
    assert with_rules(unread).rules == ()


def test_bundled_traits_of_these_names_are_all_played():
    names = {"Magic Resistance", "Pack Tactics", "Undead Fortitude", "Blood Frenzy", "Sunlight Sensitivity", "Swarm"}
    creatures = [creature for creature in map(catalog.load, catalog.entries()) if creature.hd is None]
    found = [(creature, action) for creature in creatures for action in creature.actions if action.name in names]
    assert len(found) > 120
    assert [(creature.name, action.name) for creature, action in found if yours_in_entry(action, creature)] == []


def test_the_log_and_the_tables_prompt_name_the_rule():
    table = Table(f"{ANN}; add 2 wolves; near Ann wolf2")
    assert "Pack Tactics: advantage" in table.play("attack Ann by wolf1").said[0]
    session = Session(table.campaign)
    session.submit(parse("attack Ann by wolf1", table.fight, table.campaign.library), "table")
    assert "with advantage (Pack Tactics" in session.waiting[0].asked.prompt


def test_magic_resistance_helps_the_later_saves_against_a_spell():
    table = Table('rules 5e-2014; add mage; add imp; init mage 20 imp 5; start; dice 1 1; use "suggestion" on imp')
    table.play("apply paralyzed imp save wis 15 by mage; next; next; dice 1 20; answer imp")
    assert "paralyzed" not in table["imp"]["conditions"]


@pytest.mark.parametrize(("blow", "state"), [("6 slashing", "up"), ("6 slashing crit", "dead"), ("30 fire", "dead")])
def test_undead_fortitude_fails_against_a_crit_or_too_much_damage(blow, state):
    assert Table(f"{ANN}; add zombie; hp zombie 3; dice 20; damage zombie {blow}")["zombie"]["state"] == state


def test_a_troll_at_zero_outlasts_more_blows_but_not_the_gms_word():
    table = Table(f"{ANN}; add troll; init Ann 20 troll 5; start; damage troll 500 slashing; damage troll 9 slashing")
    assert table.play("next")["troll"]["hp"] == 10
    assert table.play("kill troll; next; next")["troll"]["state"] == "dead"


def test_nearness_and_sunlight_end_with_the_fight():
    fight = Table(f"{ANN}; add wolf; setting sunlight; near Ann wolf; attack wolf by Ann +5 nat 1; end").fight
    assert (fight.near, fight.settings, [who.engaged for who in fight.combatants.values()]) == ((), (), [None])


def test_traits_give_no_advantage_in_a_game_without_it():
    table = Table("new Ann pc hp=20 ac=12; add 2 wolves; rules game bx; near Ann wolf2; attack Ann by wolf1")
    assert "advantage" not in table.said[0]


def test_the_log_names_the_trait_that_halves_a_failed_save():
    table = Table("rules 5e-2014; new Vex pc class=rogue level=10 hp=70; save dex 15 Vex:fail for 20 fire half")
    assert table.said[-1].endswith("fails · Evasion · halved: 10 · hp 70 → 60")
