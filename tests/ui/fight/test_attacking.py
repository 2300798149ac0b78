import pytest

from flatfoot_ui.fight.grid.grid_model import DEFENSE, FLAT

AMBUSH = """new Rogue pc hp=40 dex=16 level=3 armor=leather attack=rapier extra="Sneak attack 2d6"
new Stranger pc hp=20; add ogre; init Rogue 20 Ogre 15 Stranger 10; start"""


def test_four_goblins_with_initiative_take_four_steps(gm):
    gm.press("A").type("4 goblins\n")
    assert gm.steps == 4
    assert [who.initiative is not None for who in gm.fight.combatants.values()] == [True] * 4


def test_a_name_alone_makes_a_combatant(gm):
    gm.press("A").type("Qzzx\n")
    assert gm.order == ["Qzzx"]


def test_a_monsters_attack_takes_two_steps(open_window):
    gm = open_window(AMBUSH + "; next")
    gm.dice(15, 8, 8).pick("Rogue").press("Ctrl+1")
    assert (gm.steps, gm["Rogue"]["hp"], gm["Rogue"]["marks"]) == (2, 20, 1)


def test_a_called_hit_takes_three_steps_and_its_undo_one(open_window):
    gm = open_window(AMBUSH + "; rules evasion")
    assert gm.grid.rows.row_view(gm.index("Ogre").row()).stressed == FLAT - DEFENSE
    gm.dice(4).pick("Ogre").type("9\n")  # hide soaks 1d6
    assert (gm.steps, gm["Ogre"]["hp"]) == (3, 59 - (9 - 4))
    gm.press("Ctrl+Z")
    assert (gm.steps, gm["Ogre"]["hp"]) == (3 + 1, 59)


def test_the_table_sees_the_hit_and_its_defense_before_giving_damage(open_window):
    gm = open_window(AMBUSH)
    gm.pick("Ogre").use("Rapier").type("11\n")
    assert "11 against flat-footed AC 11 · hit" in gm.view.prompt.so_far.text()
    assert gm["Ogre"]["hp"] == 59
    gm.type("9\n")
    assert gm["Ogre"]["hp"] == 50
    assert gm.grid.hasFocus()


def test_a_ticked_extra_joins_the_crit_and_lasts_one_attack(open_window):
    gm = open_window(AMBUSH)
    gm.pick("Ogre").click("Sneak attack 2d6").use("Rapier").type("c")
    assert "roll 1d8+2d6, add 23" in gm.view.prompt.text.text()
    gm.type("d10\n")
    assert gm["Ogre"]["hp"] == 59 - 33
    assert not gm.button("Sneak attack 2d6").isChecked()


def test_enter_alone_has_the_program_roll_and_escape_stores_nothing(open_window):
    gm = open_window(AMBUSH)
    gm.dice(2, 19, 4).pick("Ogre").click("Advantage").use("Rapier").type("\n\n")
    assert gm["Ogre"]["hp"] == 52
    before = gm.fight
    gm.use("Rapier").type("25\n").press("Esc")
    assert gm.fight is before
    assert not gm.click("Never mind").view.prompt.isVisible()
    assert gm.fight is before


def test_a_face_that_the_die_lacks_is_asked_for_again(open_window):
    gm = open_window(AMBUSH)
    gm.pick("Ogre").use("Rapier").type("d21\n")
    assert "1 to 20" in gm.view.prompt.text.text()
    gm.type("1\n")
    assert gm.log.endswith("miss")


def test_an_attack_on_an_estimate_asks_hit_or_miss(open_window):
    gm = open_window(AMBUSH + "; next")
    gm.dice(10, 1, 1).pick("Stranger").use("Greatclub")
    assert "Does 16 hit?" in gm.view.prompt.text.text()
    gm.type("y")
    assert gm["Stranger"]["hp"] == 14


def test_someone_with_no_attacks_calls_a_total_and_a_kind_of_damage(open_window):
    gm = open_window("new Stranger pc; new Imp hp=30 ac=12 resist=fire; init Stranger 9 Imp 1; start")
    gm.pick("Imp").use("Attack").type("15\n9f\n")
    assert gm["Imp"]["hp"] == 26


def test_a_player_rolls_the_soak_die(open_window):
    gm = open_window(AMBUSH + "; rules evasion; next")
    gm.dice(15, 3, 3).pick("Rogue").use("Greatclub").type("4\n")
    assert gm["Rogue"]["hp"] == 40 - (10 - 4)


def test_a_called_total_gets_proficiency_when_the_players_leave_it_out(open_window):
    gm = open_window(AMBUSH + "; rules scaling; rules add-proficiency on")
    gm.pick("Ogre").use("Rapier").type("15\n5\n")
    assert gm["Ogre"]["hp"] == 11 - (5 + 2) // 7


def test_each_action_shows_its_chance_and_mean(open_window, qtbot):
    gm = open_window("rules 5e-2014; add goblin; new Dummy hp=50 ac=15; init Goblin 9 Dummy 1; start")
    gm.pick("Dummy")
    mean_of_a_hit = (0.45 * 5.5 + 0.05 * 9) / 0.5
    qtbot.waitUntil(lambda: gm.odds("Scimitar") == f"hits 50% for about {mean_of_a_hit:.0f}")


