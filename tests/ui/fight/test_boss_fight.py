"""A paladin and a barbarian against a dragon: long names, and rolls that are slow to come."""

import pytest

from flatfoot_ui.fight.grid.cell_painting import name_lines
from flatfoot_ui.theme.current import theme

SCRIPT = """new Pia pc class=paladin level=9 hp=80 str=18 cha=16 armor=plate attack=longsword
new Korga pc class=barbarian level=9 hp=90 str=20 attack=greataxe
add adult red dragon; init Pia 20 Korga 15 dragon 10; start"""
DRAGON = "Adult Red Dragon"


@pytest.fixture
def gm(open_window):
    return open_window(SCRIPT)


def run(gm, line):
    gm.view.bar.setFocus()
    gm.type(f"{line}\n")
    gm.grid.setFocus()


def asked(gm):
    return gm.session.waiting.asked.prompt


def test_the_last_attack_cannot_be_amended_while_the_next_asks_for_its_roll(gm):
    run(gm, "damage Korga 10")
    gm.pick(DRAGON).use("Longsword")
    assert not gm.view.shortcuts.buttons["amend-miss"].isVisible()
    gm.press("M")
    assert (gm["Korga"]["hp"], bool(gm.session.waiting)) == (80, True)
    gm.press("Esc", "M")
    assert gm["Korga"]["hp"] == 90


def test_the_die_that_only_a_crit_adds_is_asked_for_as_such(gm):
    gm.click("Next turn").pick(DRAGON).use("Greataxe").press("C").type("20\n")
    assert asked(gm) == "The crit's extra slashing damage: roll 1d12"


def test_a_button_lays_on_what_the_target_lacks(gm):
    run(gm, "hp Korga 70")
    gm.pick("Korga").use("Lay on Hands").click("Spend 20")
    assert gm["Korga"]["hp"] == 90


def test_a_death_save_names_its_bonus(gm):
    for line in ("near Pia Korga", "hp Korga 0", "deathsave Korga 8"):
        run(gm, line)
    assert "Aura of Protection: +3" in gm.log.splitlines()[-1]


def test_one_correction_takes_the_place_of_another_at_the_same_width(gm):
    run(gm, "damage Korga 3")
    run(gm, "damage Pia 4")
    width = gm.click_line("90 → 87").window.panel.width()
    assert gm.click_line("80 → 76").window.panel.width() == width


def test_a_name_too_long_for_its_cell_takes_two_lines(gm):
    room = theme.width("Half-Red Dragon", 12, 600, typeface="book")
    assert name_lines("Half-Red Dragon", room, 12) == ("Half-Red Dragon",)
    assert name_lines(DRAGON, room // 2, 12) == ("Adult Red", "Dragon")


def test_a_save_that_is_asked_for_names_its_cause(open_window):
    gm = open_window("new Ann pc hp=40 wis=10; add vampire; init Vampire 20 Ann 1; start")
    gm.pick("Ann").use("Charm")
    assert gm.session.waiting.asked.prompt == "Ann: Wisdom save against 17 (Charm)"


def test_a_narrow_heading_drops_the_clock_and_then_who_is_next(open_window):
    gm = open_window("new Ann pc hp=40; add vampire; init Vampire 20 Ann 1; start")
    turn, shown = gm.view.heading.turn, []
    for width in range(600, 50, -10):
        turn.setFixedWidth(width)
        shown.append("".join(words for _, words in turn.fitting_line()))
    assert list(dict.fromkeys(shown)) == [turn.text(), "Vampire's turn · Ann is next", "Vampire's turn"]
