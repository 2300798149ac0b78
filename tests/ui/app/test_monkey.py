"""Seeded random keys and clicks all over the window. FLATFOOT_MONKEY=N plays N seeds more."""

import os
from random import Random

import pytest
from msgspec.structs import asdict
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QFileDialog,
    QHeaderView,
    QLineEdit,
    QPushButton,
)

from flatfoot.commands.sample_fight import SCRIPT
from flatfoot.fight.public_names import public_names
from flatfoot.rules.rule_options import presets
from flatfoot_ui.actions.all_actions import ACTIONS
from flatfoot_ui.fight.grid.row_view import row_view_of
from playing import Table
from window_driver import CTRL, LEFT, PLAIN

STEPS = 500
MORE = "add adult red dragon; add mage; add ghoul; add giant toad; add 2 kobolds concealed\n"
MORE += "new Stranger pc; new Mule ally hp=9"
TEXTS = (
    "7",
    "19 11",
    "+5",
    "-3",
    "=0",
    "2d6",
    "12",
    "1",
    "20",
    "goblin",
    "3 orcs",
    "bless",
    "poisoned 2",
    "<b>&",
    "x",
    "",
)
LINES = (
    "next",
    "damage enemies 3",
    "heal party 9",
    "concentrate wiz Bless",
    "init roll",
    "save dex 9 party for 9",
    "back",
    'cast "spirit guardians" by Cleric',
    "cast web by Mage on party",
    "form Rogue wolf",
    "summon 2 wolves by Wizard",
    "wait 1 minute",
    "scale Ogre cr=5",
    "retract -2",
)
KEYS = ("Return", "Return", "Esc", "Tab", "Up", "Down", "Down", "Shift+Down", "Space", "Backspace", "Ctrl+A", "Ctrl+Z")
# These leave the test's window, block in a menu, or only take time.
SPARED = ("quit", "menu", "system", "light", "dark", "zoom-in", "zoom-out", "zoom-reset")


def menu_of(widget):
    return widget.menu() if isinstance(widget, QPushButton) else None


class Monkey:
    def __init__(self, gm, seed):
        self.gm, self.random = gm, Random(seed)
        self.moves = [self.act] * 4 + [self.key] * 4 + [self.text] * 3 + [self.button] * 5 + [self.item] * 5
        self.moves += [self.field, self.field, self.choice, self.line]

    def step(self):
        if popup := QApplication.activePopupWidget():
            popup.close()
        for chooser in QApplication.topLevelWidgets():
            if isinstance(chooser, QFileDialog) and chooser.isVisible():
                chooser.reject()  # a name that is no file would block in Qt's own message box
        if not QApplication.activeWindow() or self.random.random() < 0.05:
            self.gm.window.activateWindow()
        self.random.choice(self.moves)()
        QApplication.processEvents()

    def some(self, kind, fits=lambda _: True):
        top = QApplication.activeWindow() or self.gm.window
        found = [widget for widget in top.findChildren(kind) if widget.isVisible() and widget.isEnabled()]
        return self.random.choice([widget for widget in found if fits(widget)] or [None])

    def act(self):
        self.gm.window.menus.actions[self.random.choice([act.id for act in ACTIONS if act.id not in SPARED])].trigger()

    def key(self):
        if not menu_of(QApplication.focusWidget()):
            self.gm.press(self.random.choice(KEYS))

    def text(self):
        if isinstance(QApplication.focusWidget(), QLineEdit | QAbstractItemView):
            self.gm.type(self.random.choice(TEXTS))
            if isinstance(QApplication.focusWidget(), QLineEdit):
                self.gm.press("Return")

    def line(self):
        self.gm.view.bar.entry.setText(self.random.choice((*LINES, f"rules {self.random.choice(list(presets()))}")))
        self.gm.view.bar.entry.returnPressed.emit()

    def field(self):
        if field := self.some(QLineEdit):
            field.setFocus()
            field.selectAll()
            self.text()

    def button(self):
        button = self.some(QAbstractButton, lambda button: button is not self.gm.window.bar.menu_button)
        if menu := menu_of(button):
            menu.aboutToShow.emit()
            offered = [action for action in menu.actions() if action.isEnabled() and not action.menu()]
            if offered:
                self.random.choice(offered).trigger()
        elif button:
            self.gm.click(button)

    def choice(self):
        if choice := self.some(QComboBox):
            QTest.keyClick(choice, self.random.choice((Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Up)))

    def item(self):
        if view := self.some(QAbstractItemView, lambda view: not isinstance(view, QHeaderView)):
            size = view.viewport().size()
            at = QPoint(self.random.randint(1, max(size.width(), 1)), self.random.randint(1, max(size.height(), 1)))
            click = self.random.choice((QTest.mouseClick, QTest.mouseClick, QTest.mouseClick, QTest.mouseDClick))
            click(view.viewport(), LEFT, self.random.choice((PLAIN, PLAIN, CTRL)), at)


@pytest.mark.parametrize("seed", range(6 + int(os.environ.get("FLATFOOT_MONKEY", 0))))
def test_nothing_breaks_and_the_grid_always_equals_the_state(open_window, monkeypatch, seed):
    for chooser in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, chooser, lambda *_, **__: ("", ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_, **__: ([], ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_, **__: "")
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: True)
    gm = open_window(f"{SCRIPT}{MORE}; rules {list(presets())[seed % len(presets())]}")
    monkey, model = Monkey(gm, seed), gm.grid.rows
    for _ in range(STEPS):
        monkey.step()
        fight = gm.session.fight
        folded = [] if model.shows_fallen else model.fallen
        assert all(who.state == "dead" or who.away == "fled" for who in folded)
        assert [who for row in model.rows for who in row] == [
            c for c in fight.combatants.values() if c.away != "absent" and c not in folded
        ]
        for n, row in enumerate(model.rows):
            who = model.who(n)
            public = public_names(fight)[who.id]
            shown_as = "" if who.concealed or public == who.name else public
            assert asdict(model.row_view(n)) == asdict(
                row_view_of(
                    row, fight, gm.session.library, shown_as=shown_as, touch=model.touch, attacker=model.attacker
                )
            )
    assert Table(path=gm.session.campaign.store.path).fight == gm.session.fight
