import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import pytest

from window_driver import Driver


@pytest.fixture
def open_window(qtbot, tmp_path):
    """Opens a window on a campaign file, after playing a script into it."""
    opened = []

    def open_it(script="", path=None):
        opened.append(Driver(qtbot, path or tmp_path / "Test.flatfoot", script))
        return opened[-1]

    yield open_it
    for driver in opened:
        driver.close()


@pytest.fixture
def gm(open_window):
    return open_window()
