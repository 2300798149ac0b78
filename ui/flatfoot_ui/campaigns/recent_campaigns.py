"""The campaigns opened lately, the last one first."""

from pathlib import Path

from PySide6.QtCore import QSettings

from flatfoot.storage.paths import home

KEPT = 10


def recent(settings: QSettings) -> list[Path]:
    return [home() / line for line in str(settings.value("recent", "")).split("\n") if line]


def remember(settings: QSettings, path: Path) -> None:
    _store(settings, [path, *(other for other in recent(settings) if other != path)])


def forget(settings: QSettings, path: Path) -> None:
    _store(settings, [other for other in recent(settings) if other != path])


def _store(settings: QSettings, paths: list[Path]) -> None:
    """Relative to the home folder where possible, so that one on a memory stick works under any drive letter."""
    folder = home()
    lines = (str(path.relative_to(folder) if path.is_relative_to(folder) else path) for path in paths[:KEPT])
    settings.setValue("recent", "\n".join(lines))
    settings.sync()  # or a crash would send the next launch to the wrong campaign
