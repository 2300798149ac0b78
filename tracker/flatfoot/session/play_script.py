"""`flatfoot play`: lines in, the log or JSON out."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec

from flatfoot.commands.parser import is_blank, parse
from flatfoot.rules.refusal import Refusal
from flatfoot.session.run_request import Reply
from flatfoot.session.session import Session
from flatfoot.storage import sync_conflicts
from flatfoot.storage.backups import backup_files
from flatfoot.storage.campaign import Campaign
from flatfoot.storage.errors import StorageError
from flatfoot.views.fight_report import state_of


def script_lines(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise Refusal(f"Could not read {path}: {error.strerror}.") from None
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
    for number, line in enumerate(lines, 1):
        if is_blank(line):
            continue
        error = None
        try:
            with suppress(StorageError):  # the next command that needs the file reports it
                session.refresh()
            reply = session.submit(parse(line.rstrip("\r\n"), session.fight, session.library)) or Reply([])
        except Refusal as refusal:
            reply = Reply([])
            error = str(refusal)
            clean = False
        _report_conflict(campaign)
        if trouble := campaign.store.trouble:
            campaign.store.trouble = None
            print(f"line {number}: {trouble}", file=sys.stderr, flush=True)
        if as_json:
            answer = {
                "ok": error is None,
                "error": error,
                "log": reply.said,
                "step": reply.update and reply.update.step,
                **state_of(campaign.fight),
                **reply.figures,
            }
            print(msgspec.json.encode(answer).decode(), flush=True)
        elif error:
            print(f"line {number}: {error}", file=sys.stderr, flush=True)
        elif reply.said:
            print("\n".join(reply.said), flush=True)
    return clean
