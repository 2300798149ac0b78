"""The systems for which the pinned libraries come ready-made, and what to tell the owner of any other."""

import platform
import sys
import sysconfig
from typing import NamedTuple

OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 15)
OLDEST_MACOS = (14,)
OLDEST_WINDOWS = (10, 0, 17763)  # version 1809
OLDEST_GLIBC = {"x86_64": (2, 34), "aarch64": (2, 39)}


class System(NamedTuple):
    name: str  # as in sys.platform
    release: tuple[int, ...]  # of macOS, Windows or glibc; empty for a Linux with another C library
    processor: str
    python: tuple[int, ...]
    bits: int = 64
    free_threaded: bool = False


def this_system() -> System:
    if sys.platform == "darwin":
        release = platform.mac_ver()[0]
    elif sys.platform == "win32":
        release = ".".join(map(str, sys.getwindowsversion()[:3]))
    else:
        library, release = platform.libc_ver()
        release = release if library == "glibc" else ""
    return System(
        sys.platform,
        tuple(int(part) for part in release.split(".") if part.isdecimal()),
        platform.machine() if sys.platform != "win32" else "",
        sys.version_info[:2],
        64 if sys.maxsize > 2**32 else 32,
        bool(sysconfig.get_config_var("Py_GIL_DISABLED")),
    )


def objection(system: System) -> str:
    """Return why Flatfoot cannot be installed on this system, or nothing if it can."""
    pythons = f"Python {dotted(OLDEST_PYTHON)} to {dotted(NEWEST_PYTHON)}"
    if system.python > NEWEST_PYTHON:
        return (
            f"Python {dotted(system.python)} is newer than Flatfoot's libraries, which need {pythons}. "
            "Install one of those beside it, and run this again with that."
        )
    if system.bits != 64 or system.free_threaded:
        kind = "free-threaded" if system.free_threaded else "32-bit"
        return f"This is a {kind} Python. Flatfoot needs the ordinary 64-bit build of {pythons}."
    if system.name == "darwin":
        # A Python that was built for an old macOS is told 10.16 by every newer one.
        too_old = system.release[:2] != (10, 16) and system.release < OLDEST_MACOS
        return _too_old(f"macOS {dotted(system.release)}", f"macOS {dotted(OLDEST_MACOS)}") if too_old else ""
    if system.name == "win32":
        too_old = system.release < OLDEST_WINDOWS
        return _too_old(f"Windows {dotted(system.release)}", "Windows 10 (version 1809)") if too_old else ""
    oldest = OLDEST_GLIBC.get(system.processor)
    if system.name != "linux" or not oldest or not system.release:
        return "Flatfoot runs on Windows, macOS, and Linux with glibc on x86-64 or 64-bit Arm. This is none of them."
    if system.release < oldest:
        example = "Ubuntu 22.04" if system.processor == "x86_64" else "Ubuntu 24.04"
        return _too_old(f"a Linux with glibc {dotted(system.release)}", f"glibc {dotted(oldest)} (as in {example})")
    return ""


def dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))


def _too_old(found: str, needed: str) -> str:
    return f"This system is too old for Flatfoot's window. It is {found}, and {needed} or newer is needed."
