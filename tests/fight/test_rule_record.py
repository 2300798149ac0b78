"""The rule record: how it is read, whose rules count, and how they are played."""

import random
from typing import get_args

import msgspec
import pytest
from msgspec.structs import replace

from flatfoot.bestiary import catalog
from flatfoot.bestiary.older_fields import without_older_fields
from flatfoot.bestiary.upgrading import upgraded_json
from flatfoot.commands.parser import parse
from flatfoot.fight.combat.saving_throws import Saver, SavingThrow
from flatfoot.fight.effects.limited_uses import uses_left_text
from flatfoot.fight.features.interpreter import MAX_DEPTH, follow
from flatfoot.fight.questions import Answer, question_text
from flatfoot.fight.rolls import ProgramDice
from flatfoot.fight.run_command import run_command
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Save
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.features.common_rules import Regeneration, regeneration_in
from flatfoot.rules.features.outcomes import Modifier
from flatfoot.rules.features.read_rules import read_rules
from flatfoot.rules.features.rule import NamedRules, Outcome, Rule
from flatfoot.rules.refusal import Refusal
from flatfoot.views.log_wording import lines_of
from playing import Table

PAIR = "rules 5e-2014; new Ann pc hp=200 ac=10; new Orc hp=200 ac=10; init Ann 20 Orc 5; start"


def rule(text):
    return read_rules(msgspec.toml.decode(f"rule = {{ {text} }}")["rule"], Rule)


def under(table, *rules):
    """Return the table's fight with these rules held by everyone."""
    house = (NamedRules("Ours", tuple(map(rule, rules))),)
    return replace(table.fight, rules=replace(table.fight.rules, house_rules=house))


def after(fight, table, line):
    return run_command(fight, parse(line, fight, table.campaign.library), ProgramDice(1))


def lost(draft):
    return [who.lost for who in draft.combatants.values()]


@pytest.mark.parametrize(
    ("text", "word", "choice"),
    [
        ('when = "atack", then = []', "atack", "turn-end"),
        ('when = "hit", then = [{ do = "smite" }]', "smite", "extra-damage"),
        ('when = "hit", then = [{ do = "damage", dize = "1" }]', "dize", "dice"),
        ('when = "hit", then = [], if = { not = { me = { tired = true } } }', "tired", "bloodied"),
        ('when = "hit", then = [], if = { by = ["sword"] }', "sword", "melee"),
        ('when = "use", then = [{ do = "save", ability = "dex", fail = [{ do = "burn" }] }]', "burn", "damage"),
    ],
)
def test_an_unknown_word_is_refused_with_the_choices(text, word, choice):
    with pytest.raises(Refusal, match=f"no word “{word}”.*The choices are: .*{choice}"):
        rule(text)


@pytest.mark.parametrize(
    "text",
    [
        'when = "death", then = [{ do = "advantage" }]',
        'when = "always", if = { near = true }, then = [{ do = "defense", amount = 1 }]',
        'when = "use", then = [{ do = "save", ability = "dex", fail = [{ do = "advantage" }] }]',
        'when = "hit", then = [{ do = "damage", dice = "2d6 fyre" }]',
        'when = "hit", then = [], if = ' + "{ not = " * 60 + "{}" + " }" * 60,
    ],
)
def test_a_rule_that_could_not_be_played_is_refused(text):
    with pytest.raises(Refusal):
        rule(text)


def test_every_change_has_a_handler():
    changes = [word for word in get_args(Outcome) if not issubclass(word, Modifier)]
    assert [word for word in changes if word not in follow.registry] == []


def test_a_rule_of_the_rule_set_is_everyones():
    table = Table(PAIR)
    fight = under(table, 'when = "turn-start", then = [{ do = "damage", dice = "3", on = "me" }]')
    draft = after(fight, table, "next")
    assert lost(draft) == [0, 3]
    assert lost(after(draft.fight, table, "next")) == [3, 3]


@pytest.mark.parametrize(("whose", "expected"), [("enemy", [0, 2]), ("anyone", [0, 2]), ("ally", [0, 0])])
def test_a_rule_waits_for_the_moment_of_another(whose, expected):
    table = Table(PAIR)
    fight = under(table, f'when = "turn-start", of = "{whose}", then = [{{ do = "damage", dice = "2" }}]')
    assert lost(after(fight, table, "next")) == expected


def test_rules_that_set_each_other_off_stop_with_a_line_in_the_log():
    table = Table(PAIR)
    fight = under(table, 'when = "damaged", then = [{ do = "damage", dice = "1" }]')
    draft = after(fight, table, "damage Orc 1")
    assert sum(lost(draft)) == 1 + MAX_DEPTH
    log = ["".join(text for _, text in line) for line in lines_of(draft.events, draft.logged_names)]
    assert sum("keep setting each other off" in line for line in log) == 1


def test_a_chain_that_branches_stops_too():
    table = Table("rules 5e-2014; add 12 orcs; temp enemies 100000; start")
    fight = under(table, 'when = "damaged", each = "anyone", then = [{ do = "damage", dice = "1" }]')
    draft = after(fight, table, "damage orc1 1")
    assert any(type(event).__name__ == "ChainStopped" for event in draft.events)


