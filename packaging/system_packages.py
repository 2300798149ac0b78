"""What Qt and the tests need from a Linux system, and how to get it. Elsewhere Qt's wheels hold everything."""

import ctypes
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from environment import SetupError, say


class Need(NamedTuple):
    """A shared library, a program or a font file, and the package that has it in each family of systems."""

    file: str
    debian: str
    arch: str
    rpm: str = ""
    other_name: str = ""  # of the program, on some systems

    def is_present(self) -> bool:
        if self.rpm.startswith("font("):
            return any(Path("/usr/share/fonts").rglob(self.file))
        if ".so" not in self.file:
            return any(shutil.which(name) for name in (self.file, self.other_name) if name)
        try:
            ctypes.CDLL(self.file)
        except OSError:
            return False
        return True

    def package(self, installer: str) -> str:
        if installer == "apt-get":
            return self.debian
        if installer == "pacman":
            return self.arch
        # dnf and zypper find a package by a library that it provides.
        return self.rpm or f"{self.file}()(64bit)"


WINDOW = (
    Need("libEGL.so.1", "libegl1", "libglvnd"),
    Need("libGL.so.1", "libgl1", "libglvnd"),
    Need("libX11.so.6", "libx11-6", "libx11"),
    Need("libX11-xcb.so.1", "libx11-xcb1", "libx11"),
    Need("libdbus-1.so.3", "libdbus-1-3", "dbus"),
    Need("libfontconfig.so.1", "libfontconfig1", "fontconfig"),
    Need("libgthread-2.0.so.0", "libglib2.0-0", "glib2"),
    Need("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor"),
    Need("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm"),
    Need("libxcb-image.so.0", "libxcb-image0", "xcb-util-image"),
    Need("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms"),
    Need("libxcb-randr.so.0", "libxcb-randr0", "libxcb"),
    Need("libxcb-render-util.so.0", "libxcb-render-util0", "xcb-util-renderutil"),
    Need("libxcb-shape.so.0", "libxcb-shape0", "libxcb"),
    Need("libxcb-sync.so.1", "libxcb-sync1", "libxcb"),
    Need("libxcb-xfixes.so.0", "libxcb-xfixes0", "libxcb"),
    Need("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11"),
    Need("libzstd.so.1", "libzstd1", "zstd"),
)
XVFB = Need("Xvfb", "xvfb", "xorg-server-xvfb", "/usr/bin/Xvfb")
TESTS = (
    XVFB,
    Need("setxkbmap", "x11-xkb-utils", "xorg-setxkbmap", "/usr/bin/setxkbmap"),
    Need("chromium", "chromium", "chromium", "chromium", "chromium-browser"),
    Need("xauth", "xauth", "xorg-xauth", "/usr/bin/xauth"),
    Need("xdotool", "xdotool", "xdotool", "xdotool"),
    Need("DejaVuSans.ttf", "fonts-dejavu-core", "ttf-dejavu", "font(dejavusans)"),
)
BUNDLE = (Need("objdump", "binutils", "binutils", "binutils"),)
WINE = (
    *BUNDLE,
    XVFB,
    Need("/usr/lib/wine/wine64", "wine64", ""),
    Need("wineserver", "wine", ""),
    Need("makensis", "nsis", ""),
)
INSTALLERS = {
    "apt-get": ["install", "-y", "--no-install-recommends"],
    "dnf": ["install", "-y"],
    "zypper": ["--non-interactive", "install"],
    "pacman": ["-S", "--needed", "--noconfirm"],
}


def provide(needs: Sequence[Need], required: bool = True) -> None:
    """Install what is missing if that takes no password, and otherwise name the command that does."""
    missing = [need for need in needs if not need.is_present()] if sys.platform == "linux" else []
    if not missing:
        return
    command = install_command(missing)
    if command and (prefix := as_root()) is not None:
        say(f"Installing system packages: {shlex.join(prefix + command)}")
        install(prefix, command)
        missing = [need for need in missing if not need.is_present()]
        if not missing:
            return
    message = f"This system lacks {', '.join(need.file for need in missing)}. "
    if command:
        message += f"To install what is missing, run:\n    sudo {shlex.join(command)}"
    else:
        message += "Install what is missing with its package manager, and run this again."
    if required:
        raise SetupError(message)
    say(message)


def install_command(missing: Sequence[Need]) -> list[str] | None:
    for installer, options in INSTALLERS.items():
        if shutil.which(installer):
            return [installer, *options, *sorted({need.package(installer) for need in missing})]
    return None


def as_root() -> list[str] | None:
    """What to put before a command to run it as root, or None if that would take a password."""
    if sys.platform != "win32" and os.geteuid() == 0:
        return []
    if shutil.which("sudo") and subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode == 0:
        return ["sudo", "-n"]
    return None


def install(prefix: list[str], command: list[str]) -> None:
    # A new Debian system has no package lists yet.
    steps = [["apt-get", "update"], command] if command[0] == "apt-get" else [command]
    quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    for step in steps:
        subprocess.run(prefix + step, stdin=subprocess.DEVNULL, stdout=sys.stderr, env=quiet)
