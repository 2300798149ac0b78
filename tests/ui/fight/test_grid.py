import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from flatfoot_ui.fight.grid.grid_model import DEFENSE, FIGURE, FLAT, HP, INIT, NAME, STATUS, TOUCH
from window_driver import LEFT

DUEL = "new Fighter pc hp=40 dex=14 armor=leather; add 2 goblins; init g1 20 g2 15 Fighter 10; start"
TIP = Qt.ItemDataRole.ToolTipRole


@pytest.mark.parametrize(
    ("typed", "hp"),
    [("7", 23), ("-7", 23), ("+5", 35), ("=20", 20), ("7,9", 14), ("1d1+4", 25), ("10 7", 30), ("11 7", 23)],
)
def test_typing_on_a_row_edits_its_hit_points(open_window, typed, hp):
    gm = open_window(DUEL + "; hp Fighter 30")
    gm.pick("Fighter").type(f"{typed}\n")
    assert gm.cell("Fighter", HP) == f"{hp} / 40"
    assert gm.grid.hasFocus()


def test_the_editor_previews_and_stores_nothing_until_enter(open_window):
    gm = open_window(DUEL)
    gm.pick("Fighter").type("11 ")
    assert "11 against flat-footed AC 11 · hit" in gm.view.amount.preview.text()
    gm.type("6")
    assert "40 → 34" in gm.view.amount.preview.text()
    gm.press("Esc")
    assert gm.cell("Fighter", HP) == "40 / 40"


def test_a_bad_amount_says_why_and_keeps_the_editor_open(open_window):
    gm = open_window(DUEL)
    gm.pick("Fighter").type("7firre\n")
    assert "Did you mean “fire”" in gm.view.amount.preview.text()
    assert gm.view.amount.isVisible()
    assert gm["Fighter"]["hp"] == 40


def test_kinds_are_offered_when_they_matter_and_remembered_for_the_attacker(open_window):
    gm = open_window("new Paladin pc hp=9; add gargoyle; new Dummy hp=50; init Paladin 20 Gargoyle 5 Dummy 1; start")
    gm.pick("Dummy").type("1")
    assert not gm.view.amount.kinds.isVisible()
    gm.press("Esc").pick("Gargoyle").type("10")
    assert {"weapon", "slashing", "poison"} <= {kind.label for kind in gm.view.amount.kinds.chips}
    gm.type("s\n10\n")
    assert gm["Gargoyle"]["hp"] == 52 - 5 - 5
    gm.type("10m\n")
    assert gm["Gargoyle"]["hp"] == 32


def test_several_rows_take_one_roll_in_one_step(open_window):
    gm = open_window(DUEL)
    gm.pick("Goblin 1", "Goblin 2").dice(3).type("1d6\n")
    assert (gm["g1"]["hp"], gm["g2"]["hp"]) == (4, 4)
    gm.press("Ctrl+Z")
    assert (gm["g1"]["hp"], gm["g2"]["hp"]) == (7, 7)


def test_giving_hit_points_to_someone_who_had_none(open_window):
    gm = open_window("new Brute")
    gm.pick("Brute").type("9\n")
    assert gm.cell("Brute", HP) == "took 9"
    gm.type("=20\n")
    assert gm.cell("Brute", HP) == "20 / 29"


def test_the_selection_follows_its_combatant_through_a_new_order(open_window):
    gm = open_window(DUEL)
    gm.click_item(gm.grid, gm.index("Fighter", INIT), double=True).type("25\n")
    assert gm.order[0] == "Fighter"
    assert gm.view.selected() == (gm.who("Fighter").id,)


def test_a_bad_initiative_is_refused_and_asked_for_again(open_window):
    gm = open_window("new Fighter pc; new Cleric pc")
    gm.press("I").type("1x\n")
    assert "whole number" in gm.told[-1]
    gm.type("12\n\n")
    assert [who.initiative for who in gm.fight.combatants.values()] == [12, None]


def test_a_defense_is_overridden_in_its_cell_and_put_back(open_window):
    gm = open_window(DUEL)
    gm.click_item(gm.grid, gm.index("Fighter", TOUCH), double=True).type("15\n")
    assert gm.cell("Fighter", TOUCH) == "15"
    assert "set by the GM" in gm.cell("Fighter", TOUCH, TIP)
    gm.click_item(gm.grid, gm.index("Fighter", TOUCH), double=True).press("Backspace", "Return")
    assert gm.cell("Fighter", TOUCH) == "12"


