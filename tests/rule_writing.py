"""Writes rules in the rule editor by mouse: with its buttons, menus and lists."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QWidget

LEFT = Qt.MouseButton.LeftButton


class RuleWriter:
    """`gm.steps` counts its clicks."""

    def __init__(self, gm, key):
        self.gm, self.window = gm, gm.window.tool_windows[key]
        self.window.resize(1230, 690)  # as on a laptop; the offscreen platform's screen is smaller
        assert QTest.qWaitForWindowActive(self.window)

    def find(self, name, kind=QWidget, nth=0):
        QApplication.processEvents()
        shown = [widget for widget in self.window.findChildren(kind) if widget.isVisible()]
        found = [w for w in shown if name in (w.accessibleName(), isinstance(w, QAbstractButton) and w.text())]
        assert found, f"Nothing is called {name!r} among {[widget.accessibleName() for widget in shown]}"
        return sorted(found, key=lambda widget: widget.mapTo(self.window, widget.rect().topLeft()).y())[nth]

    def click(self, *names, nth=0):
        for name in names:
            button = self.find(name, QAbstractButton, nth)
            QTest.mouseClick(button, LEFT, pos=button.rect().topLeft() + button.rect().center() / 6)
            self.gm._stepped()
        return self

    def menu(self, name, *path, nth=0):
        """Picks from a button's menu. Each of the path is the start of an item's text."""
        menu = self.find(name, QAbstractButton, nth).menu()
        for words in path:
            menu.aboutToShow.emit()
            texts = [action.text() for action in menu.actions()]
            action = next((action for action in menu.actions() if action.text().startswith(words)), None)
            assert action, f"No item starts with {words!r} among {texts}"
            menu = action.menu()
        action.trigger()
        self.gm.steps += len(path)
        self.gm._stepped()
        return self

    def choose(self, name, text, nth=0):
        box = self.find(name, QComboBox, nth)
        assert box.findText(text) >= 0, [box.itemText(n) for n in range(box.count())]
        box.setCurrentIndex(box.findText(text))
        box.activated.emit(box.currentIndex())
        self.gm.steps += 1
        self.gm._stepped()
        return self

    def write(self, name, text, nth=0):
        self.find(name, nth=nth).setFocus()
        self.gm.press("Ctrl+A", "Del").type(text)
        return self

    def close_with(self, button):
        self.click(button)
        assert not self.gm.window.tool_windows.get("rule")
        self.gm.window.activateWindow()
        assert QTest.qWaitForWindowActive(self.gm.window)
        return self.gm
