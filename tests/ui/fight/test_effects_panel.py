import pytest
from PySide6.QtCore import Qt

from flatfoot.commands.effect_fields import effect_field_texts
from flatfoot.fight.effects.durations import rounds_left
from flatfoot.library.shelves import EFFECTS
from flatfoot.views.player_view import player_view
from flatfoot_ui.fight.grid.grid_model import STATUS

FIGHT = (
    "rules house; new Cleric pc hp=30; new Fighter pc hp=40 ac=16; add ogre; add skeleton;"
    "init Cleric 20 Fighter 15 Ogre 10 Skeleton 5; start"
)


def choose(gm, choice, text):
    """With the arrow keys."""
    choice.setFocus()
    while choice.currentText() != text:
        gm.press("Down" if choice.currentIndex() < choice.findText(text) else "Up")


def test_a_condition_for_three_rounds_takes_four_steps(open_window):
    gm = open_window(FIGHT)
    gm.click_item(gm.grid, gm.index("Ogre", STATUS), double=True).type("poisoned 3\n")
    (effect,) = gm.who("Ogre").effects
    assert (effect.label, effect.condition, rounds_left(effect, gm.fight)) == ("poisoned", True, 3)
    assert gm.steps == 4
    assert gm.window.panel is None
    assert gm.grid.hasFocus()


def test_by_mouse_alone_with_the_text_on_hover(open_window):
    gm = open_window(FIGHT).pick("Ogre").click("Condition")
    found = gm.window.panel.found
    assert "can’t see" in found.item(0).toolTip().replace("'", "’")
    gm.click_item(found, found.model().index(0, 0)).click("Apply")
    assert gm.who("Ogre").conditions == ["blinded"]


def test_a_ready_made_effect_is_held_by_the_actor_and_ends_with_its_concentration(open_window):
    gm = open_window(FIGHT).pick("Cleric", "Fighter").press("C").type("bless\n")
    assert gm.who("Cleric").concentration == "Bless"
    assert rounds_left(gm.who("Fighter").effects[0], gm.fight) == 10
    gm.pick("Cleric").press("C").click("End Concentration on Bless")
    assert not gm.who("Fighter").effects
    gm.press("Ctrl+Z")
    assert gm.button("End Bless")


def test_until_the_end_of_a_chosen_turn_with_a_save(open_window):
    gm = open_window(FIGHT).pick("Ogre").press("C").type("stun")
    panel = gm.window.panel
    choose(gm, panel.lasting.way, "To the end of a turn")
    choose(gm, panel.lasting.anchor, "Skeleton")
    choose(gm, panel.save.ability, "Constitution")
    gm.press("Return")
    assert panel.error.text() == "Give the save's DC."
    gm.type("13\n")
    (effect,) = gm.who("Ogre").effects
    assert (effect.ends.anchor, effect.ends.edge) == (gm.who("Skeleton").id, "end")
    assert (effect.save.ability, effect.save.dc) == ("con", 13)


def test_exhaustion_takes_a_level(open_window):
    gm = open_window(FIGHT).pick("Fighter").press("C").type("exh 2\n").press("C").type("exh\n")
    assert [(e.level, e.ends) for e in gm.who("Fighter").effects] == [(3, None)]


def test_an_immunity_is_honored_until_it_is_overruled(open_window):
    gm = open_window(FIGHT).pick("Skeleton").press("C").type("poisoned\n")
    assert "immune" in gm.window.panel.error.text()
    gm.window.panel.anyway.setFocus()
    gm.press("Space", "Return")
    assert gm.who("Skeleton").conditions == ["poisoned"]


def test_an_effect_of_ones_own_is_offered_again_with_its_traits(open_window):
    gm = open_window(FIGHT).pick("Fighter").press("C").type("<b>Ward 1 min").click("What it does")
    panel = gm.window.panel
    panel.traits["deflection"].setFocus()
    gm.type("lots\n")
    assert "Deflection" in panel.error.text()
    gm.press("Ctrl+A").type("3\n")
    assert rounds_left(gm.who("Fighter").effects[0], gm.fight) == 10
    gm.pick("Ogre").press("C").type("<b\n")
    assert effect_field_texts(gm.who("Ogre").effects[0])["deflection"] == "3"
    gm.press("C").type("<b").click("Forget it")
    assert not gm.session.library.all(EFFECTS)


def test_concentrating_on_free_text(open_window):
    gm = open_window(FIGHT).pick("Cleric").press("C").type("Spirit guardians").click("Concentrate")
    assert (gm.who("Cleric").concentration, gm.who("Cleric").effects) == ("Spirit guardians", ())


def test_the_panel_follows_the_selection_and_outlives_it(open_window):
    gm = open_window(FIGHT).pick("Ogre").press("C").pick("Fighter").type("prone")
    assert gm.window.panel.title.text() == "Effects on Fighter"
    gm.grid.setFocus()
    gm.press("Delete")
    gm.grid.clearSelection()
    gm.click("Apply")
    assert gm.window.panel.error.text() == "Select who it is for: click a row."


def test_bx_has_no_concentration(open_window):
    gm = open_window("rules bx; add goblin; start").pick("Goblin").press("C")
    assert not gm.window.panel.concentrate.isVisible()
    assert not gm.window.panel.holder.isVisible()
    gm.type("bless\n")
    assert gm.who("Goblin").effects[0].holder is None


def test_players_see_it_starts_at_the_safe_default(open_window):
    gm = open_window(FIGHT).pick("Ogre").press("C").type("will betray")
    seen = gm.window.panel.seen
    assert seen.checkState() == Qt.CheckState.Unchecked
    assert gm.pick("Fighter").window.panel.seen.checkState() == Qt.CheckState.Checked
    gm.pick("Fighter", "Ogre")
    assert seen.checkState() == Qt.CheckState.PartiallyChecked
    gm.click("Apply")
    tips = [gm.cell(name, STATUS, Qt.ItemDataRole.ToolTipRole) for name in ("Fighter", "Ogre")]
    assert ["will betray, not shown to players" in tip for tip in tips] == [False, True]


@pytest.mark.parametrize(("name", "seen"), [("Fighter", False), ("Ogre", True)])
def test_players_see_it_is_the_gms_to_change(open_window, name, seen):
    gm = open_window(FIGHT).pick(name).press("C").type("Marked").click("Players see it", "Apply")
    row = next(row for row in player_view(gm.fight).rows if row.name == name)
    assert ("Marked" in [tag.text for tag in row.tags]) == seen


def test_the_holder_follows_the_side_of_the_selected(open_window):
    gm = open_window(FIGHT + "; concentrate Cleric Bless; next; next").pick("Skeleton").press("C").type("bless")
    assert gm.window.panel.holder.currentText() == "Ogre"
    gm.pick("Fighter").click("Apply")
    assert (gm.who("Fighter").effects[0].holder, gm.who("Ogre").concentration) == (gm.who("Cleric").id, "")


def test_players_see_it_starts_unticked_for_a_label_that_stays_veiled(open_window):
    gm = open_window('new Fighter pc; add mummy concealed; effect "Mummy rot" Fighter; remove mummy')
    assert not gm.pick("Fighter").press("C").type("mummy rot").window.panel.seen.isChecked()
