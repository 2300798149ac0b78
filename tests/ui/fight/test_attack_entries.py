"""A number on a row, a click on an action and the command bar are one attack."""

import pytest

from attack_scenes import attack_scene, outcome
from flatfoot_ui.fight.grid.grid_model import DEFENSE, TOUCH

SPECTER = "add specter; new Ann pc hp=50 dex=14 armor=plate shield; surprise Ann; init Specter 20 Ann 10; start"
ROGUE = """new Rogue pc hp=40 dex=16 level=5 armor=leather attack=dagger extra="Sneak attack 3d6"
add ogre; init Rogue 20 Ogre 15; start"""


def tick(gm, scene):
    option_chips = gm.view.pane.attacking.option_chips
    for key in [*scene.flags, *([f"cover={scene.cover}"] if scene.cover else [])]:
        option_chips.toggle(key)
    if scene.sneaks:
        gm.click("Sneak attack 3d6")
    gm.grid.setFocus()


@pytest.mark.parametrize("seed", range(8))
def test_row_click_and_bar_give_the_same_state(open_window, seed):
    scene = attack_scene(seed)
    gm = open_window(scene.script)
    total, damage = scene.rolls(gm)
    attacking, before, states = gm.view.pane.attacking, outcome(gm.fight), []

    def settle():
        while gm.session.waiting:
            gm.type("\n")
        assert outcome(gm.fight) != before or "miss" in gm.log.splitlines()[-1]
        assert not attacking.option_chips.flags
        states.append(outcome(gm.fight))
        gm.session.undo()

    def prepare():
        gm.campaign.dice.random.seed(seed)
        gm.pick("Mark")

    prepare()
    tick(gm, scene)
    gm.type(f"{total} {damage}\n")
    settle()
    prepare()
    gm.view.bar.setFocus()
    gm.type(f"attack Mark {total} {scene.words()} for {damage}\n")
    settle()
    # The strip says when a hit is a crit, and under penetration it asks for dice, so its number means something else.
    if not scene.crits(gm, total) and gm.fight.rules.system != "penetration":
        prepare()
        tick(gm, scene)
        gm.click("My dice").use(gm.who("Foe").creature.attacks[0].name).type(f"{total}\n")
        if gm.session.waiting:
            gm.type(f"{damage}\n")
        settle()
    assert states == [states[0]] * len(states)


def test_a_specters_typed_attack_meets_the_flat_footed_touch_ac_that_is_boxed(open_window):
    gm = open_window(SPECTER).pick("Ann")
    assert gm.grid.rows.row_view(gm.index("Ann").row()).stressed == TOUCH - DEFENSE
    assert gm.cell("Ann", TOUCH) == "10"
    assert gm.target_line == "Against Ann, flat-footed touch AC 10"
    gm.type("12 10\n")
    assert (gm["Ann"]["hp"], gm.questions) == (40, [("rider", "Ann")])


def test_the_touch_chip_moves_the_box_for_one_attack(open_window):
    gm = open_window(ROGUE).pick("Ogre").click("Touch")
    assert gm.grid.rows.touch
    gm.pick("Ogre").type("8 5\n")
    assert (gm["Ogre"]["hp"], gm.grid.rows.touch) == (54, False)


@pytest.mark.parametrize(("key", "loss"), [("d", 22 + 13 + 3), ("t", 13)])
def test_one_key_says_what_a_number_below_the_least_total_means(open_window, key, loss):
    gm = open_window(ROGUE).pick("Ogre").click("Sneak attack 3d6").use("Dagger").type("c13\n")
    assert "least possible damage total, 29" in gm.view.prompt.text.text()
    assert gm.type(key)["Ogre"]["hp"] == 59 - loss


def test_a_typed_number_is_taken_by_ok_and_never_rolled_over(open_window):
    gm = open_window(ROGUE).pick("Ogre").use("Dagger").type("15\n6")
    gm.click("Roll it")
    assert gm["Ogre"]["hp"] == 59
    assert gm.click("OK")["Ogre"]["hp"] == 53


def test_the_button_the_stat_block_and_the_strip_agree_under_scaling(open_window):
    gm = open_window("rules scaling; add ogre; new Ann pc hp=50 armor=plate; init Ogre 20 Ann 10; start").pick("Ann")
    assert "2d8+6" in gm.entry_row("Greatclub").words
    assert "15 (2d8+6)" in gm.view.pane.block.toPlainText()
    gm.click("My dice").use("Greatclub").type("20\n")
    assert "roll 2d8, add 6 (proficiency included)" in gm.view.prompt.text.text()


def test_the_area_panel_takes_cover(open_window):
    gm = open_window("new Foe; new Ann hp=50 dex=10; init Foe 20 Ann 1; start").pick("Ann")
    option_chips = gm.view.pane.attacking.option_chips
    option_chips.toggle("cover=5")
    panel = gm.press("S").type("dex 15 10 fire half").window.panel
    assert panel.savers.rows[gm.who("Ann").id].name.text() == "Ann fails 45%"
    assert gm.dice(10).type("\n")["Ann"]["hp"] == 45
    assert not option_chips.cover
