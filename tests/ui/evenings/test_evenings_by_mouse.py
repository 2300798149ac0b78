"""Whole evenings with a mouse. Only a name is ever typed."""

import pytest
from PySide6.QtTest import QTest

from evening_scripts import EVENINGS, play
from flatfoot_ui.fight.grid.grid_model import INIT
from window_driver import LEFT


class Mouse:
    def __init__(self, gm):
        self.gm = gm
        gm.press = None

    def click(self, *buttons):
        self.gm.click(*buttons)
        return self

    def digits(self, number):
        return self.click(*(sign.strip() or "Space" for sign in str(number)), "Enter")

    def name(self, words):
        assert words.replace(" ", "").isalpha()
        self.gm.type(words)

    def add(self, **counts):
        self.click("Add")
        for name, count in counts.items():
            self.name(name.replace("_", " "))
            self.click(*["How many: one more"] * (count - 1), "Add")
        return self.click("Close (Esc)")

    def initiatives(self, *numbers):
        self.click("Type initiatives")
        for number in numbers:
            self.digits(number)
        return self

    def next(self):
        return self.click(self.gm.view.next)

    def select(self, first, *others):
        grid = self.gm.pick(first).grid
        for index in (self.gm.index(name, INIT) for name in others):
            grid.scrollTo(index)
            QTest.mouseClick(grid.viewport(), LEFT, pos=grid.token_rect(index.row()).center())
        return self

    attacker = select

    def select_side(self, side):
        return self.click("Area", side, "Close (Esc)")

    def surprise(self):
        return self.click("Surprised")

    def use(self, action):
        self.gm.use(action)
        return self

    def roll(self, answer, strip=None):
        strip = strip or self.gm.view.prompt
        if isinstance(answer, str):
            return self.click(strip.buttons[answer])
        if not strip.digits.isChecked():
            self.click(strip.digits)
        return self.digits(answer)

    def answer(self, answer):
        return self.roll(answer, self.gm.view.prompt)

    def damage(self, amount):
        return self.click("Damage").digits(amount)

    def heal(self, amount):
        return self.click("Heal").digits(amount)

    def condition(self, name):
        found = self.click("Condition").gm.window.panel.found
        row = next(n for n in range(found.count()) if found.item(n).text().lower() == name)
        self.gm.click_item(found, found.model().index(row, 0))
        return self.click("Apply")

    def area(self, spell, dc):
        self.click("Area").name(spell)
        return self.click(self.gm.window.panel.save.dc).digits(dc)

    def volley(self, hits):
        return self.click("Volley").click(self.gm.window.panel.d20s).digits(hits)

    def show_players(self):
        self.click("Player screen")

    def end(self):
        return self.click("End fight")

    def rest(self, kind):
        return self.click(kind, "Done")


@pytest.mark.parametrize("evening", EVENINGS)
def test_an_evening_by_mouse(qtbot, tmp_path, evening):
    play(evening, Mouse, qtbot, tmp_path)
