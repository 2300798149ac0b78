"""A GM's first evening, with keys and clicks only."""

from flatfoot_ui.fight.grid.grid_model import ARMOR, DEFENSE, FLAT, HP, INIT, STATUS, TOUCH

# The form's order: name, side, hit points, AC, level, class, armor, shield, Str, Dex.
PARTY = (
    "Rogue\t\t38\t\t5\trogue\tstudded leather\t\t10\t18\t\t\t\t\trapier\n",
    "Fighter\t\t49\t\t5\tfighter\tplate\t \t18\t10\t\t\t\t\tlongsword\n",
    "Cleric\t\t38\t17\t\t\tscale mail\t \n",
    "Wizard\t\t27\t12\n",
)


def test_a_first_fight_a_restart_and_a_second_fight(open_window):
    gm = open_window()
    gm.click("Enter characters")
    for character in PARTY:
        gm.type(character)
    gm.press("Esc")
    assert [gm.cell("Rogue", column) for column in (DEFENSE, TOUCH, FLAT)] == ["16", "14", "12"]
    assert [gm.cell("Cleric", column) for column in (DEFENSE, TOUCH, FLAT)] == ["17", "11", "16"]
    assert [gm.cell("Wizard", column) for column in (DEFENSE, TOUCH, FLAT)] == ["12", "10?", "12?"]

    gm.dice(16, 13, 12, 11, 8).press("A").type("bugbear\n3 goblins\nogre\n").press("Esc")
    gm.pick("Cleric", "Wizard").click("Surprised")
    gm.press("Esc", "I").type("21\n16\n12\n9\n")
    assert gm.order == ["Rogue", "Bugbear", "Fighter", "Goblin 1", "Goblin 2", "Goblin 3", "Cleric", "Wizard", "Ogre"]
    gm.press("Space")
    assert gm.cell("Fighter", STATUS) == "Flat-footed: hasn't acted"
    assert gm.cell("Wizard", STATUS) == "Flat-footed: surprised"

    # Round 1. 14 would miss a goblin's AC of 15, but it is flat-footed.
    gm.pick("Goblin 1").type("14 9\n")
    assert gm.cell("Goblin 1", HP) == "Dead"
    gm.press("Space").pick("Rogue").dice(20, 1, 2).use("Morningstar")
    assert "16 max + 2d8 (1, 2) + 2 = 21 piercing" in gm.log
    assert (gm.cell("Rogue", HP), gm.cell("Rogue", ARMOR)) == ("17 / 38", "Studded leather, 1 of 4 marks")
    gm.press("Space").pick("Ogre").use("Longsword").click("Natural 20")
    assert "roll 1d8, add 12" in gm.view.prompt.text.text()
    gm.click("Dice only").type("5\n")
    assert gm.cell("Ogre", HP) == "42 / 59"
    gm.press("Space", "Space", "Space")
    assert gm.turn == "Ogre"
    assert "Cleric is surprised and loses the turn" in gm.log

    # Rounds 2 and 3: a goblin's 8 is the most that 1d6+2 shows, so each marks the armor.
    gm.press("Space").pick("Rogue").type("+20\n").press("Space", "Space", "Space").type("8\n")
    gm.press("Space").type("8\n").press(*["Space"] * 7).type("8\n")
    assert (gm.fight.round, gm.turn) == (3, "Goblin 2")
    assert (gm.cell("Rogue", DEFENSE), gm.cell("Rogue", ARMOR)) == ("15", "Studded leather, −1, 0 of 4 marks")

    gm.close()
    gm = open_window()
    assert (gm.fight.round, gm.turn, gm.cell("Rogue", HP)) == (3, "Goblin 2", "13 / 38")
    gm.click("Undo")
    assert (gm.cell("Rogue", HP), gm.cell("Rogue", DEFENSE)) == ("21 / 38", "16")
    gm.press("Ctrl+Y", "Ctrl+E", "Esc")
    gm.press("A").type("orc\n").press("Esc", "Space").type("15\n14\n13\n12\n")
    assert (gm.fight.round, len(gm.order), gm.cell("Rogue", INIT)) == (1, 5, "15")
    assert (gm.cell("Rogue", HP), gm.cell("Rogue", DEFENSE)) == ("13 / 38", "15")
