"""The steps that common jobs take. A click, a key chord, and a typed word or number each count as one."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

PARTY = "new Fighter pc hp=60 dex=12 armor=leather attack=longsword str=16 level=5; new Cleric pc hp=40 ac=15;"
WOLVES = PARTY + "add 5 wolves; add mage; init w1 24 w2 23 w3 22 w4 21 w5 20 Fighter 15 Mage 12 Cleric 9; start"


@pytest.fixture
def gm(open_window):
    return open_window(WOLVES)


def steps(gm, job):
    before = gm.steps
    job()
    return gm.steps - before


def run(gm, script):
    for line in script.split(";"):
        gm.press("/").type(f"{line}\n")
    return gm.press("Esc")


def click_at(gm, point):
    QTest.mouseClick(gm.grid.viewport(), Qt.MouseButton.LeftButton, pos=point)
    gm.steps += 1


def press_in_menu(gm, key):
    QTest.keyClick(QApplication.activePopupWidget(), key)
    gm.steps += 1


def test_four_goblins_with_initiative_take_four(open_window):
    gm = open_window()
    assert steps(gm, lambda: gm.press("A").type("4 goblins\n")) <= 4
    assert [who.initiative is not None for who in gm.fight.combatants.values()] == [True] * 4


def test_a_monsters_attack_with_its_rider_takes_two(gm):
    gm.dice(19)
    assert steps(gm, lambda: gm.pick("Fighter").use("Bite")) <= 2
    assert gm.who("Fighter").lost > 0
    assert "Strength save, DC 11, or prone" in gm.view.prompt.text.text()


def test_a_called_hit_and_its_damage_take_three(gm):
    run(gm, "turn Fighter")
    assert steps(gm, lambda: gm.pick("Mage").type("9\n")) <= 3
    assert gm.who("Mage").lost == 9


def test_each_initiative_is_one_number_and_enter(open_window):
    gm = open_window("new Fighter pc; new Cleric pc; add ogre").press("Space")
    assert steps(gm, lambda: gm.type("14\n7\n")) <= 2 * 2
    assert (gm["Fighter"]["initiative"], gm["Cleric"]["initiative"], gm.fight.round) == (14, 7, 1)


def test_a_fireball_on_five_takes_eight(gm):
    run(gm, "turn Mage")
    wolves = [f"Wolf {n}" for n in range(1, 6)]
    assert steps(gm, lambda: gm.pick(*wolves).press("S").type("fireball\n")) <= 8
    assert all(gm.who(name).lost for name in wolves)


def test_a_condition_for_three_rounds_takes_four(gm):
    gm.pick("Fighter")
    assert steps(gm, lambda: gm.press("C").type("poisoned 3\n")) <= 4
    assert gm["Fighter"]["conditions"] == ["poisoned"]
    assert not run(gm, ";".join(["next"] * 8 * 4))["Fighter"]["conditions"]


def test_ending_a_condition_takes_two_clicks(gm):
    run(gm, "apply poisoned Fighter")
    place = next(place for chip, place in gm.grid.chips.places(gm.index("Fighter").row()) if chip.clears == "poisoned")
    assert steps(gm, lambda: [click_at(gm, place.center()) for _ in range(2)]) <= 2
    assert gm["Fighter"]["conditions"] == []


@pytest.mark.parametrize(("key", "left"), [(Qt.Key.Key_Return, "prone"), ("1", "prone"), ("2", "poisoned")])
def test_ending_any_condition_takes_two_keys(gm, key, left):
    run(gm, "apply poisoned Fighter;apply prone Fighter").pick("Fighter")
    assert steps(gm, lambda: press_in_menu(gm.press("Backspace"), key)) <= 2
    assert gm["Fighter"]["conditions"] == [left]


def test_correcting_a_number_from_two_turns_ago_takes_three(gm):
    run(gm, "damage Cleric 17;next;next")
    assert steps(gm, lambda: gm.click_line("hp 40").type("7\n")) <= 3
    assert (gm.who("Cleric").lost, gm.turn) == (7, "Wolf 3")


@pytest.mark.parametrize("line", ["damage Cleric 5", "remove Mage", "next", "end", "rules bx"])
def test_undoing_anything_takes_one(gm, line):
    before = gm.fight
    assert run(gm, line).fight != before
    assert steps(gm, lambda: gm.press("Ctrl+Z")) <= 1
    assert gm.fight == before


def test_a_monsters_parry_takes_one(open_window):
    gm = open_window("add knight; new Ann pc; init Ann 20 Knight 5; start; attack Knight 30 for 1; next; next")
    gm.pick("Knight").type("19 7\n")
    assert steps(gm, lambda: gm.press("Shift+Q")) <= 1
    assert gm.who("Knight").lost == 1


def test_becoming_a_black_bear_takes_four(gm):
    gm.pick("Cleric")
    assert steps(gm, lambda: gm.press("Shift+F").type("black bear\n")) <= 4
    assert gm["Cleric"]["hp"] == 19
