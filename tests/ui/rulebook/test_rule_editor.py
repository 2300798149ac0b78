import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from flatfoot.library.shelves import RULE_SETS
from flatfoot.rules.rule_options import applies, options, presets
from flatfoot.rules.ruleset import RuleSet

FIGHT = "new Fighter pc class=fighter level=5 hp=49 dex=10 con=16 armor=plate attack=longsword; add ogre"


@pytest.fixture
def gm(open_window):
    gm = open_window(FIGHT).press("Ctrl+R")
    gm.editor = gm.window.tool_windows["rules"]
    assert QTest.qWaitForWindowActive(gm.editor)
    return gm


def at(gm, control):
    (gm.editor.switches.controls[control] if isinstance(control, str) else control).setFocus()
    return gm


def example(gm, *keys):
    shown = gm.editor.example
    gm.qtbot.waitUntil(lambda: not shown.asker.busy, timeout=60_000)
    return [tuple(cell.text() for cell in shown.cells[key][1:]) for key in keys]


def choosing(monkeypatch, path):
    for chooser in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, chooser, lambda *_: (str(path), ""))


def test_each_preset_shows_just_the_switches_that_apply(gm):
    for preset in presets().values():
        assert gm.editor.rules == preset.rules
        shown = {key for key, control in gm.editor.switches.controls.items() if control.isVisible()}
        assert shown == {key for key in options() if applies(key, preset.rules)}
        gm.press("Down")
    assert not shown & {"surprise-ends", "size", "limit-heavy", "ladder", "ac-display"}


def test_a_draft_changes_nothing_until_it_is_used_in_one_step(gm):
    at(gm, "touch").press("Space")
    at(gm, "limit-heavy").press("Ctrl+A").type("12")
    at(gm, "light-cap").press("Home")
    assert gm.fight.rules == RuleSet()
    gm.press("Ctrl+Return")
    assert gm.fight.rules == RuleSet(touch=False, limit_heavy=12, light_cap="off")
    assert not gm.editor.isVisible()
    gm.qtbot.waitUntil(gm.window.isActiveWindow)
    gm.press("Ctrl+Z", "Ctrl+R")
    gm.qtbot.waitUntil(gm.editor.isActiveWindow)
    assert gm.fight.rules == gm.editor.rules == RuleSet()
    assert not gm.press("Esc").editor.isVisible()


def test_the_example_sets_the_draft_beside_the_rules_in_force(gm):
    at(gm, "system").press("Down")
    # Scaling DR: 10 + proficiency 3; 5 + plate's 8; hit die 6 + Con 3 + 4 levels. The ogre has +6.
    assert example(gm, "defense", "figure", "hp", "hit") == [
        ("AC 18", "Defense 13"),
        ("–", "Armor value 13"),
        ("49", "13"),
        ("45%", "70%"),
    ]
    gm.click("Advantage")
    assert example(gm, "hit") == [("70%", "91%")]
    assert gm.editor.grab()


def test_the_example_takes_anyone_in_the_bestiary(gm):
    at(gm, gm.editor.example.defender).press("Ctrl+A").type("zzzz\n")
    assert "no creature" in gm.editor.example.error.text()
    gm.editor.example.defender.setEditText("goblin")
    gm.type("\n")
    assert example(gm, "defense", "hp") == [("AC 15", "AC 15"), ("7", "7")]
    assert not gm.editor.example.error.isVisible()


def test_the_weapon_table_is_edited_by_rows(gm):
    gm.press("Down", "Down")
    at(gm, "weapon-vs-armor").press("Space", "Tab", "Up")
    assert gm.editor.rules.good_against == {"war pick": "medium"}
    gm.press("Tab", "Space")
    assert gm.editor.rules.good_against == {}
    gm.type("b")
    assert gm.editor.rules.good_against == {"battleaxe": "heavy"}
    assert gm.press("Tab") and QApplication.focusWidget() is gm.editor.switches.controls["firearms"]


