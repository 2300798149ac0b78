"""Any step of the open fight is changed or dropped from its line in the log."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, QTimer
from PySide6.QtTest import QTest

from flatfoot.views.styled_text import plain

DUEL = "new Ann pc hp=40 ac=15; new Bo pc hp=40 ac=12; new Orc hp=30 ac=13; init Ann 20 Orc 10 Bo 5; start"
LAIR = "new Ann pc hp=90 ac=15; new Bo pc hp=90 ac=12; add young red dragon; init young 20 Ann 10 Bo 5; start"
FORMAT_1 = Path(__file__).parents[2] / "storage" / "formats" / "1.flatfoot"


def hit_points(gm, *names):
    return [gm[name]["hp"] for name in names]


def choose(gm, label, text, group=""):
    box = gm.window.panel.input_for(label, group)
    box.setFocus()
    gm.type(text)
    assert box.currentText() == text
    return gm


@pytest.fixture
def duel(open_window):
    """Two turns ago, Ann hit the Orc for 12."""
    return open_window(f"{DUEL}; attack Orc 17 for 12; next; attack Bo 14 for 5; next")


@pytest.fixture
def breathed(open_window):
    """Fire Breath dealt 48. Ann passed against DC 17, and Bo failed."""
    return open_window(f'{LAIR}; dice {"3 " * 16} 18 4; use "fire breath" on Ann Bo; next')


@pytest.fixture
def mauled(open_window):
    """The bite hit Ann for 6 + 2 and 1 fire, a claw hit her for 4 + 2, and the other missed."""
    return open_window(f"{LAIR}; dice 10 1 1 1 10 1 1 2; use multiattack on Ann; next")


def test_a_number_from_two_turns_ago_takes_three_steps(duel):
    duel.click_line("Ann → Orc").type("16\n")
    assert (hit_points(duel, "Orc", "Bo"), duel.turn, duel.steps) == ([14, 35], "Bo", 3)
    assert not duel.window.panel and duel.grid.hasFocus()


def test_the_preview_says_what_would_differ_and_stores_nothing(duel):
    duel.click_line("Ann → Orc").type("16")
    assert "Orc: hp 18 → 14" in duel.window.panel.differences.text()
    assert duel.press("Esc")["Orc"]["hp"] == 18


def test_enter_with_nothing_changed_takes_no_step(duel):
    step = duel.campaign.store.step
    duel.click_line("Ann → Orc").press("Return")
    assert (duel.campaign.store.step, duel.window.panel) == (step, None)


def test_change_shows_on_the_line_under_the_pointer(duel):
    log = duel.view.log
    line = next(line for line in log.lines if "Orc → Bo" in plain(line.spans))
    assert not log.change.isVisible()
    QTest.mouseMove(log.viewport(), log.line_rect(line).center() - QPoint(1, 0))
    QTest.mouseMove(log.viewport(), log.line_rect(line).center())
    assert log.line_rect(line).contains(log.change.geometry())
    assert duel.click("Change").type("9\n")["Bo"]["hp"] == 31


def test_by_keys_alone(duel):
    duel.press("Ctrl+L", "Up")
    assert duel.view.log.change.isVisible()
    assert duel.press("Return").type("9\n")["Bo"]["hp"] == 31


def test_a_lower_attack_roll_makes_a_miss(duel):
    duel.click_line("Ann → Orc").press("Shift+Tab").type("5\n")
    assert duel["Orc"]["hp"] == 30


def test_a_breath_weapons_damage_keeps_the_saves(breathed):
    assert hit_points(breathed, "Ann", "Bo") == [90 - 24, 90 - 48]
    breathed.click_line("Fire Breath").type("60\n")
    assert hit_points(breathed, "Ann", "Bo") == [90 - 30, 90 - 60]


def test_one_save_is_changed_from_its_own_line(breathed):
    breathed.click_line("Bo: Dexterity save").type("17\n")
    assert hit_points(breathed, "Ann", "Bo") == [90 - 24, 90 - 24]


def test_a_saves_verdict(breathed):
    choose(breathed.click_line("Fire Breath"), "Result", "Failed", "Ann").press("Return")
    assert hit_points(breathed, "Ann", "Bo") == [90 - 48, 90 - 48]


def test_another_target(duel):
    choose(duel.click_line("Orc → Bo"), "Target", "Orc").click("Confirm")
    assert hit_points(duel, "Orc", "Bo") == [13, 40]


def test_another_target_faces_the_same_roll(duel):
    choose(duel.click_line("Orc → Bo"), "Target", "Ann").click("Confirm")
    assert hit_points(duel, "Ann", "Bo") == [40, 40]  # 14 misses AC 15


def test_a_save_for_someone_else_asks_the_table(open_window):
    gm = open_window(f"{DUEL}; save dex 15 Orc for 10 fire half; next")
    choose(gm.click_line("Orc: Dexterity"), "Who", "Bo")
    assert "Bo: Dexterity save" in gm.window.panel.differences.text()
    gm.click("Confirm").type("16\n")
    assert hit_points(gm, "Orc", "Bo") == [30, 35]


def test_each_attack_of_a_multiattack_has_its_own_fields(mauled):
    assert mauled["Ann"]["hp"] == 90 - 9 - 8
    mauled.click_line("→ Ann", 1).type("10\n")
    assert mauled["Ann"]["hp"] == 90 - 9 - 10
    choose(mauled.click_line("→ Ann", 1), "Result", "Miss", "1.").press("Return")
    assert mauled["Ann"]["hp"] == 90 - 10
    choose(mauled.click_line("→ Ann", 1), "Takes", "Half", "2.").press("Return")
    assert mauled["Ann"]["hp"] == 90 - 5


def test_a_roll_that_the_preview_made_is_the_one_that_counts(mauled):
    choose(mauled.click_line("→ Ann"), "Result", "Hit", "3.")
    said = mauled.window.panel.differences.text()
    assert said.endswith(f"→ {mauled.press('Return')['Ann']['hp']}")


def test_the_amending_keys_reach_each_attack_of_a_multiattack(mauled):
    assert mauled.view.shortcuts.which.text() == "Attack 3 of 3"
    assert mauled.press(",", "V")["Ann"]["hp"] == 90 - 9 - 4
    menu = mauled.view.shortcuts.which.menu()
    menu.aboutToShow.emit()
    menu.actions()[0].trigger()
    assert mauled.click("Miss")["Ann"]["hp"] == 90 - 4


def test_dropping_names_the_later_steps_that_no_longer_make_sense(open_window):
    gm = open_window(f"{DUEL}; add wolf; damage Wolf 3; damage Bo 4")
    gm.click_line("Wolf joins").click("Drop this step")
    assert "Wolf is gone" in gm.window.panel.differences.text()
    assert "damage to Wolf" in gm.window.panel.left_out.text()
    gm.press("Return")
    assert (gm.order, gm["Bo"]["hp"]) == (["Ann", "Orc", "Bo"], 36)


def test_a_dropped_step_is_brought_back(duel):
    duel.click_line("Ann → Orc").click("Drop this step", "Confirm")
    assert duel["Orc"]["hp"] == 30
    assert duel.click_line("Dropped: attack on Orc", 0).click("Bring it back")["Orc"]["hp"] == 18


def test_it_is_one_undo(duel):
    log = duel.log
    duel.click_line("Ann → Orc").type("16\n").press("Ctrl+Z")
    assert (duel["Orc"]["hp"], duel.log) == (18, log)
    assert duel.press("Ctrl+Y")["Orc"]["hp"] == 14


def test_it_survives_a_restart(duel, open_window):
    duel.click_line("Ann → Orc").type("16\n").close()
    gm = open_window()
    assert gm["Orc"]["hp"] == 14
    assert gm.click_line("Ann → Orc").type("10\n")["Orc"]["hp"] == 20
    assert gm.press("Ctrl+Z", "Ctrl+Z")["Orc"]["hp"] == 18


def test_a_step_taken_while_the_panel_is_open_is_kept(duel):
    duel.click_line("Ann → Orc").type("16").pick("Orc").type("3\n").click("Confirm")
    assert duel["Orc"]["hp"] == 30 - 16 - 3


def test_a_typed_command_takes_the_steps_place(duel):
    duel.click_line("Ann → Orc").click(duel.window.panel.replacement).type("damage Ann 2\n")
    assert hit_points(duel, "Ann", "Orc") == [38, 30]


@pytest.mark.parametrize(("text", "cause"), [("damage Zed 3", "Zed"), ("end", "cannot take")])
def test_a_refused_replacement_changes_nothing(duel, text, cause):
    fight = duel.fight
    duel.click_line("Ann → Orc").click(duel.window.panel.replacement).type(f"{text}\n")
    assert cause in duel.window.panel.error.text()
    assert duel.fight == fight


def test_a_word_for_a_number_is_refused(duel):
    duel.click_line("Ann → Orc").type("lots\n")
    assert "lots" in duel.window.panel.error.text()
    assert duel["Orc"]["hp"] == 18


def test_a_step_of_an_ended_fight_says_why(duel):
    duel.press("Ctrl+E").click("Done").click_line("Ann → Orc")
    assert "not in the open fight" in duel.told[-1]
    assert not duel.window.panel


def test_a_step_from_format_1_says_why(open_window, tmp_path):
    gm = open_window(path=Path(shutil.copy(FORMAT_1, tmp_path)))
    gm.click_line("")
    assert "can be undone but not changed" in gm.told[-1]
    assert not gm.window.panel


def test_the_keys_reach_lines_that_were_not_read_at_first(open_window):
    gm = open_window(f"{DUEL}; damage Orc 12" + "; next" * 60)
    gm.press("Ctrl+L")
    for _ in range(100):
        if "12" in plain(gm.view.log.pointed.spans) and "Orc" in plain(gm.view.log.pointed.spans):
            break
        gm.press("Up")
    panel = gm.press("Return").window.panel
    assert gm.type("16\n")["Orc"]["hp"] == 14
    assert not any(timer.isActive() for timer in panel.findChildren(QTimer)), "its preview would play stale steps"


def test_a_line_of_hebrew_names_reads_left_to_right(open_window):
    gm = open_window("new גובלין hp=30 ac=10; new عفريت hp=9; attack גובלין by عفريت 17 for 12")
    layout = gm.view.log.lines[-1].layout
    text, row = layout.text(), layout.lineAt(0)
    places = [row.cursorToX(text.index(word) + 1)[0] for word in ("عفريت", "גובלין", "17", "12", "30", "18")]
    assert places == sorted(places)
