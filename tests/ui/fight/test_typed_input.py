"""What the GM has typed is taken as it was meant, and is never lost."""

import pytest

from flatfoot.rules.creatures.action import AttackStats

DUEL = "new Fighter pc hp=40; new Imp hp=200 immune=fire; init Fighter 20 Imp 10; start"


@pytest.fixture
def duel(open_window):
    return open_window(DUEL)


def attack_line(gm, typed):
    gm.press("N").type("Wizard").window.panel.form.lists["attack"][0].setFocus()
    return gm.type(f"{typed}\n")


@pytest.mark.parametrize(
    ("typed", "lost"), [("28,13f\n", 28), ("13f,28\n", 28), ("14m,13f\n30\n", 44), ("5f\n7,9w\n30\n", 9)]
)
def test_a_letter_belongs_to_its_own_number_and_the_first_is_remembered(duel, typed, lost):
    assert duel.pick("Imp").type(typed).who("Imp").lost == lost


@pytest.mark.parametrize(
    ("typed", "damage", "forms"),
    [
        ("fire bolt +9 3d10", "3d10 fire", ("ranged", "spell")),
        ("fire bolt +9 3d10 spell", "3d10 fire", ("spell",)),
        ("fire bolt +9 3d10 untyped", "3d10", ("ranged", "spell")),
        ("Spiritual weapon +9 1d8+4", "1d8+4 force", ("spell", "remote")),
        ("Chromatic orb +9 3d8", "3d8", ("ranged", "spell")),
        ("Longsword +9 1d8+3", "1d8+3 slashing", ()),
        ("Longsword +9 1d8+3 radiant", "1d8+3 radiant", ()),
        ("Dagger (off hand) +9 1d4 magic", "1d4 piercing", ("magic",)),
        ("Longbow +9 1d8", "1d8 piercing", ("ranged",)),
    ],
)
def test_an_attack_gets_the_type_that_its_name_implies(gm, typed, damage, forms):
    assert attack_line(gm, typed).who("Wizard").creature.attacks[0].attack == AttackStats(9, damage, forms)


def test_a_bx_spell_needs_only_its_name(open_window):
    wizard = attack_line(open_window("rules bx"), "magic missile").who("Wizard")
    assert wizard.creature.action("Magic Missile").kind == "spell"


@pytest.mark.parametrize(("typed", "advice"), [("sleep 2 hd", "only its name"), ("big stick", "“Sword +1 1d8+1”")])
def test_a_refused_attack_gets_advice_for_bx(open_window, typed, advice):
    assert advice in attack_line(open_window("rules bx"), typed).window.panel.error.text()


@pytest.mark.parametrize(
    "leave",
    [
        lambda gm: gm.press("Esc", "Esc"),
        lambda gm: gm.press("Return", "Esc"),
        lambda gm: gm.press("Return").click("Next turn").press("Ctrl+Z"),
        lambda gm: gm.press("Ctrl+Q"),
        lambda gm: gm.press("Return", "Ctrl+Q"),
    ],
)
def test_a_character_typed_in_mid_fight_is_kept(duel, leave):
    leave(duel.dice(7).press("N").type("Cleric\t\t21"))
    assert (duel["Cleric"]["hp"], duel["Cleric"]["initiative"]) == (21, 7)


def test_a_character_added_by_name_is_kept(duel):
    assert duel.dice(7).press("A").type("Zzyx").click("Character").press("Esc")["Zzyx"]["initiative"] == 7


def test_a_form_that_cannot_be_added_outlasts_the_program(open_window):
    open_window().press("N").type("Cleric\t\t2, or 3").close()
    gm = open_window().press("N")
    assert dict(gm.window.panel.form.facts()) == {"name": "Cleric", "hp": "2, or 3"}
    assert gm.click("Empty the form").press("Esc", "N").window.panel.form.facts() == ()


def test_an_amending_key_that_cannot_work_says_why(duel):
    duel.pick("Imp").type("30\n").press("J")
    assert "hit already" in duel.told[-1]


def test_one_who_was_passed_over_as_dead_gets_the_turn(open_window):
    gm = open_window(f"{DUEL}; new Rogue hp=9; init Rogue 5; damage Imp 200").press("Space", "M")
    assert gm.turn == "Imp"


def test_copies_can_share_one_initiative_as_they_are_added(open_window):
    gm = open_window().dice(11, 3).press("A")
    gm.window.panel.one_roll.click()
    gm.type("10 kobolds\n")
    assert [who.initiative for who in gm.fight.combatants.values()] == [11 + 2] * 10
