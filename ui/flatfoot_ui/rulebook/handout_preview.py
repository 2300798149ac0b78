"""The handout as it will print, which follows the campaign while it is open."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPixmap, QResizeEvent, QShortcut
from PySide6.QtWidgets import QLabel

from flatfoot.library.shelves import RULE_SETS
from flatfoot.rules.rule_options import name_of
from flatfoot_ui.rulebook.handout import handout_html, handout_images, handout_pdf
from flatfoot_ui.shell.save_file import save
from flatfoot_ui.shell.tool_window import ToolWindow
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.widgets.basics import column, empty, frame, label, row, scrolling
from flatfoot_ui.widgets.buttons import Button

_PAUSE_MS = 150  # so that neither a step of the fight nor a resize waits for the page
_MARGIN = 24
_MOST_PAGES = 4


class HandoutPreview(ToolWindow):
    def __init__(self, window: WindowContext) -> None:
        super().__init__(window, "handout", 860, 700)
        self.setWindowTitle("Handout – Flatfoot")
        self.html, self._width = "", 0
        self.pages = column(margins=12, gap=12)
        self.note = label("", "dim", wrap=True)
        self.save = Button("Save as PDF…", self._save, look="primary", key="Ctrl+Enter")
        self.sheets = scrolling(column(self.pages, None), "divided")
        self.sheets.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.sheets.setAccessibleName("The handout's page")
        buttons = row(self.note, Button("Close", self.close, key="Esc"), self.save)
        buttons.setStretch(0, 1)
        self.setLayout(column(self.sheets, frame("above", column(self.error, buttons, margins=(16, 9, 16, 9))), gap=0))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._draw)
        self.session.changed.connect(self._draw_soon)
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(keys, self).activated.connect(self.save.click)
        self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._draw_soon()

    def _draw_soon(self) -> None:
        self._pause.start()

    def _written(self) -> tuple[str, str]:
        """Return the handout's HTML and its title."""
        session, path = self.session, self.session.campaign.store.path
        title = path.stem if path else "Our table"
        return handout_html(session.fight, title, name_of(session.rules, session.library.all(RULE_SETS))), title

    def _draw(self) -> None:
        html, width, ratio = self._written()[0], max(self.width() - 2 * _MARGIN, _MARGIN), self.devicePixelRatioF()
        if (html, width) == (self.html, self._width):
            return
        self.html, self._width = html, width
        images, count = handout_images(html, round(width * ratio), _MOST_PAGES)
        empty(self.pages)
        for image in images:
            image.setDevicePixelRatio(ratio)
            sheet = QLabel(alignment=Qt.AlignmentFlag.AlignHCenter)
            sheet.setPixmap(QPixmap.fromImage(image))
            sheet.setMinimumWidth(1)
            self.pages.addWidget(sheet)
        length = "One page." if count == 1 else f"{count} pages: one would be too small to read."
        shown = f" The first {len(images)} are shown." if count > len(images) else ""
        self.note.setText(f"{length}{shown} It has no enemies, effects or notes.")

    def _save(self) -> None:
        html, title = self._written()
        save(self.main, "Save the players' handout", "Handout", {".pdf": lambda: handout_pdf(html, title)}, self._tell)

    def _tell(self, said: str, is_refusal: bool) -> None:
        self.complain(said if is_refusal else "")
        if not is_refusal:
            self.close()
            self.session.told.emit(said, False)


def show_handout(window: WindowContext) -> None:
    preview = HandoutPreview(window)
    preview.bring_up(preview.sheets)
