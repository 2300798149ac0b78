"""A barbarian, a paladin, a rogue, a druid and a cleric of level 7 fight through the window."""

import pytest

from flatfoot.fight.effects.feature_uses import uses_of

PARTY = """rules 5e-2014
new Brak pc hp=75 ac=15 class=barbarian level=7 str=18 attack=greataxe
new Pia pc hp=60 ac=18 class=paladin level=7 str=16 cha=16 attack=longsword
new Rook pc hp=45 ac=15 class=rogue level=7 dex=18 attack=rapier
new Dara pc hp=50 ac=14 class=druid level=7 wis=16
new Cleo pc hp=52 ac=18 class=cleric level=7 wis=18 spells="cure wounds"
add Hill Giant
add Skeleton
add Ghoul
init Brak 20 Pia 18 Rook 16 Dara 14 Cleo 12 Hill 10 Ghoul 5 Skeleton 4
start"""


@pytest.fixture
def gm(open_window):
    return open_window(PARTY)


def left(gm, name):
    return {uses.name: uses.left for uses in uses_of(gm.who(name), gm.fight.rules)}


def steps(gm, job):
    before = gm.steps
    job()
    return gm.steps - before


def prompt(gm):
    return gm.session.waiting.asked.prompt


def test_a_whole_fight(gm):
    gm.use("Rage").use("Reckless Attack").pick("Hill").use("Multiattack")
    assert "with advantage" in prompt(gm)
    gm.type("19\n")
    assert "add 6" in prompt(gm)  # Strength and rage
    assert gm.type("12\n21\n13\n")["Hill"]["hp"] == 105 - 25

    gm.click("Next turn").pick("Hill").click("Divine Smite 2nd 3d8 radiant").use("Longsword").type("18\n8\n14\n")
    assert (gm["Hill"]["hp"], left(gm, "Pia")["2nd-level slots"]) == (80 - 22, 2)

    gm.click("Next turn").pick("Hill").click("Sneak Attack 4d6").use("Rapier").type("17\n")
    assert "1d8+4d6" in prompt(gm)
    assert gm.type("23\n")["Hill"]["hp"] == 58 - 23

    gm.click("Next turn").use("Wild Shape").type("black bear\n")
    assert (gm["Dara"]["hp"], left(gm, "Dara")["Wild Shape"]) == (19, 1)

    gm.click("Next turn").pick("Skeleton", "Ghoul").dice(2, 2).use("Turn Undead")
    assert (gm["Skeleton"]["state"], gm["Ghoul"]["effects"]) == ("dead", ["Turned"])
    assert left(gm, "Cleo")["Channel Divinity"] == 1

    gm.click("Next turn").pick("Brak").dice(2, 15, 5, 5, 5).use("Greatclub")  # with advantage, and resisted
    assert gm["Brak"]["hp"] == 75 - 10
    gm.pick("Rook").dice(15, 8, 8, 8).use("Greatclub").click("Uncanny Dodge: half damage")
    assert gm["Rook"]["hp"] == 45 - 14

    gm.click("Next turn", "Next turn", "Next turn").pick("Rook").use("Lay on Hands").type("10\n")
    assert (gm.turn, gm["Rook"]["hp"], left(gm, "Pia")["Lay on Hands"]) == ("Pia", 41, 25)

    gm.pick("Hill", "Ghoul").type("40\n").click("End fight")
    assert gm.who("Cleo").experience == (1800 + 200 + 50) // 5
    gm.click("Short rest")
    assert (left(gm, "Dara")["Wild Shape"], left(gm, "Cleo")["Channel Divinity"], left(gm, "Brak")["Rage"]) == (2, 2, 3)
    gm.click("Long rest")
    assert (left(gm, "Brak")["Rage"], left(gm, "Pia")["Lay on Hands"], left(gm, "Pia")["2nd-level slots"]) == (4, 35, 3)


@pytest.mark.parametrize("by_key", [False, True])
def test_uncanny_dodge_takes_one_step(gm, by_key):
    gm.click(*["Next turn"] * 5)
    gm.pick("Rook").dice(15, 8, 8, 8).use("Greatclub")
    assert steps(gm, lambda: gm.press("Shift+Q") if by_key else gm.click("Uncanny Dodge: half damage")) == 1
    assert gm["Rook"]["hp"] == 45 - 14


def test_wild_shape_into_a_black_bear_takes_four_steps(gm):
    gm.click(*["Next turn"] * 3)
    assert steps(gm, lambda: gm.use("Wild Shape").type("black bear\n")) == 4
    assert (gm.who("Dara").form.name, gm.who("Dara").form.kind.name) == ("Black Bear", "Wild Shape")


@pytest.mark.parametrize("answer", ["8\n", "\n"], ids=["called", "rolled"])
def test_aura_of_protection_takes_one_step_and_then_none(gm, answer):
    gm.click(*["Next turn"] * 6).pick("Rook").dice(15, 1, 1).use("Claws").dice(8).type(answer)
    assert gm["Rook"]["conditions"] == ["paralyzed"]
    assert steps(gm, lambda: gm.click("Aura of Protection: Rook saves with 11")) == 1
    assert gm["Rook"]["conditions"] == []
    gm.dice(15, 1, 1).use("Claws").dice(8).type("\n")
    assert gm["Rook"]["conditions"] == []


def test_two_hands_is_offered_only_for_a_versatile_weapon(gm):
    assert not gm.view.pane.attacking.option_chips.chips["two-hands"].isVisible()
    gm.click("Next turn").pick("Hill").click("Two hands").use("Longsword").type("18\n")
    assert "1d10" in prompt(gm)


def test_a_smite_is_offered_after_the_hit_and_keeps_its_rolls(gm):
    gm.click("Next turn").pick("Hill").use("Longsword").type("18\n8\n").click("Add Divine Smite").type("9\n")
    assert (gm["Hill"]["hp"], left(gm, "Pia")["1st-level slots"]) == (105 - 17, 3)
    assert not gm.view.shortcuts.offer_bar.offers
    assert (gm.press("Ctrl+Z")["Hill"]["hp"], left(gm, "Pia")["1st-level slots"]) == (105 - 8, 4)


def test_a_smite_takes_one_slot_at_a_time(gm):
    gm.click("Next turn").pick("Hill").click("Divine Smite 2d8 radiant", "2nd").use("Longsword").type("18\n8\n14\n")
    assert (gm["Hill"]["hp"], left(gm, "Pia")["1st-level slots"], left(gm, "Pia")["2nd-level slots"]) == (83, 4, 2)
