"""Six rounds against an adult red dragon, a mage and eight kobolds, by keys and clicks."""

from contextlib import contextmanager

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from flatfoot.fight.effects.durations import rounds_left
from flatfoot.fight.effects.limited_uses import LEGENDARY
from flatfoot_ui.fight.grid.grid_model import STATUS
from window_driver import LEFT

PARTY = """
rules house; rules initiative group
new Fighter pc class=fighter level=15 hp=400 str=20 dex=10 con=16 armor=plate shield attack=longsword
new Rogue pc class=rogue level=15 hp=300 dex=20 con=10 armor=leather attack=rapier extra="Sneak attack 8d6"
new Cleric pc class=cleric level=15 hp=300 dex=10 con=10 wis=20 armor="chain mail" attack=mace
new Wizard pc class=wizard level=15 hp=200 dex=14 con=10 int=20 armor=none
init Fighter 30 Cleric 28 Wizard 26 Rogue 24
"""
DRAGON = "Adult Red Dragon"


@contextmanager
def within(gm, steps):
    before = gm.steps
    yield
    assert gm.steps - before <= steps


def menu(gm, *path, button="More for the selected"):
    """Clicks through a button's menu."""
    opened = gm.button(button).menu()
    opened.popup(gm.window.mapToGlobal(gm.window.rect().topLeft()))
    assert opened.sizeHint().height() <= 768
    for text in path:
        action = next(action for action in opened.actions() if action.text() == text and action.isVisible())
        QTest.mouseClick(opened, Qt.MouseButton.LeftButton, pos=opened.actionGeometry(action).center())
        opened = action.menu()
        if opened:
            gm.qtbot.waitUntil(opened.isVisible)
    back_to(gm)


def back_to(gm):
    gm.window.activateWindow()
    assert QTest.qWaitForWindowActive(gm.window)
    QApplication.processEvents()


def pass_to(gm, name):
    gm.grid.setFocus()
    for _ in range(20):
        if gm.press("Space").turn == gm.who(name).name:
            return
    raise AssertionError(f"{name} never had a turn")


def set_up(gm):
    gm.press("F6", "Ctrl+Shift+E").type("Lair\nmage\n").click("Add a wave").type("troll\n")
    gm.click("Run this fight").pick("Mage").press("Delete")
    with within(gm, 4):
        gm.press("A").type("8 kobolds\n")
    assert gm.who("k8").initiative == gm.who("k1").initiative is not None
    gm.type("adult red dragon\nmage").click("Concealed")
    gm.window.panel.alias.setFocus()
    gm.type("Stranger\n").press("Escape", "/").type("init Adult 18 Mage 12 k1 5\n")
    gm.type("set Adult lair\n").press("Escape", "F8")
    back_to(gm)


def round_one(gm, screen):
    assert len(gm.grid.rows.rows) == 7
    gm.pick("k1").press("G", "Space")
    with within(gm, 3):
        gm.pick(DRAGON).type("12\n")
    assert gm.who(DRAGON).lost == 12
    pass_to(gm, "Cleric")
    gm.pick("Fighter", "Cleric").press("C").type("bless\n")
    pass_to(gm, "Wizard")
    gm.dice(*[1] * 8, *[20] * 5)
    with within(gm, 8):
        gm.pick("k1", "k2", "k3", "k4", "k5").press("S").type("fireball").press("Shift+Return")
    assert [gm.who(f"k{n}").lost for n in range(1, 7)] == [4, 4, 4, 4, 4, 0]
    pass_to(gm, "Rogue")
    gm.press("Z")
    assert (gm.turn, gm.who("Rogue").delaying) == (DRAGON, True)
    assert ("lair", DRAGON) in gm.questions
    gm.dice(*[2] * 18).pick("Fighter", "Cleric").press("S").type("fire breath")
    gm.window.panel.savers.rows[gm.who("Fighter").id].result.setFocus()
    gm.type("22\t\t9\n")
    assert (gm.who("Fighter").lost, gm.who("Cleric").lost) == (18, 36)
    assert gm.fight.questions[-1].dc == 18
    gm.press("Q").type("19\n")
    assert gm.who("Cleric").concentration == "Bless"
    pass_to(gm, "Mage")
    screen.catch_up()
    assert (screen.board.view.acting, screen.board.view.next[:6]) == (DRAGON, "Kobold")
    gm.pick("Mage").press("P", "Shift+Z")
    assert gm.turn == "Rogue"
    screen.catch_up()
    assert screen.board.view.next == "Stranger"
    pass_to(gm, "k1")
    gm.pick("Wizard").press("L").type("3\t1 2 3\n")
    assert gm.who("Wizard").lost == 6 + 3 * 2


