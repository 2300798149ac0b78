"""The first paint has the program's font, and does not wait for the heavy libraries."""

import subprocess
import sys

LAUNCH = """
import sys
from PySide6 import QtWidgets
from PySide6.QtCore import QSettings
from flatfoot.storage.paths import home
from flatfoot.commands.sample_fight import Sample
from flatfoot_ui.app.launch import first_window

app = QtWidgets.QApplication([])
window = first_window(None, QSettings(str(home() / "window.ini"), QSettings.Format.IniFormat))
window.session.perform(Sample())
app.processEvents()
print([name for name in ("numpy", "websockets", "segno", "flatfoot.bestiary.readers") if name in sys.modules])
print(window.fight.bar.entry.font().families()[0], window.fight.pane.block.font().pixelSize())
"""


def test_a_fight_is_painted_in_its_font_and_without_numpy_or_the_readers():
    launched = subprocess.run([sys.executable, "-c", LAUNCH], capture_output=True, text=True, check=True)
    assert launched.stdout.splitlines() == ["[]", "Inter 14"]
