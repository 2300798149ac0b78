"""Casting, reacting, taking a form and summoning in the window."""

import pytest

DUEL = "rules 5e-2014; add {0}; new Ann pc hp=30 ac=10; init {0} 20 Ann 5; start"


def offers(gm):
    return [text for text, _ in gm.view.shortcuts.offer_bar.offers]


@pytest.mark.parametrize("by_mouse", [True, False])
def test_a_reaction_is_one_step(open_window, by_mouse):
    gm = open_window(DUEL.format("Knight") + "; next; attack Knight 19 for 7 slashing")
    assert offers(gm) == ["Parry: 19 misses"]
    gm.click("Parry: 19 misses") if by_mouse else gm.press("Shift+Q")
    assert (gm["Knight"]["hp"], offers(gm)) == (52, [])
    gm.press("Ctrl+Z")
    assert (gm["Knight"]["hp"], offers(gm)) == (45, ["Parry: 19 misses"])


@pytest.mark.parametrize("attack", ["20", "17", "19 ranged", "19 for 1; use Parry by Knight; attack Knight 19"])
def test_no_reaction_is_offered_that_is_spent_or_changes_nothing(open_window, attack):
    assert offers(open_window(DUEL.format("Knight") + f"; next; attack Knight {attack} for 7")) == []


def test_any_spell_is_cast_with_a_chosen_slot(open_window):
    gm = open_window(DUEL.format("Priest") + "; hp Ann 5; set Priest ally")
    gm.dice(2, 2, 2)
    gm.pick("Ann").press("Shift+S").type("healing w").click("3rd · 2 left", "Cast Healing Word")
    assert (gm["Ann"]["hp"], gm.window.panel) == (5 + 3 * 2 + 3, None)
    gm.press("Shift+S").type("healing w")
    assert gm.button("3rd · 1 left").isEnabled()


def test_a_spell_is_cast_from_the_lookup(open_window):
    gm = open_window(DUEL.format("Priest") + "; set Priest ally")
    gm.pick("Ann").press("/").type("shield of faith\n").click("Cast Shield of Faith")
    assert gm["Ann"]["defense"] == 12


def test_a_form_is_taken_and_left(open_window):
    gm = open_window(DUEL.format("Priest"))
    gm.pick("Ann").press("Shift+F").type("black bear\n")
    assert (gm["Ann"]["hp"], gm["Ann"]["defense"]) == (19, 11)
    gm.window.menus.actions["form-off"].trigger()
    assert gm["Ann"]["hp"] == 30


def test_a_spell_that_calls_for_a_form_offers_the_choice(open_window):
    gm = open_window(DUEL.format("Priest") + "; effect Polymorph Ann by Priest")
    gm.click("Choose Ann's form…").type("rat\n")
    assert (gm["Ann"]["hp"], offers(gm)) == (1, [])


def test_creatures_are_summoned_for_whoever_acts(open_window):
    gm = open_window(DUEL.format("Priest") + '; concentrate Priest "Conjure Animals"')
    gm.press("Shift+N").type("2 wolves\n")
    assert [gm.who(name).summons.owner for name in ("Wolf 1", "Wolf 2")] == [gm.who("Priest").id] * 2


def test_a_spells_choice_is_picked_beside_its_slot(open_window):
    gm = open_window(DUEL.format("Priest")).dice(1)
    gm.pick("Ann").press("Shift+S").type("blindness").window.panel.controls.choice.setCurrentText("deafened")
    gm.press("Return").type("2\n")
    assert gm["Ann"]["conditions"] == ["deafened"]


def test_magic_weapons_weapon_is_picked_beside_its_slot(open_window):
    gm = open_window(DUEL.format("Priest"))
    gm.press("Shift+S").type("magic weapon").window.panel.controls.choice.setCurrentText("longbow")
    gm.press("Return")
    assert [(effect.label, effect.note) for effect in gm.who("Priest").effects] == [("Magic Weapon", "longbow")]


def test_a_counterspell_is_one_step(open_window):
    gm = open_window(DUEL.format("Mage") + "; next; cast bless on Ann")
    gm.click("Mage's Counterspell against Bless")
    assert (gm["Ann"]["effects"], offers(gm)) == ([], [])


def test_a_rebuke_is_offered_against_whoever_dealt_the_damage(open_window):
    gm = open_window(DUEL.format("Priest") + '; set Priest spells="hellish rebuke"; next; attack Priest 19 for 3')
    assert offers(gm) == ["Hellish Rebuke on Ann"]


def test_a_spiritual_weapon_is_among_the_actions(open_window):
    gm = open_window(DUEL.format("Priest")).press("/").type('cast "spiritual weapon"\n').dice(15, 4)
    gm.pick("Ann").use("Spiritual Weapon")
    assert (gm["Ann"]["hp"], gm.who("Priest").spent) == (30 - 4 - 3, {"#slot 2": 1})


@pytest.mark.parametrize("at_once", [True, False])
def test_legendary_resistance_turns_a_spell_when_asked_or_afterwards(open_window, at_once):
    gm = open_window(DUEL.format("Lich") + "; set Ann class=wizard level=17 int=20; next").dice(1)
    gm.press("/").type("cast banishment on Lich\n")
    assert "Lich fails. Use Legendary Resistance" in gm.view.prompt.text.text()
    gm.click("Use it" if at_once else "Fail")
    if not at_once:
        gm.press("/").type('use "Legendary Resistance" by Lich\n')
    assert (gm.who("Lich").effects, gm.who("Lich").spent) == ((), {"Legendary Resistance": 1})
