from itertools import combinations

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from flatfoot_ui.players.board_text import Words

FIGHT = (
    "rules house; new Fighter pc hp=40 armor=plate; add ogre; add mage concealed; init Fighter 20 Mage 15 Ogre 9; start"
)


def opened(gm):
    gm.press("F8")
    gm.window.activateWindow()
    assert QTest.qWaitForWindowActive(gm.window)
    return gm.window.tool_windows["players"]


def test_it_follows_the_fight_and_stands_still_for_the_concealed(open_window):
    gm = open_window(FIGHT)
    screen = opened(gm)
    view, picture = screen.board.view, screen.board.grab().toImage()
    assert (view.acting, view.next) == ("Fighter", "Ogre")
    gm.press("Space")
    screen.catch_up()
    assert screen.board.view is view
    assert screen.board.grab().toImage() == picture
    gm.press("Space")
    gm.qtbot.waitUntil(lambda: screen.board.view.acting == "Ogre")
    gm.pick("Mage").press("P")
    gm.qtbot.waitUntil(lambda: len(screen.board.view.rows) == 3)


def test_the_choice_of_health_is_kept(open_window):
    gm = open_window(FIGHT)
    screen = opened(gm)
    assert screen.board.view.rows[1].health == "Unhurt"
    QTest.keyClick(screen.health, Qt.Key.Key_Down)
    assert screen.board.view.rows[1].health == "59 / 59"
    gm.close()
    assert opened(open_window()).board.view.rows[1].health == "59 / 59"


def test_keys_meant_for_the_fight_never_show_the_players_more(open_window):
    gm = open_window(FIGHT)
    screen = opened(gm)
    screen.activateWindow()
    assert QTest.qWaitForWindowActive(screen)
    gm.press("Down", "I", "Return", "Space")
    assert (screen.health.currentText(), gm.turn) == ("In words", gm.who("Mage").name)
    assert QTest.qWaitForWindowActive(gm.window)


@pytest.mark.parametrize("count", [0, 4, 13, 30, 80])
@pytest.mark.parametrize("size", [(1920, 1080), (500, 900)])
def test_rows_fit_any_window(open_window, count, size):
    crowd = f"add {count} kobolds; start; effect {'x' * 200} k1; apply prone k1; apply blinded k1; effect bless k1"
    screen = opened(open_window(crowd * bool(count)))
    screen.resize(*size)
    screen.grab()
    places = screen.board.places()
    assert len(places) == min(count, 30)
    assert all(map(screen.board.rect().contains, places))
    assert not any(one.intersects(other) for one, other in combinations(places, 2))


def test_unplugging_neither_covers_the_gm_nor_loses_anything(open_window):
    gm = open_window(FIGHT)
    screen = opened(gm)
    gm.click(screen.full)
    assert screen.isFullScreen()
    assert not screen.tools.isVisible()
    display = screen.screen()
    screen.unplugged(display)
    assert not screen.isVisible()
    gm.click(gm.view.next, gm.view.next)
    screen.plugged(display)
    assert screen.isFullScreen()
    assert screen.board.view.acting == "Ogre"
    QTest.keyClick(screen, Qt.Key.Key_Escape)
    assert screen.tools.isVisible()


def test_the_dead_and_the_fled_are_only_named(open_window):
    gm = open_window(FIGHT + "; add 2 wolves; kill Mage; kill w1; hp Fighter 0")
    gm.pick("w2").window.menus.actions["flee"].trigger()
    view = opened(gm).board.view
    assert ([row.name for row in view.rows], view.fallen, view.fled) == (["Fighter", "Ogre"], ("Wolf 1",), ("Wolf 2",))


@pytest.mark.parametrize("count", [2, 13, 28])
@pytest.mark.parametrize("size", [(1920, 1080), (1366, 768), (960, 600), (600, 900)])
def test_no_word_is_cut_off(open_window, monkeypatch, count, size):
    more = "add adult red dragon; hp Ogre 5; hp Fighter 0; kill k1; effect bless k2 for 9 rounds; apply prone k2"
    screen = opened(open_window(f"{FIGHT}; add {count} kobolds; {more}"))
    screen.resize(*size)
    drawn, draw = {}, Words.draw

    def note(words, painter, box, *align):
        drawn[words.text] = drawn.get(words.text, True) and words.width <= box.width()
        return draw(words, painter, box, *align)

    monkeypatch.setattr(Words, "draw", note)
    screen.grab()
    assert {"Near death", "Adult Red Dragon", "Kobold 1"} <= drawn.keys()
    assert [text for text, whole in drawn.items() if text and not whole] == []


def test_a_crowds_band_names_who_is_next_beside_a_critical_hit(open_window, monkeypatch):
    gm = open_window(f"{FIGHT}; add 20 kobolds")
    screen, drawn = opened(gm), set()
    gm.press("/").type("attack Ogre by Fighter nat 20 for 20\n")
    screen.catch_up()
    screen.resize(1920, 1080)
    monkeypatch.setattr(Words, "draw", lambda words, *_: drawn.add(words.text) or words.width)
    screen.grab()
    assert {"Critical!", "Next"} <= drawn


@pytest.mark.parametrize(("hiding", "said"), [("", "Ogre hits Fighter"), ("alias=Boulder", "Boulder hits Fighter")])
def test_a_critical_hit_is_announced_until_it_is_undone(open_window, hiding, said):
    gm = open_window(f"{FIGHT}; rules 5e-2014; set Ogre notes=x {hiding}")
    screen = opened(gm)
    gm.dice(20, 1, 2, 3, 4).press("/").type("attack Fighter by Ogre\n")
    screen.catch_up()
    assert (screen.board.view.critical.text, screen.board.view.critical.damage) == (said, 1 + 2 + 3 + 4 + 4)
    for size in ((1366, 768), (500, 900)):
        screen.resize(*size)
        assert not screen.grab().isNull()
    gm.session.undo()
    screen.catch_up()
    assert screen.board.view.critical is None


def test_the_critical_hit_of_someone_concealed_is_not_announced_even_once_it_is_revealed(open_window):
    gm = open_window(FIGHT)
    screen = opened(gm)
    gm.dice(20).press("/").type("attack Fighter by Mage\n").type("reveal Mage\n")
    screen.catch_up()
    assert gm.who("Fighter").lost
    assert (len(screen.board.view.rows), screen.board.view.critical) == (3, None)


def test_a_secret_effect_is_never_the_reason_for_being_flat_footed(open_window):
    gm = open_window(FIGHT + "; apply stunned Fighter secret")
    rows = opened(gm).board.view.rows
    assert [[(tag.text, tag.detail) for tag in row.tags] for row in rows] == [
        [("Flat-footed", "")],
        [("Flat-footed", "hasn't acted")],
    ]
