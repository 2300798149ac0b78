"""Replaces PyInstaller's own hook. Plugins dropped here never pull in GTK, Qt Quick, Qt Network or Qt PDF."""

from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies  # type: ignore[import-untyped, import-not-found, unused-ignore]

PLUGINS = (
    *("qxcb", "qwayland", "qwindows", "qcocoa", "qoffscreen"),
    *("xdg-shell", "adwaita", "bradient", "qxdgdesktopportal"),
    *("composeplatforminputcontext", "ibusplatforminputcontext"),
    *("qsvg", "qjpeg", "qgif", "qwebp", "qtiff"),
)


def is_used(source: str, destination: str) -> bool:
    name = Path(source).name.removeprefix("lib")
    return "plugins" not in Path(destination).parts or name.startswith(PLUGINS)


hiddenimports, all_binaries, _translations = add_qt6_dependencies(__file__)
binaries = [binary for binary in all_binaries if is_used(*binary)]
