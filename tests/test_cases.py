"""Plays the fights in cases/, which are written in the command language with five more kinds of line:

== title             starts a case, in a new empty fight
? NAME key=value …   checks what `play --json` reports of a combatant, or of fight, odds or forecast
! command            must be refused, and change nothing
~ command            may be refused
# comment

A list is written with commas, and a number may carry a tolerance: win=0.52~0.01.
"""

import json
import shlex
from contextlib import suppress
from pathlib import Path

import pytest

from flatfoot.rules.refusal import Refusal
from flatfoot.views.fight_report import state_of
from playing import Table


def cases():
    for path in sorted((Path(__file__).parent / "cases").glob("*.txt")):
        for case in ("\n" + path.read_text(encoding="utf-8")).split("\n== ")[1:]:
            title, *lines = case.splitlines()
            yield pytest.param(lines, id=f"{path.stem}: {title}")


def reported(table, name):
    if name == "fight":
        return {**state_of(table.fight), "order": table.order}
    if name in ("odds", "forecast"):
        return table.reply.figures[name]
    return next(who for who in state_of(table.fight)["combatants"] if who["name"] == name)


def check(table, line):
    name, *pairs = shlex.split(line.replace("'", "\0"))
    facts = reported(table, name.replace("\0", "'"))
    for key, _, wanted in (pair.partition("=") for pair in pairs):
        found = facts[key]
        if type(found) in (int, float):
            number, _, tolerance = wanted.partition("~")
            assert found == pytest.approx(float(number), abs=float(tolerance or 1e-6)), f"{name} {key}"
        elif isinstance(found, list):
            assert ",".join(map(str, found)) == wanted, f"{name} {key}"
        else:
            assert (found if isinstance(found, str) else json.dumps(found)) == wanted, f"{name} {key}"


@pytest.mark.parametrize("lines", list(cases()))
def test_case(lines):
    table = Table()
    for line in lines:
        if line.startswith("?"):
            check(table, line[1:])
        elif line.startswith("!"):
            before = table.fight
            with pytest.raises(Refusal, match=r"\w"):
                table.play(line[1:])
            assert table.fight is before
        elif line.startswith("~"):
            with suppress(Refusal):
                table.play(line[1:])
        else:
            table.play(line)
