"""Inviting and admitting phones, and what they send, by keys and by mouse. The player screen's code and backdrop."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl, QVariantAnimation
from PySide6.QtGui import QColor, QDropEvent, QImage
from PySide6.QtWidgets import QApplication

from flatfoot.commands.parser import parse
from flatfoot_ui.players.phone_host import phone_host
from flatfoot_ui.players.player_screen import PlayerScreen, show_players
from phone_table import PATIENCE, SocketPhone

FIGHT = """new Ann pc hp=40 attack="Greatsword +6 2d6+3 slashing"; new Bob pc hp=40; new Orc hp=60 ac=15 dex=10
init Ann 20 Bob 10 Orc 5; start"""


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    loopback = SimpleNamespace(nice_name="lo", ips=[SimpleNamespace(ip="127.0.0.1")])
    monkeypatch.setattr("ifaddr.get_adapters", lambda: [loopback])
    monkeypatch.setattr("flatfoot.web.sharing.USUAL_PORT", 0)


@pytest.fixture
def aside(qtbot):
    """Has a phone do something while the window runs."""
    with ThreadPoolExecutor(1) as thread:

        def run(job, *arguments):
            future = thread.submit(job, *arguments)
            qtbot.waitUntil(future.done, timeout=PATIENCE * 1000)
            return future.result()

        yield run


@pytest.fixture
def ann(open_window, aside):
    """Ann's phone, which has asked to join the window `ann.gm`."""
    gm = open_window(FIGHT).press("F9")
    phone = SocketPhone(gm.window.panel.links["join"].text())
    phone.gm = gm
    aside(phone.join, "Ann")
    yield phone
    phone.socket.close()


def test_a_phone_is_admitted_and_removed_in_the_panel(ann, aside):
    gm = ann.gm
    assert ann.view["word"] in gm.view.prompt.text.text()
    gm.click("Admit Ann")
    aside(ann.until, lambda view: view["type"] == "Playing")
    gm.click("Remove Ann's phone")
    aside(ann.until, lambda view: view["type"] == "Choosing")
    gm.click("Stop")
    assert (phone_host(gm.window).join_link, gm.button("Invite phones").isEnabled()) == ("", True)


@pytest.mark.parametrize(("first", "second"), [("Ann", "Bob"), ("Bob", "Ann")])
def test_admitting_one_phone_leaves_the_other_in_its_place(ann, aside, qtbot, first, second):
    gm = ann.gm
    bob = SocketPhone(gm.window.panel.links["join"].text())
    aside(bob.join, "Bob")

    def is_above(one, other):
        qtbot.wait(1)
        return gm.button(one).y() < gm.button(other).y()

    before = is_above(f"Admit {first}", f"Admit {second}")
    gm.click(f"Admit {first}")
    after = is_above(f"Remove {first}'s phone", f"Admit {second}")
    bob.socket.close()
    assert after == before == (first == "Ann")


def test_an_attack_takes_one_key_and_leaves_what_the_gm_is_typing(ann, aside):
    gm = ann.gm.press("Esc", "Q", "Y")
    aside(ann.until, lambda view: view["type"] == "Playing")
    gm.press("/").type("damage Bob")
    aside(ann.attack, "Orc", 19, 9)
    assert ("attacks Orc with Greatsword" in gm.view.prompt.text.text(), gm.button("Accept").key) == (True, "F4")
    gm.press("F4").type(" 3\n")
    assert (gm["Orc"]["hp"], gm["Bob"]["hp"], "by phone: Ann" in gm.log) == (51, 37, True)
    aside(ann.attack, "Orc", 19, 9)
    gm.click("Decline")
    assert (gm["Orc"]["hp"], gm.view.prompt.isVisible()) == (51, False)


def test_a_phones_save_leaves_the_digits_that_the_gm_has_typed_for_another(ann, aside):
    gm = ann.gm.click("Admit Ann").press("Esc", "/").type("save dex 15 Bob Ann for 20 fire half\n1")
    aside(ann.until, lambda view: view.get("rolls"))
    aside(ann.give, 3)
    gm.type("6\n")
    assert (gm["Ann"]["hp"], gm["Bob"]["hp"]) == (20, 30)


