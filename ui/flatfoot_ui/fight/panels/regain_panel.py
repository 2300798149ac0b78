"""Giving back a use, a spell slot or a recharge."""

from functools import partial

from PySide6.QtWidgets import QApplication

from flatfoot.fight.effects.limited_uses import Regain
from flatfoot_ui.fight.grid.spent_uses import spent_of
from flatfoot_ui.shell.panel import Panel
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.widgets.basics import LineLabel, column, empty, label, row, scrolling
from flatfoot_ui.widgets.buttons import Button


class RegainPanel(Panel):
    def __init__(self, window: WindowContext, who: int) -> None:
        super().__init__(window.session, f"What {window.session.fight.combatants[who].name} has used")
        self._who, self._rows = who, column(gap=5)
        self._done = Button("Done", self.closed.emit, key="Esc")
        self.body.addWidget(scrolling(column(self._rows, None)), 1)
        self.body.addLayout(row(self._done, None))
        self.session.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        who = self.session.fight.combatants.get(self._who)
        if not who:
            self.closed.emit()
            return
        focused = self.isAncestorOf(QApplication.focusWidget() or self.window())
        buttons = []
        self.setFocusProxy(self._done)
        empty(self._rows)
        for name, (left, action) in spent_of(who).items():
            words = LineLabel(14)
            words.show_line((("strong", name), ("", f" {left}")))
            buttons.append(Button("Regain", partial(self.attempt, Regain(who.id, action)), name=f"Regain {name}"))
            self._rows.addLayout(row(words, buttons[-1]))
        if buttons:
            self.setFocusProxy(buttons[0])
        else:
            self._rows.addWidget(label("It has all its uses and slots.", "dim"))
        if focused and self.isVisible():
            for button in buttons:
                button.show()
            self.setFocus()


def show_regain(window: WindowContext) -> None:
    window.show_panel(RegainPanel(window, window.selected()[0]))
