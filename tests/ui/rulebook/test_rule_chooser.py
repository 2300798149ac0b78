import re

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from flatfoot.fight.change_rules import SetRules
from flatfoot.fight.command import StoreRecords
from flatfoot.library.shelves import RULE_SETS
from flatfoot.rules.rule_options import presets
from flatfoot.rules.ruleset import RuleSet
from flatfoot_ui.party.armor_panel import show_armor
from flatfoot_ui.rulebook.rule_chooser import RuleChooser

PARTY = "new Ann pc level=5 hp=40 dex=10 armor=splint; new Bo pc level=5 hp=30 dex=16 armor=padded"


def editor_of(gm):
    editor = gm.press("Ctrl+R").window.tool_windows["rules"]
    assert QTest.qWaitForWindowActive(editor)
    return editor


def shown(cards):
    return {key: card.isChecked() for key, card in cards.cards.items() if card.isVisible()}


def test_the_first_page_by_mouse(gm):
    page = gm.view.welcome.findChild(RuleChooser)
    assert shown(page.paces) == {"full": True, "hit": False, "struck": False}
    gm.qtbot.waitUntil(lambda: "Plate drops a step about" in page.paces.cards["hit"].meaning.text())
    gm.click("Fastest", "5e (2024)")
    assert gm.fight.rules == RuleSet(game_key="2024", wear_trigger="struck")
    gm.click("Evasion & Armor")
    assert shown(page.paces) == {"full": False, "hit": True}
    gm.click("B/X", "Slow, as in the source")
    assert gm.fight.rules == presets()["bx"].rules
    gm.click("None")
    assert (gm.fight.rules, shown(page.paces)) == (presets()["bx-plain"].rules, {})
    assert shown(gm.press("Ctrl+Z") and page.houses)["evasion"]


def test_no_choice_moves_the_cards_above_it(gm):
    card = gm.button("None")
    before = card.mapTo(gm.window, QPoint())
    gm.click(card)
    QTest.qWait(30)
    assert card.mapTo(gm.window, QPoint()) == before


def test_the_first_page_by_keys(gm):
    assert gm.press("Tab") and QApplication.focusWidget().accessibleName() == "5e (2014)"
    gm.press(*["Tab"] * 5, "Space", "Tab", "Tab", "Right", "Return")
    assert (gm.fight.rules.system, gm.fight.rules.wear_trigger) == ("scaling", "hit")


def test_the_sample_is_played_under_the_rules_that_were_chosen(gm):
    gm.click("Fast", "Try a sample fight")
    assert (gm.fight.round, gm.fight.rules) == (1, RuleSet(wear_trigger="hit"))
    assert gm.press("Ctrl+Z").order == []


def test_the_page_comes_back_with_the_partys_armors_and_keeps_custom_settings(open_window):
    gm = open_window(f"rules limit-heavy 3; {PARTY}")
    gm.window.menus.actions["choose-rules"].trigger()
    page = gm.window.tool_windows["choose-rules"].chooser
    gm.qtbot.waitUntil(lambda: bool(re.search("Splint drops .*; padded", page.paces.cards["full"].meaning.text())))
    assert not any(shown(page.houses).values())
    gm.click("Fast", "5e (2024)")
    assert gm.fight.rules == RuleSet(game_key="2024", wear_trigger="hit", limit_heavy=3)


def test_the_editor_offers_only_triggers_that_differ_and_gives_the_pace(open_window):
    editor = editor_of(open_window(PARTY))
    trigger, slow = editor.switches.controls["wear-trigger"], editor.switches.pace.text()
    trigger.setCurrentIndex(2)
    assert slow.startswith("Splint drops a step") and editor.switches.pace.text() != slow
    editor.switches.controls["touch"].setChecked(False)
    assert (trigger.count(), trigger.currentData()) == (2, "hit")


def test_the_armor_panel_gives_the_pace(open_window):
    gm = open_window(PARTY).pick("Bo")
    show_armor(gm.window)
    assert gm.window.panel.pace.text().startswith("Padded drops a step about every")
    assert "level 5" in gm.window.panel.pace.toolTip()


@pytest.mark.parametrize("key", ["crit", "initiative", "wear-trigger", "size", "surprise-ends"])
def test_a_change_moves_no_row_of_the_editor(open_window, key):
    gm = open_window(PARTY)
    editor = editor_of(gm)
    controls = editor.switches.controls

    def places():
        for _ in range(8):  # nested layouts settle one pass of the event loop at a time
            QTest.qWait(4)
        return {name: c.mapTo(editor.switches, QPoint()) for name, c in controls.items() if c.isVisible()}

    before = places()
    controls[key].setFocus()
    gm.press("Space" if key == "size" else "Down")
    assert editor.rules != RuleSet()
    assert places() == before


def test_using_an_edited_saved_rule_set_saves_it(open_window):
    gm, ours = open_window(PARTY), RuleSet(wear=False)
    gm.session.perform(StoreRecords("saving", {(RULE_SETS.kind, "Ours"): ours}))
    gm.session.perform(SetRules(ours))
    editor = editor_of(gm)
    editor.switches.controls["touch"].setChecked(False)
    gm.click("Save and use")
    edited = RuleSet(wear=False, touch=False)
    assert (gm.window.bar.rules.text(), gm.session.library.all(RULE_SETS)["Ours"]) == ("Ours", edited)

    gm.session.perform(SetRules(RuleSet()))
    gm.qtbot.waitUntil(gm.window.isActiveWindow)
    editor_of(gm).switches.controls["size"].setChecked(False)
    gm.click("Use these rules")
    assert gm.session.library.all(RULE_SETS)["Ours"] == edited
