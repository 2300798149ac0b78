"""The questions of traits, answered in the window by keys and by mouse."""

import pytest

GAZE = "rules 5e-2014; new Ann pc hp=40; add medusa; init Medusa 20 Ann 5; near Medusa Ann; start"
WEREWOLF = "rules 5e-2014; new Ann pc hp=40; add werewolf; init Werewolf 20 Ann 5; start"


@pytest.mark.parametrize("avert", [lambda gm: gm.press("Q", "A"), lambda gm: gm.click("Averts its eyes")])
def test_a_gaze_is_averted(open_window, avert):
    gm = open_window(GAZE).press("Space")
    assert "Petrifying Gaze: Constitution save, DC 14" in gm.view.prompt.text.text()
    assert avert(gm)["Ann"]["effects"] == ["Averting its eyes"]
    assert not gm.fight.questions


@pytest.mark.parametrize("pick", [lambda gm: gm.press("Q", "2"), lambda gm: gm.click("Wolf")])
def test_a_shapechanger_picks_its_form(open_window, pick):
    gm = pick(open_window(WEREWOLF).use("Shapechanger"))
    assert (gm["Werewolf"]["effects"], gm["Werewolf"]["defense"]) == (["Wolf form"], 12)