def test_a_rule_holds_once_a_round_and_again_in_the_next():
    table = Table(PAIR)
    fight = under(table, 'when = "struck", once = "round", then = [{ do = "damage", dice = "1" }]')
    for line in ("attack Orc +0 hit for 5", "attack Orc +0 hit for 5", "next", "next", "attack Orc +0 hit for 5"):
        fight = after(fight, table, line).fight
    assert [who.lost for who in fight.combatants.values()] == [2, 15]


def test_ticks_are_remembered_and_an_aura_with_nobody_near_is_still_offered():
    table = Table(
        "rules 5e-2024; add Remorhaz; new Ann pc hp=99; new Bo pc hp=99; init Remorhaz 20 Ann 9 Bo 5; start; next"
    )
    (question,) = table.fight.questions
    ann, bo = table.who("Ann").id, table.who("Bo").id
    assert (question.kind, question.ticked) == ("offer", ())
    assert set(question_text(question, table.fight).reachable) == {ann, bo}
    table.campaign.perform(Answer(question, ticked=(bo,)))
    assert (table.who("Ann").lost, table.who("Bo").lost > 0) == (0, True)
    table.play("next; next; next")
    assert [(question.kind, question.ticked) for question in table.fight.questions] == [("rule", (bo,))]


def test_a_lair_gives_a_fourth_legendary_resistance_and_action():
    table = Table("rules 5e-2024; add Adult Red Dragon; setting lair")
    dragon = table.who("Adult")
    trait = dragon.creature.action("Legendary Resistance")
    assert (uses_left_text(dragon, trait), dragon.legendary_actions) == ("4/4", 4)
    for _ in range(3):
        table.campaign.perform(SavingThrow(Save("wis", 30), (Saver(dragon.id, legendary=True),)))
    assert uses_left_text(table.who("Adult"), trait) == "1/4"
    dragon = table.play("setting lair off").who("Adult")
    assert (uses_left_text(dragon, trait), dragon.legendary_actions) == ("0/3", 3)


def test_rampage_offers_the_bite():
    table = Table(
        "rules 5e-2014; add Gnoll; new Ann pc hp=1 ac=1; init Gnoll 20 Ann 5; start; attack Ann with Spear hit"
    )
    (question,) = table.fight.questions
    assert [action.name for action in question_text(question, table.fight).actions] == ["Bite"]


def test_an_entry_of_format_1_gains_its_rules_and_keeps_its_edits():
    text = catalog.load(catalog.find("troll", "srd51")).action("Regeneration").text.replace("10", "12")
    entry = {"name": "Mending", "kind": "trait", "text": text, "regenerates": 12, "stopped_by": ["acid", "fire"]}
    troll = msgspec.convert(upgraded_json({"name": "Old troll", "hp": 99, "actions": [entry]}), Creature)
    assert (troll.hp, regeneration_in(troll.actions[0].rules)) == (99, Regeneration(12, ("acid", "fire")))
    assert any(rule.when == "zero" for rule in troll.actions[0].rules)


def test_an_effect_of_format_1_becomes_rules():
    effect = {"label": "Old", "to_hit": "2", "defense": {"dodge": 3}, "harm": "4 fire", "max_hp": 5, "attacks": 1}
    old = msgspec.convert(without_older_fields({"id": 1, "effects": [effect], "scorched": True}), Combatant)
    table = Table(PAIR + '; effect Old Ann attacks=2 dodge=3 harm="4 fire" max=5')
    advantage = rule('when = "attack", then = [{ do = "advantage" }]')
    assert set(old.effects[0].rules) == {*table.who("Ann").effects[0].rules, advantage}
    assert "fire" in old.took


@pytest.mark.parametrize("source", ["srd51", "srd52"])
def test_every_creature_with_a_trait_rule_fights_and_is_undone(source):
    """Each takes a turn, is hit, and dies, with every question answered."""
    creatures = [catalog.load(entry) for entry in catalog.entries(source)]
    by_rules = {rules: c for c in creatures for a in c.actions if a.kind == "trait" and (rules := a.rules)}
    chance = random.Random(1)
    table = Table(f"rules {'5e-2014' if source == 'srd51' else '5e-2024'}; new Ann pc hp=9000 ac=10 str=14 attack=mace")
    start = table.fight
    for name in sorted({creature.name for creature in by_rules.values()}):
        first = table.campaign.store.step
        table.play(f'add "{name}"')
        foe = f'"{name}"'
        setting = chance.choice(["sunlight", "underwater", "running-water", "lair"])
        script = [f"init Ann 20 {foe} 5", f"near Ann {foe}", f"setting {setting}", "start", f"attack {foe} hit"]
        for line in (*script, "next", "next", f"damage {foe} 3 fire", f"damage {foe} 900 force"):
            table.play(line)
            for _ in table.fight.questions:
                if table.fight.questions:
                    assert question_text(table.fight.questions[0], table.fight).text
                    table.campaign.perform(Answer(table.fight.questions[0]))
        table.play("undo;" * (table.campaign.store.step - first))
        assert table.fight == start, name
