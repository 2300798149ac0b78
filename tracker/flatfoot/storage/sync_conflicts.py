"""Keeps both histories when a campaign's file is older than, or has diverged from, the one that was last here."""

from contextlib import closing, suppress
from pathlib import Path

from flatfoot.storage.backups import backup_files
from flatfoot.storage.backups.backup import Backup
from flatfoot.storage.backups.folders import format_1_folder, labels
from flatfoot.storage.checked_copy import copy_beside
from flatfoot.storage.errors import StorageError
from flatfoot.storage.look_inside import preview
from flatfoot.storage.revision_chain import descends_from, read_head
from flatfoot.storage.schema import connect
from flatfoot.storage.store import KEPT_AS, Conflict, Store


def check_on_opening(store: Store) -> None:
    """Compare a newly opened campaign with its last backup, and leave any conflict in `store.conflict`."""
    with suppress(StorageError):  # whatever is wrong with the file is reported when it is used
        store.start_mirror()
    if not store.path:
        return
    with store.passing_over():
        backup = next((found for found in _last_backups(store) if backup_files.head_of(found.path)), None)
        if not backup:
            return
        with closing(connect(backup.path)) as last:
            head = read_head(last)
            if descends_from(store.db, head):
                return
            if backup.path.parent == format_1_folder(store.path) and head.revision < store.revision:
                return  # format 1 has no chain, so only its times can be compared
            kept = copy_beside(last, store.path, KEPT_AS)
            store.conflict = Conflict(store.path, kept, older=descends_from(last, store.head), was_open=False)


def acknowledge_conflict(conflict: Conflict) -> None:
    """Back up the file that arrived, once the GM has been told of it, so that it is not reported again."""
    with suppress(StorageError):
        backup_files.take(conflict.theirs)


def back_up_on_leaving(store: Store) -> None:
    """Make the backup that the next opening is compared with. If the file is lost, it is made from memory."""
    if not store.path:
        return
    try:
        store.is_stale()  # notices a file that was replaced since the last step
        source = None
    except StorageError:
        source = store.mirror
    head = store.head if source else backup_files.head_of(store.path)
    if not (head and backup_files.is_latest(store.path, head)):
        backup_files.take(store.path, source=source)


def explanation(conflict: Conflict) -> str:
    """Say what happened, and which file holds which history."""
    what = "an older copy" if conflict.older else "a copy with a different history"
    ours, theirs = conflict.ours, conflict.theirs
    ours_name = ours.name if ours.parent == theirs.parent else str(ours)
    ours_is = "what you were playing (open)" if conflict.was_open else "what was last played here"
    theirs_is = "the copy that arrived" if conflict.was_open else "the copy that arrived (open)"
    return (
        f"{theirs} is now {what}. A sync service may have put it there. Both versions are kept.\n"
        f"{ours_name} is {ours_is}: {_contents(ours)}.\n"
        f"{theirs.name} is {theirs_is}: {_contents(theirs)}."
    )


def _contents(path: Path) -> str:
    seen = preview(path)
    return f"{seen.summary} · {seen.changed}" if seen.changed else seen.summary


def _last_backups(store: Store) -> list[Backup]:
    """Return the backups of what was last at this path, or else at the path that it moved from, the likeliest first."""
    assert store.path
    used = {folder: label for folder, label in labels().items() if label and label.latest}
    folder = next((folder for folder, label in used.items() if label.is_at(store.path)), None)
    if not folder:
        same = (folder for folder, label in used.items() if label.identity == store.head.identity)
        folder = next((folder for folder in same if backup_files.has_moved(used[folder])), None)
    if not folder:
        return backup_files.backups_in(format_1_folder(store.path))
    found = backup_files.backups_in(folder)
    return sorted(found, key=lambda backup: f" r{backup.revision}." not in used[folder].latest)
