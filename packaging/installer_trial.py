"""Installs Flatfoot, upgrades it, takes a turn in its window with real keys, and uninstalls it. It runs on Windows."""

import ctypes
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from bundle import DIST, self_test, users_environment
from PySide6.QtGui import QGuiApplication

from flatfoot.commands.sample_fight import Sample
from flatfoot.fight.state import Fight
from flatfoot.storage.campaign import Campaign
from flatfoot.storage.errors import StorageError
from flatfoot.storage.paths import home, unused

assert sys.platform == "win32"
import winreg  # noqa: E402

UNINSTALL_KEY = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\Flatfoot"
PATIENCE = 120  # seconds
CONTROL, SPACE, KEY_UP, WM_CLOSE, WINDOWED = 0x11, 0x20, 2, 0x10, 2
user32 = ctypes.windll.user32


def main(setup: Path) -> None:
    if registry(UNINSTALL_KEY, "InstallLocation"):
        sys.exit(f"{setup} is built, but not tried: the trial would remove the Flatfoot that this account has.")
    shortcut = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Flatfoot.lnk")
    check("it installs", subprocess.call([setup, "/S"]) == 0)
    folder = Path(registry(UNINSTALL_KEY, "InstallLocation"))
    program = folder / "Flatfoot.exe"
    campaigns = [unused(place, "Installer's trial é") for place in (home(), folder)]
    try:
        for path in campaigns:
            with closing(Campaign(path, seed=1)) as campaign:
                campaign.perform(Sample())
        check("it is in the Start menu", shortcut.exists())
        check("it opens no console", subsystem(program) == WINDOWED)
        (older := folder / "_internal/of an older version.dll").touch()
        check("an upgrade leaves no older file", subprocess.call([setup, "/S"]) == 0 and not older.exists())
        play(campaigns[0], setup)
        self_test(program)
    finally:
        subprocess.call([folder / "Uninstall.exe", "/S"])  # it goes on in a copy of itself
        wait_for("it uninstalls", lambda: not registry(UNINSTALL_KEY, "InstallLocation"))
        left, kept = list(folder.glob("*")), [path for path in campaigns if path.exists()]
        for path in kept:
            path.unlink()
        with suppress(OSError):
            folder.rmdir()
    check("the campaigns are left alone", kept == campaigns)
    check("nothing else is left", left == campaigns[1:] and not shortcut.exists() and not open_command())


def play(path: Path, setup: Path) -> None:
    """Open the campaign by the command that a double click runs, which Wine's own Explorer would not look up."""
    before, scratch = stored_fight(path), tempfile.mkdtemp()
    command = open_command().replace("%1", str(path))
    with subprocess.Popen(command, env=users_environment() | {"FLATFOOT_HOME": scratch}) as program:
        try:
            wait_for("a campaign's file opens the window", lambda: window_of(program.pid))
            user32.SetForegroundWindow(window := window_of(program.pid))
            time.sleep(3)
            check("the window has the keyboard", user32.GetForegroundWindow() == window)
            press(SPACE)
            wait_for("Space passes the turn, and stores it", lambda: stored_fight(path) not in (None, before))
            check("an upgrade waits for the window to close", subprocess.call([setup, "/S"]) == 2)
            photograph(window, "installed-fight.png")
            press(CONTROL, ord("F"))
            time.sleep(20)
            photograph(window, "installed-forecast.png")
            user32.PostMessageW(window, WM_CLOSE, 0, 0)
            check(
                "it closes, with no error logged", not program.wait(PATIENCE) and not any(Path(scratch).glob("*.log"))
            )
        finally:
            program.kill()
    shutil.rmtree(scratch, ignore_errors=True)


def check(what: str, holds: object) -> None:
    print(f"{'ok     ' if holds else 'FAILED '} {what}", flush=True)
    if not holds:
        sys.exit(1)


def wait_for(what: str, holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not (held := holds()) and time.monotonic() < deadline:
        time.sleep(0.3)
    check(what, held)


def registry(key: str, name: str = "") -> str:
    with suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
        return str(winreg.QueryValueEx(opened, name)[0])
    return ""


def open_command() -> str:
    kind = registry(r"Software\Classes\.flatfoot")
    return kind and registry(rf"Software\Classes\{kind}\shell\open\command")


def subsystem(program: Path) -> int:
    """Return the field of a program's header that says whether Windows gives it a console."""
    header = program.read_bytes()
    return header[int.from_bytes(header[60:64], "little") + 92]


def stored_fight(path: Path) -> Fight | None:
    with suppress(StorageError), closing(Campaign(path, create=False, read_only=True)) as campaign:
        return campaign.fight
    return None


def window_of(process: int) -> int:
    window, owner = 0, ctypes.c_ulong()
    while window := user32.FindWindowExW(0, window, None, None):
        user32.GetWindowThreadProcessId(window, ctypes.byref(owner))
        if owner.value == process and user32.IsWindowVisible(window):
            return int(window)
    return 0


def press(*keys: int) -> None:
    for flag, order in ((0, keys), (KEY_UP, keys[::-1])):
        for key in order:
            user32.keybd_event(key, user32.MapVirtualKeyW(key, 0), flag, 0)
            time.sleep(0.2)


def photograph(window: int, name: str) -> None:
    _application = QGuiApplication.instance() or QGuiApplication([])
    QGuiApplication.primaryScreen().grabWindow(window).save(str(DIST / name))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
