"""A step of armor lost is announced on both screens."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from flatfoot.fight.damage.armor_wear import Degrade, Repair

FIGHT = "rules house; new Fighter pc hp=40 armor=plate; add ogre; add knight concealed; init Fighter 20 Ogre 9; start"
PLATE = "Fighter's plate drops a step: now −1"


def degrade(gm, *names):
    for name in names:
        gm.window.session.perform(Degrade(gm.who(name).id))


def test_it_outlasts_the_next_steps_on_both_screens_and_then_goes(open_window):
    gm = open_window(FIGHT)
    banner, screen = gm.window.bar.wear, gm.press("F8").window.tool_windows["players"]
    degrade(gm, "Knight", "Fighter")
    gm.window.menus.actions["next"].trigger()
    assert banner.isVisible()
    assert banner.lines == [PLATE, "Knight A's plate drops a step: now −1"]
    assert gm.window.bar.rect().contains(banner.geometry())
    assert not banner.geometry().intersects(gm.window.bar.undo.geometry())
    gm.qtbot.waitUntil(lambda: [news.text for news in screen.board.view.wear] == [PLATE])
    assert not screen.grab().isNull()
    for recent in (banner.recent, screen.wear):
        recent.timer.start(0)
    gm.qtbot.waitUntil(lambda: banner.isHidden() and not screen.board.view.wear)


def test_undo_repair_and_a_click_take_it_away_and_undoing_a_repair_is_no_news(open_window):
    gm = open_window(FIGHT)
    banner, session = gm.window.bar.wear, gm.window.session
    for ending in (session.undo, lambda: QTest.mouseClick(banner, Qt.MouseButton.LeftButton)):
        degrade(gm, "Fighter")
        assert banner.isVisible()
        ending()
        assert banner.isHidden()
    degrade(gm, "Fighter")
    session.perform(Repair((gm.who("Fighter").id,)))
    assert banner.isHidden()
    session.undo()
    assert banner.isHidden()
