"""Times keys in the real window, from the key to the painted frame with the commit included. Prints JSON.

usage: frames.py FOLDER
"""

import json
import sys
from pathlib import Path
from statistics import median
from time import perf_counter

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from flatfoot_ui.app.gc_timer import start_gc_timer
from house_rules import add_house_rules
from window_driver import Driver

PARTY = "".join(
    f"new {name} pc class={name} level=5 hp=9000 dex=14 con=14 armor=plate attack=mace;"
    for name in ("Fighter", "Cleric", "Paladin", "Ranger")
)
HEROES = "".join(
    f"new {name} pc class={name} level=20 hp=9000 ac=18 str=20 dex=14 wis=18 cha=18 attack=mace feature={subclass};"
    for name, subclass in zip(
        ("Fighter", "Cleric", "Paladin", "Barbarian", "Monk", "Rogue"),
        ("Champion", "Life", "Devotion", "Berserker", "OpenHand", "Thief"),
        strict=True,
    )
)
MONSTERS = ("ogre", "wolf", "ghoul", "young red dragon", "mage", "troll")
BOSSES = ("vampire", "lich", "adult red dragon", "archmage", "kraken", "mummy lord")
EFFECTS = "".join(f"effect {name} everyone for 100 rounds;" for name in ("aid", "rage", "blur", "marked", "hunted"))
TIMES = 40


def fight_of(size):
    counts = [len(range(n, size - 4, len(MONSTERS))) for n in range(len(MONSTERS))]
    return PARTY + "".join(f"add {count} {name};" for count, name in zip(counts, MONSTERS, strict=True))


def fight_of_bosses():
    return PARTY + "".join(f"add {name};" for name in BOSSES)


def frame(key, modifiers=Qt.KeyboardModifier.NoModifier, rest=70):
    QTest.qWait(rest)  # whatever the last key put off is done
    start = perf_counter()
    QTest.keyClick(QApplication.focusWidget(), key, modifiers)
    for _ in range(3):  # layouts, then paints
        QApplication.processEvents()
    return (perf_counter() - start) * 1000


def turns_and_damage(gm):
    turns = [frame(Qt.Key.Key_Space) for _ in range(TIMES)]
    hits = []
    for n in range(TIMES):
        gm.pick(("Fighter", "Cleric")[n % 2]).type("7")
        hits.append(frame(Qt.Key.Key_Return))
    undos = [frame(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier) for _ in range(TIMES // 2)]
    return {"next turn": median(turns), "damage": median(hits), "undo": median(undos)}


def bosses_turns(gm):
    """Only the turns that bring a boss's block into the pane, with a target selected."""
    gm.pick("Fighter")
    turns = [(frame(Qt.Key.Key_Space), gm.fight.actor.character) for _ in range(2 * TIMES)]
    return {"next turn": median(ms for ms, character in turns if not character)}


def fireballs(gm):
    times = []
    for _ in range(TIMES // 4):
        gm.press("/").view.bar.entry.setText("save dex 15 ogres for 8d6 fire half")
        times.append(frame(Qt.Key.Key_Return))
        gm.press("Esc", "Ctrl+Z")
    return {"fireball": median(times)}


def main(folder):
    app, found = QApplication([]), {}
    start_gc_timer(app)
    runs = [(f"{size} combatants", fight_of(size), turns_and_damage) for size in (10, 100, 500)]
    runs.append(("a boss in the pane", fight_of_bosses(), bosses_turns))
    runs.append(("six characters of level 20", HEROES + "add 4 ogres;", turns_and_damage))
    runs.append(("six characters of level 20 and 50 house rules", HEROES + "add 4 ogres;", turns_and_damage))
    runs += [
        (f"{size} with five effects and the player screen", fight_of(size) + EFFECTS, turns_and_damage)
        for size in (10, 500)
    ]
    for n, (name, script, measure) in enumerate([*runs, ("50 targets", PARTY + "add 50 ogres;", fireballs)]):
        gm = Driver(None, folder / f"{n}.flatfoot", script + "start", tested=False)
        if "house rules" in name:
            add_house_rules(gm)
        if "player screen" in name:
            gm.window.menus.actions["players"].trigger()
            QTest.qWait(200)
            gm.window.raise_()
            gm.window.activateWindow()
            QTest.qWaitForWindowActive(gm.window)
        found |= {f"{what}, {name}": round(ms, 1) for what, ms in measure(gm).items()}
        gm.close()
    print(json.dumps(found))
    app.quit()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