def round_two(gm):
    pass_to(gm, "Fighter")
    with within(gm, 4):
        gm.click_item(gm.grid, gm.index("Mage", STATUS), double=True).type("poisoned 3\n")
    assert rounds_left(gm.who("Mage").effects[0], gm.fight) == 3
    gm.press("Y")
    assert "Readied" in [effect.label for effect in gm.who("Fighter").effects]
    pass_to(gm, "Cleric")
    gm.dice(2).pick("Rogue").press("Q")
    gm.click(next(button for name, button in gm.view.prompt.buttons.items() if name.startswith("Tail")))
    assert gm.who(DRAGON).spent[LEGENDARY] == 1
    pass_to(gm, "Wizard")
    gm.dice(1).pick(DRAGON).press("S").type("hold monster\ny")
    assert not gm.who(DRAGON).effects
    assert "Legendary Resistance" in gm.log
    gm.dice(6)
    pass_to(gm, DRAGON)
    assert "Fire Breath" not in gm.who(DRAGON).spent
    gm.dice(1, 1, 15, 3, 3).pick("Fighter", "Rogue", "Wizard").press("R", "Return")
    assert gm.who("Wizard").lost == 12 + 14
    gm.press("M")  # "Shield!"
    assert gm.who("Wizard").lost == 12
    gm.pick("Wizard").press("C").type("shield\n")


def round_three(gm):
    pass_to(gm, "Fighter")
    gm.pick("Fighter").press("C").type("on fire 2\n").pick("Wizard").press("C").type("aid\n")
    gm.pick("k8").press("K")
    menu(gm, "Life and death", "Revive with 1 hit point")
    menu(gm, "Leaving and sides", "Side with the party")
    menu(gm, "Color tag", "Blue")
    assert (gm.who("k8").up, gm.who("k8").side, gm.who("k8").color) == (True, "ally", "blue")
    gm.dice(4)
    pass_to(gm, DRAGON)
    gm.campaign.dice.queue.clear()
    gm.dice(19, 6, 6)
    with within(gm, 2):
        gm.pick("Fighter").press("Ctrl+3")
    assert gm.who("Fighter").marks == 1
    with within(gm, 1):
        gm.press("Ctrl+Z")
    assert gm.who("Fighter").marks == 0
    gm.press("Ctrl+Shift+Z")
    pass_to(gm, "Mage")
    gm.dice(*[3] * 8).pick("Cleric").press("S").type("cone of cold\n2\n").press("Q").type("n")
    assert "Bless" not in [effect.label for effect in gm.who("Fighter").effects]
    assert gm.who("Mage").spent == {"#slot 5": 1}
    gm.pick("Mage")
    menu(gm, "Recover", "Regain a use or slot…")
    gm.press("Return", "Escape")
    assert not gm.who("Mage").spent


def round_four(gm):
    pass_to(gm, "Fighter")
    gm.pick("Rogue").type("=0\n")
    gm.pick("k7")
    menu(gm, "Leaving and sides", "Sit out")
    menu(gm, "Fight", "Summon an ally…", button="Menu (F10)")
    gm.type("wolf\n").press("Escape")
    assert gm.who("Wolf").side == "ally"
    gm.pick("Wolf").press("Ctrl+D").pick("Wolf 1").press("F2").type("Packleader\n").press("E").click("More details")
    gm.window.panel.form.inputs["notes"].setFocus()
    gm.type("Guards the Cleric").press("Escape")
    assert (gm.who("Packleader").side, gm.who("Packleader").notes) == ("ally", "Guards the Cleric")
    drag_below(gm, "Packleader", "Fighter")
    assert gm.order[:2] == ["Fighter", "Packleader"]
    pass_to(gm, "Packleader")
    gm.dice(19, 1, 1).pick("Mage").use("Bite").press("Q").type("n")
    assert "prone" in [effect.label for effect in gm.who("Mage").effects]
    gm.click("Call the wave").pick("Troll").press("I").type("25\n")
    amend_hits(gm)
    pass_to(gm, "Troll")
    assert gm.who("Troll").lost == 25 - 10
    pass_to(gm, "Rogue")
    gm.press("Q").type("4\n")
    assert gm.who("Rogue").failures == 1
    gm.pick("Rogue")
    menu(gm, "Life and death", "Stabilize")
    assert gm.who("Rogue").state == "stable"


