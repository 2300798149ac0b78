"""The form for a combatant: spells among the attacks, and what becomes of a form that was refused."""

from itertools import pairwise

import pytest

from flatfoot.rules.hit_points import hp


def wizard(gm, attack):
    gm.press("N").type("Wizard\t\t27").window.panel.form.lists["attack"][0].setFocus()
    return gm.type(attack)


def forms(gm):
    return [tuple(sorted(action.attack.forms)) for action in gm.who("Wizard").creature.attacks]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("Fire bolt +7 2d10 fire", "ranged spell"),
        ("Firebolt +7 2d10 cold", "ranged spell"),
        ("Shocking grasp +7 2d8 lightning", "spell touch"),
        ("Chill touch +7 2d8 necrotic", "ranged spell touch"),
        ("Eldritch blast (each beam) +7 1d10+4 force", "ranged spell"),
        ("Spiritual weapon +7 1d8+4 force", "spell remote"),
        ("Fire bolt +7 2d10 fire magic", ""),
        ("Fire poker +7 1d4 fire", ""),
    ],
)
def test_an_attack_spell_shows_its_words_before_it_is_added(gm, typed, words):
    line = wizard(gm, typed).window.panel.form.lists["attack"][0]
    assert line.text() == f"{typed} {words}".strip()
    assert forms(gm.type("\n")) == [tuple(sorted(words.split())) or ("magic",) * typed.endswith("magic")]


def test_the_words_can_be_erased_and_stay_away(gm):
    wizard(gm, "Fire bolt +7 2d10 fire").press("Backspace", "Return", "Esc").pick("Wizard").press("E")
    gm.window.panel.form.lists["attack"][0].setFocus()
    gm.press("End", *["Backspace"] * 4).type("cold\t")
    assert (gm.who("Wizard").creature.attacks[0].attack.damage, forms(gm)) == ("2d10 cold", [()])


def test_a_name_that_is_put_right_afterwards_gets_them_too(gm):
    wizard(gm, "ire bolt +7 2d10 fire").press("Home").type("F\n")
    assert forms(gm) == [("ranged", "spell")]


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("Moon shriek 2d6 half", "Give Moon shriek its DC and ability"),
        ("Moon shriek DC 13", "A spell's save is written as"),
        ("Magic missile 3d4+3", "needs only its name"),
        ("Big stick", "An attack is a weapon's name"),
    ],
)
def test_a_refused_spell_is_told_where_it_goes(gm, typed, advice):
    assert advice in wizard(gm, f"{typed}\n").window.panel.error.text()


@pytest.mark.parametrize(("typed", "name"), [("sacred flame", "Sacred Flame"), ("Ray of frost", "Ray of Frost")])
def test_a_spell_needs_only_its_name(gm, typed, name):
    assert wizard(gm, f"{typed}\n").who("Wizard").creature.action(name).kind == "spell"


@pytest.mark.parametrize("leave", [("F6", "F5"), ("Return", "F7"), ("Return", "Esc")])
def test_a_refused_form_opens_as_it_was_left(gm, leave):
    wizard(gm, "Big stick").press(*leave)
    assert (gm.order, gm.told[-1].endswith("The form will open as you left it.")) == ([], True)
    gm.press("N").window.panel.form.lists["attack"][0].setFocus()
    gm.press("End").type(" +2 1d6\n")
    assert (gm["Wizard"]["hp"], gm.who("Wizard").creature.attacks[0].name) == (27, "Big stick")
    assert gm.press("Esc", "N").window.panel.form.facts() == ()


def test_a_refused_form_stays_when_a_new_one_is_asked_for(gm):
    wizard(gm, "Big stick").press("Return").click("Enter characters")
    assert dict(gm.window.panel.form.facts())["hp"] == "27"


def test_a_form_without_a_name_is_kept_until_it_is_emptied(gm):
    gm.press("N").type("\t\t27").press("F6", "F5", "N")
    assert gm.window.panel.form.facts() == (("hp", "27"),)
    assert gm.click("Empty the form").press("Esc", "N").window.panel.form.facts() == ()


def test_one_refused_edit_takes_no_other_with_it(open_window):
    gm = open_window("new Wizard pc hp=27 attack=dagger").pick("Wizard").press("E")
    form = gm.window.panel.form
    form.lists["attack"][0].setFocus()
    gm.press("Ctrl+A").type("Big stick")
    form.go_to("level")
    gm.type("5").press("F6")
    creature = gm.who("Wizard").creature
    assert (creature.level, [attack.name for attack in creature.attacks]) == (5, ["Dagger"])
    assert "Big stick" in gm.told[-1]


@pytest.mark.parametrize(("rules", "shown"), [("house", True), ("5e-2014", False), ("bx-plain", False)])
def test_the_fields_of_house_rules_are_shown_only_under_them(open_window, rules, shown):
    form = open_window(f"rules {rules}; new Ann pc").pick("Ann").press("E").click("More details").window.panel.form
    assert {key in form.inputs for key in ("dodge", "deflection", "dr", "limit", "touch", "flat")} == {shown}


def test_a_value_that_still_counts_is_shown_though_its_rule_is_off(open_window):
    gm = open_window("rules 5e-2014; new Ann pc dr=3").pick("Ann").press("E").click("More details")
    assert gm.window.panel.form.inputs["dr"].text() == "3"


@pytest.mark.parametrize(
    ("typed", "shown", "losses"),
    [
        ("All but psychic", "all but psychic", [5, 5, 10, 5]),
        ("all damage except psychic and poison", "all but poison, psychic", [5, 5, 10, 10]),
    ],
)
def test_a_resistance_to_all_but_some_types(open_window, typed, shown, losses):
    gm = open_window("new Bear pc hp=100").pick("Bear").press("E")
    resists = gm.window.panel.form.go_to("resist")
    gm.type(f"{typed}\t")
    assert resists.text() == shown
    left = [100]
    for kind in ("slashing", "fire", "psychic", "poison"):
        gm.play(f"damage Bear 10 {kind}")
        left.append(hp(gm.who("Bear"), gm.fight.rules))
    assert [before - after for before, after in pairwise(left)] == losses
