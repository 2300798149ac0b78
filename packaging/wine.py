"""A Windows Python under Debian's Wine, in build/wine, with a copy of the checkout on its drive C."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import system_packages
from environment import Environment, SetupError, say

LOADER = Path("/usr/lib/wine/wine64")
PYTHON = "3.11"  # 3.12 calls two functions that Wine 8 lacks
WINDOWS_ONLY = ("colorama", "pefile", "pywin32-ctypes")  # pip reads a requirement's marker for the host's system
STAND_INS = ("icu", "mscms", "bcryptprimitives")  # the starts of the names of what `_add_stand_ins` makes
NOT_COPIED = (".venv", ".git", "build", "dist", "compiled", "__pycache__", ".*_cache", ".hypothesis")
_COLOR_FUNCTIONS = ("GetColorProfileFromHandle", "CloseColorProfile", "WcsCreateIccProfile", "OpenColorProfileW")


class Wine:
    def __init__(self, host: Environment, display: str) -> None:
        self.host, self.folder = host, host.root / "build" / "wine"
        self.drive = self.folder / "prefix" / "drive_c"
        self.root = self.drive / "flatfoot"
        self._wheels = self.folder / "wheels"
        self._variables = {
            "PATH": os.defpath,
            "LANG": "C.UTF-8",
            "DISPLAY": display,
            "HOME": str(self.folder),  # or Wine would put its programs in the real desktop's menus
            "WINEPREFIX": str(self.drive.parent),
            "WINEDEBUG": "-all",
            # Without the debugger, a crash ends the program instead of waiting for ever.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe,winemenubuilder.exe=;ucrtbase,mscms=n,b",
            "WINEPATH": windows_path(self.folder / "python/Library/bin"),
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": f"file:///Z:{self._wheels.as_uri().removeprefix('file://')}",
        }

    def set_up(self, extra: str | None) -> None:
        self._download_wheels(extra)
        if not (ready := self.folder / "ready").exists():
            say("Setting up Wine and a Python for Windows.")
            self._conda("python", f"python={PYTHON}")
            self._conda("icu", "icu")
            if self._call(["wineboot", "--init"]) or self._call(["winecfg", "-v", "win10"]):
                raise SetupError(f"Wine did not start. To begin afresh, delete {self.folder}.")
            self._add_stand_ins()
            self._gather_licenses()
            ready.touch()
        self._copy_checkout()

    def launch(self, args: list[str]) -> int:
        """Run the launcher, as a GM on Windows would."""
        return self._call([str(self.folder / "python/python.exe"), "packaging/run.py", *args], self.root)

    def run(self, args: list[str]) -> int:
        """Run the Python of the copy's own environment."""
        return self._call([str(self.root / ".venv/Scripts/python.exe"), *args], self.root)

    def stop(self) -> None:
        """End whatever still runs in this prefix. Other Wine programs have servers of their own."""
        subprocess.run(["wineserver", "--kill"], env=self._variables, capture_output=True)

    def _call(self, command: list[str], folder: Path | None = None) -> int:
        # Pipes, because Wine 8 gives Python an invalid handle for a plain file.
        with subprocess.Popen(
            [str(LOADER), *command],
            cwd=folder,
            env=self._variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as wine:
            assert wine.stdin and wine.stdout
            wine.stdin.close()
            while output := os.read(wine.stdout.fileno(), 4096):
                sys.stdout.buffer.write(output)
                sys.stdout.flush()
        return wine.returncode

    def _download_wheels(self, extra: str | None) -> None:
        """Download with the host's pip, which has the host's settings for the network."""
        wanted = [name for group in filter(None, ("packages", extra)) for name in self.host.requirements(group)]
        pins = oldest_pins((self.host.root / "packaging/constraints.txt").read_text(encoding="utf-8"))
        done, asked = self._wheels / f"{extra}.done", json.dumps([wanted, pins])
        if done.exists() and done.read_text(encoding="utf-8") == asked:
            return
        say("Downloading the libraries for Windows.")
        self._wheels.mkdir(parents=True, exist_ok=True)
        (constraints := self.folder / "constraints.txt").write_text(pins, encoding="utf-8")
        target = ["--platform=win_amd64", f"--python-version={PYTHON}", "--only-binary=:all:"]
        self.host.pip("download", [f"--dest={self._wheels}", *target, "-c", str(constraints), *wanted, *WINDOWS_ONLY])
        done.write_text(asked, encoding="utf-8")

    def _conda(self, name: str, package: str) -> None:
        if not shutil.which("micromamba"):
            raise SetupError("The Python for Windows comes from conda-forge. Install micromamba, and run this again.")
        shutil.rmtree(self.folder / name, ignore_errors=True)
        source = ["--platform=win-64", "--override-channels", "--channel=conda-forge"]
        _tool(["micromamba", "create", "-qy", "-r", self.folder / "conda", "-p", self.folder / name, *source, package])

    def _add_stand_ins(self) -> None:
        """Give the prefix four things that Windows 10 has and Wine 8 lacks."""
        system = self.drive / "windows/system32"
        icu = sorted((self.folder / "icu/Library/bin").glob("icu[ud][ct][0-9]*.dll"))
        for file in (self.folder / "python/ucrtbase.dll", *icu):  # NumPy calls the real C runtime's crealf
            (system / file.name).unlink(missing_ok=True)
            shutil.copyfile(file, system / file.name)
        with zipfile.ZipFile(max(self._wheels.glob("pyside6_essentials*"))) as wheel:
            converters = sorted({name.decode() for name in re.findall(rb"ucnv_\w+", wheel.read("PySide6/Qt6Core.dll"))})
        numbered = icu[-1].stem  # such as icuuc78, whose functions end in _78
        self._library(system / "icuuc.dll", (f"{name} = {numbered}.{name}_{numbered[5:]}" for name in converters))
        self._library(system / "mscms.dll", (f"{name} = fail" for name in _COLOR_FUNCTIONS))  # or Qt finds no screen
        self._library(system / "bcryptprimitives.dll", ["ProcessPrng = advapi32.SystemFunction036"])  # for calamine

    def _library(self, path: Path, exports: Iterable[str]) -> None:
        """Link a DLL whose functions forward to another's, or to `fail`, which returns 0."""
        source, code, names = (self.folder / f"stand-in.{suffix}" for suffix in ("s", "o", "def"))
        source.write_text(".globl fail\nfail: xor %eax,%eax\nret\n", encoding="ascii")
        names.write_text("\n".join([f"LIBRARY {path.name}", "EXPORTS", *exports, ""]), encoding="ascii")
        path.unlink(missing_ok=True)
        _tool(["as", "-o", code, source])
        _tool(["objcopy", "-O", "pe-x86-64", code])
        _tool(["ld", "-m", "i386pep", "--shared", "-e", "0", "-o", path, code, names])

    def _gather_licenses(self) -> None:
        """Put the licences of Python's own libraries where `bundle_licenses` looks for them."""
        for record in (self.folder / "python/conda-meta").glob("*.json"):
            package = json.loads(record.read_text(encoding="utf-8"))
            if (texts := Path(package["extracted_package_dir"], "info/licenses")).is_dir():
                shutil.copytree(texts, self.folder / "python/licenses" / package["name"], dirs_exist_ok=True)

    def _copy_checkout(self) -> None:
        """Copy the source afresh. The copy keeps its own environment and compiled bestiary."""
        skipped = shutil.ignore_patterns(*NOT_COPIED)
        for folder, folders, files in os.walk(self.root):
            folders[:] = set(folders) - skipped(folder, folders)
            for name in files:
                Path(folder, name).unlink()
        shutil.copytree(self.host.root, self.root, ignore=skipped, dirs_exist_ok=True)


@contextmanager
def wine(host: Environment, extra: str | None) -> Iterator[Wine]:
    """Yield a Wine that is ready, on an X server of its own."""
    if sys.platform != "linux" or os.uname().machine != "x86_64" or not shutil.which("apt-get"):
        raise SetupError("This needs Windows itself, or Debian on x86-64 for Wine.")
    host.update()
    system_packages.provide(system_packages.WINE)
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout
        windows = Wine(host, f":{server.stdout.readline().strip()}")
        try:
            windows.set_up(extra)
            yield windows
        finally:
            windows.stop()
            server.terminate()


def oldest_pins(constraints: str) -> str:
    """Return the constraints for the oldest Python, which are the first of each name, without their markers."""
    pins: dict[str, str] = {}
    for name, release in re.findall(r"^([\w.-]+)==([^\s;]+)", constraints, re.MULTILINE):
        pins.setdefault(name, release)
    return "".join(f"{name}=={release}\n" for name, release in pins.items())


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def _tool(command: list[str | Path]) -> None:
    ran = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if ran.returncode:
        raise SetupError(f"{command[0]} failed:\n{ran.stdout}{ran.stderr}".rstrip())
