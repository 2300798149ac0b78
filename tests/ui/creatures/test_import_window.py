import json
from threading import Event

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from flatfoot.exchange import import_files
from flatfoot.exchange.import_plan import plan
from flatfoot.fight.state import Squad
from flatfoot.library.encounter import Encounter
from flatfoot.library.shelves import CREATURES
from flatfoot.rules.creatures.creature import Creature
from flatfoot_ui.creatures.export_dialogs import export_creatures, export_encounters
from flatfoot_ui.shell.save_file import FILTERS
from imported import IMPROVED_INITIATIVE
from window_driver import LEFT, PLAIN

IMP = json.dumps(IMPROVED_INITIATIVE)


def preview(gm):
    window = gm.window.tool_windows["import"]
    gm.watch(window.found)
    gm.qtbot.waitUntil(lambda: window.isActiveWindow() and bool(window.imported or window.error.text()))
    gm.qtbot.waitUntil(lambda: not window.intake.reader.job)
    return window


def paste(gm, text):
    QApplication.clipboard().setText(text)
    gm.qtbot.waitUntil(lambda: QApplication.activeWindow() is not None)
    return preview(gm.press("Ctrl+Shift+V"))


def drop(gm, *urls):
    data = QMimeData()
    data.setUrls(urls)
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(gm.window, kind(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, PLAIN))
    return preview(gm)


def column(window, n):
    return [window.found.index(row, n).data() for row in range(window.found.rowCount())]


def own(gm):
    return gm.session.library.all(CREATURES)


@pytest.fixture
def save_as(monkeypatch):
    return lambda path, picked="": monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), picked))


def test_a_paste_is_previewed_stored_and_undone_in_one_step(gm):
    window = paste(gm, IMP)
    assert window.format.text() == "Read as Improved Initiative"
    assert "Claw" in window.preview.block.toPlainText()
    assert not own(gm)
    gm.press("Ctrl+Return")
    assert own(gm)["bog imp"].hp == 9
    assert "import" not in gm.window.tool_windows
    gm.campaign.undo()
    assert not own(gm)


def test_what_differs_is_overwritten_only_with_a_tick(gm):
    gm.click(paste(gm, IMP).store)
    assert column(paste(gm, IMP), 2) == ["Already here"]
    window = paste(gm, IMP.replace('"9"', '"12"'))
    assert column(window, 2) == ["Differs: tick to overwrite"]
    assert not window.store.isEnabled()
    window.list.setFocus()
    gm.press("Space", "Return")
    assert own(gm)["bog imp"].hp == 12


def test_dropped_files_report_each_failure_and_what_was_not_understood(gm, tmp_path):
    files = {"imp.json": IMP, "notes.txt": "buy milk", "sheet.csv": "Name,AC,HP,Smell\n<b>Newt,high,3,bad\nEel,12,4,"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    window = drop(gm, *(QUrl.fromLocalFile(tmp_path / name) for name in files))
    assert column(window, 0) == ["notes.txt", "Bog Imp", "<b>Newt", "Eel"]
    assert "no known format" in window.preview.words.toPlainText()
    assert "Smell" in window.notes.text()
    gm.press("Down", "Down")
    assert "“high” was not read" in window.preview.words.toPlainText()
    gm.press("Space", "Return")
    assert set(own(gm)) == {"bog imp", "eel"}


def test_the_switch_makes_a_party(gm, tmp_path, monkeypatch):
    (tmp_path / "us.csv").write_text("Name,AC,HP\nFighter,18,40\nRogue,15,30")
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(tmp_path / "us.csv")], ""))
    window = preview(gm.press("Ctrl+I").click("Choose files…"))
    window.party.click()
    gm.click(window.store)
    assert (gm.order, own(gm)) == (["Fighter", "Rogue"], {})


def test_typed_text_is_read_and_nonsense_is_refused(gm):
    assert "no known format" in paste(gm, "buy milk").error.text()
    gm.press("Ctrl+A").type("Name,HP\nEel,4")
    window = gm.window.tool_windows["import"]
    gm.qtbot.waitUntil(window.store.isEnabled)
    assert (column(window, 0), window.error.text()) == (["Eel"], "")


def test_a_long_read_shows_progress_and_is_cancelled(gm, monkeypatch):
    stopped = Event()

    def endless(text, progress, **_):
        try:
            while not stopped.wait(0.005):
                progress(50, 200)
        finally:
            stopped.set()

    monkeypatch.setattr(import_files, "read_text", endless)
    QApplication.clipboard().setText(IMP)
    window = gm.press("Ctrl+Shift+V").window.tool_windows["import"]
    gm.qtbot.waitUntil(lambda: "50 of 200" in window.intake.count.text())
    gm.click("Cancel")
    assert stopped.wait(5)
    assert not window.store.isEnabled()


def test_the_campaign_exports_and_imports_again(open_window, tmp_path, save_as):
    gm = open_window("rules scaling; new Fighter pc class=fighter level=3 hp=30 armor=plate; wear Fighter 2")
    gm.click(paste(gm, IMP).store)
    save_as(tmp_path / "all")
    gm.window.menus.actions["export"].trigger()
    imported = import_files.read_path(tmp_path / "all.json")
    assert imported.rules == gm.fight.rules
    assert [item.status for item in plan(imported, gm.fight, gm.session.library).items] == ["same", "same"]


def test_creatures_and_encounters_export(gm, tmp_path, save_as):
    eel = Creature("Eel", hp=4)
    save_as(tmp_path / "eel", FILTERS[".md"])
    export_creatures(gm.window, [eel])
    assert (tmp_path / "eel.md").read_text().startswith("## Eel")
    save_as(tmp_path / "ford.json")
    export_encounters(gm.window, [ford := Encounter("Ford", squads=(Squad(eel, 2),))])
    assert import_files.read_path(tmp_path / "ford.json").encounters == [ford]


@pytest.mark.parametrize(("name", "cause"), [("missing/eel.json", "No such file"), ("Test.flatfoot", "open campaign")])
def test_a_failed_write_says_why(gm, tmp_path, save_as, name, cause):
    save_as(tmp_path / name)
    export_creatures(gm.window, [Creature("Eel")])
    assert cause in gm.told[-1]
