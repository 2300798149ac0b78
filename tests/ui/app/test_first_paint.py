"""PySide builds every widget class once C++ hands Python a widget of its own, which would slow each launch."""

import subprocess
import sys

LAUNCH = """
from PySide6 import QtWidgets
from PySide6.QtCore import QSettings
from flatfoot.storage.paths import home
from flatfoot.commands.sample_fight import Sample
from flatfoot_ui.app.launch import first_window

app = QtWidgets.QApplication([])
window = first_window(None, QSettings(str(home() / "window.ini"), QSettings.Format.IniFormat))
window.session.perform(Sample())
app.processEvents()
print("QWizard" in vars(QtWidgets))
print(window.fight.bar.entry.font().families()[0], window.fight.pane.block.font().pixelSize())
"""


def test_a_fight_is_painted_in_its_font_and_without_the_widget_classes_that_it_does_not_use():
    launched = subprocess.run([sys.executable, "-c", LAUNCH], capture_output=True, text=True, check=True)
    assert launched.stdout.splitlines() == ["False", "Inter 14"]
