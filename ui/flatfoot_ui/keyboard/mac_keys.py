"""The Mac's keys and their names. Everywhere else the code names a key as a PC has it; Qt takes Ctrl to mean ⌘."""

import sys
from collections.abc import Sequence

ON_MAC = sys.platform == "darwin"
# A MacBook's function keys need Fn, and its delete key is Backspace to Qt. The PC's key still works beside these.
MAC_KEYS = {
    "F1": "Ctrl+/",
    "F2": "Ctrl+Alt+E",
    "F4": "Ctrl+K",
    "Shift+F4": "Ctrl+Shift+K",
    "F5": "Ctrl+Alt+1",
    "F6": "Ctrl+Alt+2",
    "F7": "Ctrl+Alt+3",
    "F8": "Ctrl+Alt+P",
    "Ctrl+F8": "Ctrl+Alt+F",
    "F9": "Ctrl+Alt+I",
    "F11": "Ctrl+Meta+F",
    "Delete": "Ctrl+Backspace",
}
_SYSTEMS_OWN = ("Ctrl+Space", "F11")
_MODIFIERS = {"Meta": "⌃", "Alt": "⌥", "Shift": "⇧", "Ctrl": "⌘"}  # in the order in which macOS writes them
_SIGNS = {"Backspace": "⌫", "Delete": "⌦", "Enter": "Return", "Up": "↑", "Down": "↓"}


def keys_here(keys: Sequence[str]) -> list[str]:
    """Return the keys that do the work of these on this system, with the one to show first."""
    if not ON_MAC:
        return list(keys)
    return [MAC_KEYS[key] for key in keys if key in MAC_KEYS] + [key for key in keys if key not in _SYSTEMS_OWN]


def key_name(key: str) -> str:
    """Return what to call a key on this system."""
    return mac_name(key) if ON_MAC else key


def mac_name(key: str) -> str:
    rest, held = MAC_KEYS.get(key, key), set()
    while (parts := rest.partition("+"))[0] in _MODIFIERS:
        held.add(parts[0])
        rest = parts[2]
    return "".join(sign for name, sign in _MODIFIERS.items() if name in held) + _SIGNS.get(rest, rest)
