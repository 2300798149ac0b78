"""Extra turns, rolled hit points and owed death saves, in the window."""

from flatfoot_ui.fight.grid.grid_model import STATUS
from flatfoot_ui.fight.panels.summary_panel import SummaryPanel


def test_the_row_says_when_a_boss_acts_again(open_window):
    gm = open_window("add ogre; set Ogre turns=2; new Ann pc hp=9; init Ogre 18 Ann 12; start")
    assert "Turns on 18 and 8" in gm.cell("Ogre", STATUS)
    gm.click("Next turn", "Next turn")
    assert (gm.turn, gm.fight.round) == ("Ogre", 1)


def test_the_summary_names_the_dying_until_they_are_up(open_window):
    gm = open_window("add ogre; new Ann pc hp=9; init Ogre 18 Ann 12; start; hp Ann 0")
    panel = gm.click("End fight").window.panel
    assert isinstance(panel, SummaryPanel)
    assert panel.dying.text() == "Still dying: Ann"
    gm.click("Long rest")
    assert not panel.dying.isVisible()


def test_owed_death_saves_are_asked_one_after_another(open_window):
    gm = open_window("new Orc hp=9; new Ann pc hp=9; init Orc 18 Ann 12; start; hp Ann 0;" + "next;" * 3)
    for _ in range(2):
        gm.press("Q").type("12").press("Return")
    assert (gm["Ann"]["death_saves"], gm.questions) == ([2, 0], [])