def test_the_last_hit_is_amended_with_one_key(open_window):
    gm = open_window(AMBUSH + "; next")
    gm.dice(15, 3, 3).pick("Rogue").use("Greatclub").press("V")
    assert gm["Rogue"]["hp"] == 35
    gm.press("M")
    assert gm["Rogue"]["hp"] == 40


def test_a_question_waits_while_the_fight_goes_on(open_window):
    gm = open_window(AMBUSH + "; concentrate Rogue Bless; damage Rogue 24")
    gm.press("Space")
    assert "DC 12" in gm.view.prompt.text.text()
    gm.press("Q").type("11\n")
    assert not gm["Rogue"]["concentrating"]
    assert gm.grid.hasFocus()


def test_dice_in_the_stat_block_roll(open_window):
    gm = open_window(AMBUSH + "; next")
    gm.dice(2, 5).use("2d8 + 4")
    assert gm.log.endswith("2d8 (2, 5) + 4 = 11")


def test_the_command_bar_completes_previews_and_refuses(open_window):
    gm = open_window(AMBUSH)
    bar = gm.view.bar
    gm.press("/").type("att\t o\t")
    assert bar.entry.text() == "attack Ogre"
    assert "Rapier +5 against Ogre's flat-footed AC 11 · hits 75%" in bar.preview.text()
    gm.press("Esc", "/").type("damge ogre 4\n")
    assert "Did you mean “damage”" in bar.preview.text()
    gm.press("Esc", "/").type("damage ogre 4\n").press("Ctrl+Z")
    assert gm["Ogre"]["hp"] == 59


def test_under_side_initiative_a_click_picks_the_attacker(open_window):
    gm = open_window("rules bx; new Fighter pc hp=20 dex=10 armor=none; add 3 kobolds; init k1 6 Fighter 1; start")
    gm.dice(15, 3).pick("Kobold 3").pick("Fighter").press("Ctrl+1")
    assert "Kobold 3 → Fighter" in gm.log
    assert gm["Fighter"]["hp"] == 17


def test_every_ray_goes_to_the_one_target(open_window):
    gm = open_window("rules 5e-2024; add adult red dragon; new Knight pc hp=50 ac=10; init Adult 20 Knight 10; start")
    gm.dice(15, 1, 2, 15, 3, 4, 15, 5, 6).pick("Knight").use("Scorching Ray")
    assert gm["Knight"]["hp"] == 50 - 21


def test_a_miss_is_named_and_made_a_hit_with_the_tables_damage(open_window):
    gm = open_window(AMBUSH + "; attack Ogre 3")
    shortcuts = gm.view.shortcuts
    assert (shortcuts.caption.text(), shortcuts.caption.isVisible()) == ("Rogue → Ogre", True)
    assert shortcuts.amends == ["amend-hit", "amend-target"]
    gm.press("J").type("9\n")
    assert gm["Ogre"]["hp"] == 59 - 9


def test_the_caption_gives_way_to_the_buttons(open_window):
    gm = open_window(AMBUSH + f"; attack Ogre hit for 5; set Rogue name={'W' * 40}; set Ogre name={'M' * 40}")
    shown = [widget for widget in gm.view.shortcuts.children() if widget.isWidgetType() and widget.isVisible()]
    assert gm.button("Other target") in shown
    assert sum(widget.width() for widget in shown) <= gm.view.shortcuts.width()


def test_other_target_waits_for_a_click(open_window):
    gm = open_window(AMBUSH + "; next; attack Rogue hit for 7")
    gm.click("Other target").pick("Stranger")
    assert (gm["Rogue"]["hp"], gm["Stranger"]["hp"], gm.told) == (40, 13, [])
    assert gm.view.shortcuts.caption.text() == "Ogre → Stranger"
    assert gm.pick("Rogue")["Rogue"]["hp"] == 40


def test_other_target_waits_for_enter(open_window):
    gm = open_window(AMBUSH + "; next; attack Rogue hit for 7")
    gm.pick("Rogue").press("O", "Down", "Down")
    assert gm["Rogue"]["hp"] == 33
    gm.press("Return")
    assert (gm["Rogue"]["hp"], gm["Stranger"]["hp"]) == (40, 13)


@pytest.mark.parametrize("key", ["Esc", "O", "Space"])
def test_other_target_is_given_up(open_window, key):
    gm = open_window(AMBUSH + "; next; attack Rogue hit for 7")
    gm.press("O", key).pick("Stranger")
    assert (gm["Rogue"]["hp"], gm["Stranger"]["hp"], gm.view.shortcuts.caption.text()) == (33, 20, "Ogre → Rogue")


def test_a_riders_question_has_the_entrys_words(open_window):
    gm = open_window(AMBUSH + '; add wight; attack Rogue by Wight with "life drain" hit for 6')
    assert "finishes a long rest" in gm.view.prompt.text.toolTip()
    assert gm.click("Failed")["Rogue"]["max_hp"] == 34