def drag_below(gm, name, other):
    gm.grid.scrollTo(gm.index(name))
    QTest.mousePress(gm.grid.viewport(), LEFT, pos=gm.grid.visualRect(gm.index(name)).center())
    gm.grid.scrollTo(gm.index(other))
    end = gm.grid.visualRect(gm.index(other)).center() + QPoint(0, 5)
    QTest.mouseMove(gm.grid.viewport(), end + QPoint(0, 40))
    QTest.mouseMove(gm.grid.viewport(), end)
    QTest.mouseRelease(gm.grid.viewport(), LEFT, pos=end)


def amend_hits(gm):
    """A wolf bites for 2d4+2. A crit adds the dice's maximum."""
    gm.dice(19, 1, 3).pick("Troll").use("Bite").press("V")
    assert gm.who("Troll").lost == 6 // 2
    gm.dice(19, 1, 3).use("Bite").press("X")
    assert gm.who("Troll").lost == 3 + 6 + 8
    marks, lost = gm.who("Troll").marks, gm.who(DRAGON).lost
    gm.dice(19, 2, 1, 3).pick(DRAGON).use("Bite")  # two d20s, for Pack Tactics
    gm.pick("Troll").press("O", "F")
    assert (gm.who(DRAGON).lost, gm.who("Troll").lost, gm.who("Troll").marks) == (lost, 17 + 6, marks + 1)
    gm.type("-2\n")


def round_five(gm):
    pass_to(gm, "Fighter")
    assert "poisoned" not in [effect.label for effect in gm.who("Mage").effects]
    pass_to(gm, "Cleric")
    gm.pick("Rogue").type("+20\n").pick("k7")
    menu(gm, "Leaving and sides", "Come back")
    pass_to(gm, "Rogue")
    gm.pick("Mage").click("Sneak attack 8d6").press("Ctrl+1").type("25\n45\n")
    assert gm.who("Mage").state == "dead"


def test_six_rounds(open_window, tmp_path, monkeypatch):
    gm = open_window(PARTY)
    set_up(gm)
    round_one(gm, gm.window.tool_windows["players"])
    for number, play in enumerate((round_two, round_three, round_four, round_five), 2):
        play(gm)
        assert (gm.fight.round, gm.session.waiting) == (number, None)
    fight = gm.fight
    gm.close()
    gm = open_window()
    assert gm.fight == fight

    pass_to(gm, "Fighter")
    gm.pick(DRAGON, "Troll").press("Shift+K").pick(*(f"k{n}" for n in range(1, 8)))
    menu(gm, "Leaving and sides", "Flee")
    gm.press("Ctrl+E")
    shown = [child.property("text") for child in gm.window.panel.findChildren(type(gm.window.panel.rested))]
    assert {"6 rounds", f"{18_000 + 2300 + 1800 + 7 * 25:,} XP"} <= set(shown)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "log.md"), ""))
    gm.click("Export log…", "Short rest")
    assert gm.window.panel.rested.text().startswith("The party took a short rest.")
    gm.click("Long rest")
    assert (tmp_path / "log.md").read_text(encoding="utf-8").count("\n## Round ") == 6
    assert gm.who("Fighter").lost == 0
    gm.click("Undo", "Undo", "Undo")
    assert (gm.fight.round, gm.window.panel) == (6, None)


def test_the_heading_says_that_the_sides_are_tied(open_window):
    gm = open_window("rules bx; new Fighter pc hp=9; add goblin; dice 3 3; start")
    assert gm.view.heading.turn.text().startswith("Tied: both sides act at once · The characters act")
