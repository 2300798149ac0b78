"""Blindsight and truesight against the invisible, and blindsight while blinded."""

import pytest

from playing import Table


def duel(creature, script, game="2014"):
    return Table(f'rules 5e-{game}; add {creature}; new Ann pc hp=99 ac=10 attack="Sword +5 1d8 slashing"; {script}')


def d20s(table, creature):
    """Return what the creature's attack on Ann has, and what hers on it has: advantage, disadvantage or neither."""
    said = (" ".join(table.play(f"attack {a} by {b} nat 2").said) for a, b in (("Ann", creature), (creature, "Ann")))
    return tuple("dis" if "disadvantage" in one else "adv" if "advantage" in one else "" for one in said)


@pytest.mark.parametrize("game", ["2014", "2024"])
@pytest.mark.parametrize(
    ("creature", "script", "expected"),
    [
        ("Ogre", "apply invisible Ann", ("dis", "adv")),
        ("Lich", "apply invisible Ann", ("", "")),
        ("Bat", "apply invisible Ann", ("", "")),
        ("Bat", "cast invisibility by Ann on Ann", ("", "")),
        ("Bat", "apply invisible Bat", ("adv", "dis")),
        ("Bat", "apply blinded Bat", ("", "")),
        ("Lich", "apply blinded Lich", ("dis", "adv")),
    ],
)
def test_what_a_sense_gets_through(game, creature, script, expected):
    assert d20s(duel(creature, script, game), creature) == expected


@pytest.mark.parametrize("script", ["apply invisible Ann", "apply blinded Bat"])
def test_a_deafened_bat_has_no_blindsight(script):
    assert d20s(duel("Bat", f"apply deafened Bat; {script}"), "Bat") == ("dis", "adv")


@pytest.mark.parametrize(("creature", "is_parried"), [("Marilith", True), ("Knight", False)])
def test_truesight_parries_the_invisible(creature, is_parried):
    table = duel(creature, f"apply invisible Ann; attack {creature} by Ann 19 for 10; use Parry by {creature}")
    assert (table[creature]["hp"] == table[creature]["max_hp"]) == is_parried
