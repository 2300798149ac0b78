"""`flatfoot self-test`: uses each part that an installation could lack, in a folder of its own."""

import multiprocessing
import os
import socket
import sys
import tempfile
import time
import traceback
import zipfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

from PySide6.QtCore import QObject, QSettings
from PySide6.QtGui import QFontInfo, QImage
from PySide6.QtWidgets import QApplication

from flatfoot.commands.parser import parse
from flatfoot.commands.requests import Share, StopSharing
from flatfoot.commands.sample_fight import Sample
from flatfoot.exchange.import_files import read_path
from flatfoot.forecast.result import Forecast
from flatfoot.forecast.worker.worker_jobs import ForecastJob
from flatfoot.session.run_request import run_line
from flatfoot.storage.backups import backup_files
from flatfoot.storage.campaign import Campaign
from flatfoot_ui.app.application import Application
from flatfoot_ui.app.main_window import VIEWS, Window
from flatfoot_ui.forecast.worker_client import WorkerClient
from flatfoot_ui.players.phone_host import phone_host
from flatfoot_ui.printing.pdf_pages import pdf
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.theme.fonts import BOOK_FAMILY, INTERFACE_FAMILY, font
from flatfoot_ui.tokens.picture_file import picture_from_file

PATIENCE = 90  # seconds for anything that is waited for
FIGHTS = 50
# Qt cannot write a GIF, so here is one of a single pixel.
_GIF = b"GIF89a\1\0\1\0\x80\0\0\xff\0\0\0\0\0,\0\0\0\0\1\0\1\0\0\2\2D\1\0;"


class Failed(Exception):
    pass


def self_test() -> int:
    """Print a line for each check, and return the exit status."""
    app = Application()
    stray: list[BaseException] = []  # raised in a slot or while painting
    sys.excepthook = lambda _, error, __: stray.append(error)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["FLATFOOT_HOME"] = folder
        with closing(Campaign(Path(folder, "Self-test.flatfoot"), seed=1)) as campaign:
            campaign.perform(Sample())
            window = Window(QtSession(campaign), QSettings(str(Path(folder, "ini")), QSettings.Format.IniFormat))
            window.show()
            passed = [_report(name, check, window, stray) for name, check in CHECKS.items()]
            window.close()
            window.settings.sync()
    print(f"{sum(passed)} of {len(passed)} checks passed, on {app.platformName()}.", flush=True)
    return int(not all(passed))


def _report(name: str, check: Callable[[Window], None], window: Window, stray: list[BaseException]) -> bool:
    try:
        check(window)
        QApplication.processEvents()
        if stray:
            raise stray[0]
    except Exception:
        print(f"FAILED  {name}\n{traceback.format_exc()}", flush=True)
        stray.clear()
        return False
    print(f"ok      {name}", flush=True)
    return True


def _expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise Failed(otherwise)