def test_rule_sets_are_saved_replaced_and_deleted(gm):
    at(gm, "wear").press("Space")
    at(gm, gm.editor.name).type("house rules\n")
    assert "preset" in gm.editor.error.text()
    gm.press("Ctrl+A").type("<b>Ours\n")
    assert dict(gm.session.library.all(RULE_SETS)) == {"<b>Ours": RuleSet(wear=False)}
    assert gm.editor.start.currentText() == "<b>Ours"
    at(gm, "touch").press("Space").click("Replace")
    assert gm.session.library.all(RULE_SETS)["<b>Ours"] == RuleSet(wear=False, touch=False)
    gm.click(gm.editor.forget)
    assert not gm.session.library.all(RULE_SETS)
    assert gm.press("Ctrl+Z").session.library.all(RULE_SETS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_rule_file_goes_out_and_comes_back(gm, monkeypatch, tmp_path, encoding):
    choosing(monkeypatch, path := tmp_path / "Soaked.toml")
    gm.press("Down", "Down").click("Export…").press("Home")
    path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    gm.click("Import…")
    assert (gm.editor.rules, gm.editor.name.text()) == (presets()["evasion"].rules, "Soaked")


def test_a_rule_file_from_a_chat_is_read(gm, monkeypatch, tmp_path):
    choosing(monkeypatch, path := tmp_path / "Pasted.toml")
    path.write_text("```toml\nwear\u00a0= false\n```\n", encoding="utf-8")
    assert gm.click("Import…").editor.rules == RuleSet(wear=False)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b'crit = "triple"', "max+roll, double-dice"),
        (b"flat-foted = true", "flat-footed"),
        (b"limit-heavy = 0", "limit-heavy must be from 1"),
        (b"", "no settings"),
        pytest.param(b"#" * 2_000_001, "too large", id="too large"),
        (None, "Could not read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_rule_file_changes_nothing(gm, monkeypatch, tmp_path, content, said):
    choosing(monkeypatch, path := tmp_path / "Bad.toml")
    if content is not None:
        path.write_bytes(content)
    gm.click("Import…")
    assert said in gm.editor.error.text()
    assert gm.fight.rules == gm.editor.rules == RuleSet()


def test_undo_from_the_name_field_takes_the_rules_back(gm):
    at(gm, "wear").press("Space")
    at(gm, gm.editor.name).type("Ours\n").press("Ctrl+Return")
    assert not gm.fight.rules.wear
    assert gm.press("Ctrl+Z").fight.rules.wear
    assert gm.editor.name.text() == "Ours"


def test_rules_that_were_given_a_new_name_are_saved_as_they_are_used(gm):
    at(gm, "wear").press("Space")
    at(gm, gm.editor.name).type("Ours").press("Ctrl+Return")
    assert (gm.window.bar.rules.text(), dict(gm.session.library.all(RULE_SETS))) == ("Ours", {"Ours": gm.fight.rules})
    gm.session.undo()
    assert (gm.fight.rules.wear, dict(gm.session.library.all(RULE_SETS))) == (True, {})


@pytest.mark.parametrize("width", [800, 1230])
@pytest.mark.parametrize(
    ("key", "press"), [("size", "Space"), ("crit", "Down"), ("initiative", "Down"), ("wear-trigger", "Down")]
)
def test_a_change_moves_no_row(gm, width, key, press):
    def places():
        for _ in range(8):  # nested layouts settle one pass of the event loop at a time
            QTest.qWait(4)
        shown = {key: control for key, control in gm.editor.switches.controls.items() if control.isVisible()}
        return {key: control.mapTo(gm.editor, QPoint()) for key, control in shown.items()}

    gm.editor.resize(width, 690)
    at(gm, key)
    before = places()
    gm.press(press)
    assert gm.editor.rules != RuleSet()
    assert places() == before
