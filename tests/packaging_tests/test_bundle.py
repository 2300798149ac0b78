import os
import plistlib
import subprocess
import sys

import bundle
import bundle_macos
import bundle_windows
import pytest
from PySide6.QtGui import QImage
from wine import oldest_pins

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.mark.parametrize("name", ["icon.ico", "icon.icns"])
def test_the_icon_is_written_for_windows_and_macos(qapp, tmp_path, name):
    assert QImage(str(bundle.write_icon(tmp_path / name))).width() == 256


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are for Linux")
def test_the_menu_entry_points_at_the_bundle_wherever_it_is(tmp_path):
    folder = tmp_path / "my games"
    folder.mkdir()
    for file in (bundle.APP_ICON, bundle.HERE / "flatfoot.desktop", bundle.HERE / "add-to-menu"):
        (folder / file.name).write_bytes(file.read_bytes())
    subprocess.run(["sh", folder / "add-to-menu"], env={**os.environ, "XDG_DATA_HOME": str(tmp_path)}, check=True)
    entry = (tmp_path / "applications/flatfoot.desktop").read_text().splitlines()
    assert [line for line in entry if line.startswith("Exec=")] == [f'Exec="{folder}/flatfoot" %f']
    assert (tmp_path / "icons/hicolor/scalable/apps/flatfoot.svg").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="it makes a link")
def test_the_mac_app_knows_its_version_and_its_files_and_is_signed_after_that(tmp_path, monkeypatch):
    plist, ran = tmp_path / "Flatfoot.app/Contents/Info.plist", {}
    plist.parent.mkdir(parents=True)
    plist.write_bytes(plistlib.dumps({"CFBundleExecutable": "Flatfoot", "CFBundleShortVersionString": "0.0.0"}))
    monkeypatch.setattr("subprocess.run", lambda command, check: ran.update({command[0]: plist.read_bytes()}))
    bundle_macos.finish(plist.parents[1], "1.2.3")
    bundle_macos.disk_image(plist.parents[1], tmp_path / "Flatfoot.dmg", tmp_path / "image")
    signed = plistlib.loads(ran["codesign"])
    assert (signed["CFBundleExecutable"], signed["CFBundleShortVersionString"]) == ("Flatfoot", "1.2.3")
    [opened], [declared] = signed["CFBundleDocumentTypes"], signed["UTExportedTypeDeclarations"]
    assert opened["LSItemContentTypes"] == [declared["UTTypeIdentifier"]]
    assert declared["UTTypeTagSpecification"] == {"public.filename-extension": ["flatfoot"]}
    assert sorted(file.name for file in (tmp_path / "image").iterdir()) == ["Applications", "Flatfoot.app"]


def test_a_windows_bundle_may_neither_lack_a_library_nor_hold_one_of_wines(tmp_path, monkeypatch):
    needs = {"_sqlite3.pyd": ["kernel32.dll", "api-ms-win-crt-heap-l1-1-0.dll", "python3.dll", "sqlite3.dll"]}
    monkeypatch.setattr(bundle_windows, "imports", lambda file: needs.get(file.name, []))
    for name in ("_sqlite3.pyd", "Python3.dll", "icuuc.dll"):
        (tmp_path / name).write_bytes(b"MZ")
    (tmp_path / "msvcp140.dll").write_bytes(b"MZ".ljust(64) + b"Wine builtin DLL")
    assert [fault.partition(",")[0] for fault in bundle_windows.faults(tmp_path)] == [
        "_sqlite3.pyd needs sqlite3.dll",
        "icuuc.dll belongs to Wine.",
        "msvcp140.dll belongs to Wine.",
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
@pytest.mark.parametrize("script", ["echo '9 of 10 checks passed'; exit 1", "exit 0"])
def test_a_bundle_that_does_not_pass_its_self_test_ends_the_build(tmp_path, script):
    (program := tmp_path / "flatfoot").write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    with pytest.raises(SystemExit, match="failed its self-test"):
        bundle.self_test(program)


def test_wines_python_gets_the_pins_of_the_oldest_python():
    constraints = '# a==0\nnumpy==1; python_version < "3.15"\nnumpy==2; python_version >= "3.15"\nPy_Side==6.1\n'
    assert oldest_pins(constraints) == "numpy==1\nPy_Side==6.1\n"
