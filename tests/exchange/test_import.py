import copy
import json
import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from flatfoot.exchange.import_files import read_path, read_text
from flatfoot.exchange.import_plan import plan
from flatfoot.fight.change_rules import SetRules
from flatfoot.fight.command import StoreRecords
from flatfoot.fight.roster.add_combatants import NewCombatant
from flatfoot.library.shelves import CREATURES, ENCOUNTERS
from flatfoot.rules.hit_points import hp, max_hp
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet
from flatfoot.storage.campaign import Campaign
from imported import FILES, FIVE_ETOOLS, IMPROVED_INITIATIVE, RECORDS, TEXT

QUICK = settings(max_examples=250, derandomize=True, deadline=None, database=None)
SCOUT = IMPROVED_INITIATIVE | {"Name": "Scout", "Player": "player", "Challenge": "2", "HP": {"Value": 40}}
EXPORT = json.dumps(
    {
        "Creatures.a": IMPROVED_INITIATIVE,
        "PersistentCharacters.b": {"CurrentHP": 20, "StatBlock": SCOUT},
        "SavedEncounters.c": {"Name": "Ford", "Combatants": [{"StatBlock": IMPROVED_INITIATIVE}]},
    }
)


@pytest.fixture
def campaign(tmp_path):
    with closing(Campaign(tmp_path / "campaign #1.flatfoot")) as opened:
        yield opened


def store(campaign, text, overwrite=()):
    planned = plan(read_text(text), campaign.fight, campaign.library)
    campaign.perform(planned.command(overwrite))
    return planned


def contents(campaign):
    return dict(campaign.library.all(CREATURES)), dict(campaign.library.all(ENCOUNTERS)), campaign.fight.combatants


def test_one_undo_takes_an_import_back(campaign):
    assert store(campaign, EXPORT).summary() == "New: 1 creature, 1 character and 1 encounter."
    assert [len(kind) for kind in contents(campaign)] == [1, 1, 1]
    campaign.undo()
    assert contents(campaign) == ({}, {}, {})


def test_importing_twice_adds_nothing(campaign):
    store(campaign, EXPORT)
    before = contents(campaign)
    assert store(campaign, EXPORT).summary() == "Nothing new; 3 already here."
    assert contents(campaign) == before


def test_edits_are_overwritten_only_when_asked(campaign):
    store(campaign, EXPORT)
    (imp,), ((key, ford),) = campaign.library.all(CREATURES).values(), campaign.library.all(ENCOUNTERS).items()
    edits = {("creature", "bog imp"): replace(imp, hp=50), ("encounter", key): replace(ford, name="Bridge")}
    campaign.perform(StoreRecords("edit", edits))
    edited = contents(campaign)
    assert [item.status for item in store(campaign, EXPORT).items] == ["differs", "same", "differs"]
    assert contents(campaign) == edited
    store(campaign, EXPORT, overwrite=["creature:bog imp"])
    assert contents(campaign) == ({"bog imp": imp}, *edited[1:])


def test_a_new_sheet_leaves_the_wounds_at_the_table(campaign):
    store(campaign, EXPORT)
    store(campaign, json.dumps(SCOUT | {"Challenge": "3"}), overwrite=["Scout"])
    (scout,) = campaign.fight.combatants.values()
    assert (scout.creature.level, scout.lost) == (3, 20)


def test_wounds_keep_their_share_where_hit_points_are_scaled(campaign):
    rules = RuleSet(system="scaling")
    campaign.perform(SetRules(rules))
    store(campaign, EXPORT)
    (scout,) = campaign.fight.combatants.values()
    assert hp(scout, rules) == max_hp(scout, rules) // 2


def test_a_character_whose_name_a_monster_has_does_not_stop_the_rest(campaign):
    campaign.perform(NewCombatant("Scout"))
    assert [failure.name for failure in store(campaign, EXPORT).failures] == ["Scout"]
    assert list(campaign.library.all(CREATURES)) == ["bog imp"]


def test_namesakes_both_survive_and_repeats_do_not(campaign):
    text = json.dumps([FIVE_ETOOLS, FIVE_ETOOLS | {"ac": [15]}, FIVE_ETOOLS])
    store(campaign, text)
    store(campaign, text)
    assert {key: c.ac for key, c in campaign.library.all(CREATURES).items()} == {"bog imp": 13, "bog imp (2)": 15}


def test_a_bad_record_is_named_and_the_others_go_on():
    imported = read_text(
        json.dumps([7, FIVE_ETOOLS | {"name": ""}, {"name": "Rope"}, FIVE_ETOOLS | {"hp": {"special": "half yours"}}])
    )
    (catch,) = imported.creatures
    assert catch.creature.hp is None and "half yours" in catch.unread[0]
    assert len(imported.failures) == 3 and "Rope" in [failure.name for failure in imported.failures]


