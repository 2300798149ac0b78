"""The import window shows the source beside the result, and the result follows the GM's changes to it."""

import pytest
from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtGui import QTextCharFormat, QTextCursor

from flatfoot.library.shelves import CREATURES, ENCOUNTERS

CHAPTER = """# The Mill

## 1. Yard 🐺

🐺 Two **wolves** sniff about. The gate (AC 15, HP 18) is shut.

## 2. Loft

**3 Sump Lizards.** AC 13, HP 17 each. They sulk.
One of them snaps at +4 for 1d10+2 piercing.
"""


@pytest.fixture
def opened(gm, tmp_path):
    def open_file(text):
        (tmp_path / "mill.md").write_text(text, encoding="utf-8")
        window = gm.press("Ctrl+I").window.tool_windows["import"]
        gm.watch(window.found)
        dropped = QMimeData()
        dropped.setUrls([QUrl.fromLocalFile(tmp_path / "mill.md")])
        window.take(dropped)
        gm.qtbot.waitUntil(lambda: window.isActiveWindow() and not window.intake.busy)
        return window

    return open_file


def select(window, words):
    window.intake.text.setFocus()
    window.intake.text.moveCursor(QTextCursor.MoveOperation.Start)
    assert window.intake.text.find(words)


def settle(gm, window):
    gm.qtbot.waitUntil(lambda: not window.intake.busy)


def tinted(window, style):
    selections = window.intake.text.extraSelections()
    return [one.cursor.selectedText() for one in selections if one.format.underlineStyle() == style]


def names(window):
    return [row.name for row in window.found.rows]


def test_a_files_text_is_shown_with_what_was_used_and_missed(gm, opened):
    window = opened(CHAPTER)
    window.intake.text.go_to(0)
    gm.qtbot.wait(10)
    assert window.intake.text.toPlainText() == CHAPTER
    assert names(window) == ["Sump Lizard", "1. Yard", "2. Loft", "Line 5"]
    styles = QTextCharFormat.UnderlineStyle
    assert {"Two **wolves", "AC 13", "HP 17"} <= set(tinted(window, styles.SingleUnderline))
    assert tinted(window, styles.WaveUnderline) == ["AC 15", "HP 18", "1d10+2"]


def test_the_list_and_the_text_follow_each_other(gm, opened):
    window = opened(CHAPTER)
    assert window.intake.text.line == 8
    gm.press("Down")
    assert window.intake.text.line == 2
    assert "2 × Wolf" in window.preview.words.toPlainText()
    select(window, "sulk")
    assert window.list.row == 0


def test_a_click_makes_a_passage_an_attack_and_undo_takes_it_back(gm, opened):
    window = opened(CHAPTER)
    select(window, "snaps at +4 for 1d10+2 piercing")
    gm.click("Attack")
    settle(gm, window)
    assert "Snaps" in window.preview.block.toPlainText()
    gm.press("Ctrl+Z")
    assert window.intake.text.toPlainText() == CHAPTER
    gm.press("Ctrl+Shift+Z")
    settle(gm, window)
    gm.press("Ctrl+Return")
    attack = gm.session.library.all(CREATURES)["sump lizard"].action("Snaps").attack
    assert (attack.bonus, attack.damage) == (4, "1d10+2 piercing")
    assert {one.folder for one in gm.session.library.all(ENCOUNTERS).values()} == {"The Mill"}


def test_a_refused_file_is_mended_by_keys(gm, opened):
    window = opened("In the cellar lurks a clay golem, armor 14, that takes 38 to break.")
    assert "No creature" in window.error.text()
    for words, key in (("clay golem", "Alt+1"), ("armor 14", "Alt+2"), ("that takes 38", "Alt+3")):
        select(window, words)
        gm.press(key)
        settle(gm, window)
    golem = window.found.rows[0].record
    assert (golem.name, golem.ac, golem.hp, window.error.text()) == ("Clay Golem", 14, 38, "")


def test_a_meaning_that_does_not_fit_is_refused_and_ticks_outlast_mending(gm, opened):
    window = opened(CHAPTER)
    gm.press("Space")
    select(window, "sniff about")
    gm.click("Attack")
    assert "needs a bonus and dice" in window.error.text()
    assert window.intake.text.toPlainText() == CHAPTER
    select(window, "The gate (AC 15, HP 18) is shut.")
    gm.click("Leave out")
    settle(gm, window)
    assert names(window) == ["Sump Lizard", "1. Yard", "2. Loft"]
    assert not window.found.taken(window.found.rows[0])


def test_a_name_that_matches_no_creature_is_marked(gm, opened):
    window = opened("## 1. Den\n2 wolves and 3 Gloom Stalkers wait here.")
    gm.qtbot.wait(10)
    assert tinted(window, QTextCharFormat.UnderlineStyle.WaveUnderline) == ["3 Gloom Stalkers"]


def test_a_character_is_shown_with_its_class_features(opened):
    window = opened("# Wren\n**Class:** Fighter 2\n**AC** 16\n**HP** 20\n**Axe.** +4, 1d8+2")
    assert "Second Wind" in window.preview.block.toPlainText()


def test_an_encounter_lists_each_ones_hit_points(gm, opened):
    window = opened("## 1. Pit\n3 Mudmen: AC 7, HD 1, #At 1 club, Dam 1d4, ML 8\nHP 5 3 7")
    gm.press("Down")
    assert "3 × Mudmen (hit points 5, 3, 7)" in window.preview.words.toPlainText()


def test_an_attack_is_named_for_the_last_thing_before_its_bonus(gm, opened):
    window = opened("Newt: AC 12, HP 9.\n\nIt swipes at waders with its tail, +3 for 1d6.")
    select(window, "It swipes at waders with its tail, +3 for 1d6.")
    gm.click("Attack")
    settle(gm, window)
    assert [one.name for one in window.found.rows[0].record.attacks] == ["Tail"]
