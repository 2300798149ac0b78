"""Whatever writes a file goes through one chooser, and has the same guards."""

import pytest
from PySide6.QtWidgets import QApplication, QFileDialog

from flatfoot.exchange import import_files
from flatfoot_ui.printing.encounter_sheet import sheet_html
from flatfoot_ui.rulebook.rule_editor import show_rule_editor


def export_rules(gm):
    show_rule_editor(gm.window)
    gm.click("Export…")


def save_handout(gm):
    act("handout")(gm)
    gm.click("Save as PDF…")


def act(name):
    return lambda gm: gm.window.menus.actions[name].trigger()


WRITERS = {
    "print": (act("print"), ".pdf"),
    "handout": (save_handout, ".pdf"),
    "export": (act("export"), ".json"),
    "log": (act("export-log"), ".md"),
    "rules": (export_rules, ".toml"),
}


@pytest.fixture
def gm(open_window):
    return open_window("new Fighter pc level=1 hp=9 armor=plate").press("Ctrl+Shift+E").type("Ford\n2 goblins\n")


@pytest.fixture
def save_as(monkeypatch):
    offered = []

    def answer(path):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *asked: (offered.append(asked[2]) or str(path), ""))
        return offered

    return answer


@pytest.mark.parametrize("name", WRITERS)
def test_no_campaign_is_written_over(gm, save_as, tmp_path, name):
    (other := tmp_path / "Other.flatfoot").write_bytes(b"another campaign")
    for path in (gm.campaign.store.path, other):
        before = path.read_bytes()
        save_as(path)
        WRITERS[name][0](gm)
        assert path.read_bytes() == before


@pytest.mark.parametrize("name", WRITERS)
def test_a_name_gets_its_suffix_and_the_folder_is_offered_again(gm, save_as, tmp_path, name):
    write, suffix = WRITERS[name]
    offered = save_as(tmp_path / "Night 1.2")
    write(gm)
    write(gm)
    assert (tmp_path / f"Night 1.2{suffix}").stat().st_size
    assert offered[1].startswith(str(tmp_path))


def choose(button, text):
    button.menu().aboutToShow.emit()
    next(action for action in button.menu().actions() if action.text().startswith(text)).trigger()
    QApplication.processEvents()


def test_each_export_in_preps_menus_writes_what_it_names(gm, save_as, tmp_path):
    view, path = gm.window.view, tmp_path / "out.json"

    def exported(button, text):
        choose(button, text)
        imported = import_files.read_path(path)
        return sorted(one.name for one in imported.encounters) or [one.creature.name for one in imported.creatures]

    save_as(path)
    gm.press("Ctrl+Shift+E").type("Mill\nogre\n")
    view.open_encounter.move("Act 1")
    assert exported(view.shelf.options, "Export…") == ["Mill"]
    assert exported(view.shelf.options, "Export all the") == ["Ford", "Mill"]
    assert exported(view.bestiary.tools.options, "Export Ogre") == ["Ogre"]
    gm.click_item(view.shelf.list, view.shelf.list.encounters.index(1))
    assert exported(view.shelf.options, "Export the folder") == ["Mill"]
    gm.click("Copy and edit").window.tool_windows["editor"].close()
    assert exported(view.bestiary.tools.options, "Export all your") == [view.bestiary.creature.name]


def test_the_sheet_has_each_ones_soak_die(open_window):
    gm = open_window("rules evasion; new Fighter pc hp=9 dex=10 armor=plate").press("F6").type("goblin\n")
    encounter = gm.window.view.open_encounter.encounter
    assert " / 1d8</td>" in sheet_html(encounter, gm.fight)
