"""`flatfoot play`: lines in, the log or JSON out."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

import msgspec

from flatfoot.commands.parser import is_blank, parse
from flatfoot.commands.requests import PhoneRequest
from flatfoot.rules.refusal import Refusal
from flatfoot.session.run_request import Reply
from flatfoot.session.session import Message, Notice, Session
from flatfoot.storage import sync_conflicts
from flatfoot.storage.backups import backup_files
from flatfoot.storage.campaign import Campaign, Update
from flatfoot.storage.errors import StorageError
from flatfoot.views.fight_report import state_of
from flatfoot.views.styled_text import plain
from flatfoot.windows_files import reason

if TYPE_CHECKING:
    from flatfoot.web.sharing import Sharing


def script_lines(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise Refusal(f"Could not read {path}: {reason(error)}.") from None
    except UnicodeDecodeError:
        raise Refusal(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


@contextmanager
def opened(path: Path | None, seed: int | None = None) -> Iterator[Campaign]:
    """Open or create a campaign for the command line, say what has befallen its file, and back it up on leaving."""
    missing = bool(path and not path.exists())
    backup = backup_files.newest_good(path) if path and missing else None
    with closing(Campaign(path, seed)) as campaign:
        if backup:
            _warn(
                f"{path} was missing, so this is a new, empty campaign. The one that was there has backups. "
                f"The newest, of {backup.title}, is {backup.path}"
            )
        if not missing:
            sync_conflicts.check_on_opening(campaign.store)
            _report_conflict(campaign)
        try:
            yield campaign
        finally:
            try:
                sync_conflicts.back_up_on_leaving(campaign.store)
            except StorageError as error:
                _warn(f"No backup was made. {error}")
            _report_conflict(campaign)


def _report_conflict(campaign: Campaign) -> None:
    if conflict := campaign.store.conflict:
        campaign.store.conflict = None
        _warn(sync_conflicts.explanation(conflict))
        sync_conflicts.acknowledge_conflict(conflict)


def _warn(message: str) -> None:
    print(f"flatfoot: {message}", file=sys.stderr, flush=True)


def play(campaign: Campaign, lines: Iterable[str], *, as_json: bool) -> bool:
    """Answers each line once it is stored. A refused line changes nothing, and the run goes on."""
    clean, session = True, Session(campaign, asks_table=False)
    with closing(_Phones(session, at_once=not as_json)) as phones:
        for number, line in enumerate(phones.between(iter(lines)), 1):
            if not is_blank(line):
                clean &= _play_line(session, number, line, phones, as_json=as_json)
    return clean


def _play_line(session: Session, number: int, line: str, phones: "_Phones", *, as_json: bool) -> bool:
    campaign, error = session.campaign, None
    try:
        with suppress(StorageError):  # the next command that needs the file reports it
            session.refresh()
        reply = session.submit(parse(line.rstrip("\r\n"), session.fight, session.library)) or Reply([])
    except Refusal as refusal:
        reply, error = Reply([]), str(refusal)
    _report_conflict(campaign)
    if trouble := campaign.store.trouble:
        campaign.store.trouble = None
        print(f"line {number}: {trouble}", file=sys.stderr, flush=True)
    if as_json:
        answer = {
            "ok": error is None,
            "error": error,
            "log": [*phones.take_news(), *reply.said],
            "step": reply.update and reply.update.step,
            **state_of(campaign.fight),
            **reply.figures,
        }
        print(msgspec.json.encode(answer).decode(), flush=True)
    elif error:
        print(f"line {number}: {error}", file=sys.stderr, flush=True)
    elif reply.said:
        links = [f"To {use}: {link}" for use, link in reply.figures.get("share", {}).items()]
        print("\n".join([*reply.said, *links]), flush=True)
    return error is None


class _Phones:
    """Serves the phones while `play` waits for its next line. Nothing of the server is loaded until `share`."""

    def __init__(self, session: Session, *, at_once: bool) -> None:
        """What the phones do is printed `at_once`, or else kept for the next line's log."""
        self._session, self._at_once = session, at_once
        self._sharing: Sharing | None = None
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._news: list[str] = []
        self._announced: set[str] = set()
        self._between_lines = False
        session.phones = self._carry_out
        session.listen(self._note)

    def between(self, lines: Iterator[str]) -> Iterator[str]:
        while (line := self._serve_until(lines) if self._sharing else next(lines, None)) is not None:
            yield line

    def take_news(self) -> list[str]:
        news, self._news = self._news, []
        return news

    def close(self) -> None:
        if self._sharing:
            self._sharing.stop()

    def _serve_until(self, lines: Iterator[str]) -> str | None:
        read: list[str | None] = []

        def wait_for_a_line() -> None:
            line = None
            try:
                line = next(lines, None)
            finally:
                self._jobs.put(lambda: read.append(line))

        threading.Thread(target=wait_for_a_line, daemon=True).start()
        self._between_lines = True
        while not read:
            with suppress(Empty):
                self._jobs.get(timeout=1)()  # on Windows, only a wait that ends can be interrupted
        self._between_lines = False
        return read[0]

    def _carry_out(self, request: PhoneRequest) -> Reply | None:
        from flatfoot.web.sharing import Sharing

        self._sharing = self._sharing or Sharing(self._session, self._jobs.put)
        return self._sharing.carry_out(request)

    def _note(self, notice: Notice) -> None:
        if isinstance(notice, Message):
            self._news.append(notice.text)
        elif isinstance(notice, Update) and self._between_lines:
            self._news += map(plain, notice.lines)
        for sent in self._session.from_phones:
            if sent.id not in self._announced:
                self._announced.add(sent.id)
                self._news.append(f"{sent.who}: {sent.text}. Type {'admit' if sent.joins else 'accept'} or decline.")
        if self._at_once and self._news:
            print("\n".join(self.take_news()), flush=True)