def test_the_rest_of_a_number_does_not_go_to_the_next_roll_when_a_phone_was_quicker(ann, aside, monkeypatch):
    monkeypatch.setattr("flatfoot_ui.fight.prompts.prompt.monotonic", lambda: 0)
    gm = ann.gm.click("Admit Ann").press("Esc", "/").type("save dex 15 Ann Bob for 20 fire half\n1")
    aside(ann.until, lambda view: view.get("rolls"))
    aside(ann.give, 16)
    gm.type("6\n")
    assert "A phone gave that roll" in gm.told[-1]
    gm.type("17\n")
    assert (gm["Ann"]["hp"], gm["Bob"]["hp"]) == (30, 30)


def test_share_opens_the_panel_and_keeps_the_links_out_of_the_log(open_window, qtbot):
    gm = open_window(FIGHT)
    screen = show_players(gm.window)
    gm.window.activateWindow()
    gm.press("/").type("share 127.0.0.1:0\n")
    link = gm.window.panel.code.link
    assert "Sharing with phones" in gm.log
    assert link.split("/")[3] not in gm.log
    qtbot.waitUntil(lambda: screen.board.link == link)
    gm.click("Stop")
    qtbot.waitUntil(lambda: screen.board.link == "")


def test_a_bad_address_is_refused_in_the_panel_and_closing_the_window_stops_the_server(open_window):
    gm = open_window().press("F9")
    panel, sharing = gm.window.panel, phone_host(gm.window).sharing
    panel.address.setFocus()
    gm.press("Ctrl+A").type("0.0.0.0\n")
    assert ("every network" in panel.error.text(), sharing.server.ip) == (True, "127.0.0.1")
    gm.close()
    assert sharing.server is None


def test_a_dropped_picture_is_the_backdrop_from_then_on(open_window, tmp_path):
    gm = open_window(FIGHT)
    screen = show_players(gm.window)

    def drop(path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path)])
        copy, button, plain = Qt.DropAction.CopyAction, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        screen.dropEvent(QDropEvent(QPointF(9, 9), copy, data, button, plain))
        return screen.board.grab().toImage().pixelColor(1, 1)

    (tmp_path / "broken.png").write_text("no picture")
    bare = drop(tmp_path / "broken.png")
    assert "not a picture" in gm.told[-1]
    picture = QImage(64, 36, QImage.Format.Format_RGB32)
    picture.fill(QColor("blue"))
    picture.save(str(tmp_path / "blue.png"))
    tinted = drop(tmp_path / "blue.png")
    assert tinted.blue() - tinted.red() > bare.blue() - bare.red() + 30
    assert PlayerScreen(gm.window).board.backdrop


def test_the_last_hit_stays_and_movement_can_be_switched_off(open_window):
    gm = open_window(FIGHT)
    screen = show_players(gm.window)
    QApplication.processEvents()

    def moves_after(line):
        screen.board.movement.stop()
        gm.session.perform(parse(line, gm.fight, gm.session.library))
        screen.catch_up()
        return screen.board.movement.state() == QVariantAnimation.State.Running

    assert not moves_after("attack Orc 19 for 9")
    assert moves_after("next")
    assert (screen.board.view.hit.text, screen.board.view.hit.damage) == ("Ann hits Orc", 9)
    screen.movement.trigger()
    assert not moves_after("next")


def test_the_last_hit_goes_only_when_its_own_step_is_undone(open_window):
    gm = open_window(f"{FIGHT}; add vampire concealed")
    screen = show_players(gm.window)
    for line in ("attack Orc 19 for 9", "damage Vampire 5", "undo"):
        gm.session.perform(parse(line, gm.fight, gm.session.library))
    assert screen.last.hit.damage == 9
    gm.session.perform(parse("undo", gm.fight, gm.session.library))
    assert screen.last.hit is None


def test_watching_pages_follow_the_screens_backdrop_and_movement(open_window, aside, tmp_path, monkeypatch):
    gm = open_window(FIGHT).press("F9")
    watcher = SocketPhone(gm.window.panel.links["watch"].text())
    assert aside(watcher.until)["look"] == {"moves": True, "backdrop": ""}
    screen = show_players(gm.window)
    screen.grab().save(str(tmp_path / "cave.png"))
    chooser = SimpleNamespace(getOpenFileName=lambda *_: (str(tmp_path / "cave.png"), ""))
    monkeypatch.setattr("flatfoot_ui.shell.file_dialogs.chooser", lambda: chooser)
    screen.look.menu().actions()[0].trigger()
    path = aside(watcher.until, lambda view: view["look"]["backdrop"])["look"]["backdrop"]
    assert phone_host(gm.window).sharing.server.pictures[path].type == "image/jpeg"
    screen.movement.trigger()
    aside(watcher.until, lambda view: not view["look"]["moves"])
    watcher.socket.close()
