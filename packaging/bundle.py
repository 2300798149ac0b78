"""Build the desktop bundle for this system, and an archive of it, in dist/. `run.py bundle` runs this."""

import platform
import shutil
import struct
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from bundle_licenses import write_licenses
from PySide6.QtGui import QGuiApplication

from flatfoot_ui.app.app_icon import APP_ICON, app_icon

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent / "build" / "bundle"
DIST = HERE.parent / "dist"
SYSTEM = platform.system()
NAME = "flatfoot" if SYSTEM == "Linux" else "Flatfoot"
FONTS = ("fontpkg_inter", "fontpkg_literata")
# Other libraries import these if they can, so PyInstaller would take them along. The phones use plain http.
UNUSED = ("PySide6.QtNetwork", "ssl", "_ssl", "readline", "tkinter", "setuptools", "pytest", "hypothesis", "mypy")


def main() -> None:
    folder = DIST / NAME
    shutil.rmtree(BUILD, ignore_errors=True)
    BUILD.mkdir(parents=True)
    freeze()
    if SYSTEM == "Darwin":
        # The .app has its own copy of the folder. The licences go beside it, since adding to it breaks its signature.
        shutil.rmtree(folder)
        folder.mkdir()
        shutil.move(DIST / f"{NAME}.app", folder)
    for translations in list(folder.glob("_internal/PySide6/**/translations")):
        shutil.rmtree(translations)
    if SYSTEM == "Linux":
        for file in (APP_ICON, HERE / "flatfoot.desktop", HERE / "add-to-menu"):
            shutil.copy(file, folder)
    write_licenses(folder / "licenses", libraries=folder / "_internal")
    print(f"Built {folder} and {archive(folder)}")


def freeze() -> None:
    options = [
        *("--onedir", "--windowed", "--noupx", "--noconfirm", "--log-level=WARN", f"--name={NAME}"),
        *(f"--distpath={DIST}", f"--workpath={BUILD}", f"--specpath={BUILD}"),
        f"--additional-hooks-dir={HERE / 'bundle_hooks'}",
        *(f"--collect-submodules={package}" for package in ("flatfoot", "flatfoot_ui", "flatfoot_data")),
        *(f"--collect-data={package}" for package in ("flatfoot_data", *FONTS)),
        "--copy-metadata=flatfoot",
        *(f"--exclude-module={module}" for module in UNUSED),
    ]
    if SYSTEM != "Linux":
        options.append(f"--icon={write_icon(BUILD / ('icon.ico' if SYSTEM == 'Windows' else 'icon.icns'))}")
    subprocess.run([sys.executable, "-P", "-m", "PyInstaller", *options, str(HERE / "bundle_main.py")], check=True)


def write_icon(path: Path) -> Path:
    _application = QGuiApplication.instance() or QGuiApplication([NAME, "-platform", "offscreen"])
    if not app_icon().pixmap(256).save(str(path), "ICO" if path.suffix == ".ico" else "PNG"):
        raise OSError(f"Qt could not write {path}")
    if path.suffix == ".icns":
        # Qt's own ICNS writer makes a table of contents that its reader calls corrupt. "ic08" is a 256-pixel PNG.
        png = path.read_bytes()
        path.write_bytes(struct.pack(">4sI4sI", b"icns", len(png) + 16, b"ic08", len(png) + 8) + png)
    return path


def archive(folder: Path) -> str:
    """A zip for Windows. Elsewhere a tar, which keeps links and the right to execute."""
    system = "macos" if SYSTEM == "Darwin" else SYSTEM
    name = f"flatfoot-{version('flatfoot')}-{system}-{platform.machine()}".lower()
    return shutil.make_archive(str(DIST / name), "zip" if SYSTEM == "Windows" else "gztar", DIST, folder.name)


if __name__ == "__main__":
    main()
