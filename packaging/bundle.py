"""Build the desktop bundle for this system in dist/, run its self-test, and pack it. `run.py bundle` runs this."""

import os
import platform
import shutil
import struct
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import bundle_macos
import bundle_windows
from bundle_licenses import write_licenses
from PySide6.QtGui import QGuiApplication, QImage, QPainter

from flatfoot_ui.app.app_icon import APP_ICON, app_icon
from flatfoot_ui.theme.colors import LIGHT

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent / "build" / "bundle"
DIST = HERE.parent / "dist"
SYSTEM = platform.system()
NAME = "flatfoot" if SYSTEM == "Linux" else "Flatfoot"
FONTS = ("fontpkg_inter", "fontpkg_literata")
# Other libraries import these if they can, so PyInstaller would take them along. The phones use plain http.
UNUSED = ("PySide6.QtNetwork", "ssl", "_ssl", "readline", "tkinter", "setuptools", "pytest", "hypothesis", "mypy")
# Through these a bundle could find, on the machine that built it, a library that it lacks.
SEARCH_PATHS = ("PATH", "WINEPATH", "PYTHON", "LD_LIBRARY_PATH", "DYLD_", "QT_PLUGIN_PATH")


def main() -> None:
    folder, release = DIST / NAME, version("flatfoot")
    shutil.rmtree(BUILD, ignore_errors=True)
    BUILD.mkdir(parents=True)
    freeze(release)
    for translations in list(folder.glob("_internal/PySide6/**/translations")):
        shutil.rmtree(translations)
    system = "macos" if SYSTEM == "Darwin" else SYSTEM
    stem = str(DIST / f"flatfoot-{release}-{system}-{platform.machine()}".lower())
    if SYSTEM == "Darwin":
        app = DIST / f"{NAME}.app"
        write_licenses(app / "Contents/Resources/licenses", libraries=folder / "_internal")
        shutil.rmtree(folder)  # the app has its own copy
        bundle_macos.finish(app, release)
        self_test(app / "Contents/MacOS" / NAME)
        print(f"Built {bundle_macos.disk_image(app, Path(f'{stem}.dmg'), BUILD / 'image')}")
        return
    write_licenses(folder / "licenses", libraries=folder / "_internal")
    if SYSTEM == "Windows":
        bundle_windows.finish(folder)
    else:
        for file in (APP_ICON, HERE / "flatfoot.desktop", HERE / "add-to-menu"):
            shutil.copy(file, folder)
    self_test(folder / (f"{NAME}.exe" if SYSTEM == "Windows" else NAME))
    # A tar keeps links and the right to execute.
    print(f"Built {folder} and {shutil.make_archive(stem, 'zip' if SYSTEM == 'Windows' else 'gztar', DIST, NAME)}")


def freeze(release: str) -> None:
    options = [
        *("--onedir", "--windowed", "--noupx", "--noconfirm", "--log-level=WARN", f"--name={NAME}"),
        *(f"--distpath={DIST}", f"--workpath={BUILD}", f"--specpath={BUILD}"),
        f"--additional-hooks-dir={HERE / 'bundle_hooks'}",
        *(f"--collect-submodules={package}" for package in ("flatfoot", "flatfoot_ui", "flatfoot_data")),
        *(f"--collect-data={package}" for package in ("flatfoot_data", *FONTS)),
        "--copy-metadata=flatfoot",
        *(f"--exclude-module={module}" for module in UNUSED),
    ]
    if SYSTEM == "Darwin":
        options.append(f"--icon={write_icon(BUILD / bundle_macos.ICON)}")
    elif SYSTEM == "Windows":
        options.append(f"--icon={write_icon(BUILD / 'icon.ico')}")
        options.append(f"--version-file={bundle_windows.write_version(BUILD / 'version.txt', release)}")
        write_installers_picture(BUILD / "installer.bmp")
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


def write_installers_picture(path: Path) -> None:
    """Write the strip at the left of the installer's first and last page."""
    strip = QImage(328, 628, QImage.Format.Format_RGB888)
    strip.fill(LIGHT.page)
    with QPainter(strip) as painter:
        app_icon().paint(painter, 52, 100, 224, 224)
    strip.save(str(path))


def users_environment() -> dict[str, str]:
    """Return this environment as it would be on a computer that has no Python."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(SEARCH_PATHS)}
    kept["PATH"] = rf"{kept['SYSTEMROOT']}\System32" if SYSTEM == "Windows" else os.defpath
    if SYSTEM == "Linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(kept):
        kept["QT_QPA_PLATFORM"] = "offscreen"
    return kept


def self_test(program: Path) -> None:
    # A Windows program without a console prints only into a pipe. The time limit ends a dialog that nobody will click.
    ran = subprocess.run([program, "self-test"], env=users_environment(), input=b"", capture_output=True, timeout=600)
    print((ran.stdout + ran.stderr).decode("ascii", "backslashreplace").replace("\r", ""), end="", flush=True)
    if ran.returncode or b"checks passed" not in ran.stdout:
        sys.exit(f"{program} failed its self-test.")


if __name__ == "__main__":
    main()
