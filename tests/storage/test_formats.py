"""Campaigns that earlier versions wrote still open. formats/1.txt says what 1.flatfoot should hold."""

import json
import shutil

import pytest

from file_damage import sql
from flatfoot.fight.state import Fight
from flatfoot.library.shelves import CREATURES, EFFECTS, ENCOUNTERS, PARKED, RULE_SETS, SHELVES
from flatfoot.rules.refusal import Refusal
from flatfoot.storage.backups import backup_files
from flatfoot.storage.schema import FORMAT
from playing import Table
from stored_formats import FOLDER, stored_fields


@pytest.fixture
def first(path):
    return Table("", shutil.copyfile(FOLDER / "1.flatfoot", path))


def test_every_format_has_its_files():
    for version in range(1, FORMAT + 1):
        assert (FOLDER / f"{version}.flatfoot").read_bytes()[60:64] == version.to_bytes(4)


def test_format_2_opens_unchanged(path):
    table = Table("", shutil.copyfile(FOLDER / "2.flatfoot", path))
    assert (table.fight.title, table.fight.round, table["Wizard"]["hp"]) == ("Ford", 2, 27 - 7)
    assert path.read_bytes() == (FOLDER / "2.flatfoot").read_bytes()


def test_the_fight_of_format_1(first):
    fight, wizard = first.fight, first.who("Wizard")
    assert (fight.title, fight.round, first.turn, fight.rules.crit) == ("Ford", 2, "Fighter", "double-dice")
    assert first.order[:5] == ["Fighter", "Wizard", "Young Green Dragon A", "Mage", "Aboleth"]
    assert [first[name]["hp"] for name in ("Fighter", "Wizard", "Porter", "m1")] == [49, 27 - 7, 6 - 2 - 4, 0]
    assert first["Young"]["hp"] == 136 - (6 + 4)
    assert (wizard.notes, wizard.color, wizard.concentration) == ("Owes 5 gp — «Zoë»", "blue", "Bless")
    assert (first.who("Young").alias, first.who("Young").concealed) == ("Shape", True)
    assert (first.who("Fighter").temp, bool(first.who("Rogue").away)) == (5, True)
    assert ("concentration", "Wizard") in first.questions
    assert [(wave.label, wave.round) for wave in fight.waves] == [("More mud", 5)]
    for change in ("amend halve", "retract -1"):
        with pytest.raises(Refusal, match="earlier version of Flatfoot"):
            first.play(change)
    assert first.play("back").fight.round == 1


def test_the_shelves_and_log_of_format_1(first, path):
    library = first.campaign.library
    assert (library.all(CREATURES)["mudling"].hp, library.all(EFFECTS)["muddy"].label) == (9, "Muddy")
    assert (library.all(ENCOUNTERS)["1"].folder, library.all(RULE_SETS)["Friday"].initiative) == ("River", "side")
    assert (library.settings.monsters, len(library.all(PARKED))) == ("table", 1)
    log = ["".join(text for _, text in line) for line in first.campaign.recent(1000)]
    assert "Fighter joins the fight" in log
    assert any("27 → 20" in line for line in log)
    assert first.play("resume")["Wolf"]["hp"] == 11 - 4
    backup_files.take(path)
    assert first.campaign.store.trouble is None


def test_all_of_format_1_is_undone_and_redone(first, path):
    script = (FOLDER / "1.txt").read_text(encoding="utf-8").splitlines()
    steps = 1 + sum(bool(line) and not line.startswith(("#", "dice", "undo")) for line in script)
    assert first.play("redo")["Wizard"]["hp"] == 27 - 7 + 2
    last, records = first.fight, sql(path, "SELECT * FROM records")
    assert first.play("undo;" * steps).fight == Fight()
    assert not any(first.campaign.library.all(shelf) for shelf in SHELVES.values())
    assert first.play("redo;" * steps).fight == last
    assert sql(path, "SELECT * FROM records") == records


def test_stored_records_only_gain_fields_with_defaults():
    """Defaults are left out of the file, so changing one would silently change every campaign."""
    pinned = json.loads((FOLDER / f"{FORMAT}.json").read_text(encoding="utf-8"))
    now = {f"{name}.{field}": facts for name, some in stored_fields().items() for field, facts in some.items()}
    for key, was in pinned.items():
        assert key in now, f"{key} is gone"
        assert "default" not in was or now[key].get("default", ...) == was["default"], f"{key} has another default"
        if "words" in was and "words" in now[key]:
            assert set(was["words"]) <= set(now[key]["words"]), f"{key} has lost a word"
    classes = {key.partition(".")[0] for key in pinned}
    added = [key for key in now.keys() - pinned.keys() if key.partition(".")[0] in classes]
    assert [key for key in added if "default" not in now[key]] == []
