"""The pane's stat block: it fits, it is the list of actions, and it works by mouse and by keyboard."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from flatfoot.bestiary import catalog
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.rule_options import presets
from flatfoot.views.statblock.action_numbers import slot_supply
from flatfoot.views.statblock.block_parts import Entry, Passage, Span, SpellGroup, plain_text
from flatfoot.views.statblock.creature_block import creature_block
from flatfoot_ui.statblock.block_row import Fold
from flatfoot_ui.statblock.make_rows import entry_row, spell_buttons_row
from window_driver import CTRL

KNIGHT = "new Knight pc hp=90 dex=10 con=10 wis=10 armor=plate"


def facing(open_window, creature, rules="5e-2014", size=(1366, 768)):
    """The creature acts, and the knight is next."""
    gm = open_window(f"rules {rules}; {KNIGHT}; add {creature}; init Knight -5; start")
    gm.window.resize(*size)
    QTest.qWait(1)
    return gm


def words(text):
    return " ".join(text.split())


def menu_of(gm):
    menu = gm.view.pane.attacking.option_chips.more.menu()
    menu.aboutToShow.emit()
    return [action.text() for action in menu.actions()]


@pytest.mark.parametrize("rules", ["house", "5e-2014", "5e-2024"])
@pytest.mark.parametrize("boss", ["vampire", "lich", "adult red dragon", "adult gold dragon"])
def test_every_trait_and_action_of_a_boss_is_in_view(open_window, boss, rules):
    gm = facing(open_window, boss, rules)
    block = gm.view.pane.block
    in_view = [row.entry.action for _, y, row in block.rows() if row.entry and 0 <= y <= block.height() - row.height]
    entries = {(a.kind, a.name) for a in gm.fight.actor.creature.actions if a.kind != "spell"}
    assert entries - {(a.kind, a.name) for a in in_view if a} == set()


@pytest.mark.parametrize(("source", "preset"), [("srd51", "house"), ("srd52", "5e-2024"), ("bfrpg", "bx")])
def test_no_bundled_action_has_its_name_or_numbers_cut_off(open_window, source, preset):
    width = facing(open_window, "goblin").view.pane.block.shown.layout.column_width
    rules, folded = presets()[preset].rules, Fold(0, None, opens=True)
    for listed in catalog.entries(source):
        block = creature_block(Combatant(1, catalog.load(listed)), rules, usable=True, keys=True)
        for entry in filter(lambda entry: entry.name, block.entries):
            row = entry_row(entry, width, folded)
            drawn = words(row.words)
            assert words(entry.name) in drawn and words(plain_text(entry.numbers)) in drawn, (listed.name, drawn)
            assert all(x + text.first_line_end <= width for x, _, text in row.texts), (listed.name, drawn)
        for group in (part for part in block.sections[-1].parts if isinstance(part, SpellGroup)):
            row = spell_buttons_row(group, list(group.entries), width, folded, None)
            assert all(box.right() < width for box, _ in row.buttons), listed.name


@pytest.mark.parametrize("spells", ["", "spells=bless"])
def test_slots_show_at_a_level_with_no_spell(open_window, spells):
    gm = open_window(f"new Pax pc hp=60 class=paladin level=7 {spells}; new Orc hp=9; init Pax 20 Orc 1; start")
    shown = [supply for _, _, row in gm.view.pane.block.rows() for _, supply in row.supplies]
    assert [slot_supply(gm.who("Pax"), level) in shown for level in (1, 2)] == [True, True]


def test_a_short_block_has_all_its_printed_text(open_window):
    gm = facing(open_window, "goblin")
    drawn = words(" ".join(row.words for _, _, row in gm.view.pane.block.rows()))
    assert all(words(action.text) in drawn for action in gm.who("Goblin").creature.actions)


@pytest.mark.parametrize("by_mouse", [True, False])
def test_a_monster_attacks_in_two_steps(open_window, by_mouse):
    gm = facing(open_window, "ogre", "house").dice(19, 8, 8)
    gm.steps = 0
    if by_mouse:
        gm.pick("Knight").use("Greatclub")
    else:
        gm.press("End", "Ctrl+1")
    assert (gm.steps, gm["Knight"]["hp"], gm["Knight"]["marks"]) == (2, 90 - 20, 1)


def test_a_text_opens_in_place_and_folds_again(open_window):
    gm = facing(open_window, "vampire")
    block = gm.view.pane.block

    def charm():
        row = gm.entry_row("Charm")
        return next(y for _, y, placed in block.shown.page.rows if placed is row), row.words

    top, folded = charm()
    assert "DC 17 Wis or charmed" in folded and "trusted friend" not in folded
    gm.use("Read Charm")
    assert charm()[0] == top and "trusted friend" in charm()[1]
    gm.use("Fold Charm")
    assert charm() == (top, folded)


def test_the_keyboard_reads_and_uses_an_entry_that_has_no_key(open_window):
    gm = facing(open_window, "vampire")
    block = gm.view.pane.block
    block.setFocus()
    for _ in range(30):
        if block.accessibleDescription() != "Children of the Night":
            gm.press("Down")
    gm.press("Right", "Return")
    assert "3d6 wolves" in gm.entry_row("Children of the Night").words
    gm.press("Left", "Return")
    assert gm.who("Vampire").spent == {"Children of the Night": 1}
    assert gm.grid.hasFocus()


def test_uses_left_and_hit_points_are_live(open_window):
    gm = facing(open_window, "vampire").use("Legendary Resistance").pick("Vampire").type("-10\n")
    block = gm.view.pane.block
    x, y, row = next(placed for placed in block.rows() if placed.row is gm.entry_row("Legendary Resistance"))
    assert block.tooltip_at(row.supplies[0][0].center() + QPoint(x, y)) == ("2 of 3 left",)
    assert "Hit points 134 of 144" in block.toPlainText()


def test_a_wide_window_has_two_columns(open_window):
    gm = facing(open_window, "vampire")
    assert len({x for x, _, _ in gm.view.pane.block.rows()}) == 1
    gm.window.resize(1920, 1080)
    QTest.qWait(1)
    assert len({x for x, _, _ in gm.view.pane.block.rows()}) == 2


def test_odds_need_a_target_and_several_give_a_range(open_window, qtbot):
    gm = open_window(f"rules 5e-2014; {KNIGHT}; new Mage pc hp=9 ac=12; add ogre; init Knight -5 Mage -6; start")
    gm.pick("Knight", "Mage")
    qtbot.waitUntil(lambda: gm.odds("Greatclub").startswith(("hits 45–75%", "45–75%")))  # +6 against 18 and 12
    gm.press("Esc")
    assert (gm.odds("Greatclub"), gm.target_line) == ("", "Select a target")


def test_the_odds_of_a_save_give_the_damage_of_a_failure(open_window, qtbot):
    gm = facing(open_window, "young red dragon").pick("Knight")
    qtbot.waitUntil(lambda: gm.odds("Fire Breath") == "works 80% for about 56")  # DC 17 at +0; 16d6


def test_options_of_rules_that_are_off_are_not_offered(open_window):
    gm = facing(open_window, "ogre", "house").pick("Knight")
    assert "Full-damage blow" in menu_of(gm)
    gm.press("/").type("rules wear-trigger hit\n")
    assert not {"Full-damage blow", "Firearm", "Called shot"} & set(menu_of(gm))
    gm.type("rules bx\n")
    assert not gm.view.pane.attacking.option_chips.chips["adv"].isVisible()


def test_an_option_from_the_menu_is_named_beside_the_target(open_window):
    gm = facing(open_window, "ogre").pick("Knight").press("Shift+C")
    assert gm.target_line == "Against Knight, AC 18 · Critical if it hits"


@pytest.mark.parametrize("spell", ["Mage Armor", "Shield"])
def test_a_helpful_spell_skips_an_enemy_that_is_still_selected(open_window, spell):
    gm = open_window("rules 5e-2014; new Monk pc hp=9 dex=14 armor=none; add mage; init Monk -5; start")
    monk, mage = gm["Monk"]["defense"], gm["Mage"]["defense"]
    gm.pick("Monk").use(spell)
    assert gm["Monk"]["defense"] == monk and gm["Mage"]["defense"] > mage


def test_a_users_text_is_drawn_as_it_was_typed(open_window):
    gm = open_window('new "<b>Bo & 😀" pc notes="<img src=x> 😀 1d6"; start')
    drawn = " ".join(row.words for _, _, row in gm.view.pane.block.rows())
    assert "<b>Bo & 😀" in drawn and "<img src=x> 😀 1d6" in drawn
    assert gm.dice(4).use("1d6").log.endswith("4")


def test_a_passage_that_is_the_gms_is_marked_folded_or_not(open_window):
    open_window()
    entry = Entry("Bite", (Passage((Span("It bites."),)), Passage((Span("The slain rise."),), yours=True)))
    opened, folded = (entry_row(entry, 400, Fold(0, None, opens)) for opens in (False, True))
    assert "Yours to apply  The slain rise." in opened.words
    assert all("hand" in [icon[2] for icon in row.icons] for row in (opened, folded))


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("fireball", "bright streak"),
        ("prone", "crawl"),
        ("owlbear", "Keen Sight and Smell"),
        ("/cure wou", "regains"),
        ("heal", "70 hit points"),
        ("firebal", "bright streak"),
    ],
)
def test_the_command_bar_looks_up_spells_conditions_and_creatures(gm, typed, text):
    gm.press("/").type(typed)
    assert "Enter looks up" in gm.view.bar.preview.text()
    assert text in gm.type("\n").window.panel.block.toPlainText()


def test_a_command_may_start_with_a_slash_and_a_typo_is_still_refused(open_window):
    gm = open_window("add ogre").press("/").type("/start\n")
    assert gm.fight.round == 1
    gm.type("atack ogre\n")
    assert "attack" in gm.view.bar.preview.text() and not gm.window.panel


def test_a_condition_in_a_stat_block_is_a_link(open_window):
    gm = facing(open_window, "ghoul").use("paralyzed")
    assert "critical hit" in gm.window.panel.block.toPlainText()
    gm.press("Esc")
    assert QApplication.focusWidget() is gm.grid


def test_one_lookup_follows_another(gm):
    gm.press("/").type("prone\n/haste\n")
    assert gm.window.panel.match.name == "Haste"


def test_someone_else_acts_from_its_own_block(open_window):
    gm = open_window(f"rules 5e-2014; add ogre; {KNIGHT}; add wolf; init Ogre 20 Knight 10 Wolf 5; start")
    gm.dice(19, 1, 1).pick("Wolf").press("B").click_item(gm.grid, gm.index("Knight"), CTRL).use("Bite")
    assert gm["Knight"]["hp"] == 90 - 4


def test_odds_follow_what_was_selected_while_a_panel_hid_the_pane(open_window, qtbot):
    gm = facing(open_window, "ogre").press("A").pick("Knight")
    QTest.qWait(60)
    gm.window.close_panel()
    qtbot.waitUntil(lambda: gm.odds("Greatclub").startswith("hits 45%"))


def test_the_add_panel_shows_the_block_of_the_best_match(gm, qtbot):
    panel = gm.press("A").type("owlb").window.panel
    qtbot.waitUntil(lambda: "Keen Sight and Smell" in panel.block.toPlainText())
