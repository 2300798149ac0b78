import pytest
from PySide6.QtWidgets import QApplication, QFileDialog

from flatfoot.commands.parser import parse
from flatfoot.fight.change_rules import SetRules
from flatfoot.fight.command import StoreRecords
from flatfoot.library.shelves import CREATURES, ENCOUNTERS, PARKED
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.ruleset import RuleSet
from flatfoot.views.statblock.block_parts import Link
from flatfoot_ui.printing.encounter_sheet import sheet_html, stat_blocks
from flatfoot_ui.statblock.lookup_panel import LookupPanel

PARTY = "rules house; new Rogue pc level=1 hp=9 perception=15; new Fighter pc level=1 hp=90 armor=plate wis=12"
BRUTE = """Bog Brute
Large giant, neutral
Armor Class 12 (natural armor)
Hit Points 30 (4d10 + 8)
Speed 30 ft.
STR DEX CON INT WIS CHA
18 (+4) 10 (+0) 14 (+2) 6 (-2) 10 (+0) 6 (-2)
Challenge 1 (200 XP)
Actions
Club. Melee Weapon Attack: +6 to hit, reach 5 ft., one target. Hit: 8 (1d8 + 4) bludgeoning damage.
"""


@pytest.fixture
def prep(open_window):
    def open_it(script=PARTY):
        gm = open_window(script).press("F6")
        gm.watch(gm.window.view.shelf.list.encounters)
        gm.qtbot.waitUntil(lambda: gm.window.view.open_encounter.stocked)
        return gm, gm.window.view

    return open_it


def choose(button, text):
    menu = button.menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text().startswith(text)).trigger()
    QApplication.processEvents()


def listed(view):
    model = view.shelf.list.encounters
    return [model.index(n).data() for n in range(model.rowCount())]


def squads(view):
    return [[(squad.creature.name, squad.count) for squad in group] for group in view.open_encounter.encounter.groups]


def found(view):
    return [entry.name for entry in view.bestiary.found.creatures.entries]


def test_a_pasted_creature_wears_armor_that_is_still_worn_in_the_next_encounter(prep):
    gm, view = prep()
    QApplication.clipboard().setText(BRUTE)
    importing = gm.press("Ctrl+Shift+V").window.tool_windows["import"]
    gm.qtbot.waitUntil(importing.store.isEnabled)
    gm.click(importing.store).window.activateWindow()
    gm.qtbot.waitUntil(gm.window.isActiveWindow)
    assert view.bestiary.creature.name == "Bog Brute"
    gm.click("New encounter").type("The bog\nbog brute\n").click("Run this fight")
    gm.type("/init bog 20 fighter 5 rogue 4\n").press("Esc", "Space")
    gm.dice(19, 8).pick("Fighter").use("Club")
    assert gm.who("Fighter").marks == 1
    gm.press("Ctrl+E", "F6").click("New encounter").type("The ford\n2 wolves\n")
    assert "plate 1/8" in view.editor.members[1].line.text()
    gm.click("Run this fight")
    assert gm.order == ["Rogue", "Fighter", "Wolf 1", "Wolf 2"]
    assert (gm.who("Fighter").marks, gm.who("Fighter").lost > 0) == (1, True)


def test_typing_builds_an_encounter_that_is_rated_and_undone(prep):
    gm, view = prep()
    gm.type("2 gobln\n")
    assert view.verdict.gauge.line.text() == "Deadly · 100 XP, adjusted to 200"
    gm.window.session.perform(SetRules(RuleSet(difficulty="2024")))
    assert view.verdict.gauge.line.text() == "Low · 100 of 100 XP"
    gm.type("goblin\n")
    assert (squads(view), view.verdict.gauge.line.text()) == ([[("Goblin", 3)]], "Moderate · 150 of 150 XP")
    gm.click("Rogue is present")
    assert (gm.who("Rogue").away, view.verdict.gauge.line.text()) == ("absent", "Beyond high · 150 of 100 XP")
    gm.click("Count of Goblin: less")
    assert squads(view) == [[("Goblin", 2)]]
    gm.press("Ctrl+Z")
    assert squads(view) == [[("Goblin", 3)]]


def test_squads_waves_and_notes_reach_the_fight(prep):
    gm, view = prep()
    gm.type("3 goblins\n")
    choose(gm.button("Options of Goblin"), "Split one off")
    lone = view.editor.groups[0].rows[1]
    choose(lone.options, "Seen under an alias")
    gm.type("Shape")
    choose(lone.options, "Concealed")
    gm.click("Add a wave").type("ogre\n").click(*["Round of Reinforcements: more"] * 2, "Fighter is surprised")
    view.editor.notes.setFocus()
    gm.type("They flee <east>").click("Run this fight")
    assert gm.window.view is gm.view
    assert gm.order[2:] == ["Goblin 1", "Goblin 2", "Goblin A"]
    assert (gm.who("Goblin A").alias, gm.who("Fighter").surprised, gm.fight.waves[0].round) == ("Shape", 1, 2)
    assert "They flee <east>" in gm.log
    assert gm.press("Ctrl+Z").order == ["Rogue", "Fighter"]


