"""Rows, stat blocks and printed pages make do with the room that they have."""

from itertools import combinations

import pytest
from PySide6.QtCore import QSizeF
from PySide6.QtTest import QTest

from flatfoot_ui.fight.grid import cell_painting
from flatfoot_ui.printing.pdf_pages import laid_out
from flatfoot_ui.theme.current import theme

PAGE = QSizeF(700, 1000)


def fight_of(open_window, size, more=""):
    gm = open_window(f"new Fighter pc hp=40 armor=plate; add {size - 1} wolves; init Fighter 30; start; {more}")
    gm.window.resize(1362, 728)
    QTest.qWait(1)
    return gm


@pytest.mark.parametrize("size", [3, 9, 11, 13])
def test_rows_shrink_before_they_scroll(open_window, size):
    grid = fight_of(open_window, size).grid
    assert grid.verticalScrollBar().maximum() == 0
    assert grid.row_height == min(39, grid.viewport().height() // size) >= 24


def test_rows_follow_the_window_but_not_the_prompts(open_window):
    gm = fight_of(open_window, 9, "concentrate Fighter Bless")
    gm.view.log.setMinimumHeight(gm.view.log.height())  # so that a prompt has to take its room from the grid
    gm.window.resize(1362, 728 + 9 * 39 - gm.grid.viewport().height())
    QTest.qWait(1)
    seen = []
    gm.grid.resized.connect(lambda: seen.append(gm.grid.row_height))
    gm.pick("Wolf 1").press("Ctrl+1", "Esc").pick("Fighter").type("3\n")
    gm.pick("Wolf 1").press("Ctrl+1", "Esc", "Q", "Y")
    assert set(seen) == {39}
    gm.window.resize(1362, gm.window.height() - 1)
    QTest.qWait(1)
    assert gm.grid.row_height == 38


def test_switching_compact_rows_back_leaves_the_choice_to_the_grid(open_window):
    gm = fight_of(open_window, 3)
    gm.window.menus.actions["compact"].trigger()
    assert gm.grid.is_compact
    gm.window.menus.actions["compact"].trigger()
    assert gm.grid.compact is None


def test_a_compact_row_has_its_alias_and_its_armors_marks(open_window, monkeypatch):
    gm = fight_of(open_window, 14, "rules house; set Fighter alias=Stranger; wear Fighter 3")
    words, squares = [], []
    monkeypatch.setattr(cell_painting, "text", lambda _, __, said, *___, **____: words.append(said) or 0)
    monkeypatch.setattr(cell_painting, "paint_wear", lambda _, x, y, *wear: squares.append(wear[:2]))
    gm.pick("Fighter").grid.viewport().grab()
    assert gm.grid.is_compact
    assert {"as Stranger", "Plate"} <= set(words)
    assert set(squares) == {(3, 8)}


def test_scores_take_two_lines_where_one_would_crowd_them(open_window):
    gm = fight_of(open_window, 2).pick("Wolf").press("B")

    def across():
        cells = gm.view.pane.block.rows()[1].row.texts
        return sum(top == cells[0][1] for _, top, _ in cells)

    assert across() == 6
    theme.apply(theme.mode, 2)
    try:
        QTest.qWait(1)
        assert across() <= 3
    finally:
        theme.apply(theme.mode, 1)


def test_an_extra_is_listed_only_if_no_trait_describes_it(open_window):
    gm = open_window('add hobgoblin; set Hobgoblin extra="Spite 1d4"').pick("Hobgoblin")
    shown = gm.view.pane.block.toPlainText()
    assert (shown.count("Martial Advantage"), shown.count("Spite. 1d4")) == (1, 1)


def test_cards_are_printed_whole_and_apart(qapp):
    cards = ["<p>line</p>" * lines for lines in (20, 30, 5, 25, 12, 31, 2, 42)] + ["word " * 1000]
    _, pieces = laid_out("<p>roster</p>" * 20, [PAGE], "", cards)
    assert [piece.part.size() for piece in pieces[1:]] == [piece.document.size() for piece in pieces[1:]]
    boxes = [(piece.page, piece.box) for piece in pieces]
    assert len(boxes) == 1 + len(cards)
    assert all(box.bottom() <= PAGE.height() and box.right() <= PAGE.width() for _, box in boxes)
    assert not any(a[0] == b[0] and a[1].intersects(b[1]) for a, b in combinations(boxes, 2))


def test_a_card_longer_than_a_page_loses_nothing(qapp):
    _, pieces = laid_out("<p>roster</p>", [PAGE], "", ["<p>line</p>" * 100, "<p>next</p>"])
    long = [piece for piece in pieces if piece.document is pieces[1].document]
    assert [piece.page for piece in long] == list(range(1, long[0].document.pageCount() + 1))
