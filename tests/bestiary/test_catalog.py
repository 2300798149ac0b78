import re
import subprocess
import sys

import pytest

from flatfoot.bestiary import catalog
from flatfoot.bestiary.catalog import CatalogEntry, entries, find, load, search
from flatfoot.bestiary.text.rules_text import CONDITIONS
from flatfoot.rules.armor.printed_ac import book_ac
from flatfoot.rules.editions import EDITIONS
from flatfoot.rules.refusal import Refusal


def creature(name, source="srd51"):
    return load(find(name, source))


@pytest.mark.parametrize(("game", "count"), [("2014", 317), ("2024", 330), ("bx", 258)])
def test_every_creature_is_whole_and_clean(game, count):
    listed = entries(EDITIONS[game].source)
    assert len({entry.name for entry in listed}) == count
    for entry in listed:
        whole = load(entry)
        assert catalog.entry_of(whole) == entry
        assert whole.hp
        assert whole.ac in (None, book_ac(whole, EDITIONS[game]))
        for action in whole.actions:
            assert not re.search(r"System Reference|[a-z]- \w|[\t\r\u00ad]|  ", action.text), (entry.name, action.name)
            assert all(whole.action(name) for name in action.routine)
            assert action.rolls or action.name != "Multiattack"
            assert action.kind != "spell" or catalog.spell(action.name, entry.source)


def test_a_goblin_as_the_book_prints_it():
    assert catalog.printed(creature("goblin")) == {
        "name": "Goblin",
        "ac": 15,
        "hp": 7,
        "dex": 14,
        "attacks": [
            {"name": "Scimitar", "bonus": 4, "damage": ["1d6+2 slashing"]},
            {"name": "Shortbow", "bonus": 4, "damage": ["1d6+2 piercing"]},
        ],
    }


def test_a_dragon_runs_itself():
    dragon = creature("adult gold dragon")
    assert dragon.action("Multiattack").routine == ("Bite", "Claw", "Claw")
    assert (dragon.legendary, dragon.action("Legendary Resistance").uses) == (3, 3)
    breaths = [dragon.action(name) for name in ("Fire Breath", "Weakening Breath")]
    assert [(breath.recharge, breath.pool) for breath in breaths] == [(5, "Breath Weapons")] * 2


def test_casters_of_both_editions():
    assert creature("mage").slots == (4, 3, 3, 3, 1)
    fireball = creature("mage", "srd52").action("Fireball")
    assert (fireball.uses, fireball.slot, fireball.save.damage, fireball.save.dc) == (2, 0, "9d6 fire", 14)


@pytest.mark.parametrize("source", catalog.SOURCES)
def test_the_incorporeal_attack_touch_ac(source):
    assert "touch" in creature("wraith", source).attacks[0].attack.forms


def test_lore_is_not_part_of_the_last_action():
    worg = creature("worg")
    assert worg.actions[-1].text.endswith("knocked prone.")
    assert worg.lore.startswith("A worg is")


@pytest.mark.parametrize(("source", "count"), [("srd51", 319), ("srd52", 339)])
def test_spells_and_conditions(source, count):
    names = catalog.spell_names(source)
    assert len(names) == count
    made = {name: catalog.spell_action(name, source, bonus=5, dc=13, level=11) for name in names}
    assert made["Magic Missile"].damage == "3d4+3 force"
    assert made["Fire Bolt"].attack.damage == "3d10 fire"
    assert "touch" in made["Shocking Grasp"].attack.forms
    assert (made["Hold Person"].save.conditions, made["Hold Person"].save.repeats) == (("paralyzed",), True)
    fireball = catalog.spell("FIREBALL", source)
    assert (fireball.level, fireball.school, fireball.lines["Range"]) == (3, "evocation", "150 feet")
    assert fireball.text.endswith(("above 3rd.", "above 3."))
    assert all(name in catalog.condition_text(name, source).lower() for name in CONDITIONS)


@pytest.mark.parametrize(
    ("words", "prefer", "name", "source"),
    [
        ("GOBLINS", "srd51", "Goblin", "srd51"),
        ("wolves", "srd52", "Wolf", "srd52"),
        ("wolves", "bfrpg", "Wolf, Normal", "bfrpg"),
        ("harpies", "srd51", "Harpy", "srd51"),
        ("swarms of rats", "srd51", "Swarm of Rats", "srd51"),
        ("drow", "srd52", "Elf, Drow", "srd51"),
        ("black bears", "bfrpg", "Bear, Black", "bfrpg"),
        ("werewolf", "bfrpg", "Lycanthrope, Werewolf", "bfrpg"),
    ],
)
def test_find(words, prefer, name, source):
    found = find(words, prefer)
    assert (found.name, found.source) == (name, source)


@pytest.mark.parametrize(("words", "near"), [("gobiln", "Goblin"), ("red dragon", "Adult Red"), ("fire", "Fire Giant")])
def test_find_never_guesses(words, near):
    with pytest.raises(Refusal, match=near):
        find(words, "srd51")


def test_the_gms_own_come_first():
    own = CatalogEntry("Goblin")
    assert find("goblins", "srd51", [own]) == own
    assert [entry.source for entry in search("goblin", [*entries(), own], "bfrpg")[:3]] == ["", "bfrpg", "srd51"]


@pytest.mark.parametrize(
    ("words", "first"),
    [("drow", "Elf, Drow"), ("gobiln", "Goblin"), ("adlt red dargon", "Adult Red Dragon"), ("ogr", "Ogre")],
)
def test_search(words, first):
    assert search(words, entries(), "srd51")[0].name == first


def test_an_empty_search_lists_everything_by_name():
    assert [entry.name for entry in search(" ", [CatalogEntry("b"), CatalogEntry("Éa"), CatalogEntry("A")])] == [
        "A",
        "b",
        "Éa",
    ]


def test_importing_the_catalog_loads_nothing():
    code = (
        "import sys, flatfoot.bestiary.catalog as c; print('rapidfuzz' in sys.modules, c.entries.cache_info().misses)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False 0\n"


def test_a_failure_that_also_repeats_the_save_keeps_its_condition():
    gaze = creature("medusa", "srd52").action("Petrifying Gaze").save
    assert (gaze.conditions, gaze.repeats) == (("restrained",), True)


@pytest.mark.parametrize(("name", "slot", "note"), [("Scorching Ray", 3, "4 rays"), ("Eldritch Blast", 0, "2 beams")])
@pytest.mark.parametrize("source", ["srd51", "srd52"])
def test_rays_and_beams_are_counted(source, name, slot, note):
    assert catalog.spell_action(name, source, bonus=5, dc=13, level=5, slot=slot).note == note


@pytest.mark.parametrize("name", ["Light", "Sanctuary"])
def test_a_save_that_casting_does_not_ask_for_is_not_rolled(name):
    assert not catalog.spell_action(name, "srd51", bonus=5, dc=13, level=5).rolls


@pytest.mark.parametrize("source", ["srd51", "srd52"])
def test_a_table_in_a_spell_keeps_its_rows(source):
    rows = [
        line.partition(": ")[0] for line in catalog.spellbook(source)["confusion"].text.splitlines() if ": The" in line
    ]
    assert rows == ["1", "2–6", "7–8", "9–10"]
