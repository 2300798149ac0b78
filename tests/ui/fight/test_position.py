"""Nearness and sunlight are set from the menus, which offer them only while someone's traits care."""

CAST = "rules 5e-2014; new Ann pc hp=200 ac=12; add 2 kobolds; init kobold1 20 kobold2 15 Ann 5; start"


def choose(gm, key):
    action = gm.window.menus.actions[key]
    assert action.isVisible()
    assert action.isEnabled()
    action.trigger()
    return gm


def test_nothing_is_offered_while_nobody_cares(open_window):
    actions = open_window("new Ann pc hp=20; add ogre").window.menus.actions
    assert not any(actions[key].isVisible() for key in ("near", "apart", "sunlight"))


def test_an_ally_that_is_said_to_be_near_gives_advantage_until_it_moves_away(open_window):
    gm = choose(open_window(CAST).pick("Ann", "Kobold 2"), "near")
    assert gm.pick("Ann").dice(1, 19, 2).use("Dagger").who("Ann").lost == 2 + 2
    assert "Pack Tactics" in gm.log
    choose(gm.pick("Kobold 2"), "apart")
    assert gm.pick("Ann").dice(1).use("Dagger").who("Ann").lost == 2 + 2


def test_sunlight_gives_disadvantage(open_window):
    gm = choose(open_window(CAST), "sunlight")
    assert gm.pick("Ann").dice(19, 1).use("Dagger").who("Ann").lost == 0
    assert "Sunlight Sensitivity: disadvantage" in gm.log
