"""The form shows what a class and level give, and takes weapons, spells and features."""

import pytest

from flatfoot.fight.effects.feature_uses import uses_of
from flatfoot_ui.party.party_model import USES, XP


def fill(gm, **facts):
    form = gm.window.panel.form
    for key, text in facts.items():
        form.inputs[key.rstrip("_")].setFocus()
        gm.type(f"{text}\t")
    return form


def left(gm, name):
    return {uses.name: uses.left for uses in uses_of(gm.who(name), gm.fight.rules)}


def test_five_facts_show_the_features_before_the_character_is_added(gm):
    rows = fill(gm.press("N"), name="Ann", hp=70, ac=15, level=7, class_="barbarian").features.rows
    assert {"Saving Throws", "Rage", "Reckless Attack", "Danger Sense", "Extra Attack"} <= set(rows)
    assert [rows[name].number.placeholderText() for name in ("Rage", "Extra Attack")] == ["4", "2"]
    assert (rows["Danger Sense"].remark.text(), rows["Extra Attack"].remark.text()) == ("partly yours", "barbarian 5")
    assert gm.order == []


def test_lines_are_switched_off_changed_and_added_before_the_character_is(gm):
    features = fill(gm.press("N"), name="Ann", level=7, class_="barbarian").features
    features.rows["Danger Sense"].switch.setFocus()
    gm.press("Space")
    features.rows["Rage"].number.setFocus()
    gm.type("6\t")
    features.choice.setFocus()
    gm.type("berserker\n")
    assert "Mindless Rage" in features.rows and gm.order == []
    creature = gm.click("Add").who("Ann").creature
    assert (creature.forgotten, creature.features, left(gm, "Ann")) == (
        ("Danger Sense",),
        ("Path of the Berserker",),
        {"Rage": 6},
    )
    assert gm.window.panel.form.facts() == () and not features.rows


def test_each_change_to_a_line_is_stored_at_once_and_emptying_it_follows_the_rules_again(open_window):
    gm = open_window("new Ann pc hp=40 class=rogue:7,wizard:1 dex=16 feature=Halfling")
    rows = gm.pick("Ann").press("E").window.panel.form.features.rows
    for name, typed in (("Sneak Attack", "5d6"), ("Spellcasting", "3, 1"), ("Saving Throws", "dex+9")):
        rows[name].number.setFocus()
        gm.type(f"{typed}\t")
    creature = gm.who("Ann").creature
    assert (creature.extras[0].damage, creature.slots, creature.saves) == ("5d6", (3, 1), {"dex": 9, "int": 3})
    rows = gm.window.panel.form.features.rows
    rows["Sneak Attack"].number.setFocus()
    assert gm.press("Ctrl+A", "Backspace", "Tab").who("Ann").creature.extras[0].damage == "4d6"
    for name in ("Evasion", "Halfling"):
        gm.window.panel.form.features.rows[name].switch.click()
    assert not any(map(gm.who("Ann").creature.action, ("Evasion", "Brave")))
    gm.window.panel.form.features.rows["Evasion"].switch.click()
    assert gm.who("Ann").creature.action("Evasion")


def test_an_unknown_feature_is_answered_in_the_form(gm):
    fill(gm.press("N"), name="Ann", level=3, class_="fighter").features.choice.setFocus()
    assert "Did you mean “Champion”" in gm.type("Champoin\n").window.panel.error.text()


def test_one_list_takes_weapons_and_spells_of_every_kind(open_window):
    gm = open_window("rules 5e-2014; new Orc hp=50 ac=5")
    form = fill(gm.press("N"), name="Ann", hp=30, level=5, class_="paladin", cha=16)
    lines = [
        "longsword",
        "cure wounds",
        "Smite 2nd 3d8 radiant",
        "Moon shriek 1st DC 13 Con 2d6 thunder half",
        "Mend 1st heals 2d4+1",
    ]
    for line in lines:
        form.lists["attack"][-1].setFocus()
        gm.type(line)
    shown = [
        edit.text() for edit in gm.click("Add").press("Esc").pick("Ann").press("E").window.panel.form.lists["attack"]
    ]
    assert shown == ["Longsword +3 1d8 slashing", *lines[3:], ""]
    gm.press("Esc").play("hp Ann 1").dice(*[2] * 12)
    gm.play(
        'cast Mend by Ann; cast "Cure Wounds" by Ann; cast Moon by Ann on Orc; attack Orc by Ann hit plus "Smite 2nd"'
    )
    assert (gm["Ann"]["hp"], gm["Orc"]["hp"]) == (1 + 5 + 5, 50 - 4 - 8)
    assert (left(gm, "Ann")["1st-level slots"], left(gm, "Ann")["2nd-level slots"]) == (1, 1)


def test_under_bx_the_form_has_no_features(open_window):
    gm = open_window("rules game bx")
    assert not gm.press("N").window.panel.form.features.isVisible()


@pytest.fixture
def party(open_window):
    gm = open_window("rules 5e-2014; new Ann pc hp=30 class=cleric level=3 experience=2700; new Bo pc").press("F7")
    gm.watch(gm.window.view.table.rows)
    return gm


def test_party_shows_uses_and_slots_which_are_corrected_by_a_click_and_come_back_with_a_rest(party):
    rows = party.window.view.table.rows
    party.click("Channel Divinity: spend one", "2nd-level slots: spend one", "2nd-level slots: spend one")
    party.click("2nd-level slots: give one back")
    assert rows.index(0, USES).data() == "Channel Divinity 0/1\n1st 4/4 · 2nd 1/2"
    assert party.press("O") and rows.index(0, USES).data() == "Channel Divinity 1/1\n1st 4/4 · 2nd 1/2"
    assert party.press("L") and rows.index(0, USES).data().endswith("2nd 2/2")
    assert rows.index(0, XP).data() == "2,700 ↑"
    party.window.view.table.selectRow(1)
    assert not party.window.view.chosen.uses.isVisible()
