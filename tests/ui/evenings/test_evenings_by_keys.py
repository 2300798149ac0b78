"""Whole evenings with no pointer, and without the command bar."""

import pytest
from PySide6.QtWidgets import QApplication

from evening_scripts import EVENINGS, play


class Keys:
    """Each job leaves the focus in the grid, or in the strip that waits for a roll."""

    def __init__(self, gm):
        self.gm = gm
        gm.click = gm.click_item = None

    def press(self, *chords):
        self.gm.press(*chords)
        return self

    def enter(self, text):
        self.gm.type(f"{text}\n")
        return self

    def settled(self):
        prompt = self.gm.view.prompt
        assert prompt.has_focus() if prompt.is_awake else self.gm.grid.hasFocus()
        return self

    def add(self, **counts):
        self.press("A")
        for name, count in counts.items():
            self.enter(f"{count} {name.replace('_', ' ')}")
        return self.press("Esc").settled()

    def initiatives(self, *numbers):
        self.press("I")
        for number in numbers:
            self.enter(number)
        return self.settled()

    def next(self):
        return self.press("Space").settled()

    def select(self, first, *others):
        self.press("Home", *["Down"] * self.gm.index(first).row())
        for name in others:
            rows = self.gm.index(name).row() - self.gm.grid.currentIndex().row()
            self.press(*["Ctrl+Down" if rows > 0 else "Ctrl+Up"] * abs(rows), "Ctrl+Space")
        return self

    def attacker(self, name):
        return self.select(name).press("T")

    def select_side(self, side):
        return self.press(f"Shift+{side[0]}")

    def surprise(self):
        return self.press("U")

    def use(self, action):
        return self.press(f"Ctrl+{self.gm.entry_row(action).entry.key}").settled()

    def roll(self, answer, strip=None):
        """A button's key is the one that it shows."""
        key = (strip or self.gm.view.prompt).buttons[answer].key if isinstance(answer, str) else f"{answer}\n"
        self.gm.type("\n" if key == "Enter" else key.lower())
        return self.settled()

    def answer(self, answer):
        return self.press("Q").roll(answer, self.gm.view.prompt)

    def damage(self, amount):
        return self.enter(amount).settled()

    def heal(self, amount):
        return self.damage(f"+{amount}")

    def condition(self, name):
        return self.press("C").enter(name).settled()

    def area(self, spell, dc):
        return self.press("S").enter(f"{spell} {dc}").settled()

    def volley(self, hits):
        return self.press("L").enter(hits).settled()

    def show_players(self):
        self.press("F8")

    def end(self):
        return self.press("Ctrl+E")

    def rest(self, kind):
        self.press(*["Shift+Tab"] * (1 if kind == "Long rest" else 2))
        assert QApplication.focusWidget().text() == kind
        return self.press("Return", "Esc").settled()


@pytest.mark.parametrize("evening", EVENINGS)
def test_an_evening_by_keys(qtbot, tmp_path, evening):
    play(evening, Keys, qtbot, tmp_path)
