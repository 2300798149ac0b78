"""The same small jobs of preparing an evening, once with the mouse and once with keys."""

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from window_driver import LEFT

MOST_TABS = 12


class Hands:
    def __init__(self, gm):
        self.gm = gm

    @property
    def prep(self):
        return self.gm.window.views["Prep"]

    def turn_to(self, key=""):
        """Waits for a second window, or for the main one."""
        top = self.gm.window.tool_windows[key] if key else self.gm.window
        self.gm.qtbot.waitUntil(top.isActiveWindow)
        return top

    def forecast(self):
        board = self.prep.verdict.board
        board.chips.fights.show_value(20, "20 fights")
        board.chips.changed.emit()
        self.gm.qtbot.waitUntil(lambda: board.found is not None and not board.asker.busy, timeout=60_000)
        return board.found

    def _pasted(self):
        store = self.turn_to("import").store
        self.gm.qtbot.waitUntil(store.isEnabled)
        return store


class Mouse(Hands):
    """It types only into a field that it has clicked."""

    def point(self, widget, clicks=QTest.mouseClick):
        """Near its start, and through its window, so that the focus moves as it does for a real click."""
        top = widget.window()
        clicks(top.windowHandle(), LEFT, pos=widget.mapTo(top, QPoint(12, widget.height() // 2)))
        QApplication.processEvents()
        return self.gm

    def fill(self, field, text):
        self.point(field).type(text)

    def choose(self, button, text):
        self.gm.click(button)
        menu = QApplication.activePopupWidget()
        action = next(action for action in menu.actions() if action.iconText().startswith(text))
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())

    def rules(self, title):
        self.choose(self.gm.window.bar.rules, title)

    def switch_rule(self, key):
        self.choose(self.gm.window.bar.rules, "Edit the rules")
        self.point(self.turn_to("rules").switches.controls[key]).click("Use these rules")
        self.turn_to()

    def enter(self, party):
        self.gm.click("Party", "New character")
        form = self.gm.window.panel.form
        for facts in party:
            for key, text in facts.items():
                if text is True:
                    self.point(form.inputs[key])
                else:
                    self.fill(form.lists[key][0] if key == "attack" else form.inputs[key], text)
                    if popup := QApplication.activePopupWidget():
                        self.gm.click_item(popup, popup.model().index(0, 0))
            self.gm.click("Add")
        self.gm.click("Done", "Prep")

    def search(self, words):
        self.fill(self.prep.bestiary.search, words)

    def add(self, words=""):
        if words:
            self.search(words)
        self.gm.click(self.prep.bestiary.tools.add)

    def name(self, text):
        self.fill(self.prep.name, text)

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.gm.click("Import or paste…")
        self.turn_to("import")
        self.gm.click("Paste").click(self._pasted())
        self.turn_to()

    def copy(self, name, hit_points):
        self.gm.click("Copy and edit")
        inputs = self.turn_to("editor").form.inputs
        self.gm.type(name)
        self.point(inputs["hp"], QTest.mouseDClick).type(hit_points).click("Done")
        self.turn_to()

    def conceal(self, name):
        self.choose(f"Options of {name}", "Concealed")

    def wave(self, words, arrival):
        self.gm.click("Add a wave")
        self.add(words)
        self.fill(self.prep.editor.groups[1].round.number, arrival)

    def ambush(self, stealth, spared):
        self.gm.click("Ambush", "Run this fight").type(stealth)
        self.gm.click(self.gm.window.panel.option_chips[self.gm.who(spared).id], "Run the ambush")

    def run(self):
        self.gm.click("Run this fight")

    def start(self):
        self.gm.click("Start fight")
        while self.gm.session.waiting:
            self.gm.click("Roll it")

    def recover(self):
        self.gm.click("Party", "Long rest").click(self.gm.window.view.chosen.buttons["repair"])


class Keys(Hands):
    def tab_to(self, widget, key="Tab"):
        for _ in range(MOST_TABS):
            if widget.hasFocus():
                return self.gm
            self.gm.press(key)
        raise AssertionError(f"{widget.accessibleName()} is more than {MOST_TABS} stops away")

    def rules(self, title):
        self.gm.press("Ctrl+R")
        if self.turn_to("rules").start.currentText().startswith(title):
            self.gm.press("Esc")
        else:
            self.gm.type(title[0]).press("Ctrl+Return")
        self.turn_to()

    def switch_rule(self, key):
        self.gm.press("Ctrl+R")
        self.tab_to(self.turn_to("rules").switches.controls[key]).press("Space", "Ctrl+Return")
        self.turn_to()

    def enter(self, party):
        form = self.gm.press("F7", "N").window.panel.form
        for facts in party:
            for key, text in facts.items():
                self.tab_to(form.lists[key][0] if key == "attack" else form.inputs[key])
                self.gm.press("Space") if text is True else self.gm.type(text)
            self.gm.press("Return")
        self.gm.press("Esc", "F6")

    def search(self, words):
        self.gm.type(words)

    def add(self, words=""):
        self.gm.type(f"{words}\n")

    def name(self, text):
        self.tab_to(self.prep.name, "Shift+Backtab").type(f"{text}\n")

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.gm.press("Ctrl+Shift+V")
        self._pasted()
        self.gm.press("Ctrl+Return")
        self.turn_to()

    def copy(self, name, hit_points):
        self.gm.press("F2")
        inputs = self.turn_to("editor").form.inputs
        self.gm.type(name)
        self.tab_to(inputs["hp"]).type(hit_points).press("Esc")
        self.turn_to()

    def conceal(self, name):
        self.gm.press("Ctrl+Shift+P")

    def wave(self, words, arrival):
        self.gm.press("Ctrl+Shift+W").type(f"{words}\n").press("Ctrl+G")
        self.tab_to(self.prep.editor.groups[1].round.number, "Shift+Backtab").type(arrival)

    def ambush(self, stealth, spared):
        self.gm.press("Ctrl+Shift+A", "Ctrl+Return").type(stealth)
        self.tab_to(self.gm.window.panel.option_chips[self.gm.who(spared).id]).press("Space", "Return")

    def run(self):
        self.gm.press("Ctrl+Return")

    def start(self):
        self.gm.press("Space")
        while self.gm.session.waiting:
            self.gm.press("Return")

    def recover(self):
        self.gm.press("F7", "L", "R")
