"""The Fight tab keeps the GM's place through changes, and says what the rules are keeping track of."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication

from flatfoot.commands.parser import parse
from flatfoot.fight.damage.dying import SetHp
from flatfoot.fight.remove_combatants import Remove
from flatfoot.views.statblock.block_parts import Link
from flatfoot_ui.fight.grid.grid_model import ARMOR, DEFENSE, STATUS

KNIGHT = "new Knight pc hp=40 str=16 dex=12 level=5 class=fighter armor=plate attack=longsword"
EXPLAINED = Qt.ItemDataRole.AccessibleDescriptionRole


def run(gm, line):
    """Without moving the focus, as a click on a menu does."""
    assert gm.session.perform(parse(line, gm.fight, gm.session.library))
    QApplication.processEvents()


def read_spell(gm, name):
    gm.view.pane.block.activate(Link("spell", name))
    QApplication.processEvents()
    return gm.window.panel


def test_a_half_typed_fact_outlasts_a_wound(open_window):
    gm = open_window(KNIGHT).pick("Knight").press("E")
    gm.window.panel.form.go_to("notes")
    gm.type("owes ")
    gm.session.perform(SetHp((gm.who("Knight").id,), 5))
    gm.type("gold\t")
    assert gm.who("Knight").notes == "owes gold"


def test_an_open_form_follows_the_rules(open_window):
    gm = open_window(KNIGHT).pick("Knight").press("E").click("More details")
    run(gm, "rules evasion")
    gm.window.panel.form.go_to("soak")
    gm.type("1d10\t")
    assert gm["Knight"]["soak"] == "1d10"


def test_a_new_character_outlasts_a_change_of_rules(gm):
    gm.press("N").type("Cleric\t\t12")
    gm.window.panel.form.lists["attack"][0].setText("mace")
    run(gm, "rules bx")
    form = gm.window.panel.form
    assert "retainer" in form.inputs
    gm.type("\t")
    assert form.inputs["side"].hasFocus()
    gm.click("Add")
    assert gm["Cleric"]["hp"] == 12
    assert gm.who("Cleric").creature.action("Mace")


def test_the_bx_form_speaks_bx(open_window):
    gm = open_window("rules bx; new Cleric pc").pick("Cleric").press("E").click("More details")
    form = gm.window.panel.form
    assert "perception" not in form.inputs
    assert form.go_to("thac0").accessibleName() == "THAC0"
    gm.type("17\t")
    gm.type(form.go_to("saves").placeholderText() + "\t").press("Esc")
    assert "THAC0 17 [+2]" in gm.view.pane.block.toPlainText()
    assert gm.who("Cleric").creature.saves["wands"] == 13


def test_the_grid_stays_where_it_was_scrolled_when_a_row_goes(open_window):
    gm = open_window("add 40 goblins; start")
    bar = gm.grid.verticalScrollBar()
    bar.setValue(300)
    gm.session.perform(Remove((gm.who(gm.order[-1]).id,)))
    assert bar.value() == 300
    gm.press("Space")
    assert bar.value() < 300


@pytest.mark.parametrize(
    ("rules", "badge", "meaning"),
    [
        ("rules scaling; rules attrition combined", "Pending 7 slashing", "divided"),
        ("rules scaling; rules attrition extra-die", "Extra die", "one more damage die"),
        ("rules system penetration", "Points 4/4", "refill"),
    ],
)
def test_what_a_system_keeps_is_shown_and_explained(open_window, rules, badge, meaning):
    gm = open_window(f"{rules}; {KNIGHT}; add goblin; init Goblin 20 Knight 1; start")
    gm.pick("Knight").type("7\n")
    assert badge in gm.cell("Knight", STATUS)
    assert meaning in gm.cell("Knight", STATUS, EXPLAINED).partition(badge)[2]


def test_shield_is_cast_on_the_caster_with_its_slot_in_one_step(open_window):
    gm = open_window(f"{KNIGHT}; add mage; init Mage 20 Knight 1; start").pick("Knight")
    assert read_spell(gm, "Shield").controls.slots[1].text() == "1st · 4 left"
    gm.press("Return")
    assert gm.cell("Mage", DEFENSE) == "17"
    assert not gm.who("Knight").effects
    assert read_spell(gm, "Shield").controls.slots[1].text() == "1st · 3 left"
    gm.press("Esc", "Ctrl+Z")
    assert (gm.cell("Mage", DEFENSE), gm.who("Mage").spent) == ("12", {})


def test_bless_goes_to_the_selected_and_is_held_by_its_caster(open_window):
    gm = open_window("add acolyte; add goblin; init Goblin 20 Acolyte 1; start").pick("Acolyte", "Goblin").press("B")
    read_spell(gm, "Bless")
    gm.click("Cast Bless")
    assert gm["Goblin"]["effects"] == gm["Acolyte"]["effects"] == ["Bless"]
    assert gm["Acolyte"]["concentrating"]
    assert not gm["Goblin"]["concentrating"]


def test_cover_counts_against_a_multiattack(open_window):
    gm = open_window(f"{KNIGHT}; add owlbear; init Owlbear 20 Knight 1; start").pick("Knight")
    menu = gm.view.pane.attacking.option_chips.more.menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text().startswith("Half cover")).trigger()
    gm.dice(12, 12).use("Multiattack")  # 19 would hit plate
    assert gm["Knight"]["hp"] == 40


def test_a_bx_save_is_chosen_by_its_name_alone(open_window):
    gm = open_window("rules bx; new Fighter pc class=fighter level=1").pick("Fighter").press("S").type("wands\n13\n")
    assert "Wands save · 13 against 13" in gm.log


def test_t_picks_the_attacker_of_a_side_after_a_click(open_window):
    gm = open_window("rules bx; new Fighter pc; new Thief pc; add orc; dice 6 1; start").pick("Thief")
    gm.press("Home", "T")
    assert gm.view.pane.attacking.who.name == "Fighter"


def test_tab_passes_the_stat_block_and_the_arrows_walk_its_links(open_window):
    gm = open_window("add ogre; start")
    block = gm.view.pane.block
    block.setFocus()
    gm.press("Up", "Right", "Return")
    assert "7d10" in gm.log
    gm.press("Left", "Left", "Tab")
    assert isinstance(QApplication.focusWidget(), QAbstractButton)


def test_a_stat_block_has_no_empty_part_and_keeps_an_ac_that_varies(open_window):
    gm = open_window("new Knight pc hp=40 attack=longsword; add werewolf").pick("Knight")
    block = gm.view.pane.block
    assert [section.title for section in block.shown.layout.block.sections if section.title] == ["Actions"]
    gm.pick("Werewolf")
    assert "12 (natural armor) in wolf or hybrid form" in block.toPlainText()


@pytest.mark.parametrize("key", "ACSLNE")
def test_every_tab_stop_has_a_name(open_window, key):
    gm = open_window(f"{KNIGHT}; add 2 goblins; start").pick("Knight").press(key)
    for _ in range(45):
        stop = QApplication.focusWidget()
        assert stop.accessibleName() or stop.text()
        gm.press("Tab")


def test_an_extra_is_reached_by_tab_with_the_other_ticks(open_window):
    gm = open_window('new Rogue pc attack=rapier extra="Sneak attack 3d6"; start')
    gm.button("More about this attack").setFocus()
    gm.press("Tab")
    assert QApplication.focusWidget().text() == "Sneak attack 3d6"


def test_overrides_of_the_wear_limit_and_of_flat_footed_show(open_window):
    gm = open_window(f"{KNIGHT} limit=3 flat-footed=off")
    assert gm.cell("Knight", STATUS) == "Not flat-footed*"
    assert "set by the GM" in gm.cell("Knight", ARMOR, EXPLAINED)


def test_a_used_reaction_and_legendary_resistance_show_in_the_row(open_window):
    gm = open_window("add lich; add gladiator; init Lich 20 Gladiator 1; start")
    for name, entry in (("Lich", "Legendary Resistance"), ("Gladiator", "Parry")):
        gm.pick(name).click("Show selected").use(entry).click("Show acting")
    gm.use("Detect Magic")
    assert gm.cell("Lich", STATUS).endswith("Legendary Resistance: 2 of 3 left")
    assert "Level 1 slots 3/4" in gm.cell("Lich", STATUS, EXPLAINED)
    assert "Reaction: 0 of 1 left" in gm.cell("Gladiator", STATUS)
    gm.press("Space")
    assert "Reaction" not in gm.cell("Gladiator", STATUS)


def test_bx_says_nothing_of_advantage_or_of_typing_initiatives(open_window):
    gm = open_window("rules bx; add orc; apply prone Orc; apply hidden Orc; apply poisoned Orc")
    explained = gm.cell("Orc", STATUS, EXPLAINED)
    assert "crawl" in explained
    assert "advantage" not in explained
    assert "each side" in gm.view.heading.turn.text()
    found = gm.pick("Orc").press("C").window.panel.found
    assert not found.findItems("Reckless", Qt.MatchFlag.MatchExactly)


def test_pending_damage_comes_before_the_conditions(open_window):
    gm = open_window(f"rules scaling; rules attrition combined; {KNIGHT}; add goblin; init Goblin 20 Knight 1; start")
    gm.pick("Knight").press("C").type("poisoned\n7\n")
    assert gm.cell("Knight", STATUS).endswith("Pending 7 slashing, Poisoned")


def test_an_empty_command_bar_passes_undo_to_the_campaign(open_window):
    gm = open_window("add ogre").press("/").type("hp og\t 3\n")
    assert gm["Ogre"]["hp"] == 3
    gm.press("Ctrl+Z")
    assert gm["Ogre"]["hp"] == 59


def test_a_spell_slot_is_regained_from_the_menu(open_window):
    gm = open_window("add mage; start").pick("Mage")
    read_spell(gm, "Misty Step")
    gm.press("Return").window.menus.actions["regain"].trigger()
    QApplication.processEvents()
    gm.click("Regain Level 2 slots")
    assert not gm.who("Mage").spent


@pytest.mark.parametrize(("typed", "hp"), [("5", 30), ("6", 23), ("d9", 21)])
def test_the_player_types_the_die_that_must_penetrate(open_window, typed, hp):
    """Plate's factor is 5, and 1d8+3 averages 7. D goes back to a total, which is not stopped."""
    gm = open_window(f"rules system penetration; {KNIGHT}; new Guard hp=30 armor=plate; init Knight 20 Guard 5; start")
    gm.pick("Guard").use("Longsword").type(f"25\n{typed}\n")
    assert gm["Guard"]["hp"] == hp


def test_mage_armor_is_worn_once_it_is_cast(open_window):
    gm = open_window("add mage; start")
    read_spell(gm, "Mage Armor")
    assert gm.press("Return").cell("Mage", DEFENSE) == "15"
