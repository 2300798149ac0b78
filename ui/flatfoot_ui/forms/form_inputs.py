"""The form's inputs as text, whatever kind of widget each is."""

from msgspec import Struct
from PySide6.QtWidgets import QCheckBox, QLineEdit

from flatfoot.fight.facts.set_facts import Facts
from flatfoot_ui.widgets.drop_down import DropDown

Input = QLineEdit | DropDown | QCheckBox


class FormDraft(Struct, frozen=True):
    """What was typed into a form and is not stored."""

    texts: dict[str, str]
    lists: dict[str, list[str]]
    unfolded: bool
    features: Facts = ()


def text_of(widget: Input) -> str:
    if isinstance(widget, QCheckBox):
        return "on" if widget.isChecked() else ""
    return (widget.currentText() if isinstance(widget, DropDown) else widget.text()).strip()


def show_text(widget: Input, text: str) -> None:
    if isinstance(widget, QCheckBox):
        widget.setChecked(bool(text))
    elif isinstance(widget, DropDown):
        if widget.findText(text) < 0:
            widget.addItem(text)
        widget.setCurrentIndex(widget.findText(text))
    elif widget.text() != text:
        widget.setText(text)
