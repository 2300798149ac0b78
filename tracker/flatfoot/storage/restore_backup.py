"""Puts a backup in a campaign's place, and keeps what was there."""

import os
from contextlib import closing, nullcontext, suppress
from pathlib import Path

from flatfoot.storage.backups import backup_files
from flatfoot.storage.backups.backup import Backup
from flatfoot.storage.campaign import Campaign
from flatfoot.storage.checked_copy import check, copy, draft, publish
from flatfoot.storage.errors import StorageError, explained
from flatfoot.storage.paths import unused
from flatfoot.storage.schema import connect, rollback_journal


def restore(campaign: Path, backup: Backup, holder: Campaign | None = None) -> Path | None:
    """Restore a backup. The present file becomes a permanent backup, or if damaged is set aside and its path returned.

    `holder` has the file open. It is closed at the last moment, because Windows replaces no open file.
    """
    real = Path(os.path.realpath(campaign))
    with explained("restore", campaign), draft(real.parent) as path:
        with explained("restore from", backup.path), closing(connect(backup.path)) as source:
            check(source)
            copy(source, path)
        aside = unused(real.parent, f"{real.stem} (damaged)") if real.exists() and not _backed_up(real) else None
        if holder and holder.store.mirror and backup_files.head_of(real) != holder.store.head:
            with suppress(StorageError):  # the file is gone or spoiled, so this is all there is of the last steps
                backup_files.take(real, occasion="before a restore", source=holder.store.mirror)
        with holder.store.released() if holder else nullcontext():
            if aside:
                real.rename(aside)
                with suppress(FileNotFoundError):
                    rollback_journal(real).rename(rollback_journal(aside))
            publish(path, real)
    with suppress(StorageError):  # as the latest backup, it shows that this older file is here on purpose
        backup_files.take(real)
    return aside


def _backed_up(campaign: Path) -> bool:
    try:
        backup_files.take(campaign, occasion="before a restore")
    except StorageError as error:
        if error.cause not in ("damaged", "unknown"):
            raise
        return False
    return True