def test_an_encounter_is_marked_as_played_by_its_fight_and_the_mark_comes_off(prep):
    gm, view = prep()
    gm.press("Ctrl+Shift+E").type("Ford\nwolf\n").click("Run this fight")
    gm.session.perform(parse("start", gm.fight, gm.campaign.library), "program")
    gm.session.perform(parse("end", gm.fight, gm.campaign.library))
    gm.press("Esc", "F6")
    assert view.open_encounter.is_played(view.open_encounter.key)
    choose(view.shelf.options, "Mark as not played")
    assert not view.open_encounter.is_played(view.open_encounter.key)


def test_encounters_are_filed_duplicated_searched_and_deleted(prep):
    gm, view = prep()
    gm.press("Ctrl+Shift+E").type("Ford\nwolf\n")
    choose(view.shelf.options, "Move to a folder")
    gm.type("Road\n")
    choose(view.shelf.options, "Duplicate")
    gm.click("New encounter").type("Cellar\n")
    assert listed(view) == ["Road", "Cellar", "Ford", "Ford 2"]
    gm.click(view.shelf.search).type("wolf\n")
    assert (listed(view), view.name.text()) == (["Road", "Ford", "Ford 2"], "Ford")
    view.shelf.search.clear()
    view.shelf.list.setFocus()
    gm.press("Delete")
    assert (listed(view), view.name.text()) == (["Road", "Cellar", "Ford 2"], "Ford 2")
    gm.press("Ctrl+Z")
    assert view.name.text() == "Ford"
    gm.click_item(view.shelf.list, view.shelf.list.encounters.index(0))
    assert listed(view) == ["Road"]
    gm.press("F2").type("Hills\n")
    assert {one.folder for one in gm.campaign.library.all(ENCOUNTERS).values()} == {"Hills"}


def test_an_empty_name_is_refused_and_the_old_one_shown(prep):
    gm, view = prep("")
    gm.click("Start an encounter").press("Delete", "Return")
    assert (view.name.text(), gm.told[-1][:12]) == ("New encounter", "A name needs")
    gm.press("Ctrl+Return")
    assert gm.told[-1] == "Add some creatures first."


def test_an_ambush_proposes_and_the_gm_decides(prep):
    gm, _ = prep()
    gm.type("goblin\n").click("Ambush").dice(9).click("Run this fight")
    panel = gm.window.panel
    assert (panel.total.text(), [tick.isChecked() for tick in panel.option_chips.values()]) == ("15", [False, True])
    gm.type("16")
    assert all(tick.isChecked() for tick in panel.option_chips.values())
    gm.click(panel.option_chips[gm.who("Fighter").id], "Run the ambush")
    assert (gm.who("Rogue").surprised, gm.who("Fighter").surprised, gm.window.panel) == (1, 0, None)


def test_a_fight_in_progress_is_parked_and_resumed_from_prep_or_the_menu(prep):
    gm, _ = prep(f"{PARTY}; add orc; init orc 20 rogue 9 fighter 8; start")
    gm.type("wolf\n").press("Ctrl+Return")
    assert "Orc" not in gm.order
    gm.press("F6").click("Resume")
    assert (gm.turn, gm.fight.round, gm.window.view) == ("Orc", 1, gm.view)
    menu = gm.window.menus.menu("Fight")
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text().startswith("Resume New encounter")).trigger()
    assert "Wolf" in gm.order
    gm.press("F6").click("Discard this parked fight")
    assert not gm.campaign.library.all(PARKED)
    assert gm.press("Ctrl+Z").campaign.library.all(PARKED)


def test_the_bestiary_filters_sorts_and_opens_spells(prep):
    gm, view = prep()
    gm.watch(view.bestiary.found.creatures)
    for key, text in {"kind": "Undead", "source": "SRD 5.1", "strength": "CR 17+"}.items():
        choose(view.bestiary.filters.chips[key], text)
    assert found(view) == ["Lich"]
    gm.qtbot.waitUntil(lambda: view.bestiary.creature.name == "Lich")
    view.bestiary.block.activate(Link("spell", "Fireball"))
    assert isinstance(gm.window.panel, LookupPanel)
    gm.press("Esc").type("tarrasq")
    gm.click("Clear the filters").press("Ctrl+B", "Delete")
    choose(view.bestiary.filters.chips["source"], "SRD 5.2")
    for _ in range(2):
        choose(view.bestiary.filters.sort, "Challenge")
    assert found(view)[0] == "Tarrasque"


