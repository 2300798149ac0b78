import compileall
from itertools import cycle
from pathlib import Path

import pytest
from msgspec.structs import replace

from evenings import FIGHT, hurry
from flatfoot.bestiary import catalog
from flatfoot.fight.command import StoreRecords
from flatfoot.fight.state import Squad
from flatfoot.library.encounter import Encounter
from flatfoot.library.shelves import CREATURES, ENCOUNTERS
from playing import Table


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("FLATFOOT_HOME", str(tmp_path))


@pytest.fixture(scope="session")
def large(tmp_path_factory):
    """A campaign of 500 encounters, 10,000 creatures and 50,000 commands."""
    table = Table(FIGHT, path := tmp_path_factory.mktemp("storage") / "Large.flatfoot")
    bundled = cycle([catalog.load(entry) for entry in catalog.entries("srd51")])
    own = {(CREATURES.kind, f"beast {n}"): replace(next(bundled), name=f"Beast {n}") for n in range(10_000)}
    squads = [tuple(Squad(next(bundled), 2) for _ in range(3)) for _ in range(500)]
    prepared = {(ENCOUNTERS.kind, str(n)): Encounter(f"Room {n}", squads=some) for n, some in enumerate(squads)}
    table.campaign.perform(StoreRecords("import", own | prepared))
    hurry(table, 50_000)
    table.campaign.close()
    return path


@pytest.fixture(scope="session", autouse=True)
def bytecode():
    """As an installed package has it."""
    for source in ("tracker", "ui"):
        compileall.compile_dir(Path(__file__).parents[1] / source, quiet=1)


@pytest.fixture
def report(capsys):
    def show(figures):
        with capsys.disabled():
            print("", *(f"{number:8.1f}  {name}" for name, number in figures.items()), sep="\n")

    return show
