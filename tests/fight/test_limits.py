"""Commands at the stated limits. Work is counted in calls, which do not depend on the machine."""

import sys

import pytest

from flatfoot.rules.refusal import Refusal
from playing import Table


def calls(line, rats):
    table, count = Table(f"new Ann pc hp=9; add {rats} rats; start"), 0

    def note(frame, event, argument):
        nonlocal count
        count += 1

    line = line.format(each=" ".join(f"r{n + 1}" for n in range(rats)))
    sys.setprofile(note)
    try:
        table.play(line)
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize(
    "line",
    [
        "damage {each} 1d6",
        "save dex 15 {each} for 8d6 fire half or prone",
        "hp Ann 0; volley rats at Ann",
        "effect bless rats by Ann; clear concentration Ann",
        "apply prone rats for 1 round; rest long",
        "conceal rats; reveal rats",
        "duplicate rats",
        "surprise rats; next; next; back",
        "rules bx; next; next; next",
        "rules bx; flee rats",
        "rules scaling; remove {each}",
        "end",
    ],
)
def test_four_times_the_combatants_is_about_four_times_the_work(line):
    calls(line, 2)
    assert calls(line, 120) < 5 * calls(line, 30)


def test_a_thousand_dice_fall_on_a_thousand_combatants():
    table = Table("add 1000 rats; damage rats 1000d1000")
    assert not any(who.up for who in table.fight.combatants.values())
    with pytest.raises(Refusal, match="at most 2,000 hits"):
        Table("add 1000 rats; damage rats 1,1,1")


def test_a_line_has_at_most_ten_thousand_characters():
    table, line = Table("new Ann hp=9000"), "damage Ann " + "+".join("1" * 4995)
    assert (len(line), table.play(line)["Ann"]["hp"]) == (10_000, 4005)
    with pytest.raises(Refusal, match="10,000 characters"):
        table.play(line + "1")
