import pytest

from flatfoot.fight.damage.armor_wear import MarkArmor
from flatfoot.rules.rule_options import presets
from flatfoot_ui.fight.grid.grid_model import ARMOR, DEFENSE, FIGURE, HP, NAME
from flatfoot_ui.party.party_model import HERE, HIT_DICE, PERCEPTION, REPAIR

PARTY = """
rules house
new Fighter pc class=fighter level=4 hp=40 dex=10 con=14 armor=plate perception=13
new Cleric pc hp=30 wis=16
add goblin
"""


@pytest.fixture
def open_party(open_window):
    def open_it(script=PARTY):
        gm = open_window(script).press("F7")
        gm.table = gm.window.view.table
        gm.watch(gm.table.rows)
        return gm

    return open_it


def shown(gm, column):
    return [gm.table.rows.index(n, column).data() for n in range(gm.table.rows.rowCount())]


def test_the_table_shows_friends_with_estimates_marked(open_party):
    gm = open_party()
    assert shown(gm, NAME) == ["Fighter", "Cleric"]
    assert shown(gm, DEFENSE) == ["18", "10?"]
    assert shown(gm, PERCEPTION) == ["13", "13?"]
    assert shown(gm, HIT_DICE) == ["4 / 4 · d10", "–"]


def test_presence_by_click_and_by_key(open_party):
    gm = open_party()
    gm.click_item(gm.table, gm.table.rows.index(1, HERE))
    assert shown(gm, HERE) == ["here", "absent"]
    assert gm.grid.rows.row_of(gm.who("Cleric").id) == -1
    assert gm.window.selected() == (gm.who("Cleric").id,)
    assert gm.press("Space").who("Cleric").away == ""


def test_a_hit_die_is_typed_on_the_tab_and_a_long_rest_heals(open_party):
    gm = open_party(PARTY + "damage Fighter 20")
    gm.click("Spend a hit die")
    assert gm.window.view is not gm.view
    gm.type("7\n")
    assert (shown(gm, HP)[0], shown(gm, HIT_DICE)[0]) == ("27 / 40", "3 / 4 · d10")
    assert gm.table.hasFocus()
    gm.click("Long rest")
    assert (shown(gm, HP)[0], shown(gm, HIT_DICE)[0]) == ("40 / 40", "4 / 4 · d10")


def test_repair_shows_its_price(open_party):
    gm = open_party(PARTY + "wear Fighter 32")
    assert shown(gm, REPAIR) == ["375 gp", ""]
    gm.click_item(gm.table, gm.table.rows.index(0, ARMOR), double=True)
    assert gm.window.panel.armor.text() == "Plate, −4"
    gm.press("Escape").click("Repair for 375 gp")
    assert gm.who("Fighter").steps == 0


def test_an_empty_party_is_filled_edited_and_emptied_by_keyboard(open_party):
    gm = open_party("")
    assert gm.button("Enter characters")
    gm.press("N").type("Bard\n").press("Escape", "E").press("Ctrl+A").type("Skald\t").press("Escape")
    assert shown(gm, NAME) == ["Skald"]
    assert shown(gm.press("Delete"), NAME) == []
    assert shown(gm.press("Ctrl+Z"), NAME) == ["Skald"]


@pytest.mark.parametrize("preset", presets())
def test_columns_and_controls_follow_the_rules(open_party, preset):
    gm = open_party(f"{PARTY}rules {preset}")
    fifth = not preset.startswith("bx")
    assert gm.table.isColumnHidden(FIGURE) == (preset not in ("scaling", "evasion", "bx"))
    assert gm.table.isColumnHidden(HIT_DICE) == gm.table.isColumnHidden(PERCEPTION) == (not fifth)
    assert gm.window.view.short_rest.isVisible() == gm.window.view.chosen.buttons["hit-die"].isVisible() == fifth


def test_it_catches_up_with_the_fight(open_party):
    gm = open_party().press("F5").pick("Fighter").type("-5\n").press("F7")
    assert shown(gm, HP)[0] == "35 / 40"


def test_letters_rest_and_mend_the_party(open_window):
    gm = open_window(
        "new Fighter pc class=fighter level=2 con=10 hp=20 armor=plate; wear Fighter 3; damage Fighter 9 fire"
    )
    assert "Short rest" in gm.press("F7", "O").log
    gm.press("H").type("4\n").press("R")
    assert (gm.who("Fighter").lost, gm.who("Fighter").marks) == (5, 0)
    assert gm.press("L").who("Fighter").lost == 0


def test_no_hit_die_is_spent_at_full_health(open_party):
    gm = open_party()
    told = []
    gm.window.session.told.connect(lambda text, _: told.append(text))
    gm.press("H")
    assert told == ["Fighter is at full health, so no hit die was spent."]
    assert shown(gm, HIT_DICE)[0] == "4 / 4 · d10"


def test_repair_charges_what_the_rows_show(open_party):
    gm = open_party(PARTY + "new Porter retainer hp=4 armor=plate; degrade Fighter; degrade Porter; kill Porter")
    price, *others = shown(gm, REPAIR)
    assert others == ["", ""]
    gm.press("Ctrl+A")
    assert gm.window.view.chosen.buttons["repair"].text() == f"Repair for {price}"
    gm.press("R")
    assert (gm.who("Fighter").steps, gm.who("Porter").steps) == (0, 1)


def test_a_character_who_sides_with_the_enemies_stays_in_the_party(open_party):
    gm = open_party(PARTY + "start")
    gm.window.menus.actions["side-enemy"].trigger()
    assert not gm.who("Fighter").friendly
    assert shown(gm, NAME) == ["Fighter", "Cleric"]
    gm.press("Ctrl+E")
    assert (gm.fight.round, gm.who("Fighter").friendly, gm.who("Fighter").character) == (0, True, True)


def test_plain_rules_offer_no_repair_until_armor_is_worn(open_window):
    gm = open_window("rules 5e-2014; new Ann pc armor=plate").press("F7")
    offers = (gm.window.view.chosen.buttons["repair"], gm.window.menus.actions["repair"])
    assert not any(offer.isVisible() for offer in offers)
    gm.session.perform(MarkArmor(gm.who("Ann").id, 1))
    assert all(offer.isVisible() for offer in offers)
