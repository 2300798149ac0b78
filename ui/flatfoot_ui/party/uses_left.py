"""The selected character's uses and spell slots, each with buttons to spend one or give one back."""

from PySide6.QtWidgets import QFrame, QWidget

from flatfoot.fight.effects.feature_uses import SetUsesLeft, Uses, uses_of
from flatfoot.rules.combatant import Combatant
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.widgets.basics import label, row, tip
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.flow_layout import FlowLayout


class UseCounter(QFrame):
    def __init__(self, session: QtSession) -> None:
        super().__init__()
        self._session = session
        self._shown: tuple[int, Uses] | None = None
        self.setProperty("role", "card")
        self.name, self.count = label("", "dim"), label()
        self.spend = Button("", lambda: self._change(-1), look="quiet", icon="minus")
        self.regain = Button("", lambda: self._change(1), look="quiet", icon="plus")
        self.setLayout(row(self.name, self.spend, self.count, self.regain, gap=1, margins=(8, 1, 1, 1)))

    def show_uses(self, who: int, uses: Uses) -> None:
        self._shown = who, uses
        self.name.setText(uses.name[:32])
        self.count.setText(f"{uses.left} / {uses.most}")
        self.setToolTip(tip(f"{uses.name}: {uses.left} of {uses.most} left. It comes back with {uses.comes_back}."))
        self.spend.setAccessibleName(f"{uses.name}: spend one")
        self.regain.setAccessibleName(f"{uses.name}: give one back")

    def _change(self, more: int) -> None:
        if self._shown and 0 <= self._shown[1].left + more <= self._shown[1].most:
            who, uses = self._shown
            self._session.perform(SetUsesLeft(who, uses.key, uses.left + more))


class UsesLeft(QWidget):
    """It takes no room for someone who has nothing to count."""

    def __init__(self, session: QtSession) -> None:
        super().__init__()
        self._session, self._flow = session, FlowLayout(gap=6)
        self.counters: list[UseCounter] = []
        self.setLayout(self._flow)
        self.hide()

    def show_member(self, who: Combatant | None) -> None:
        counted = uses_of(who, self._session.rules) if who else []
        while len(self.counters) < len(counted):
            self._add_counter()
        for n, counter in enumerate(self.counters):
            if who and n < len(counted):
                counter.show_uses(who.id, counted[n])
            counter.setVisible(n < len(counted))
        self.setVisible(bool(counted))

    def _add_counter(self) -> None:
        counter = UseCounter(self._session)
        self._flow.addWidget(counter)
        QWidget.setTabOrder(self.counters[-1].regain if self.counters else self, counter.spend)
        QWidget.setTabOrder(counter.spend, counter.regain)
        self.counters.append(counter)
