import re

from flatfoot_ui.fight.grid.grid_model import ARMOR

PARTY = "rules house; new Fighter pc hp=40 dex=10 armor=plate; new Rogue pc hp=30 dex=16 armor=leather; new Wizard pc"


def wear(gm, name="Fighter"):
    return gm.who(name).marks, gm.who(name).steps


def test_boxes_add_and_clear_marks_and_the_last_costs_a_step(open_window):
    gm = open_window(PARTY).pick("Fighter").press("W")
    panel = gm.window.panel
    assert sum(box.isVisible() for box in panel.marks.boxes) == 8
    assert wear(gm.click("Mark 3")) == (3, 0)
    assert wear(gm.click("Mark 3")) == (2, 0)
    assert re.fullmatch("6 .* blows leave the plate at −1.", panel.outlook.text())
    assert wear(gm.click("Mark 8")) == (0, 1)
    assert not any(box.isChecked() for box in panel.marks.boxes)
    gm.press("Ctrl+Z")
    assert [box.isChecked() for box in panel.marks.boxes[:3]] == [True, True, False]


def test_keys_mark_drop_and_repair_at_a_price(open_window):
    gm = open_window(PARTY).pick("Fighter").press("W").type("++-ss")
    assert wear(gm) == (1, 2)
    gm.type("-ssssss")
    assert gm.window.panel.armor.text() == "Plate, broken"
    assert gm.window.panel.repair.text() == "Repair for 750 gp"
    assert wear(gm.type("r")) == (0, 0)
    assert wear(gm.type("+")) == (1, 0)


def test_the_limit_is_overridden_refused_and_put_back(open_window):
    gm = open_window(PARTY).pick("Fighter").press("W")
    panel = gm.window.panel
    gm.click(panel.limit).type("3\n")
    assert sum(box.isVisible() for box in panel.marks.boxes) == 3
    gm.press("Ctrl+A").type("0\n")
    assert "from 1" in panel.error.text()
    gm.press("Ctrl+A", "Backspace", "Return")
    assert gm.who("Fighter").creature.overrides.limit is None


def test_it_follows_the_selection_and_closes_when_its_wearer_leaves(open_window):
    gm = open_window(PARTY)
    gm.click_item(gm.grid, gm.index("Fighter", ARMOR), double=True).pick("Rogue").click("Add a mark")
    assert (wear(gm), wear(gm, "Rogue")) == ((0, 0), (1, 0))
    gm.pick("Wizard")
    assert gm.window.panel.armor.text() == "No armor"
    assert not gm.window.panel.add.isVisible()
    gm.press("Delete")
    assert gm.window.panel is None or gm.window.panel.title.text() != "Wizard"
