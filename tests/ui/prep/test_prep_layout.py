"""Nothing in Prep, Party or their panels and windows is cut off, whatever the font and the zoom."""

import pytest
from PySide6.QtTest import QTest

from flatfoot.fight.command import StoreRecords
from flatfoot.library.shelves import CREATURES
from flatfoot.rules.creatures.creature import Creature
from flatfoot_ui.campaigns.switch_campaign import watcher_of
from flatfoot_ui.theme.current import theme
from layout_checks import flaws, font

LONG, WYRM = "Fighter of the Long and Winding Road Ten", "Ancient Wyrm of the Smouldering Caldera"
PARTY = f'new "{LONG}" pc class=fighter level=5 hp=44 wis=10 armor=plate; new Rogue pc level=5 hp=33; wear Fighter 11'


@pytest.fixture(params=[("Inter", 1.0), ("DejaVu Sans", 1.0), ("DejaVu Sans", 1.4)], ids=str)
def gm(request, open_window):
    family, zoom = request.param
    with font(family):
        gm = open_window(PARTY)
        theme.apply(theme.mode, zoom)
        yield gm


def whole(top):
    top.resize(1362, 728)
    QTest.qWait(10)
    assert flaws(top) == []


def test_prep_is_whole(gm):
    gm.session.perform(StoreRecords("a creature", {(CREATURES.kind, WYRM.casefold()): Creature(WYRM, hp=300)}))
    whole(gm.press("F6").window)
    view = gm.press("Ctrl+Shift+E").type("The Wonderful Warren of the Mad Wormlord\nancient wyrm\n").window.view
    view.editor.groups[0].rows[0]._set(concealed=True, rolled=True, side="ally", alias="A shape")
    gm.type("30 kobolds\n").press("Ctrl+Shift+P", "Ctrl+Shift+W").type("ancient wyrm\n")
    whole(gm.window)
    for squad in view.editor.groups[0].rows:
        assert squad.height() >= squad.sizeHint().height()
    assert "−1" in view.editor.members[0].line.text()
    whole(gm.press("Ctrl+Shift+A", "Ctrl+Return").window)


def test_the_party_and_the_campaigns_panels_are_whole(gm):
    table = gm.press("F7").window.view.table
    watcher_of(gm.window).tell(f"“{LONG}” cannot be opened", "It is damaged.", {"Restore the backup of Monday": print})
    for name in ("view-party", "armor", "new-campaign", "recent", "restore"):
        gm.window.menus.actions[name].trigger()
        whole(gm.window)
        assert not table.horizontalScrollBar().isVisible()


def test_second_windows_are_whole(gm):
    gm.press("F6").type("adult red").press("F2")
    for name in ("import", "rules"):
        gm.window.menus.actions[name].trigger()
    assert len(gm.window.tool_windows) == 3
    for companion in gm.window.tool_windows.values():
        whole(companion)
