"""Builds the Windows installer and tries it, on Windows or through Wine. `run.py installer` calls this."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from environment import Environment, SetupError, say
from wine import Wine, wine


def build(host: Environment) -> None:
    if sys.platform == "win32":
        compiler = nsis_on_windows()
        _build(host, [compiler])
    else:
        with wine(host, "bundle") as windows:
            _build(windows, ["makensis", "-XTarget amd64-unicode"])  # this Wine runs no 32-bit program
            (host.root / "dist").mkdir(exist_ok=True)
            for file in (windows.root / "dist").glob("*.*"):
                shutil.copy(file, host.root / "dist")
    say(f"The installer is in {host.root / 'dist'}.")


def _build(windows: Environment | Wine, makensis: list[str]) -> None:
    root = windows.root
    release = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    setup = f"flatfoot-{release}-windows-setup.exe"
    if windows.launch(["bundle"]):
        raise SetupError("The bundle could not be built.")
    say("Packing the installer.")
    names = {"VERSION": release, "ROOT": root, "BUNDLE": root / "dist/Flatfoot", "OUTPUT": root / "dist" / setup}
    defined = [f"-D{name}={value}" for name, value in names.items()]
    if subprocess.call([*makensis, "-V2", "-WX", *defined, str(root / "packaging/installer.nsi")]):
        raise SetupError("NSIS could not build the installer.")
    say("Trying the installer.")
    if windows.run(["packaging/installer_trial.py", f"dist/{setup}"]):
        raise SetupError("The installer failed its trial.")


def nsis_on_windows() -> str:
    def find() -> str | None:
        usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
        return shutil.which("makensis") or shutil.which("makensis", path=usual)

    if not find() and shutil.which("winget"):
        say("Installing NSIS, which packs the installer.")
        subprocess.call(["winget", "install", "--exact", "--id", "NSIS.NSIS"])
    if found := find():
        return found
    raise SetupError("The installer is packed by NSIS. Install NSIS 3, and run this again.")
