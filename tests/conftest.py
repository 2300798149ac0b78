import gc
import os
from pathlib import Path

import pytest

from playing import Table

os.environ["FONTCONFIG_FILE"] = str(Path(__file__).with_name("fonts.conf"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("FLATFOOT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def collected_on_this_thread():
    """So that no Qt object or SQLite connection dies on a backup's, an import's or a server's thread."""
    gc.disable()
    yield
    gc.collect(0)
    gc.enable()


@pytest.fixture
def path(tmp_path):
    (tmp_path / "games").mkdir()
    return tmp_path / "games" / "Test.flatfoot"


@pytest.fixture
def evening(path):
    """A fighter at 26 of 30 hit points, three steps into a campaign file."""
    table = Table("new Fighter pc hp=30; new Orc hp=15; damage Fighter 4", path)
    yield table
    table.campaign.close()
