"""The checkout's virtual environment: what is in it, and bringing it up to date."""

import hashlib
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from supported import objection, this_system

PACKAGE_SOURCES = ("pyproject.toml", "packaging/constraints.txt")
CONTENT_SOURCES = (
    "packaging/content.py",
    "tracker/flatfoot/bestiary/**/*.py",
    "tracker/flatfoot/rules/**/*.py",
    "resources/flatfoot_data/rules/**/*.toml",
)
SOURCES = ("tracker", "ui", "resources")
COMPILED = "resources/flatfoot_data/compiled"
READY_MADE = ("--only-binary=:all:", "--constraint", "packaging/constraints.txt")  # so that nothing is compiled
PROGRESS = ("Collecting", "Downloading", "Installing collected", "Building editable")
NO_NETWORK = ("NewConnectionError", "ConnectTimeoutError", "ReadTimeoutError", "ProxyError")
NO_WHEEL = re.compile(r"No matching distribution found for (\S+)|\(constraint\) (\S+)")


class SetupError(Exception):
    """Set-up cannot go on. The message says what to do about it."""


def say(message: str) -> None:
    print(f"flatfoot: {message}", file=sys.stderr, flush=True)


class Environment:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.folder = root / ".venv"
        self.python = self.program("python")
        # Written only after an install has succeeded, so an interrupted one is simply done again.
        self._stamp = self.folder / "flatfoot-installed.json"

    def program(self, name: str) -> Path:
        return self.folder / (f"Scripts/{name}.exe" if sys.platform == "win32" else f"bin/{name}")

    def run(self, args: list[str]) -> int:
        """Run this environment's Python in the checkout, with its programs first on the path."""
        path = os.pathsep.join([str(self.python.parent), os.environ.get("PATH", os.defpath)])
        return subprocess.call([str(self.python), *args], cwd=self.root, env={**os.environ, "PATH": path})

    def launch(self, args: list[str]) -> int:
        return subprocess.call([sys.executable, str(self.root / "packaging/run.py"), *args])

    def has_worked(self) -> bool:
        return "content" in self._installed() and self.program("flatfoot").exists()

    def update(self, extra: str | None = None) -> None:
        """Install whatever is missing or stale. When nothing is, this starts no process and needs no network."""
        try:
            with self._lock():
                self._update(extra)
        except OSError as error:
            raise SetupError(f"Could not set up {self.folder}: {error}") from error

    def _update(self, extra: str | None) -> None:
        installed = self._installed()
        if not installed:
            if why := objection(this_system()):
                raise SetupError(why)
            self._create()
        packages = self._fingerprint(PACKAGE_SOURCES)
        for group in filter(None, ("packages", extra)):
            if installed.get(group) != packages:
                what = "libraries" if group == "packages" else f"{group} tools"
                say(f"Installing the {what}. This can take a minute.")
                self.pip("install", [*READY_MADE, *self.requirements(group)])
                installed[group] = packages
                self._stamp.write_text(json.dumps(installed), encoding="utf-8")
        # An editable install holds the checkout's path, so a moved checkout needs a new one.
        content = f"{self._fingerprint(PACKAGE_SOURCES + CONTENT_SOURCES)} {self.root}"
        built = self.program("flatfoot").exists() and any((self.root / COMPILED).glob("*"))
        if installed.get("content") != content or not built:
            say("Building the bestiary.")
            # The build tools are in the environment, so this step works offline.
            self.pip("install", ["--no-build-isolation", "--no-deps", "--no-index", "--editable", "."])
            # pip compiles no editable source, and without bytecode each launch takes twice as long.
            self._succeeds([str(self.python), "-m", "compileall", "-q", *(str(self.root / name) for name in SOURCES)])
            self._stamp.write_text(json.dumps({**installed, "content": content}), encoding="utf-8")

    def _installed(self) -> dict[str, str]:
        try:
            stamp = json.loads(self._stamp.read_text(encoding="utf-8"))
        except (OSError, ValueError):
            return {}
        return stamp if isinstance(stamp, dict) and self.python.exists() and self._has_its_libraries() else {}

    def _has_its_libraries(self) -> bool:
        """False once a system upgrade has turned the linked `python3` into another version."""
        name = self.python.resolve().name
        return not name.startswith("python3.") or (self.folder / "lib" / name).is_dir()

    def _fingerprint(self, patterns: Iterable[str]) -> str:
        digest = hashlib.sha256()
        for path in sorted(path for pattern in patterns for path in self.root.glob(pattern)):
            digest.update(path.relative_to(self.root).as_posix().encode() + b"\0" + path.read_bytes())
        return digest.hexdigest()

    def requirements(self, group: str) -> list[str]:
        import tomllib

        settings = tomllib.loads((self.root / "pyproject.toml").read_text(encoding="utf-8"))
        if group != "packages":
            return list(settings["project"]["optional-dependencies"][group])
        # hatchling asks for `editables` only in mid-build, which is too late without build isolation.
        return [*settings["project"]["dependencies"], *settings["build-system"]["requires"], "editables"]

    def _create(self) -> None:
        if self._succeeds([str(self.python), "-c", "import pip, sys; sys.exit(sys.version_info < (3, 11))"]):
            return
        say(f"{'Replacing the incomplete' if self.folder.exists() else 'Creating the'} environment in {self.folder}")
        if not self._succeeds([sys.executable, "-c", "import venv, ensurepip"]):
            raise SetupError(
                "This Python lacks its venv module. On Debian or Ubuntu, install it and run this again:\n"
                f"    sudo apt-get install python3.{sys.version_info.minor}-venv"
            )
        import venv

        try:
            venv.create(self.folder, clear=True, symlinks=sys.platform != "win32", with_pip=True)
        except subprocess.CalledProcessError as error:
            raise SetupError(f"Could not put pip into {self.folder}. Is the disk full?") from error

    def _succeeds(self, command: list[str]) -> bool:
        try:
            return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0
        except OSError:
            return False

    def pip(self, verb: str, args: list[str]) -> None:
        """Show pip's progress on stderr alone: stdin and stdout belong to `flatfoot play`."""
        options = ["--disable-pip-version-check", "--no-input", "--retries=1", "--progress-bar=off"]
        output = []
        with subprocess.Popen(
            [str(self.python), "-P", "-u", "-m", "pip", verb, *options, *args],
            cwd=self.root,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        ) as pip:
            for line in pip.stdout or ():
                output.append(line)
                if line.strip().startswith(PROGRESS):
                    print("  " + line.strip().partition(" (from")[0][:76], file=sys.stderr, flush=True)
        if pip.returncode:
            raise SetupError(explain_failure(output, self.folder))

    @contextmanager
    def _lock(self) -> Iterator[None]:
        """A second launch waits for the first one's install instead of spoiling it."""
        with (self.root / "pyproject.toml").open("rb") as file:
            if not try_lock(file):
                say("Waiting for another launch to finish setting up.")
                while not try_lock(file):
                    time.sleep(0.2)
            yield


def try_lock(file: BinaryIO) -> bool:
    """Return False if another process has the file's lock, which lasts until the file is closed."""
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(2**30)  # far past the end, since locked bytes cannot be read
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:
        pass  # Some network drives have no locks.
    return True


def explain_failure(output: list[str], folder: Path) -> str:
    if any(sign in line for line in output for sign in NO_NETWORK):
        return (
            "The libraries could not be downloaded. Check the network and run this again; "
            "once they are installed, Flatfoot needs none."
        )
    if found := NO_WHEEL.search("".join(output)):
        return (
            f"pip found no ready-made build of {found[1] or found[2]} for this Python on this system, and Flatfoot "
            f"compiles nothing. docs/install.md lists the systems that it runs on. pip said:\n"
            f"{''.join(output[-8:]).rstrip()}"
        )
    return (
        f"The install failed. pip said:\n{''.join(output[-40:]).rstrip()}\n"
        f"To start afresh, delete {folder} and run this again. No campaign is kept there."
    )
