"""The page in the system's Chromium, at the size of a phone."""

import re
import socket

import pytest
from playwright.sync_api import expect

from phone_browser import NAME, PHONE, button, chromium, tap

NAMES = ("Ann", "Bob", "Cy", "Dee", "Eve")
PARTY = "; ".join(f'new {name} pc hp=40 attack="Greatsword +6 2d6+3 slashing"' for name in NAMES)
FIGHT = f"{PARTY}; new Orc hp=60 ac=15; init Ann 20 Bob 9 Cy 8 Dee 7 Eve 6 Orc 5; start"
KEEP_SOCKETS = """
    window.sockets = [];
    window.WebSocket = class extends WebSocket { constructor(url) { super(url); sockets.push(this); } };
"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def table_with(share, monkeypatch):
    monkeypatch.setattr(socket, "gethostbyname", lambda name: "127.0.0.1")
    return lambda script: share(script, address=f"{NAME}:0")


@pytest.fixture
def phone(browser):
    """Opens a link on a new device. With a name, it joins and is admitted. A script's error fails the test."""
    contexts, errors = [], []

    def open_page(table, name="", link="join", **device):
        contexts.append(browser.new_context(**PHONE | device))
        page = contexts[-1].new_page()
        page.add_init_script(KEEP_SOCKETS)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: "Content Security" in line.text and errors.append(line.text))
        page.on("request", lambda request: request.url.startswith(table.links[link]) or errors.append(request.url))
        page.goto(table.links[link])
        if name:
            page.locator(".choice", has_text=name).tap()
            tap(page, f"Join as {name}")
            assert page.locator(".word").inner_text() in table.asked[0]
            table.gm("admit")
            expect(page.locator(".playing")).to_be_visible()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth && innerWidth == screen.width")


def test_five_phones_join_send_initiatives_and_answer_one_fireball(table_with, phone):
    table = table_with(f"{PARTY}; new Orc hp=60; init Orc 25")
    pages = [phone(table, name) for name in NAMES]
    assert not pages[0].evaluate("isSecureContext")
    tap(pages[0], "Send initiative", 17, "Send")
    table.gm("start")
    for page, number in zip(pages[1:], (4, 3, 2, 1), strict=True):
        tap(page, number, "Send")
    assert [table[name]["initiative"] for name in NAMES] == [17, 4, 3, 2, 1]
    table.gm(f"save dex 9 {' '.join(NAMES)} for 20 fire half")
    for page, number in zip(pages, (9, 8, 9, 2, 9), strict=True):
        expect(page.locator(".roll h2")).to_have_text("Dexterity save")
        tap(page, number)
    for page in reversed(pages):
        tap(page, "Send")
    for page, left in zip(pages, (30, 20, 30, 20, 30), strict=True):
        expect(page.locator("header .health")).to_have_text(f"{left} / 40")


def test_a_player_attacks_heals_and_ends_the_turn(table_with, phone):
    table = table_with(f"{FIGHT}; damage Bob 10 fire")
    ann = phone(table, "Ann")
    expect(ann.locator(".hint")).to_have_text("On a crit: roll 2d6, add 15")
    expect(button(ann, "End turn")).to_be_in_viewport(ratio=1)
    tap(ann, 19, "Next", 9, "Send")
    expect(ann.get_by_role("alert")).to_have_text("Choose a target.")
    tap(ann, re.compile("Orc"), "Send")
    expect(ann.get_by_role("status")).to_contain_text("Waiting for the GM")
    table.gm("accept")
    expect(ann.get_by_role("status")).to_have_text("Your last attack hit.")
    tap(ann, "Healing", re.compile("Bob"), 7, "Send")
    table.gm("accept")
    tap(ann, "End turn")
    expect(ann.locator("header h1")).to_have_text("Ann")
    assert (table["Orc"]["hp"], table["Bob"]["hp"], table.table.turn) == (51, 37, "Bob")


