"""No name, number or order on the players' screen gives away an impostor or a concealed copy."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flatfoot.fight.public_names import is_on_screen, public_names
from flatfoot.rules.refusal import Refusal
from flatfoot.views.player_view import player_view
from playing import Table

IMPOSTOR = "add doppelganger alias=Cultist"


def shown(table):
    return [row.name for row in player_view(table.fight).rows]


def cultists(*numbers):
    return [f"Cultist {n}" for n in numbers]


@pytest.mark.parametrize(
    ("script", "names"),
    [
        (f"add 3 cultist; {IMPOSTOR}", cultists(1, 2, 3, 4)),
        (f"{IMPOSTOR}; add 2 cultist", cultists(1, 2, 3)),
        (f"add cultist; {IMPOSTOR}; add cultist", cultists(1, 2, 3)),
        (f"add cultist; {IMPOSTOR}", cultists(1, 2)),
        ("add doppelganger alias=cultist; add cultist", cultists(1, 2)),
        ("add doppelganger; add 2 cultist; set Doppelganger alias=Cultist", cultists(1, 2, 3)),
        (f"add 2 cultist; {IMPOSTOR}; duplicate Doppelganger", cultists(1, 2, 3, 4)),
        ('add 2 cultist; add spy alias="Cultist 3"; duplicate Spy', cultists(1, 2, 3, 4)),
        ("add 3 cultist; conceal c2", cultists(1, 2)),
        ("add 2 cultist; conceal c2", ["Cultist"]),
        ("add cultist alias=Monk; add cultist", ["Monk", "Cultist"]),
        ("add 3 cultist; remove c2", cultists(1, 3)),
        ('add doppelganger; set Doppelganger name="Mayor Tom"; duplicate "Mayor Tom"', ["Mayor Tom 1", "Mayor Tom 2"]),
    ],
)
def test_names_and_their_order_in_a_tie(script, names):
    assert shown(Table(f"rules 5e-2014; rules initiative side; {script}; start")) == names


def test_real_copies_keep_the_gms_numbers_around_an_impostor():
    table = Table(f"add 2 cultist; {IMPOSTOR}; add cultist; start; {IMPOSTOR}; add cultist")
    names = public_names(table.fight)
    reals = [who for who in table.fight.combatants.values() if not who.alias]
    assert sorted(who.name for who in reals) == cultists(1, 2, 4, 6)
    assert all(names[who.id] == who.name for who in reals)


def test_an_unmasked_impostor_leaves_the_others_their_names():
    table = Table(f'{IMPOSTOR}; add 2 cultist; start; set Doppelganger alias=""; add cultist')
    assert sorted(shown(table)) == [*cultists(2, 3, 4), "Doppelganger"]


MOVES = st.one_of(
    st.tuples(st.sampled_from(["add", "add", "add concealed"]), st.booleans()),
    st.tuples(st.sampled_from(["duplicate", "remove", "kill", "conceal", "reveal"]), st.integers(0, 9)),
    st.tuples(st.sampled_from(["next", "back", "park; resume", "undo"]), st.none()),
)


def _make(table, move, *, disguised):
    verb, detail = move
    everyone = sorted(table.fight.combatants.values(), key=lambda who: who.id)
    if verb.startswith("add"):
        table.play((IMPOSTOR if detail and disguised else "add cultist") + verb.removeprefix("add"))
    elif detail is None:
        with suppress(Refusal):
            table.play("next; undo" if verb == "undo" else verb)
    elif len(everyone) > 1:
        table.play(f'{verb} "{everyone[1:][detail % (len(everyone) - 1)].name}"')


def _on_screen(table):
    fight = table.fight
    return {who: name for who, name in public_names(fight).items() if is_on_screen(fight.combatants[who], fight)}


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.sampled_from(["add", "add concealed"]), st.booleans()), max_size=4), st.lists(MOVES))
def test_an_impostor_is_named_as_a_real_copy_would_be_and_no_name_shifts(setup, moves):
    honest, disguised = (Table("rules 5e-2014; new Ann pc hp=9") for _ in range(2))
    seen = {}
    for move in [*setup, ("start", None), *moves]:
        _make(honest, move, disguised=False)
        _make(disguised, move, disguised=True)
        names = _on_screen(disguised)
        assert names == _on_screen(honest)
        assert len(set(names.values())) == len(names)
        for who, name in names.items():
            assert seen.get(who, name) in (name, "Cultist")  # a lone one is numbered when a second joins
        seen |= names


def test_an_impostor_shares_the_group_roll_of_the_copies_that_it_passes_for():
    table = Table("rules initiative group; add 3 cultist; add doppelganger alias=Cultist; dice 5 19; start")
    assert {who.initiative for who in table.fight.combatants.values()} == {5 + 1}
