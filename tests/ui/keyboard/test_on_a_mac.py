"""The window's logic for macOS, run on any system."""

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QFileOpenEvent, QKeySequence
from PySide6.QtWidgets import QWidget, QWidgetAction

from flatfoot.views.statblock.block_parts import plain_text
from flatfoot_ui.actions.all_actions import ACTIONS
from flatfoot_ui.app.application import OpenRequests
from flatfoot_ui.app.launch import open_from_finder
from flatfoot_ui.campaigns.switch_campaign import watcher_of
from flatfoot_ui.keyboard import mac_keys
from playing import Table

FIGHT = "new Fighter pc hp=30; add ogre; init Fighter 15 Ogre 5; start"


@pytest.fixture(autouse=True)
def on_a_mac(monkeypatch):
    monkeypatch.setattr(mac_keys, "ON_MAC", True)


def items(menu):
    menu.aboutToShow.emit()
    for action in menu.actions():
        yield action
        if action.menu():
            yield from items(action.menu())


def bar_items(gm):
    return [item for title in gm.window.menus.menu_bar().actions() for item in items(title.menu())]


@pytest.mark.parametrize(
    ("key", "name"),
    [("Ctrl+Shift+Z", "⇧⌘Z"), ("Ctrl++", "⌘+"), ("F6", "⌥⌘2"), ("F11", "⌃⌘F"), ("Delete", "⌘⌫"), ("K", "K"), ("", "")],
)
def test_keys_have_the_macs_names(key, name):
    assert mac_keys.key_name(key) == name


def test_no_key_is_taken_twice_or_is_the_systems_and_none_needs_fn():
    keys = [key for act in ACTIONS for key in mac_keys.keys_here(act.keys)]
    assert len(keys) == len(set(keys))
    assert not {"Ctrl+Space", "F11", "Ctrl+H", "Ctrl+M", "Ctrl+Tab", "Ctrl+Alt+D", "Ctrl+Shift+Q"} & set(keys)
    first = {act.id: mac_keys.keys_here(act.keys)[0].split("+")[-1] for act in ACTIONS if act.keys}
    assert [name for name, key in first.items() if key[1:].isdecimal() or key in ("Delete", "Insert")] == ["menu"]


def test_the_macs_keys_work(open_window):
    gm = open_window(FIGHT)
    gm.pick("Ogre").press("Ctrl+Backspace")
    assert gm.order == ["Fighter"]
    assert gm.press("Ctrl+Alt+3").window.view is gm.window.views["Party"]
    assert gm.press("F5").window.view is gm.view
    screen = gm.press("Ctrl+Alt+P").window.tool_windows["players"]
    assert screen.isVisible()


def test_no_hint_says_ctrl(open_window):
    gm = open_window(FIGHT + "; next")
    assert "⌘ 1" in [plain_text(box.text) for _, _, box in gm.entry_row("Greatclub").texts]
    gm.press("F6", "Ctrl+Shift+E", "F7", "F5")
    assert not [hint for widget in gm.window.findChildren(QWidget) if "Ctrl" in (hint := widget.toolTip())]
    assert "⇧⌘Z" in gm.press("Ctrl+/").window.panel.text.toPlainText()


def test_the_menu_bar_is_full_from_the_start_and_has_what_macos_can_draw(open_window):
    gm = open_window(FIGHT)
    assert all(title.menu().actions() for title in gm.window.menus.menu_bar().actions())
    everything = bar_items(gm)
    assert not any(isinstance(item, QWidgetAction) for item in everything)
    moved = {item.text() for item in everything if item.menuRole() != QAction.MenuRole.NoRole}
    assert moved == {"Quit", "About Flatfoot"}
    offered = {item.text().partition(" (")[0] for item in everything}
    assert {item.text().partition(" (")[0] for item in items(gm.window.menus.menu())} - offered <= {
        "",
        *(title.text() for title in gm.window.menus.menu_bar().actions()),
    }


def test_a_key_of_the_grid_is_only_named_in_the_menu_bar(open_window):
    gm = open_window(FIGHT).pick("Ogre")
    everything = bar_items(gm)
    assert QKeySequence("K") not in [item.shortcut() for item in everything]
    next(item for item in everything if item.text() == "Kill (⇧K)").trigger()
    assert gm["Ogre"]["state"] == "dead"


@pytest.mark.parametrize("before_the_window", [True, False])
def test_finder_opens_a_campaign(gm, path, before_the_window):
    Table(FIGHT, path).campaign.close()
    requests, event = OpenRequests(), QFileOpenEvent(QUrl.fromLocalFile(path))
    steps = [lambda: requests.take(event), lambda: requests.send_to(lambda file: open_from_finder(gm.window, file))]
    for step in steps if before_the_window else reversed(steps):
        step()
    opened = gm.session.campaign
    assert (opened.store.path, gm.order) == (path, ["Fighter", "Ogre"])
    requests.take(event)
    assert gm.session.campaign is opened
    watcher_of(gm.window).close()