def _wait_for(what: str, has_come: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not has_come():
        _expect(time.monotonic() < deadline, f"Waited {PATIENCE} seconds for {what}.")
        QApplication.processEvents()
        time.sleep(0.01)


def _file(window: Window, name: str) -> Path:
    return Path(window.settings.fileName()).with_name(name)


def _window(window: Window) -> None:
    _wait_for("the window to appear", window.windowHandle().isExposed)
    before = window.session.fight.turn
    window.menus.actions["next"].trigger()
    _expect(window.session.fight.turn != before, "The turn did not pass.")
    for view in reversed(VIEWS):
        window.show_view(view)
        _expect(not window.grab().toImage().allGray(), f"{view} was not painted.")


def _sqlite(window: Window) -> None:
    path = window.session.campaign.store.path
    assert path
    for file in (path, backup_files.take(path).path):
        with closing(Campaign(file, create=False, read_only=True)) as stored:
            _expect(stored.fight == window.session.fight, f"{file.name} does not hold the fight on the screen.")


def _fonts(_: Window) -> None:
    for family, used in ((INTERFACE_FAMILY, font(13, 400, "interface")), (BOOK_FAMILY, font(13, 400, "book"))):
        found = QFontInfo(used).family()
        _expect(found.startswith(family), f"{found or 'Nothing'} stands in for {family}.")


def _pictures(window: Window) -> None:
    red = QImage(8, 8, QImage.Format.Format_RGB32)
    red.fill("red")
    _file(window, "red.gif").write_bytes(_GIF)
    for kind in ("jpeg", "png", "webp", "bmp", "tiff", "gif"):
        file = _file(window, f"red.{kind}")
        _expect(file.exists() or red.save(str(file)), f"Qt has no plugin for {kind}.")
        _expect(QImage.fromData(picture_from_file(file)).pixelColor(0, 0).red() > 240, f"A {kind} came out wrong.")


def _forecast_command(window: Window) -> None:
    figures = run_line(window.session.campaign, f"forecast {FIGHTS}").figures
    _expect(figures.get("forecast"), "The command gave no figures.")


def _forecast_worker(window: Window) -> None:
    answers: list[object] = []
    client = WorkerClient(QObject(window))
    client.answered.connect(answers.append)
    client.refused.connect(answers.append)
    client.ask(ForecastJob(window.session.fight, fights=FIGHTS))
    _wait_for("the forecast", lambda: not client.busy)
    _expect(answers and isinstance(answers[-1], Forecast), f"The worker answered {answers[-1:]}.")
    _expect(multiprocessing.active_children(), "The worker is no process of its own.")


def _bestiary(window: Window) -> None:
    session = window.session
    _expect(parse("add adult red dragon", session.fight, session.library), "The bestiary has no dragon.")
    texts = {
        "gnome.yaml": "name: Gnöme\nac: 13\nhp: 10\nstats: [10, 10, 10, 10, 10, 10]\n",
        "gnome.csv": "Name,AC,HP\nGnöme,13,10\n",
        "gnome.md": "# The cellar\n\nGnöme: AC 13, HP 10. Bite +4, 1d10+2\n",
    }
    for name, text in texts.items():
        _file(window, name).write_text(text, encoding="utf-16")
        _expect_gnome(_file(window, name))


def _xlsx(window: Window) -> None:
    rows = (("Name", "AC", "HP"), ("Gnöme", "13", "10"))
    cells = ("".join(f'<c t="inlineStr"><is><t>{text}</t></is></c>' for text in row) for row in rows)
    sheet = "".join(f"<row>{row}</row>" for row in cells)
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationships><Relationship Id="r1" Type="{}" Target="{}"/></Relationships>'
    parts = {
        "_rels/.rels": link.format(f"{kinds}/officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{kinds}"><sheets><sheet name="A" r:id="r1"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": link.format(f"{kinds}/worksheet", "worksheets/sheet1.xml"),
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{sheet}</sheetData></worksheet>",
    }
    with zipfile.ZipFile(_file(window, "gnome.xlsx"), "w", zipfile.ZIP_DEFLATED) as book:
        for name, text in parts.items():
            book.writestr(name, text)
    _expect_gnome(_file(window, "gnome.xlsx"))


def _expect_gnome(file: Path) -> None:
    read = [(built.creature.name, built.creature.hp) for built in read_path(file).creatures]
    _expect(read == [("Gnöme", 10)], f"{file.name} was read as {read}.")


def _pdf(_: Window) -> None:
    written = pdf('<p class="title">Flatfoot</p>', "Self-test", (720,))
    _expect(written.startswith(b"%PDF") and b"/FontFile" in written, "The PDF has no text.")


def _phones(window: Window) -> None:
    refusal = window.session.attempt(Share("127.0.0.1", 0))
    _expect(not refusal, refusal)
    try:
        link = urlsplit(phone_host(window).join_link)
        for file, sign in (("", b"<html"), ("icons.svg", b"<symbol")):
            with socket.create_connection(("127.0.0.1", link.port or 0), PATIENCE) as phone:
                phone.sendall(f"GET {link.path}{file} HTTP/1.1\r\nHost: {link.netloc}\r\n\r\n".encode())
                with phone.makefile("rb") as reply:
                    _expect(sign in reply.read(), f"The server did not send {file or 'the page'}.")
    finally:
        window.session.attempt(StopSharing())


CHECKS: dict[str, Callable[[Window], None]] = {
    "the window": _window,
    "SQLite": _sqlite,
    "fonts": _fonts,
    "pictures": _pictures,
    "the bestiary and text files": _bestiary,
    "xlsx": _xlsx,
    "PDF": _pdf,
    "the forecast command": _forecast_command,
    "the forecast's worker": _forecast_worker,
    "the phones' server": _phones,
}
