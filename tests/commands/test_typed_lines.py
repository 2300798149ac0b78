import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from flatfoot.commands.combatant_names import several, typed
from flatfoot.commands.completion import MAX_COMPLETIONS, completions
from flatfoot.commands.parser import VERBS, parse
from flatfoot.commands.words import Incomplete
from flatfoot.fight.command import Command
from flatfoot.fight.facts.field_table import FIELDS
from flatfoot.fight.rolls import ProgramDice
from flatfoot.fight.run_command import run_command
from flatfoot.rules.attack import FLAGS
from flatfoot.rules.refusal import Refusal
from playing import Table

SEEDED = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
NAMES = ["mira", "g2", "goblins", "party", '"Zoë D\'Arc"', "d2", "mi", "mira:14", "g1:pass:half"]
ODD = ['"', '""', "=", ":", ",", "-", "+", "−1", "--1", "²", "٣", "9" * 30, "\0", "{x}", "<b>", "1,,2", "1/0", "auto"]
PLAIN = ["0", "1", "19", "+4", "2d6+3", "d%", "fire", "dex", "breath", "prone", "bless", "scimitar", "1,2", "cover=2"]


@pytest.fixture(scope="module")
def table():
    return Table(
        'new Mira pc hp=30 attack=rapier; new Milo pc; new "Zoë D\'Arc" pc; add 12 goblins; new Dragon; new Dragon;'
        "init Mira 30; start; concentrate Mira Web; damage Mira 1"
    )


@st.composite
def lines(draw):
    verb = draw(st.sampled_from(list(VERBS.values())))
    values = st.sampled_from(PLAIN + ODD)
    word = st.one_of(
        st.sampled_from(re.findall(r"[a-z]+=?", verb.usage) + NAMES),
        values,
        st.tuples(st.sampled_from(list(FIELDS)), values).map("=".join) if "=" in verb.usage else st.sampled_from(FLAGS),
        st.text(max_size=3),
    )
    return " ".join([verb.name, *draw(st.lists(st.sampled_from(NAMES), max_size=1)), *draw(st.lists(word, max_size=5))])


def outcome(table, line):
    """The step's title, the request, or the refusal's message."""
    try:
        request = parse(line, table.fight, table.campaign.library)
        return (
            run_command(table.fight, request, ProgramDice(1)).title if isinstance(request, Command) else repr(request)
        )
    except Refusal as refusal:
        return str(refusal)


@settings(SEEDED, max_examples=600)
@given(line=lines(), cut=st.integers(0, 40))
def test_any_line_is_carried_out_or_refused_and_can_be_completed(table, line, cut):
    assert outcome(table, line)
    assert len(completions(line[:cut], table.fight, table.campaign.library)) <= MAX_COMPLETIONS


@pytest.mark.parametrize("key", FIELDS)
def test_any_value_of_a_field_is_taken_or_refused(table, key):
    assert all(outcome(table, f'set Mira {key}="{value}"') for value in PLAIN + ODD)


def test_a_field_reads_back_what_was_given():
    given_facts = {
        "cr": "1/4",
        "armor": "studded leather +1",
        "dr": "10/magic",
        "saves": "dex+5, breath 12",
        "resist": "fire, slashing/magic/silvered",
        "soak": "1d4+1",
        "flat-footed": "off",
        "max": "12",
    }
    table = Table("new Ann " + " ".join(f'{key}="{text}"' for key, text in given_facts.items()))
    assert {key: FIELDS[key].read(table.who("Ann"), table.fight.rules) for key in given_facts} == given_facts


@pytest.mark.parametrize(
    ("word", "names"),
    [
        ("MIRA", ["Mira"]),
        ("mir", ["Mira"]),
        ("zoe", ["Zoë D'Arc"]),
        ("Zoe D’Arc", ["Zoë D'Arc"]),
        ("goblin1", ["Goblin 1"]),
        ("g12", ["Goblin 12"]),
        ("dragons", ["Dragon 1", "Dragon 2"]),
        ("party", ["Milo", "Mira", "Zoë D'Arc"]),
    ],
)
def test_a_word_finds_its_combatants(table, word, names):
    assert sorted(who.name for who in several(word, table.fight)) == names


def test_the_typed_form_of_a_name_finds_it_again(table):
    for who in table.fight.combatants.values():
        assert parse(f"remove {typed(who.name)}", table.fight, table.campaign.library).who == (who.id,)


def test_a_number_is_never_the_start_of_a_longer_one():
    with pytest.raises(Refusal, match="no combatant “goblin1”"):
        Table("add 12 goblins; remove g1 g10 g11; damage goblin1 1")


def test_a_name_that_looks_like_dice_is_a_name_where_the_dice_would_not_fit(table):
    assert outcome(table, "damage Mira d2 5") == "damage to Mira and Dragon 2"
    assert outcome(table, "damage Mira d2") == "damage to Mira"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("damage mi 5", "“mi” could be Mira or Milo"),
        ("atack g1", "Did you mean “attack”"),
        ("damage g1 5 slahsing", "Did you mean “slashing”"),
        ("set Mira armour=plate", "Did you mean “armor”"),
        ("attack g1 with rapeir", "Mira: .*Did you mean “Rapier”"),
        ("apply poisonned g1", "Did you mean “poisoned”"),
    ],
)
def test_a_refusal_suggests_the_nearest_word(table, line, message):
    assert re.search(message, outcome(table, line))


@pytest.mark.parametrize("line", ["damage g1", "attack g1 for", "save dex", 'new "Big', "init Mira", "rules crit"])
def test_an_unfinished_line_is_told_from_a_wrong_one(table, line):
    with pytest.raises(Incomplete):
        parse(line, table.fight, table.campaign.library)


@pytest.mark.parametrize(
    ("begun", "first"),
    [
        ("at", "attack"),
        ("attack zo", 'attack "Zoë D\'Arc"'),
        ("attack d'a", 'attack "Zoë D\'Arc"'),
        ("attack g1 with ra", "attack g1 with Rapier"),
        ("damage g1 5 sl", "damage g1 5 slashing"),
        ("set Mira armor=stu", 'set Mira armor="studded leather"'),
        ("rules ladder o", "rules ladder odnd"),
        ("add 3 bugb", "add 3 Bugbear"),
    ],
)
def test_completion_offers_whole_lines(table, begun, first):
    assert completions(begun, table.fight, table.campaign.library)[0] == first


@pytest.mark.parametrize("verb", VERBS)
def test_help_explains_each_verb(table, verb):
    assert table.play(f"help {verb}").said == [VERBS[verb].usage, VERBS[verb].help.replace("`", "")]


@pytest.mark.parametrize(
    ("spaced", "joined"),
    [
        ("attack Goblin 2 19 with rapier", "attack goblin2 19 with rapier"),
        ("attack Mira by Goblin 12", "attack Mira by goblin12"),
        ("damage Goblin 2 5", "damage goblin2 5"),
        ("damage Goblin 2 Goblin 3 2d6 fire", "damage goblin2 goblin3 2d6 fire"),
        ("init Goblin 2 14 Zoë D'Arc 3", "init goblin2 14 zoe 3"),
        ("hp Zoë D'Arc 4", "hp zoe 4"),
    ],
)
def test_a_name_can_be_typed_as_the_grid_shows_it(table, spaced, joined):
    assert parse(spaced, table.fight, table.campaign.library) == parse(joined, table.fight, table.campaign.library)


def test_a_number_after_the_only_copy_is_still_the_amount():
    table = Table("add 2 goblins; remove goblin1; damage Goblin 2")
    assert table["Goblin 2"]["hp"] == 7 - 2