def test_a_dropped_socket_loses_nothing_and_a_removed_phone_is_out(table_with, phone):
    table = table_with(FIGHT)
    bob = phone(table, "Bob")
    table.gm("save dex 9 Bob for 20 fire half")
    tap(bob, 12)
    table.gm("share off")
    expect(bob.get_by_role("alert")).to_be_visible()
    button(bob, "Send").tap()
    expect(bob.get_by_role("alert")).to_contain_text("What you sent is kept")
    table.gm("share")
    expect(bob.locator("header .health")).to_have_text("30 / 40")
    bob.reload()
    expect(bob.locator("header h1")).to_have_text("Bob")
    table.gm("share remove Bob")
    expect(bob.locator("main")).to_contain_text("The GM has removed this phone.")


def test_a_phone_that_wakes_with_a_dead_socket_reconnects(table_with, phone):
    table = table_with(FIGHT)
    bob = phone(table, "Bob")
    bob.evaluate("sockets[0].onmessage = sockets[0].onclose = null")
    table.gm("damage Bob 5 fire")
    bob.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(bob.locator("header .health")).to_have_text("35 / 40")


def test_names_stay_text_and_nothing_overflows_a_small_phone(table_with, phone):
    name = "<img src=x onerror=alert(1)><b>Wolfgangamadeusmozart"
    table = table_with(f'new "{name}" pc hp=9; new "<script>x</script>"; start; effect "<i>Hex</i>" <img; turn <img')
    page = phone(table, name, viewport={"width": 320, "height": 568})
    expect(page.locator(".order")).to_contain_text(name)
    expect(page.locator(".effects")).to_contain_text("<i>Hex</i>")
    assert (page.locator("#page img, #page script").count(), fits(page)) == (0, True)


def test_the_keypad_is_in_reach_under_a_browsers_bars(table_with, phone):
    ann = phone(table_with(FIGHT), "Ann", viewport={"width": 360, "height": 620})
    expect(button(ann, "End turn")).to_be_in_viewport(ratio=1)


def test_a_smart_tv_shows_thirty_rows_without_scrolling(table_with, phone):
    table = table_with(f"{FIGHT}; add 24 goblin")
    tv = phone(table, link="watch", viewport={"width": 1280, "height": 720}, is_mobile=False)
    expect(tv.locator(".order li")).to_have_count(30)
    expect(tv.locator(".order li").last).to_be_in_viewport(ratio=1)
    table.gm("next")
    expect(tv.locator("h1")).to_have_text(table.table.turn)


def test_a_roll_that_is_owed_comes_into_view(table_with, phone):
    table = table_with(f"{FIGHT}; add 20 goblin")
    bob = phone(table, "Bob")
    bob.locator(".order li").last.scroll_into_view_if_needed()
    table.gm("save dex 9 Bob for 20 fire half")
    expect(bob.locator(".roll")).to_be_in_viewport(ratio=1)


def test_a_smart_tv_has_the_gms_backdrop_and_choice_of_movement(table_with, phone):
    table = table_with(FIGHT)
    tv = phone(table, link="watch", reduced_motion="no-preference")
    expect(tv.locator(".actor")).to_have_css("animation-name", "arrive")
    picture = tv.screenshot()
    table.do(lambda: table.sharing.show_look(picture, moves=False))
    expect(tv.locator(".actor")).to_have_css("animation-name", "none")
    expect(tv.locator(".backdrop")).to_have_js_property("naturalWidth", 390)


@pytest.mark.parametrize(("width", "height"), [(390, 844), (390, 664), (360, 620)])
def test_a_rogue_is_told_of_advantage_and_can_end_the_turn_while_the_gm_decides(table_with, phone, width, height):
    rogue = "new Rook pc hp=40 class=rogue:7 dex=18 attack=rapier attack=shortbow"
    table = table_with(f"rules 5e-2024; {FIGHT}; {rogue}; turn Rook; effect restrained Orc")
    rook = phone(table, "Rook", viewport={"width": width, "height": height})
    tap(rook, re.compile("Orc"), "Sneak Attack", "To hit, with advantage", 19, "Send")
    expect(rook.get_by_role("status")).to_contain_text("Waiting for the GM")
    rook.evaluate("scrollTo(0, 0)")
    expect(button(rook, "End turn")).to_be_in_viewport(ratio=1)
