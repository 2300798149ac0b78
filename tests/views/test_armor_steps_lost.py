"""Which steps of a fight are announced as armor lost, and what the players read of them."""

import pytest

from flatfoot.views.armor_steps_lost import steps_lost
from flatfoot.views.player_view import player_view
from playing import Table

FIGHT = (
    "rules house; new Fighter pc hp=40 armor=plate; add cultist; add knight alias=Cultist; add ogre concealed; start"
)


def announced(line, earlier=""):
    table = Table(f"{FIGHT}; {earlier}")
    before = table.fight
    lost = steps_lost(before, table.play(line).fight)
    return lost, player_view(table.fight, "numbers", lost)


def test_a_character_is_told_the_armor_and_what_is_left():
    _, view = announced("degrade Fighter")
    assert [news.text for news in view.wear] == ["Fighter's plate drops a step: now −1"]
    assert [(row.name, row.just_worn) for row in view.rows if row.just_worn] == [("Fighter", "step")]


def test_breaking_is_told_apart():
    _, view = announced("wear Fighter 1000")
    assert [(news.text, news.broken) for news in view.wear] == [("Fighter's plate breaks", True)]


@pytest.mark.parametrize(("who", "name"), [("Cultist", "Cultist 1"), ("Knight", "Cultist 2")])
def test_an_impostor_is_announced_as_a_real_copy_is(who, name):
    _, view = announced(f"wear {who} 1000")
    assert [news.text for news in view.wear] == [f"{name}'s armor breaks"]


@pytest.mark.parametrize("line", ["degrade Ogre", "degrade Fighter; conceal Fighter"])
def test_only_the_gm_hears_of_the_concealed(line):
    lost, view = announced(line)
    assert (len(lost), view.wear) == (1, ())


@pytest.mark.parametrize(
    ("earlier", "line"),
    [
        ("", "wear Fighter 1"),
        ("degrade Fighter", "repair Fighter"),
        ("degrade Fighter", "next"),
        ("degrade Knight; park", "resume"),
        ("degrade Fighter", "set Fighter armor=leather"),
    ],
)
def test_nothing_else_is_announced(earlier, line):
    assert announced(line, earlier)[0] == []