def test_an_own_creature_is_deleted_and_an_encounter_keeps_or_updates_its_copy(prep):
    gm, view = prep()
    for hit_points in (5, 8):
        gm.session.perform(
            StoreRecords("a creature", {(CREATURES.kind, "<b>newt"): Creature("<b>Newt", hp=hit_points)})
        )
        gm.press("Return") if hit_points == 5 else gm.click("update")
    choose(view.bestiary.tools.options, "Delete")
    assert "<b>Newt" not in found(view)
    assert view.open_encounter.encounter.squads[0].creature.hp == 8
    gm.press("Ctrl+Z")
    assert view.bestiary.creature.name == "<b>Newt"


def test_printing_writes_a_sheet_or_says_why_not(prep, tmp_path, monkeypatch):
    gm, view = prep(f"{PARTY}; wear Fighter 2")
    gm.press("Ctrl+Shift+E").type("<Mill>\n2 goblins\n").click("Add a wave").type("ogre\n")
    sheet = sheet_html(view.open_encounter.encounter, gm.fight) + "".join(
        stat_blocks(view.open_encounter.encounter, gm.fight.rules)
    )
    assert all(text in sheet for text in ("&lt;Mill&gt;", "Goblin 2", "when called", "Greatclub", "marks ■ ■ □"))
    for path in (tmp_path / "mill.pdf", tmp_path / "nowhere" / "mill.pdf"):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, path=path: (str(path), ""))
        gm.click("Print")
    assert (tmp_path / "mill.pdf").read_bytes().startswith(b"%PDF")
    assert gm.told[-1].startswith("Could not write")


def test_tab_walks_the_columns_in_order(prep):
    gm, view = prep()
    gm.type("orc\n")
    reached = [gm.press("Tab") and QApplication.focusWidget() for _ in range(30)]
    row, member = view.editor.groups[0].rows[0], view.editor.members[0]
    wanted = [view.bestiary.found, row.count.number, row.options, member.present, view.editor.notes]
    assert [widget for widget in reached if widget in wanted] == wanted


@pytest.mark.parametrize("ambush", [False, True])
def test_a_typed_count_is_run_although_the_focus_never_left_it(prep, ambush):
    gm, _ = prep()
    gm.type("goblin\n").press(*["Ctrl+Shift+A", "Ctrl+Return"] * ambush, "Ctrl+G")
    gm.type("3").click("Run the ambush" if ambush else "Run this fight")
    assert gm.order[2:] == ["Goblin 1", "Goblin 2", "Goblin 3"]


def test_a_click_selects_only_what_is_there_to_be_typed_over(prep):
    gm, view = prep()
    gm.type("goblin\n").click(view.name).type("Ford").click(view.bestiary.search).type("wol")
    gm.click(view.bestiary.search).type("f\n").click(view.name).type("s\n")
    assert (view.name.text(), squads(view)) == ("Fords", [[("Goblin", 1), ("Wolf", 1)]])


def test_the_keys_for_a_creature_find_the_one_last_added_or_the_one_in_focus(prep):
    gm, view = prep()
    gm.type("goblin\norc\ngoblin\n").press("Ctrl+Shift+P")
    assert [squad.concealed for squad in view.open_encounter.encounter.squads] == [True, False]
    view.editor.groups[0].rows[1].options.setFocus()
    gm.press("Ctrl+Shift+P", "Ctrl+G", "Up")
    assert [(squad.count, squad.concealed) for squad in view.open_encounter.encounter.squads] == [(2, True), (2, True)]


def test_the_first_frame_does_not_wait_for_the_gms_creatures(open_window):
    view = open_window(PARTY).window.show_view("Prep")
    assert not found(view)
    view.bestiary.search.setText("goblin")
    view.bestiary.search.returnPressed.emit()
    assert squads(view) == [[("Goblin", 1)]]


def test_a_long_name_takes_two_lines_in_the_list(prep):
    gm, view = prep()
    listing = gm.press("Ctrl+Shift+E").window.view.shelf.list
    one_line = listing.visualRect(listing.currentIndex()).height()
    gm.type("The Wonderful Warren of the Mad Wormlord\n")
    gm.qtbot.waitUntil(lambda: view.shelf.list.visualRect(listing.currentIndex()).height() > one_line)


def test_a_typed_count_is_rated_after_a_pause_and_can_be_typed_on(prep):
    gm, view = prep()
    gm.type("goblin\n").press("Ctrl+G")
    for digit, count in (("2", 2), ("5", 25)):
        gm.type(digit).qtbot.waitUntil(lambda count=count: squads(view) == [[("Goblin", count)]])


def test_an_encounter_of_copies_offers_one_initiative_roll(open_window):
    gm = open_window().press("F6").type("ogre\n")
    assert not gm.window.view.editor.one_roll.isVisible()
    gm.type("10 kobolds\n").click("One initiative for copies", "Run this fight").dice(3, 17).click("Start fight")
    kobolds = [who.initiative for who in gm.fight.combatants.values() if who.creature.name == "Kobold"]
    assert kobolds == [17 + 2] * 10
    assert gm.window.bar.rules.text() == "House rules, group initiative"
