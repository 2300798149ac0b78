from contextlib import closing

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from flatfoot.bestiary import catalog
from flatfoot.exchange.export_creatures import to_json, to_markdown, without_fight_state
from flatfoot.exchange.import_files import read_text
from flatfoot.exchange.import_plan import plan
from flatfoot.fight.state import Squad, Wave
from flatfoot.library.encounter import Encounter
from flatfoot.library.shelves import CREATURES, ENCOUNTERS
from flatfoot.rules.armor.printed_ac import split_ac
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import Creature, Overrides
from flatfoot.rules.editions import FIFTH
from flatfoot.rules.effect import Effect, Ending
from flatfoot.storage.campaign import Campaign

small = st.integers(0, 30)
names = st.text(st.characters(categories=("L", "N", "P", "Sm")), min_size=1, max_size=12)
typed = st.builds(
    Creature,
    names,
    character=st.booleans(),
    ac=st.none() | small,
    hp=st.none() | small,
    lore=st.text(max_size=20),
    overrides=st.builds(Overrides, max_hp=st.dictionaries(st.sampled_from([1, 5]), small)),
).map(lambda one: one if one.ac is None else split_ac(one, one.ac, FIFTH, character=one.character))
creatures = typed | st.sampled_from(catalog.entries()).map(catalog.load)
members = st.builds(
    Combatant, st.just(0), creatures, st.just("character"), lost=small, marks=small, steps=small, notes=names
)
squads = st.lists(st.builds(Squad, creatures, st.integers(1, 9), concealed=st.booleans()), max_size=2).map(tuple)
waves = st.lists(st.builds(Wave, names, squads, st.none() | small), max_size=1).map(tuple)
encounters = st.builds(
    Encounter, st.sampled_from(["Ford", "Cave"]), squads=squads, waves=waves, notes=st.text(max_size=9)
)


def distinct(records, least=0):
    return st.lists(records, min_size=least, max_size=3, unique_by=lambda record: record.name.casefold())


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(distinct(creatures, 1), distinct(members), st.lists(encounters, max_size=3))
def test_export_then_import_is_the_identity(bestiary, party, prepared):
    text = to_json(bestiary, party, prepared)
    with closing(Campaign()) as campaign:
        for _ in range(2):
            campaign.perform(plan(read_text(text), campaign.fight, campaign.library).command())
        stored = campaign.library.all(CREATURES).values(), campaign.library.all(ENCOUNTERS).values()
        assert to_json(stored[0], list(campaign.fight.combatants.values()), stored[1]) == text
        assert [without_fight_state(who) for who in campaign.fight.combatants.values()] == party


def test_what_belongs_to_the_open_fight_stays_behind():
    tired, blessed = Effect("exhaustion", condition=True, level=2), Effect("bless", ends=Ending(3, anchor=7))
    scout = Combatant(4, Creature("Scout"), "character", initiative=12, marks=3, effects=(tired, blessed))
    (catch,) = read_text(to_json([], [scout], [])).creatures
    assert catch.creature.character
    assert catch.member == replace(scout, id=0, initiative=None, effects=(tired,))


def test_a_record_with_an_unknown_field_fails_alone():
    imported = read_text('{"flatfoot": 1, "creatures": [{"name": "Imp", "wings": 2}, {"name": "Cat"}]}')
    assert [catch.creature.name for catch in imported.creatures] == ["Cat"]
    assert imported.failures[0].name == "Imp" and "wings" in imported.failures[0].cause


def test_markdown_reads_back_as_the_same_stat_block():
    dragon = catalog.load(catalog.find("adult red dragon", "srd51"))
    assert read_text(to_markdown(dragon)).creatures[0].creature == replace(dragon, source="", lore="")


def test_users_text_stays_text_in_markdown():
    text = "![x](http://example.com/a.png)\n# Big\n- item\n1. one\n<img src=a> &amp; *so*"
    lines = to_markdown(Creature("<b>Imp</b>", actions=(Action("A_b", text=text),))).split("\n\n")
    assert lines == [
        r"## \<b\>Imp\</b\>",
        "### Actions",
        r"***A\_b.*** !\[x\](http:\//example.com/a.png)",
        r"\# Big",
        r"\- item",
        r"1\. one",
        r"\<img src=a\> \&amp; \*so\*" + "\n",
    ]
