"""The Windows bundle's version record, and a check that it holds all that Windows lacks and nothing of Wine's."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from wine import STAND_INS

# Windows 10 always loads its own C runtime, so a copy of it is dead weight.
C_RUNTIME = re.compile(r"(api-ms-win-.*|ucrtbase)\.dll")
# Every Windows since 10 (1809) has these. Wine has others too, such as msvcp140, and would hide that they are missing.
IN_WINDOWS = frozenset(
    f"{name}.dll"
    for name in re.findall(
        r"\w+",
        """
        advapi32 authz bcrypt bcryptprimitives comctl32 comdlg32 crypt32 d2d1 d3d9 d3d11 d3d12 dwmapi dwrite dxgi
        gdi32 icuuc imm32 iphlpapi kernel32 mpr mscms msvcrt netapi32 ntdll ole32 oleaut32 propsys rpcrt4 setupapi
        shcore shell32 shlwapi uiautomationcore user32 userenv uxtheme version winmm ws2_32 wtsapi32
        """,
    )
)
WINES_MARK = re.compile(rb"Wine (builtin|placeholder) DLL")


def write_version(path: Path, release: str) -> Path:
    """Write what Explorer and the firewall's question show of the program, in PyInstaller's notation."""
    numbers = (*map(int, release.split(".")), 0)
    names = {"FileDescription": "Flatfoot", "ProductName": "Flatfoot", "ProductVersion": release}
    strings = ", ".join(f"StringStruct({key!r}, {value!r})" for key, value in names.items())
    path.write_text(
        f"VSVersionInfo(ffi=FixedFileInfo(filevers={numbers}, prodvers={numbers}), kids=["
        f"StringFileInfo([StringTable('040904B0', [{strings}])]), "
        "VarFileInfo([VarStruct('Translation', [1033, 1200])])])",
        encoding="utf-8",
    )
    return path


def finish(folder: Path) -> None:
    for file in list(folder.rglob("*.dll")):
        # Widgets need no software OpenGL, which is 20 MB.
        if C_RUNTIME.fullmatch(file.name.lower()) or file.name == "opengl32sw.dll":
            file.unlink()
    if found := list(faults(folder)):
        sys.exit("\n".join(["The bundle would not be right on Windows:", *found]))


def faults(folder: Path) -> Iterator[str]:
    binaries = sorted(file for file in folder.rglob("*") if file.suffix.lower() in (".dll", ".pyd", ".exe"))
    at_hand = IN_WINDOWS | {file.name.lower() for file in binaries}
    for file in binaries:
        if file.name.lower().startswith(STAND_INS) or WINES_MARK.search(file.read_bytes(), 0, 128):
            yield f"{file.name} belongs to Wine."
        for name in imports(file):
            if name not in at_hand and not C_RUNTIME.fullmatch(name):
                yield f"{file.name} needs {name}, which is neither in the bundle nor known to be in Windows."


def imports(file: Path) -> list[str]:
    import pefile  # type: ignore[import-untyped, import-not-found, unused-ignore]

    with pefile.PE(str(file), fast_load=True) as program:
        program.parse_data_directories(
            [pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]], import_dllnames_only=True
        )
        return [entry.dll.decode().lower() for entry in getattr(program, "DIRECTORY_ENTRY_IMPORT", ())]