def test_another_campaign_imports_and_is_left_untouched(campaign):
    store(campaign, EXPORT)
    campaign.perform(NewCombatant("Passer-by"))
    before = campaign.store.path.read_bytes()
    imported = read_path(campaign.store.path)
    assert [item.status for item in plan(imported, campaign.fight, campaign.library).items] == ["same"] * 3
    assert imported.creatures[1].member.lost == 20
    assert campaign.store.path.read_bytes() == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_as_windows_saves_them(tmp_path, encoding):
    text = "Béte Noire: AC5[14],HD½,2×claw(1d8)+bite(1d8),THAC0 15[+4],MV120’\n"
    (tmp_path / "a").write_text(text, encoding=encoding, newline="\r\n")
    assert read_path(tmp_path / "a") == read_text(text, name="a")


def test_a_block_with_no_name_takes_the_files(tmp_path):
    (tmp_path / "Mire Imp.json").write_text(json.dumps(IMPROVED_INITIATIVE | {"Name": ""}))
    assert read_path(tmp_path / "Mire Imp.json").creatures[0].creature.name == "Mire Imp"


REFUSED = {
    "empty": [" \n"],
    "no known format": ["Dear diary", '{"a": 1}', "[]"],
    "nested more than 100": [
        *('{"a":' * 101 + "1" + "}" * 101, "[" * 100_000, "<compendium>" + "<a>" * 100),
        "```statblock\nname: " + "[" * 200 + "]" * 200,
    ],
    "line 2": ['{"name":\n}', "<compendium>\n<monster></compendium>"],
    "entities": ['<!DOCTYPE a [<!ENTITY b "c">]><compendium>&b;</compendium>'],
    "alias": ["```statblock\nname: &a Imp\ntype: *a\n```"],
    "newer": ['{"flatfoot": 3}'],
    "No creature": ["<compendium><item/></compendium>", "name,ac\n"],
}


@pytest.mark.parametrize(
    ("cause", "text"), [(c, t) for c, texts in REFUSED.items() for t in texts], ids=lambda s: s[:20]
)
def test_a_refusal_names_its_cause(cause, text):
    with pytest.raises(Refusal, match=cause):
        read_text(text)


def test_files_that_cannot_be_read(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(100_000_001)
    (tmp_path / "zip").write_bytes(b"PK\x03\x04 and no more")
    (tmp_path / "db").write_bytes(b"SQLite format 3\x00 and no more")
    for name, cause in {"huge": "100 MB", "zip": "workbook", "db": "campaign", "missing": "Could not read"}.items():
        with pytest.raises(Refusal, match=cause):
            read_path(tmp_path / name)


def test_progress_is_reported_and_may_cancel():
    table, seen = "name,ac\n" + "".join(f"Imp {n},13\n" for n in range(200)), []

    def progress(done, total):
        seen.append((done, total))
        if done:
            raise Refusal("Cancelled.")

    with pytest.raises(Refusal, match="Cancelled"):
        read_text(table, progress)
    assert seen == [(0, 200), (50, 200)]


def test_a_library_is_loaded_only_for_its_format():
    code = f"import sys; from flatfoot.exchange.import_files import read_text; read_text({TEXT!a}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"yaml", "defusedxml", "python_calamine", "charset_normalizer", "PySide6"} & set(loaded)


def is_stored_or_refused(text):
    try:
        imported = read_text(text)
    except Refusal:
        return
    with closing(Campaign()) as campaign:
        campaign.perform(plan(imported, campaign.fight, campaign.library).command())


PIECES = [*'\n,;:"[]{}<>*#|-&', "0", "9999999", "0d0", "½", "²", "\ud800", "\x00", "{@hit ", "  ", "```", "</ac>", "}}"]


@QUICK
@given(st.sampled_from([text for _, text in FILES] + [EXPORT, ""]), st.data())
def test_any_text_is_stored_or_refused(text, data):
    for _ in range(data.draw(st.integers(1, 3))):
        at, cut = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 12))
        text = text[:at] + data.draw(st.sampled_from(PIECES) | st.text(max_size=6)) + text[at + cut :]
    is_stored_or_refused(text)


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@QUICK
@given(st.sampled_from([*RECORDS.values(), json.loads(EXPORT)]), st.data())
def test_any_value_in_any_place_is_stored_or_refused(record, data):
    record = copy.deepcopy(record)
    holder, key = data.draw(st.sampled_from(list(places(record))))
    odd = [None, True, -1, 1e300, float("nan"), 10**30, "", "x", "\ud800", [], [[]], [None], {}, {"value": []}]
    holder[key] = data.draw(st.sampled_from(odd))
    is_stored_or_refused(json.dumps(record))
