"""What the window is made of: views, and the panels that open beside them instead of dialogs."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QWidget

from flatfoot.commands.requests import Request
from flatfoot_ui.buttons import Button
from flatfoot_ui.desk import Desk
from flatfoot_ui.widgets import Complaint, LineLabel, column, row

_TITLE_BAR = QSize(4, 40)  # and the frame; Qt knows their size only once a window is shown


def on_screen(widget: QWidget, width: int, height: int) -> QSize:
    """That size for a window, or as much of it as fits the screen that `widget` is on."""
    return QSize(width, height).boundedTo(widget.screen().availableSize() - _TITLE_BAR)


def centered(widget: QWidget, over: QWidget) -> QPoint:
    """Where a window lies in the middle of another, and on that one's screen."""
    box, screen = QRect(QPoint(), widget.size() + _TITLE_BAR), over.screen().availableGeometry()
    box.moveCenter(over.frameGeometry().center())
    box.moveRight(min(box.right(), screen.right()))
    box.moveBottom(min(box.bottom(), screen.bottom()))
    return QPoint(max(box.left(), screen.left()), max(box.top(), screen.top()))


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

    def __init__(self, desk: Desk, title: str) -> None:
        super().__init__()
        self.desk = desk
        self.setProperty("role", "side")
        self.title, self.error, self.body = LineLabel(16), Complaint(), column()
        self.retitle(title)
        head = row(self.title, Button("", self.closed.emit, look="quiet", icon="x", name="Close (Esc)"))
        layout = column(head, self.error, margins=(16, 10, 12, 12))
        layout.addLayout(self.body, 1)
        self.setLayout(layout)

    def retitle(self, title: str) -> None:
        self.title.show_line((("strong", title),))
        self.setAccessibleName(title)

    def complain(self, refusal: str) -> None:
        self.error.say(refusal)

    def attempt(self, request: Request, rolls: str = "") -> bool:
        """Shows a refusal in the panel."""
        refusal = self.desk.attempt(request, rolls)
        self.complain(refusal)
        return not refusal

    def finish(self, request: Request, rolls: str = "") -> None:
        if self.attempt(request, rolls):
            self.closed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.closed.emit()
        else:
            super().keyPressEvent(event)
