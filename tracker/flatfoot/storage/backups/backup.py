"""One backup file, and the time of the revision that it holds."""

from datetime import datetime
from pathlib import Path

from msgspec import Struct


class Backup(Struct, frozen=True):
    path: Path
    revision: int
    occasion: str = ""  # one that has an occasion is never deleted

    @property
    def when(self) -> datetime:
        """The time of the last change that it holds."""
        return time_of(self.revision)

    @property
    def title(self) -> str:
        return date_and_time(self.revision)


def time_of(revision: int) -> datetime:
    return datetime.fromtimestamp(revision / 1e9)


def date_and_time(revision: int) -> str:
    when = time_of(revision)
    return f"{when:%a} {when.day} {when:%b %Y, %H:%M}"