def test_clicking_an_estimate_asks_for_the_missing_fact(open_window):
    gm = open_window("new Fighter pc hp=20 ac=16")
    gm.click_item(gm.grid, gm.index("Fighter", TOUCH)).type("14\t")
    assert [gm.cell("Fighter", column) for column in (DEFENSE, TOUCH, FLAT)] == ["16", "12", "14?"]


def test_tooltips_give_the_parts_and_keep_names_as_text(open_window):
    gm = open_window('new "<b>Ogre" hp=9 dex=14 armor=leather shield')
    assert "AC 15 = 10 + leather 1 + Dex 2 + shield 2" in gm.cell("<b>Ogre", DEFENSE, TIP)
    assert "&lt;b&gt;Ogre" in gm.cell("<b>Ogre", NAME, TIP)
    gm.pick("<b>Ogre")
    assert "<b>Ogre" in gm.view.pane.block.toPlainText()


def test_a_hidden_attacker_moves_the_stress_to_flat(open_window):
    gm = open_window(DUEL + "; next; next; next")
    stressed = lambda: gm.grid.rows.row_view(gm.index("Fighter").row()).stressed  # noqa: E731
    assert stressed() == 0
    gm.press("/").type("apply hidden g1\n")
    assert stressed() == FLAT - DEFENSE


@pytest.mark.parametrize(
    ("preset", "headings"),
    [
        ("house", ["AC", "Touch", "Flat"]),
        ("scaling", ["Defense", "Touch", "Flat", "Armor value"]),
        ("bx", ["Evasion", "Soak"]),
        ("5e-2014", ["AC"]),
    ],
)
def test_the_columns_follow_the_rules(open_window, preset, headings):
    gm = open_window(DUEL)
    gm.press("/").type(f"rules {preset}\n")
    shown = [n for n in range(DEFENSE, FIGURE + 1) if not gm.grid.isColumnHidden(n)]
    assert list(map(gm.grid.rows.heading, shown)) == headings


def test_the_acting_row_stays_in_view(open_window):
    gm = open_window("add 60 rats; start")
    for _ in range(45):
        gm.press("Space")
    assert gm.grid.viewport().rect().contains(gm.grid.visualRect(gm.index(gm.turn)))


def test_a_turn_is_given_back_without_the_damage(open_window):
    gm = open_window(DUEL)
    gm.press("Space").pick("Fighter").type("5\n").click("Previous turn")
    assert (gm.turn, gm["Fighter"]["hp"]) == ("Goblin 1", 35)
    assert gm.cell("Goblin 2", STATUS) == "Flat-footed: hasn't acted"


def test_a_group_folds_into_one_row(open_window):
    gm = open_window("rules initiative group; add 4 kobolds; new Fighter pc; init k1 12 Fighter 5; start; hp k4 0")
    assert (gm.grid.rows.rowCount(), gm.cell("k1", NAME), gm.cell("k1", HP)) == (2, "Kobold ×4", "3 of 4 up")
    gm.pick("k1").press("G")
    assert (gm.grid.rows.rowCount(), gm.view.selection_line.fallen.words) == (4, "1 dead: Kobold 4")


def test_dragging_a_row_reorders_it(open_window):
    gm = open_window(DUEL)
    start, end = (gm.grid.visualRect(gm.index(name)).center() for name in ("Fighter", "Goblin 2"))
    QTest.mousePress(gm.grid.viewport(), LEFT, pos=start)
    QTest.mouseMove(gm.grid.viewport(), end - QPoint(0, 10))
    QTest.mouseRelease(gm.grid.viewport(), LEFT, pos=end - QPoint(0, 10))
    assert gm.order == ["Goblin 1", "Fighter", "Goblin 2"]
    gm.press("Alt+Down")
    assert gm.order == ["Goblin 1", "Goblin 2", "Fighter"]


def test_an_impostors_row_gives_the_number_that_the_players_will_call_out(open_window):
    gm = open_window("add 3 cultist; add doppelganger alias=Cultist; start")
    assert gm.grid.rows.row_view(gm.index("Doppelganger").row()).detail.endswith("shown as Cultist 4")
    assert "as Cultist 4" in gm.cell("Doppelganger", NAME, Qt.ItemDataRole.ToolTipRole)
    gm.press("/").type("set Doppelganger alias=Mayor\n")
    assert gm.grid.rows.row_view(gm.index("Doppelganger").row()).alias == "Mayor"
