"""Finds what a look at the window would: controls that are cut off, overlap, or have no name."""

from contextlib import contextmanager
from itertools import combinations

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QScrollArea,
    QWidget,
)

from flatfoot_ui.statblock.stat_block_view import StatBlockView
from flatfoot_ui.theme import fonts
from flatfoot_ui.theme.current import theme

CONTROLS = QAbstractButton | QLabel | QLineEdit | QComboBox | QAbstractSpinBox
WHOLES = QComboBox | QAbstractSpinBox | QLineEdit  # Qt lays out their parts


@contextmanager
def font(family):
    """Stands in for the window's font, and puts the zoom back afterwards."""

    def use(name):
        fonts.INTERFACE_FAMILY = name
        for kept in (fonts.font, fonts.metrics, fonts.text_width):
            kept.cache_clear()

    usual = fonts.INTERFACE_FAMILY
    use(family)
    try:
        yield
    finally:
        use(usual)
        theme.apply(theme.mode, 1)


def flaws(top):
    for _ in range(12):  # a change that has just come, such as a forecast, is laid out one level at a time
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    shown = [w for w in top.findChildren(QWidget) if w.isVisible() and w.window() is top]
    shown = [w for w in shown if not isinstance(w.parentWidget(), WHOLES)]
    controls = [w for w in shown if isinstance(w, CONTROLS) and (not isinstance(w, QLabel) or w.text())]
    found = [f"{title(w)} is too small for its text" for w in controls if cramped(w)]
    found += [f"{title(w)} sticks out" for w in controls if sticks_out(w)]
    found += [f"{title(w)} has no name" for w in shown if nameless(w)]
    for one, other in combinations([w for w in controls if placed(w)], 2):
        if one.parentWidget() is other.parentWidget() and one.geometry().intersects(other.geometry()):
            found.append(f"{title(one)} overlaps {title(other)}")
    return found


def title(widget):
    words = widget.accessibleName() or (widget.text() if hasattr(widget, "text") else "")
    return f"{type(widget).__name__} {words[:40]!r} in {type(widget.parentWidget()).__name__}"


def placed(widget):
    """Toasts and editors float over the others on purpose."""
    return widget.parentWidget() is not widget.window() or not isinstance(widget, QLabel)


def cramped(widget):
    if isinstance(widget, QLabel) and widget.wordWrap():
        return widget.height() < widget.heightForWidth(widget.width())
    if isinstance(widget, QLabel | QAbstractButton) and widget.width() < widget.sizeHint().width():
        return True
    return widget.height() < widget.fontMetrics().height()


def sticks_out(widget):
    """What scrolls may go on below."""
    box, inner = widget.rect(), widget
    while not inner.isWindow():
        box, inner = box.translated(inner.pos()), inner.parentWidget()
        if box.left() < 0 or box.right() >= inner.width():
            return True
        if isinstance(inner.parentWidget(), QScrollArea) or isinstance(inner, StatBlockView):
            box = inner.rect()
        elif box.top() < 0 or box.bottom() >= inner.height():
            return True
    return False


def nameless(widget):
    stops = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
    known = isinstance(widget, CONTROLS | QAbstractItemView | QAbstractScrollArea)
    return stops and known and not (widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text()))
