"""Drives the window as a GM would, with keys and clicks."""

from PySide6.QtCore import QEvent, QPoint, QSettings, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QAbstractItemModelTester, QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from flatfoot.views.statblock.block_parts import Entry, plain_text
from flatfoot.views.styled_text import plain
from flatfoot_ui.app.main_window import Window
from flatfoot_ui.fight.grid.grid_model import NAME
from flatfoot_ui.shell.qt_session import QtSession
from playing import Table

LEFT, PLAIN, CTRL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ControlModifier


class Driver(Table):
    """`steps` counts each click, key chord and typed word."""

    def __init__(self, qtbot, path, script="", tested=True):
        super().__init__(script, path)
        self.qtbot, self.steps, self.told = qtbot, 0, []
        self.session = QtSession(self.campaign)
        self.session.told.connect(lambda message, _: self.told.append(message))
        self.session.changed.connect(lambda: setattr(self, "campaign", self.session.campaign))
        self.window = Window(self.session, QSettings(str(path.with_name("window.ini")), QSettings.Format.IniFormat))
        self.view, self.grid = self.window.fight, self.window.fight.grid
        if tested:
            self.watch(self.grid.rows)
        self.window.show()
        self.window.activateWindow()
        assert QTest.qWaitForWindowActive(self.window)

    def watch(self, model):
        """Puts it under Qt's model tester, whose warnings fail the test."""
        QAbstractItemModelTester(model, QAbstractItemModelTester.FailureReportingMode.Warning, self.window)

    def close(self):
        if self.window:
            self.window.close()
            self.window.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            self.campaign.close()
            self.window = None

    def press(self, *chords):
        for chord in chords:
            keys = QKeySequence(chord)[0]
            QTest.keyClick(QApplication.focusWidget() or self.window, keys.key(), keys.keyboardModifiers())
            self._stepped()
        return self

    def type(self, text):
        """A newline is Enter and a tab is Tab."""
        for letter in text:
            key = {"\n": Qt.Key.Key_Return, "\t": Qt.Key.Key_Tab}.get(letter, letter)
            QTest.keyClick(QApplication.focusWidget() or self.window, key)
            QApplication.processEvents()
        self.steps += len(text.split()) + text.count("\n") + text.count("\t")
        return self

    def click(self, *buttons):
        """Each is a widget, or the text or accessible name of the one visible button that has it."""
        for button in buttons:
            QTest.mouseClick(self.button(button) if isinstance(button, str) else button, LEFT)
            self._stepped()
        return self

    def button(self, name):
        shown = [button for button in self.window.findChildren(QAbstractButton) if button.isVisible()]
        found = [b for b in shown if b.text() == name] or [b for b in shown if b.accessibleName() == name]
        found = [b for b in found if self.window.panel and self.window.panel.isAncestorOf(b)] or found
        found = [b for b in found if self.view.selection_line.isAncestorOf(b)] or found
        assert len(found) == 1, f"{len(found)} buttons are called {name!r} among {[b.text() for b in shown]}"
        return found[0]

    def click_item(self, view, index, modifiers=PLAIN, double=False):
        view.scrollTo(index)
        for click in (QTest.mouseClick, QTest.mouseDClick)[: 1 + double]:
            click(view.viewport(), LEFT, modifiers, view.visualRect(index).center())
        self._stepped()
        return self

    def index(self, name, column=NAME):
        """Unfolds the dead and the fled first, if the row is among them."""
        if self.who(name) in self.grid.rows.fallen and not self.grid.rows.shows_fallen:
            self.grid.show_fallen(True)
        return self.grid.rows.index(self.grid.rows.row_of(self.who(name).id), column)

    def pick(self, *names):
        for n, name in enumerate(names):
            self.click_item(self.grid, self.index(name), CTRL if n else PLAIN)
        return self

    def use(self, name):
        """Clicks a name or a link in the pane's stat block."""
        block = self.view.pane.block
        spots = [spot for spot in block.spots() if spot.label == name]
        assert spots, f"The stat block has nothing called {name!r}"
        spot = max(spots, key=lambda spot: isinstance(spot.target, Entry))
        before = block.scroll_bar.value()
        block.reveal(spot.box)
        near_end = QPoint(spot.box.right() - 3, spot.box.top() + 8)  # where no link lies over a fold
        QTest.mouseClick(block, LEFT, PLAIN, near_end - QPoint(0, block.scroll_bar.value() - before))
        self._stepped()
        return self

    def entry_row(self, name):
        """The first row of the pane's stat block that has this name."""
        return next(row for _, _, row in self.view.pane.block.rows() if row.entry and row.entry.name == name)

    def odds(self, name):
        return plain_text(self.view.pane.block.odds_wording(self.entry_row(name)))

    @property
    def target_line(self):
        return plain_text(self.view.pane.block.target_line.text)

    def click_line(self, words, nth=-1):
        """Clicks the last line of the log that has these words, or the nth."""
        log = self.view.log
        line = [line for line in log.lines if words in plain(line.spans)][nth]
        log.scroll_to(line)
        QTest.mouseClick(log.viewport(), LEFT, pos=log.line_rect(line).center())
        self._stepped()
        return self

    def cell(self, name, column, role=Qt.ItemDataRole.DisplayRole):
        return self.index(name, column).data(role)

    def dice(self, *faces):
        """Loads the program's dice."""
        self.campaign.dice.queue.extend(faces)
        return self

    @property
    def log(self):
        return self.view.log.text()

    def _stepped(self):
        self.steps += 1
        QApplication.processEvents()
