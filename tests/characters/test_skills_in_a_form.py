"""A form that keeps the mind uses it for the shape's skills."""

import pytest

from flatfoot.bestiary import catalog
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.forms import PLAIN_FORM, form_kinds, shaped
from flatfoot.rules.rule_options import presets


@pytest.mark.parametrize(
    ("kind", "stated", "bonus", "passive"),
    [("wild shape", None, 6, 16), ("wild shape", 17, 6, 17), (PLAIN_FORM.casefold(), 17, 3, 13)],
)
def test_a_wise_druid_as_a_wolf(kind, stated, bonus, passive):
    """The wolf has Perception +3 from Wis 12 and a proficiency of 2, and Stealth +4."""
    wolf = catalog.load(next(entry for entry in catalog.entries("srd51") if entry.name == "Wolf"))
    druid = Creature(name="Fern", scores={"wis": 18}, perception=stated)
    form = shaped(druid, wolf, form_kinds("srd51")[kind], presets()["5e-2014"].rules.game)
    assert (form.skill("perception", 0), form.skill("stealth", 0), form.perception) == (bonus, 4, passive)
    assert form.lines["Senses"].endswith(f"passive Perception {passive}")
