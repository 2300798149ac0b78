"""The system's Chromium, as a phone. It can reach only 127.0.0.1."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from phone_table import PATIENCE

# Chromium gives a page on 127.0.0.1 what it gives only to https elsewhere, so the tests use a name for it.
NAME = "table.test"
FLAGS = [
    *("--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"),
    *(
        "--disable-sync",
        "--no-proxy-server",
        f"--host-resolver-rules=MAP {NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ),
]
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True, "reduced_motion": "reduce"}


@contextmanager
def chromium():
    """Without one on the PATH, it is Google's Chrome, wherever that is installed."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, channel=None if path else "chrome", args=FLAGS)
        yield browser
        browser.close()


def button(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str))


def tap(page, *names):
    """A number is typed on the keypad."""
    for name in names:
        for label in str(name) if isinstance(name, int) else [name]:
            button(page, label).tap()
    expect(page.locator("#page")).to_have_attribute("aria-busy", "false")
