"""A charmed creature cannot attack its charmer, or aim harm at it. If the GM plays that, the log says so."""

import pytest

from playing import Table

CHARMED = (
    "new Cy pc hp=90 class=wizard level=17 int=18; new Bo pc hp=90; new Orc hp=50 attack=club;"
    'dice 1; cast "charm person" by Cy on Orc'
)


@pytest.mark.parametrize(
    ("commands", "lines"),
    [
        ("attack Cy by Orc", 1),
        ('cast "hold person" by Orc on Cy', 1),
        ('cast "magic missile" by Orc on Cy', 1),
        ('cast "scorching ray" by Orc on Cy', 1),
        ("attack Bo by Orc", 0),
        ('cast "cure wounds" by Orc on Cy', 0),
        ('cast "mind blank" by Cy on Orc; attack Cy by Orc', 0),
    ],
)
def test_only_harm_to_the_charmer_gets_a_line(commands, lines):
    table = Table(CHARMED)
    table.play(commands)
    assert sum("Charmed allows no harm to its source" in line for line in table.said) == lines
