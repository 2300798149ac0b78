"""What Windows makes of files: the names that it keeps for itself, and its errors in words for the GM."""

import os
import re
import sys

HELD_OPEN = "another program or another Flatfoot window has it open, so close it there"
_DEVICE = re.compile(r"(CON|PRN|AUX|NUL|(COM|LPT)[0-9¹²³]) *(\..*)?", re.IGNORECASE)


def is_device_name(name: str) -> bool:
    """Return whether Windows would take a file of this name, with any suffix, for a device."""
    return bool(_DEVICE.fullmatch(name))


def is_held_open(error: OSError) -> bool:
    """Return whether Windows refused because the file is in use. It says the same of one that is read-only."""
    file = error.filename2 or error.filename
    return isinstance(error, PermissionError) and bool(file) and may_be_held_open(file)


def may_be_held_open(file: str | os.PathLike[str]) -> bool:
    return sys.platform == "win32" and os.path.isfile(file) and os.access(file, os.W_OK)  # noqa: PTH113


def reason(error: OSError) -> str:
    return HELD_OPEN if is_held_open(error) else error.strerror or str(error)
