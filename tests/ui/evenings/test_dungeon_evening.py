"""A B/X dungeon evening in the window: sleep, turning, a ghoul, poison and repairs."""

import pytest

from flatfoot_ui.fight.pane.cast_controls import CastControls

PARTY = """rules bx; rules initiative individual
new Bran pc class=fighter level=2 hp=30 armor=chain
new Cleo pc class=cleric level=2 hp=9 armor=leather
new Mab pc class=magic-user level=1 hp=4 armor=none
"""


def open_room(open_window, monsters, order):
    return open_window(f"{PARTY} add {monsters}; init {order}; start")


def test_sleep_drops_those_who_fail_and_a_sleeper_is_hit_without_a_roll(open_window):
    gm = open_room(open_window, "4 orcs", "Mab 6 Bran 5 Cleo 4 orc1 1 orc2 1 orc3 1 orc4 1")
    gm.dice(1, 20, 20, 20)
    gm.pick("Orc 1", "Orc 2", "Orc 3", "Orc 4").press("Shift+S").type("sleep\n")
    assert ["unconscious" in gm[f"Orc {n}"]["conditions"] for n in (1, 2, 3, 4)] == [True, False, False, False]
    gm.press("Space").pick("Orc 1").type("40\n")
    assert gm["Orc 1"]["state"] == "dead"


def test_a_cleric_turns_skeletons_but_not_a_wight(open_window):
    gm = open_room(open_window, "2 skeletons; add wight", "Cleo 6 Bran 5 Mab 4 skeleton1 1 skeleton2 1 Wight 1")
    gm.dice(*[3] * 8).pick("Skeleton 1", "Skeleton 2", "Wight").use("Turn Undead")
    gm.type("11\n")  # the table asks 11 of a second-level cleric for skeletons, and 20 for a wight
    gm.type("7\n")
    assert [gm[name]["effects"] for name in ("Skeleton 1", "Skeleton 2", "Wight")] == [["Turned"], ["Turned"], []]


def test_a_ghoul_paralyzes_until_its_turns_have_passed(open_window):
    gm = open_room(open_window, "ghoul", "Ghoul 6 Bran 5 Cleo 4 Mab 3")
    gm.dice(19, 4, 2, 2, 2, 2).pick("Bran").use("Claw").type("1\n")  # his soak die
    gm.press("Q").type("3\n")
    assert gm["Bran"]["conditions"] == ["paralyzed"]
    gm.press("/").type("wait 16 turns\n")
    assert gm["Bran"]["conditions"] == []


def test_poison_kills_on_a_failed_save_and_undo_takes_it_back(open_window):
    gm = open_room(open_window, "Spider, Giant Crab", "Spider 6 Bran 5 Cleo 4 Mab 3")
    gm.dice(19, 8).pick("Bran").use("Bite").type("1\n")
    gm.press("Q").type("3\n")
    assert gm["Bran"]["state"] == "dead"
    gm.press("Ctrl+Z", "Q").type("18\n")
    assert gm["Bran"]["state"] == "up"


def test_armor_is_repaired_back_in_town(open_window):
    gm = open_window(PARTY + "degrade Bran").pick("Bran").press("W")
    assert gm.window.panel.repair.text().startswith("Repair for ")
    gm.click(gm.window.panel.repair)
    assert gm.who("Bran").steps == 0


def test_a_spell_offers_no_slots(open_window):
    gm = open_room(open_window, "orc", "Mab 6 Bran 5 Cleo 4 Orc 1")
    gm.pick("Orc").press("Shift+S").type("sleep")
    (controls,) = [one for one in gm.window.findChildren(CastControls) if one.isVisible()]
    assert not any(chip.isVisible() for chip in controls.slots.values())


@pytest.mark.parametrize("key", ["Shift+S", "/"])
def test_a_friend_who_is_clicked_as_a_spells_target_is_not_its_caster(open_window, key):
    gm = open_window(f"{PARTY} rules initiative side; add orc; dice 6 1; start")
    gm.pick("Bran").press(key).type("cure light wounds" + "\n" * (key == "/")).click("Cast Cure Light Wounds").type(
        "3\n"
    )
    assert "Cleo uses Cure Light Wounds" in gm.log


def test_a_player_rolls_for_a_spell_that_never_misses(open_window):
    gm = open_room(open_window, "ogre", "Mab 6 Bran 5 Cleo 4 Ogre 1")
    before = gm["Ogre"]["hp"]
    gm.pick("Ogre").press("Shift+S").type("magic missile\n")
    assert gm["Ogre"]["hp"] == before
    gm.type("5\n")
    assert gm["Ogre"]["hp"] == before - 5
