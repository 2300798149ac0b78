import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flatfoot.exchange.rule_files import from_toml, to_toml
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.rule_options import (
    ATTRIBUTES,
    bounds,
    choices,
    presets,
    value_text,
    with_option,
)
from flatfoot.rules.ruleset import RuleSet

SEEDED = settings(derandomize=True, database=None, deadline=None)
KEYS = ("game", "system", "crit", "flat-footed", "touch", "size", "light-cap", "wear", "shield-soak", "initiative")
PRESETS = {
    "house": "2014 ac max+roll on on on 5 on off individual",
    "scaling": "2014 scaling max+roll on on on off on off individual",
    "evasion": "2014 soak max+roll on on on off on on individual",
    "bx": "bx soak none off off off off on on side",
    "bx-plain": "bx ac none off off off off off off side",
    "5e-2014": "2014 ac double-dice off off off off off off individual",
    "5e-2024": "2024 ac double-dice off off off off off off individual",
}
SETTINGS = [(key, str(value)) for key in ATTRIBUTES for value in (*choices(key), *(bounds(key) or ()))]
SETTINGS += [("good-against", "none"), ("good-against", "mace:medium, military pick:heavy")]
VALUES = ["true", "3", "-1", "2.5", "nan", '"on"', '"soak"', "[]", "[1]", "{}", '{ mace = "heavy" }', "2024-01-01"]


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_has_the_manuals_settings(name):
    assert " ".join(value_text(presets()[name].rules, key) for key in KEYS) == PRESETS[name]


@SEEDED
@given(st.lists(st.sampled_from(SETTINGS), max_size=8))
def test_any_rule_set_is_read_back_from_its_file(chosen):
    rules = RuleSet()
    for key, value in chosen:
        rules = with_option(rules, key, value)
    assert from_toml(to_toml(rules)) == rules


@SEEDED
@given(
    st.dictionaries(st.sampled_from([*ATTRIBUTES, "x.y"]), st.sampled_from(VALUES), max_size=2).map(
        lambda given: "\n".join(map(" = ".join, given.items()))
    )
    | st.text(max_size=20)
)
def test_any_file_is_refused_or_gives_rules_that_can_be_shared(text):
    try:
        rules = from_toml(text)
    except Refusal as refusal:
        assert str(refusal)
    else:
        assert from_toml(to_toml(rules)) == rules


def test_a_file_is_read_as_people_type_and_save_it():
    assert from_toml('\ufeffGame = 2024\r\nLight_Cap = "OFF"\r\nwear = "off"\r\n') == RuleSet(
        game_key="2024", light_cap="off", wear=False
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('crits = "max"', "no rule “crits”. Did you mean “crit”"),
        ('crit = "triple"', "“triple”.*max\\+roll, double-dice"),
        ("limit-light = 0", "limit-light must be from 1 to 100"),
        ("light-cap = " + "9" * 5000, "not a TOML rule file"),
        ("light-cap = 0x" + "f" * 5000, "not a TOML rule file"),
        ("# nothing", "no settings"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_file_names_its_fault(text, message):
    with pytest.raises(Refusal, match=message):
        from_toml(text)
