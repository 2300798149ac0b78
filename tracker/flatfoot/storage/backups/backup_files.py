"""Takes and finds a campaign's backups. They are kept in Flatfoot's own folder, so that they outlive the campaign's."""

import re
import sqlite3
import time
from collections.abc import Iterable
from contextlib import closing, nullcontext, suppress
from pathlib import Path
from typing import Literal

from flatfoot.storage.backups.backup import Backup, time_of
from flatfoot.storage.backups.folders import Label, format_1_folder, labels, own_folder, read_label, write_label
from flatfoot.storage.backups.rotation import surplus
from flatfoot.storage.checked_copy import DRAFT, Pause, check, copy, draft, publish
from flatfoot.storage.errors import StorageError, explained
from flatfoot.storage.paths import SUFFIX
from flatfoot.storage.revision_chain import Head, descends_from, read_head
from flatfoot.storage.schema import connect

Occasion = Literal["", "before a restore", "before an upgrade"]

_ABANDONED = 3600  # seconds after which a draft belongs to no running process
_NAME = re.compile(rf".* r(\d{{1,19}})(?: (before a restore|before an upgrade))?{re.escape(SUFFIX)}")


def head_of(campaign: Path) -> Head | None:
    """Return a campaign file's identity and revision, or None if it cannot be read."""
    with suppress(StorageError), explained("read", campaign), closing(connect(campaign)) as db:
        return read_head(db)
    return None


def backups_in(folder: Path) -> list[Backup]:
    """Return the backups in one folder, newest first."""
    found = []
    with suppress(OSError):
        found = [Backup(p, int(name[1]), name[2] or "") for p in folder.iterdir() if (name := _NAME.fullmatch(p.name))]
    return _newest_first(found)


def backups_of(campaign: Path) -> list[Backup]:
    """Return the backups made at this path, and those of the same campaign at its earlier paths, newest first."""
    folders, head = labels(), head_of(campaign)
    here = {folder: label for folder, label in folders.items() if label and label.is_at(campaign)}
    identity = head.identity if head else next((label.identity for label in here.values()), None)
    found = [backup for folder in (*here, format_1_folder(campaign)) for backup in backups_in(folder)]
    for folder, label in folders.items():
        if folder in here:
            continue
        if label is None:
            older = backups_in(folder)
            if older and (newest := head_of(older[0].path)) and newest.identity == identity:
                found += older
        elif label.identity == identity:
            found += backups_in(folder) if has_moved(label) else _ancestors(campaign, backups_in(folder))
    return _newest_first(found)


def has_moved(label: Label) -> bool:
    """Return whether the campaign has left the labelled path. If not, a file elsewhere is a copy of it."""
    heads = (head_of(Path(place)) for place in label.places())
    return not any(head and head.identity == label.identity for head in heads)


def first_good(backups: Iterable[Backup]) -> Backup | None:
    """Return the first of these backups that passes its check."""
    for backup in backups:
        with suppress(StorageError), explained("read", backup.path), closing(connect(backup.path)) as db:
            check(db)
            return backup
    return None


def newest_good(campaign: Path) -> Backup | None:
    return first_good(backups_of(campaign))


def take(
    campaign: Path, pause: Pause | None = None, occasion: Occasion = "", source: sqlite3.Connection | None = None
) -> Backup:
    """Back up the file, or `source` in its stead. Without `source`, any thread may call this.

    A copy that fails its check is thrown away, except before an upgrade, which one damaged record must not prevent.
    """
    with explained("back up", campaign), nullcontext(source) if source else closing(connect(campaign)) as original:
        identity = read_head(original).identity
        folder = own_folder(campaign, identity)
        with explained("write a backup in", folder):
            folder.mkdir(parents=True, exist_ok=True)
        with draft(folder) as path:
            copy(original, path, pause)
            with closing(connect(path)) as db:
                if occasion != "before an upgrade":
                    check(db, pause)
                revision = read_head(db).revision
            name = f"{time_of(revision):%Y-%m-%d %H.%M} r{revision} {occasion}".strip()
            backup = Backup(folder / f"{name}{SUFFIX}", revision, occasion)
            publish(path, backup.path)
        if not occasion:
            write_label(folder, campaign, identity, backup.path.name, time.time_ns())
            _delete_old_files(backup)
        elif not read_label(folder):
            write_label(folder, campaign, identity, "", 0)
    return backup


def is_latest(campaign: Path, head: Head) -> bool:
    """Return whether the backup last made at this path is of that revision."""
    for folder, label in labels().items():
        if label and label.is_at(campaign):
            return head_of(folder / label.latest) == head
    return False


def _delete_old_files(made: Backup) -> None:
    """Delete abandoned drafts, and the backups that rotation drops. That of a restored or older file displaces none."""
    folder = made.path.parent
    with suppress(OSError):
        backups = backups_in(folder)
        old = [extra.path for extra in surplus(backups)] if backups[:1] == [made] else []
        drafts = [path for path in folder.glob(f".*{DRAFT}") if time.time() - path.stat().st_mtime > _ABANDONED]
        for path in old + drafts:
            path.unlink()


def _ancestors(campaign: Path, backups: list[Backup]) -> list[Backup]:
    with suppress(StorageError), explained("read", campaign), closing(connect(campaign)) as db:
        return [backup for backup in backups if (head := head_of(backup.path)) and descends_from(db, head)]
    return []


def _newest_first(backups: list[Backup]) -> list[Backup]:
    """Sort, and leave one backup of each revision: the one with an occasion, if there is one."""
    by_revision: dict[int, Backup] = {}
    for backup in sorted(backups, key=lambda backup: (-backup.revision, not backup.occasion)):
        by_revision.setdefault(backup.revision, backup)
    return list(by_revision.values())
