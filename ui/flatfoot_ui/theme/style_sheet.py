"""The style sheet for ordinary widgets. A widget's `role` property picks among its looks."""

import re
from functools import cache

from msgspec.structs import asdict

from flatfoot_data import FOLDER
from flatfoot_ui.theme.colors import DARK, Colors

_SHEET = """
QFrame[role="bar"] { background: @panel; border-bottom: 1px solid @line; }
QFrame[role="top"] { background: @panel; border-bottom: 3px double @line; }
QFrame[role="pane"] { background: @panel; }
QFrame[role="side"] { background: @panel; border-left: 1px solid @line; }
QFrame[role="divided"] { background: @line; }
QFrame[role="base"] { background: @page; }
QFrame[role="above"] { background: @panel; border-top: 1px solid @line; }
QFrame[role="log"] { background: @page; border-top: 1px solid @line; }
QFrame[role="card"] { background: @raised; border-radius: 5px; }
QFrame[role="popup"] { background: @panel; border: 1px solid @character; border-radius: 5px; }
QLabel { background: transparent; }
QLabel[role="caption"], QLabel[role="side heading"] { color: @heading; }
QLabel[role="column"] { color: @dim; }
QLabel[role="note"] {
    background: @heading_ground; border-left: 2px solid @heading; padding: 5px 6px;
    font-family: Literata; font-size: 13px;
}
QLabel[role="reading"] { font-family: Literata; background: @page; border-radius: 5px; padding: 6px 8px; }
QLabel[role="dim"] { color: @dim; font-size: 13px; }
QLabel[role="error"] { color: @danger; font-size: 13px; }
QLabel[role="toast"] { background: @raised; border: 1px solid @edge; border-radius: 5px; padding: 8px 14px; }
QLabel[role="alarm"] { background: @danger_ground; border: 1px solid @danger; border-radius: 5px; padding: 8px 14px; }
QLineEdit, QAbstractSpinBox, QComboBox, QPlainTextEdit {
    background: @field; border: 1px solid @edge; border-radius: 4px; padding: 4px 6px;
    selection-background-color: @character; selection-color: @field; placeholder-text-color: @dim; color: @text;
}
QLineEdit[role="bare"] { background: transparent; border: none; padding: 5px 7px; }
QLineEdit[role="large"] { padding: 5px 8px; }
QPlainTextEdit[role="book"] { font-family: Literata; }
QPlainTextEdit[role="notes"] { font-family: Literata; font-style: italic; }
QLineEdit:focus, QAbstractSpinBox:focus, QComboBox:focus, QPlainTextEdit:focus { border-color: @character; }
QAbstractSpinBox::up-button, QAbstractSpinBox::down-button { width: 0; border: none; }
QComboBox::drop-down { border: none; width: 20px; }
QComboBox QAbstractItemView { background: @panel; border: 1px solid @edge; }
QPlainTextEdit[role="bare"], QTextBrowser, QScrollArea {
    background: @panel; border: none; padding: 0; border-radius: 0; placeholder-text-color: @dim;
}
QAbstractItemView {
    background: transparent; border: none; outline: none;
    selection-background-color: @selected; selection-color: @text;
}
QAbstractItemView::item { padding: 4px 6px; border: none; }
QAbstractItemView::item:selected { background: @selected; color: @text; }
QHeaderView { background: transparent; }
QHeaderView::section {
    background: transparent; color: @dim; font-family: Literata; font-size: 14px; font-weight: 600;
    font-variant: small-caps;    border: none; border-bottom: 1px solid @line; padding: 5px 6px;
}
QCheckBox { spacing: 6px; }
QCheckBox::indicator, QAbstractItemView::indicator, QMenu::indicator {
    width: 14px; height: 14px; border: 1px solid @dim; border-radius: 3px; background: @field;
}
QMenu::indicator { margin-left: 6px; }
QCheckBox::indicator:checked, QAbstractItemView::indicator:checked, QMenu::indicator:checked {
    background: @tick_ground; border-color: @tick_ground; image: url("@tick");
}
QCheckBox::indicator:focus { border-color: @character; }
QCheckBox:focus { color: @character; }
QMenu { background: @panel; border: 1px solid @edge; padding: 5px; font-size: 13px; }
QMenu::item { padding: 5px 26px 5px 10px; border-radius: 4px; }
QMenu::item:disabled { color: @edge; }
QMenu::item:selected { background: @raised; color: @text; }
QMenu::separator { height: 1px; background: @line; margin: 4px 6px; }
QScrollBar { background: transparent; border: none; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: @line; border-radius: 3px; margin: 2px; }
QScrollBar::handle:hover, QScrollBar::handle:pressed { background: @edge; }
QScrollBar::handle:vertical { min-height: 28px; }
QScrollBar::handle:horizontal { min-width: 28px; }
QScrollBar::handle:disabled { background: transparent; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QProgressBar { background: @raised; border: none; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: @character; border-radius: 3px; }
QSplitter::handle { background: @line; }
QToolTip { background: @raised; color: @text; border: 1px solid @edge; padding: 4px 6px; }
QDialogButtonBox QPushButton {
    background: @raised; border: 1px solid @line; border-radius: 4px; padding: 5px 14px;
    font-size: 13px; font-weight: 500;
}
QDialogButtonBox QPushButton:hover, QDialogButtonBox QPushButton:focus { border-color: @character; }
QDialogButtonBox QPushButton:default { background: @text; color: @page; }
QDialogButtonBox QPushButton:disabled { background: @raised; color: @edge; }
"""


@cache
def style_sheet(colors: Colors, zoom: float) -> str:
    # The tick is a dark picture, so its ground is the pale blue in both themes.
    codes = asdict(colors) | {"tick_ground": DARK.character, "tick": (FOLDER / "icons" / "tick.svg").as_posix()}
    zoomed = re.sub(r"\b([2-9]|\d\d)px", lambda size: f"{round(int(size[1]) * zoom)}px", _SHEET)
    return re.sub(r"@(\w+)", lambda name: codes[name[1]], zoomed)
