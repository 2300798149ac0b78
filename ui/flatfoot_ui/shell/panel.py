"""What the window is made of: views, and the panels that open beside them instead of dialogs."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QWidget

from flatfoot.commands.requests import Request
from flatfoot.session.session import Roller
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.widgets.basics import ErrorLabel, LineLabel, column, row
from flatfoot_ui.widgets.buttons import Button


class View(QWidget):
    """One of the window's tabs. It lends the top bar a heading, some tools and one main button."""

    picked = Signal()  # `selected()` has changed
    asks = False  # it has its own strip for the table's rolls

    def __init__(self) -> None:
        super().__init__()
        self.heading: QWidget = QWidget()
        self.tools: list[QWidget] = []
        self.main: QWidget | None = None

    def make_room(self, panel_open: bool) -> int:
        """May hide its own right-hand pane while a panel is open. Returns the width that this frees."""
        return 0

    def selected(self) -> tuple[int, ...]:
        """The combatants that the actions for a combatant apply to."""
        return ()


class Panel(QFrame):
    """Opens at the right of the window and blocks nothing. Fill `body`, and set a focus proxy. Esc closes it."""

    closed = Signal()

    def __init__(self, session: QtSession, title: str) -> None:
        super().__init__()
        self.session = session
        self.setProperty("role", "side")
        self.title, self.error, self.body = LineLabel(19, "book"), ErrorLabel(), column()
        self.retitle(title)
        head = row(self.title, Button("", self.closed.emit, look="quiet", icon="x", name="Close (Esc)"))
        layout = column(head, self.error, margins=(16, 10, 12, 12))
        layout.addLayout(self.body, 1)
        self.setLayout(layout)

    def retitle(self, title: str) -> None:
        self.title.show_line((("heading", title),))
        self.setAccessibleName(title)

    def complain(self, refusal: str) -> None:
        self.error.say(refusal)

    def attempt(self, request: Request, rolls: Roller = "") -> bool:
        """Shows a refusal in the panel."""
        refusal = self.session.attempt(request, rolls)
        self.complain(refusal)
        return not refusal

    def finish(self, request: Request, rolls: Roller = "") -> None:
        if self.attempt(request, rolls):
            self.closed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.closed.emit()
        else:
            super().keyPressEvent(event)


NARROW = 1150  # under this width the heading needs the room that key hints take
