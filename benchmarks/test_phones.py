"""Eight devices at the real window: from the GM's key to the changed page, and what they cost the GM."""

import json
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from statistics import median

from websockets.exceptions import ConnectionClosed

from flatfoot.web.page_files import page_files
from phone_browser import PHONE, chromium, tap
from phone_table import SocketPhone
from sharing_window import CLASSES
from xserver import xvfb

HERE = Path(__file__).parent
NOTE_CHANGES = """() => {
    window.changes = [];
    const watch = { subtree: true, childList: true, characterData: true };
    let acted;
    new MutationObserver(() => {
        const acting = document.querySelector(".order .acting .name")?.textContent;
        if (acted && acting !== acted && document.body.offsetHeight) changes.push(Date.now());
        acted = acting;
    }).observe(document.body, watch);
}"""


def keep_reading(phone):
    with suppress(ConnectionClosed):
        while True:
            phone.socket.recv()


def test_eight_devices(tmp_path, report):
    """Each phone has a processor of its own, so only one is a page here: the one that is sent its snapshot last."""
    command = [sys.executable, HERE / "sharing_window.py", tmp_path, str(len(CLASSES))]
    with xvfb() as environment, chromium() as browser:
        paths = f"{HERE.parent / 'tests'}:{environment.get('PYTHONPATH', '')}"
        environment |= {"FLATFOOT_HOME": str(tmp_path), "PYTHONPATH": paths}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as window:
            link = window.stdout.readline().strip()
            phones = [SocketPhone(link) for _ in CLASSES[1:]]
            for phone, name in zip(phones, CLASSES[1:], strict=True):
                phone.join(name)
                threading.Thread(target=keep_reading, args=(phone,), daemon=True).start()
            page = browser.new_page(**PHONE)
            page.goto(link)
            page.evaluate(NOTE_CHANGES)
            page.locator(".choice", has_text=CLASSES[0]).tap()
            tap(page, f"Join as {CLASSES[0]}")
            timed = json.loads(window.stdout.readline())
        changes = page.evaluate("changes")
    for phone in phones:
        phone.socket.close()
    delays = [change - turn[0] for change, turn in zip(changes, timed["shared"], strict=True)]
    figures = {"ms from the key to the page, laid out": median(delays)}
    figures["ms of the window's thread for eight snapshots"] = median(timed.pop("snapshots"))
    for name, turns in timed.items():
        figures[f"ms for next turn, {name}"] = median(turn[1] for turn in turns)
        figures[f"ms of the window's thread for it, {name}"] = median(turn[2] for turn in turns)
    report(figures | {"KB in the page": sum(len(file.body) for file in page_files().values()) / 1000})
