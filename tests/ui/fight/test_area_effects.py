FIGHT = (
    "rules 5e-2014; new Wizard pc class=wizard level=5 int=18 hp=90 ac=10; new Fighter pc hp=100 ac=10;"
    "add 5 ogres; add adult blue dragon; init Wizard 30 Adult 25 Fighter 24; start"
)
OGRES = [f"Ogre {n}" for n in range(1, 6)]


def lost(gm, *names):
    return [gm.who(name).lost for name in names]


def test_fireball_on_five_takes_eight_steps_and_one_undo(open_window):
    gm = open_window(FIGHT).dice(*[3] * 8, 15, 16, 1, 20, 2)  # DC 8 + 3 + 4, against Dex -1
    gm.pick(*OGRES).press("S").type("fireball").press("Shift+Return")
    assert gm.steps == 8
    assert lost(gm, *OGRES) == [24, 12, 24, 12, 24]
    gm.press("Ctrl+Z")
    assert lost(gm, *OGRES) == [0] * 5


def test_the_player_rolls_the_damage_of_a_characters_spell(open_window):
    gm = open_window(FIGHT).dice(1).pick("o1").press("S").type("fireball\n31\n")
    assert lost(gm, "o1") == [31]


def test_typed_saves_shares_and_legendary_resistance(open_window):
    gm = open_window(FIGHT).pick("o1", "o2", "o3", "o4", "Adult").press("S").type("dex 14 20 fire half")
    gm.window.panel.savers.rows[gm.who("o1").id].result.setFocus()
    gm.type("14\t\t13\t\tp\tn\tfail\th\tl\n")
    assert lost(gm, "o1", "o2", "o3", "o4", "Adult") == [10, 20, 0, 10, 10]
    assert list(gm.who("Adult").spent.values()) == [1]


def test_conditions_on_a_failure_last_as_chosen(open_window):
    gm = open_window(FIGHT).dice(1, 20).pick("o1", "o2").press("S").type("hold monster")
    assert gm.window.panel.lasting.duration.rounds == 10
    gm.window.panel.lasting.count.setFocus()
    gm.press("Up", "Return")
    (effect,) = gm.who("o1").effects
    assert (effect.label, effect.holder, effect.save.dc, effect.ends.round) == (
        "paralyzed",
        gm.who("Wizard").id,
        15,
        12,
    )
    assert not gm.who("o2").effects


def test_a_breath_is_used_up_and_a_character_is_asked_for_its_save(open_window):
    gm = open_window(FIGHT + "; next").dice(*[2] * 12).pick("Fighter").press("S").type("breath\n19\n")
    assert lost(gm, "Fighter") == [12]
    assert gm.who("Adult").spent


def test_bad_input_is_named_and_changes_nothing(open_window):
    gm = open_window(FIGHT + "; turn Fighter").press("S").type("fireball\n")
    panel, before = gm.window.panel, gm.fight
    assert "Select the targets" in panel.error.text()
    gm.pick("o1").click("Resolve")
    assert panel.error.text() == "Give the save's DC."
    gm.type("12")
    panel.savers.rows[gm.who("o1").id].result.setFocus()
    gm.type("maybe\n")
    assert panel.error.text() == "Ogre 1's save is a total, pass or fail, not “maybe”."
    assert gm.fight is before


def test_a_bx_save_needs_no_dc(open_window):
    gm = (
        open_window("rules bx; add 2 ogres; start").dice(1, 20).pick("o1", "o2").press("S").type("breath 8 fire half\n")
    )
    assert lost(gm, "o1", "o2") == [8, 4]


def test_a_crowd_gets_its_rows_on_request_and_all_of_it_saves(open_window):
    gm = open_window("rules 5e-2014; add 30 ogres").pick("o1").press("Ctrl+A", "S").type("con 40 5 poison")
    gm.click("Show more")
    assert len(gm.window.panel.savers.rows) == 24
    gm.press("Return")
    assert {who.lost for who in gm.fight.combatants.values()} == {5}


def test_a_multiattack_has_a_target_for_each_attack(open_window):
    gm = open_window(FIGHT + "; next").pick("Fighter").press("R")
    gm.dice(1, 15, 1, 1, 15, 2, 2).type("\tW\n")  # the bite misses; each claw is 2d6 + 7
    assert lost(gm, "Wizard", "Fighter") == [9, 11]


def test_a_step_of_a_multiattack_can_be_another_entry(open_window):
    gm = (
        open_window("rules 5e-2024; new Ann pc hp=90 ac=30; add lion; init Lion 20 Ann 5; start").pick("Ann").press("R")
    )
    gm.window.panel.choices[1].setCurrentIndex(1)
    gm.dice(1).press("Shift+Return")
    assert [effect.label for effect in gm.who("Ann").effects] == ["frightened"]


def test_no_multiattack_is_said(open_window):
    gm = open_window(FIGHT).press("R")
    assert gm.told == ["Wizard has no multiattack."]
