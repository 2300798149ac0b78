"""The form of an earlier step shows its true values, and changing one gives the fight of having entered it so."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from any_commands import CAST, SEEDED, attempt, lines, rules
from flatfoot.rules.refusal import Refusal
from flatfoot.session.revise_step import EarlierStep
from flatfoot.session.run_request import carry_out
from flatfoot.session.step_form import StepForm
from playing import Table

DUEL = "new Ann pc hp=40 ac=15; new Bo pc hp=40 ac=12; new Orc hp=30 ac=13; init Orc 20 Ann 10 Bo 5; start; hp Bo 20"


@pytest.mark.parametrize(
    ("wrong", "text", "right"),
    [
        ("damage Ann 12 fire", "16", "damage Ann 16 fire"),
        ("damage Ann Bo 12", "16", "damage Ann Bo 16"),
        ("heal Bo 3", "7", "heal Bo 7"),
        ("temp Bo 3", "7", "temp Bo 7"),
        ("hp Bo 3", "7", "hp Bo 7"),
        ("init Bo 3", "12", "init Bo 12"),
        ("attack Ann 4 for 5", "15", "attack Ann 15 for 5"),
    ],
)
def test_the_likeliest_number_is_the_one_that_was_typed(wrong, text, right):
    table = Table(f"{DUEL}; {wrong}; next")
    form = StepForm(EarlierStep(table.campaign, -2))
    if wrong.startswith("attack"):
        field = next(one for one in form.fields if one.label == "Attack roll")
    else:
        field = form.likeliest()
    carry_out(table.campaign, form.revision({field.key: text}))
    assert table.fight.combatants == Table(f"{DUEL}; {right}; next").fight.combatants


def test_a_miss_offers_its_attack_roll_first():
    table = Table(f"{DUEL}; attack Ann 4 for 5")
    assert StepForm(EarlierStep(table.campaign, -1)).likeliest().label == "Attack roll"


@settings(SEEDED, max_examples=150)
@given(rules, st.lists(lines, min_size=1, max_size=6), st.data())
def test_a_changed_field_shows_its_new_value_afterwards(switch, script, data):
    table = Table(f"{CAST}; rules {switch}; start")
    for line in script:
        attempt(table, line)
    try:
        form = StepForm(EarlierStep(table.campaign, -1))
    except Refusal:
        return
    assert len({field.key for field in form.fields}) == len(form.fields)
    assert form.step.stored.dropped or form.revision({}) is None
    for line in range(len(form.step.entry.lines)):
        assert (form.likeliest(line) is None) == (not form.fields)
    numbers = [field for field in form.fields if not field.choices]
    if not numbers:
        return
    field = data.draw(st.sampled_from(numbers))
    text = str(int(field.value or 10) + 1)
    try:
        carry_out(table.campaign, form.revision({field.key: text}))
    except Refusal:
        return
    after = {one.key: one.value for one in StepForm(EarlierStep(table.campaign, form.step.number)).fields}
    assert after[field.key] == text
