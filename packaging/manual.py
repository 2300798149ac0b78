"""Redraws the manual's pictures from the real window, and rewrites its reference page."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QSettings
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget
from reference import reference

from flatfoot.commands.combatant_names import several
from flatfoot.commands.sample_fight import SCRIPT
from flatfoot.fight.command import StoreRecords
from flatfoot.fight.state import Squad, Wave
from flatfoot.library.creature_search import find_creature
from flatfoot.library.encounter import Encounter
from flatfoot.library.shelves import ENCOUNTERS
from flatfoot.session.run_request import run_line
from flatfoot.storage.campaign import Campaign
from flatfoot.views.own_rules.own_items import example_items
from flatfoot_ui.app.main_window import Window
from flatfoot_ui.rulebook.rule_editor import RuleEditor
from flatfoot_ui.shell.qt_session import QtSession

DOCS = Path(__file__).resolve().parent.parent / "docs"
AMBUSH = """back; concentrate Cleric Bless; wear Fighter 8; wear Cleric 24; temp Rogue 5; attack g2 15 for 9
attack Bugbear 17 for 14; next; apply poisoned Wizard for 2 rounds; dice 20 1 2 1 1; attack Cleric"""


@contextmanager
def opened(script: str, mode: str = "dark") -> Iterator[Window]:
    """The sample fight, after this script."""
    with tempfile.TemporaryDirectory() as folder:
        campaign = Campaign(seed=1)
        for line in filter(str.strip, (SCRIPT + script).replace(";", "\n").splitlines()):
            run_line(campaign, line)
        settings = QSettings(str(Path(folder, "window.ini")), QSettings.Format.IniFormat)
        settings.setValue("theme", mode)
        window = Window(QtSession(campaign), settings)
        window.show()
        yield window
        window.close()
        settings.sync()
        campaign.close()


def draw(name: str, widget: QWidget, wait: int = 600) -> None:
    for _ in range(wait // 20):
        QTest.qWait(20)
    widget.grab().save(str(DOCS / "pictures" / f"{name}.png"))


def pick(window: Window, *words: str) -> None:
    window.fight.grid.select(*(who.id for word in words for who in several(word, window.session.fight)))


def prepare(window: Window) -> None:
    def squad(name: str, count: int = 1) -> Squad:
        return Squad(find_creature(name, window.session.rules, window.session.library), count)

    later = Wave("From the loft", (squad("ogre"),), 2)
    mill = Encounter("Ambush at the mill", "The river road", "The goblins run once a bugbear falls.")
    encounters = (
        replace(mill, squads=(squad("bugbear", 3), squad("goblin", 6)), waves=(later,)),
        Encounter("Wolves at the ford", "The river road", squads=(squad("dire wolf", 2), squad("wolf", 4))),
    )
    window.session.perform(
        StoreRecords("encounters", {(ENCOUNTERS.kind, str(n)): made for n, made in enumerate(encounters)})
    )


def main() -> None:
    (DOCS / "reference.md").write_text(reference(), encoding="utf-8")
    (DOCS / "pictures").mkdir(exist_ok=True)
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app = QApplication(["manual", "-style", "Fusion"])
    with opened(AMBUSH) as window:
        pick(window, "Fighter")
        window.fight.bar.entry.setText("attack Fighter")
        draw("fight", window)
        window.menus.actions["players"].trigger()
        draw("player-screen", window.tool_windows["players"])
    with opened("add young red dragon; init Young 19; turn Young; effect bless party by Cleric", "light") as window:
        pick(window, "Rogue", "Fighter", "Cleric")
        window.menus.actions["area"].trigger()
        QTest.keyClicks(window.focusWidget(), "fire breath")
        draw("area", window)
    with opened(f"{AMBUSH}; rules evasion", "light") as window:
        window.menus.actions["rules"].trigger()
        window.tool_windows["rules"].resize(1100, 700)
        draw("rule-editor", window.tool_windows["rules"], 3000)
    with opened(AMBUSH) as window:
        window.menus.actions["own-rules"].trigger()
        editor = window.tool_windows["rules"]
        assert isinstance(editor, RuleEditor)
        editor.resize(1230, 700)
        editor.own.write(next(own for own in example_items() if own.name == "Crit table"), is_new=True)
        draw("own-rules", editor, 3000)
    with opened(f"{AMBUSH}; end") as window:
        prepare(window)
        draw("prep", window.show_view("Prep").window(), 4000)
    app.quit()


if __name__ == "__main__":
    main()
