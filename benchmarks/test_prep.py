"""Prep with 10,000 of the GM's own creatures and 500 encounters, from the key to the painted frame."""

import os
import time
from itertools import cycle

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QApplication

from flatfoot.bestiary import catalog, name_search
from flatfoot.fight.command import StoreRecords
from flatfoot.fight.state import Squad
from flatfoot.library.encounter import Encounter
from flatfoot.library.shelves import CREATURES, ENCOUNTERS
from playing import Table
from window_driver import Driver

pytestmark = pytest.mark.benchmark(group="prep", timer=time.process_time)
PARTY = "; ".join(f"new {name} pc level=5 hp=40 ac=15 attack=mace" for name in ("Rogue", "Fighter", "Cleric", "Wizard"))


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    path = tmp_path_factory.mktemp("prep") / "Crowded.flatfoot"
    models = [catalog.load(entry) for entry in catalog.entries("srd51")]
    own = [replace(one, name=f"{one.name} {n}", source="") for n, one in zip(range(10_000), cycle(models))]
    records = {(CREATURES.kind, one.name.casefold()): one for one in own}
    for n in range(500):
        squads = tuple(Squad(one, 2) for one in own[4 * n : 4 * n + 4])
        records[ENCOUNTERS.kind, str(n)] = Encounter(f"Room {n}", f"Level {n // 25}", squads=squads)
    table = Table(PARTY, path)
    table.campaign.perform(StoreRecords("everything", records))
    table.play("roll d6").campaign.close()
    return path


@pytest.fixture
def fresh(qtbot):
    """Opens a window that has read and indexed nothing yet, and closes the one before."""
    opened = []

    def open_it(path):
        while opened:
            opened.pop().close()
        name_search._recent.clear()
        opened.append(Driver(qtbot, path, tested=False))
        return opened[0]

    yield open_it
    opened.pop().close()


def listed(gm):
    """Prep's first frame comes before it reads the GM's creatures."""
    gm.press("F6").window.view.open_encounter.stock()
    QApplication.processEvents()
    return gm


@pytest.mark.parametrize("full", [False, True], ids=["party-alone", "crowded"])
def test_opening_the_window(benchmark, fresh, crowded, tmp_path, full):
    Table(f"{PARTY}; roll d6", tmp_path / "Party.flatfoot").campaign.close()
    benchmark.pedantic(fresh, (crowded if full else tmp_path / "Party.flatfoot",), rounds=9, warmup_rounds=1)


@pytest.mark.parametrize("key", ["F6", "A"], ids=["prep", "add-panel"])
def test_first_opening(benchmark, fresh, crowded, key):
    benchmark.pedantic(lambda gm: gm.press(key), setup=lambda: ((fresh(crowded),), {}), rounds=5, warmup_rounds=1)


def test_first_opening_until_the_bestiary_is_listed(benchmark, fresh, crowded):
    benchmark.pedantic(listed, setup=lambda: ((fresh(crowded),), {}), rounds=5, warmup_rounds=1)


@pytest.mark.parametrize("typed", ["a", "dra", "gobln", "adult red dra"])
def test_a_keystroke_of_the_search(benchmark, fresh, crowded, typed):
    gm = listed(fresh(crowded))
    bestiary = gm.window.view.bestiary

    def before():
        bestiary.search.setText(typed[:-1])
        QApplication.processEvents()

    benchmark.pedantic(lambda: gm.type(typed[-1]), setup=before, rounds=20, warmup_rounds=1)
    assert bestiary.found.entry


def test_an_edit_of_an_encounter(benchmark, fresh, crowded):
    gm = listed(fresh(crowded))
    count = gm.window.view.editor.groups[0].rows[0].count
    buttons = cycle((count.more, count.fewer))
    benchmark.pedantic(lambda: gm.click(next(buttons)), rounds=20, warmup_rounds=2)
