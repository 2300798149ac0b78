"""The licences of everything that a desktop bundle holds."""

import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement

HERE = Path(__file__).resolve().parent
NOTICE = """\
Flatfoot's code is under the MIT licence, in flatfoot/. Its creatures and spells are under CC BY 4.0 and CC BY-SA 4.0,
and are credited in the program's About box. Every other folder here has the licence of something in this bundle.

Qt, PySide6 and Shiboken are used unmodified under the GNU LGPL 3.0 (LGPL-3.0.txt, which adds to GPL-3.0.txt). They are
separate shared libraries, which you may replace. Their source code is at https://download.qt.io/official_releases/.
Qt holds other libraries, whose notices are in inside-qt/; the full list is at
https://doc.qt.io/qt-6/licenses-used-in-qt.html. This software is based in part on the work of the FreeType Team
(https://freetype.org) and of the Independent JPEG Group.

The fonts Inter and Literata are used unmodified under the SIL Open Font License 1.1, in fontpkg-inter/ and
fontpkg-literata/.

"""


def write_licenses(folder: Path, libraries: Path) -> None:
    # These texts are kept in the repository because the wheels of Qt and Lucide come without them.
    shutil.copytree(HERE / "licenses", folder)
    # PyInstaller's loader is in the executable. Its own dependencies are not.
    held = {**with_dependencies("flatfoot"), "pyinstaller": distribution("pyinstaller")}
    for name, package in held.items():
        for file in package.files or ():
            if file.parts[0].endswith(".dist-info") and is_license(file.as_posix()):
                copy(Path(file.locate()), folder.joinpath(name, *file.parts[1:]))
    if (gathered := Path(sys.base_prefix, "licenses")).is_dir():  # by wine.py
        shutil.copytree(gathered, folder / "python")
    for home in (sysconfig.get_path("stdlib"), sys.base_prefix):
        if (text := Path(home, "LICENSE.txt")).exists():
            copy(text, folder / "python" / text.name)
    for name in debian_packages(libraries):
        if (text := Path("/usr/share/doc", name, "copyright")).exists():
            copy(text, folder / "system" / f"{name}.txt")
    versions = [f"{name} {package.version}\n" for name, package in sorted(held.items())]
    (folder / "README.txt").write_text(f"{NOTICE}python {sys.version.split()[0]}\n{''.join(versions)}", "utf-8")


def with_dependencies(name: str) -> dict[str, Distribution]:
    package = distribution(name)
    found = {package.name.lower(): package}
    for requirement in map(Requirement, package.requires or ()):
        if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
            found |= with_dependencies(requirement.name)
    return found


def is_license(path: str) -> bool:
    return any(word in path.lower() for word in ("licen", "copying", "notice"))


def debian_packages(libraries: Path) -> set[str]:
    """The packages from which PyInstaller copied system libraries."""
    patterns = [f"*/{library.name}" for library in libraries.glob("lib*.so*") if not library.is_symlink()]
    if not patterns or not shutil.which("dpkg-query"):
        return set()
    owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
    return {line.partition(":")[0] for line in owners.splitlines()}


def copy(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, destination)
