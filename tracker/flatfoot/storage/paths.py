"""Where Flatfoot keeps things. FLATFOOT_HOME moves all of it, such as onto a memory stick."""

import os
from contextlib import suppress
from pathlib import Path

SUFFIX = ".flatfoot"


def home() -> Path:
    from platformdirs import user_data_path

    folder = Path(os.environ.get("FLATFOOT_HOME") or user_data_path("Flatfoot", appauthor=False))
    with suppress(OSError):  # whatever is then written there says why it cannot be
        folder.mkdir(parents=True, exist_ok=True)
    return folder.absolute()


def first_campaign() -> Path:
    return home() / f"Campaign{SUFFIX}"


def backup_folder() -> Path:
    return home() / "Backups"


def error_log() -> Path:
    return home() / "errors.log"


def unused(folder: Path, name: str) -> Path:
    """Return the path for a campaign file of this name, numbered if it is taken."""
    path, number = folder / f"{name}{SUFFIX}", 1
    while os.path.lexists(path):
        number += 1
        path = folder / f"{name} {number}{SUFFIX}"
    return path
