"""Grapples, choices and what an entry needs, in the window."""

from flatfoot_ui.fight.grid.status_chips import chips_of

TOAD = "rules house; new Ann pc hp=90 ac=10; add giant toad; init Giant 20 Ann 10; start"


def labels(gm, name):
    return [effect.label for effect in gm.who(name).effects]


def test_a_grapple_takes_two_steps_and_its_escape_is_offered(open_window):
    gm = open_window(TOAD).dice(15, 1, 1).pick("Ann").press("Ctrl+1")
    assert gm.steps == 2
    assert [chip.text for chip in chips_of(gm.who("Ann"), gm.fight)] == [
        "Flat-footed: restrained",
        "Grappled by Giant Toad · escape DC 13",
        "Restrained",
    ]
    gm.press("Space", "Q").type("13\n")
    assert labels(gm, "Ann") == []


def test_a_swallow_with_no_grapple_is_refused_until_it_is_overruled(open_window):
    gm = open_window(TOAD).pick("Ann").press("Ctrl+2")
    assert gm.told[-1].startswith("Swallow needs a medium or smaller target that it is grappling")
    gm.window.fight.pane.attacking.option_chips.toggle("anyway")
    gm.dice(15, 1, 1).press("Ctrl+2")
    assert "Swallowed" in labels(gm, "Ann")
