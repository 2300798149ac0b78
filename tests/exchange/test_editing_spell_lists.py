import pytest

from flatfoot.bestiary import catalog, describe
from flatfoot.bestiary.building import Passage
from flatfoot.exchange.editing import edit_entries
from flatfoot.rules.ruleset import RuleSet


@pytest.mark.parametrize("added", [". It saves this, if it can.", " The mage flees, if hurt.", " — only at night"])
def test_a_sentence_after_the_last_spell_changes_no_spell(added):
    mage = catalog.load(catalog.find("mage", "srd51"))
    at, entry = next(pair for pair in enumerate(edit_entries.in_order(mage)) if pair[1].name == "Spellcasting")
    edited = edit_entries.with_entry_rewritten(
        mage, at, Passage(entry.name, describe.entry_text(entry) + added, entry.kind), RuleSet()
    )
    spells = [[action for action in one.actions if action.kind == "spell"] for one in (mage, edited)]
    assert spells[0] == spells[1]
