"""Which key a press stands for. `test_real_window.py` presses them on real layouts."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent

from flatfoot_ui.keyboard import mac_keys
from flatfoot_ui.keyboard.layouts import meant_key

PLAIN, CTRL = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ControlModifier
SHIFT, ALT = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.AltModifier
# The codes of X11 and of macOS, by what QWERTY has there.
CODES = {"1": (10, 18), "6": (15, 22), "0": (19, 29), "-": (20, 27), "W": (25, 13), "K": (45, 40), "Z": (52, 6)}
CODES |= {".": (60, 47), "M": (58, 46), "keypad": (82, 78)}


@pytest.mark.parametrize("on_mac", [False, True])
@pytest.mark.parametrize(
    ("place", "sign", "held", "meant"),
    [
        ("1", "&", CTRL, "1"),
        ("6", "-", CTRL, "6"),
        ("0", "À", CTRL, "0"),
        ("-", ")", CTRL, "-"),
        ("6", "-", PLAIN, ""),
        ("keypad", "-", CTRL, ""),
        ("W", "Z", CTRL, ""),
        ("1", "!", CTRL | SHIFT, ""),
        ("K", "Л", PLAIN, "K"),
        ("Z", "Я", CTRL, "Z"),
        ("M", "Μ", SHIFT, "M"),
        (".", "Ю", PLAIN, "."),
    ],
)
def test_a_key_counts_by_its_place_only_where_its_sign_cannot(qapp, monkeypatch, on_mac, place, sign, held, meant):
    monkeypatch.setattr(mac_keys, "ON_MAC", on_mac)
    assert meant_key(QKeyEvent(QEvent.Type.KeyPress, ord(sign), held, *CODES[place], 0, sign)) == meant


def test_altgr_still_types(qapp, monkeypatch):
    monkeypatch.setattr(mac_keys, "ON_MAC", False)
    assert not meant_key(QKeyEvent(QEvent.Type.KeyPress, ord("@"), CTRL | ALT, *CODES["0"], 0, "@"))
