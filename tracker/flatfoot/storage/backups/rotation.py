"""Backup rotation: which backups are kept, and which are dropped."""

from collections.abc import Sequence

from flatfoot.storage.backups.backup import Backup

LATEST, DAYS, MONTHS = 8, 8, 6  # how many are kept: the newest, then the last of each day and month of play


def surplus(backups: Sequence[Backup]) -> list[Backup]:
    """Return those of these backups, given newest first, that rotation drops. One with an occasion is always kept."""
    rotating = [backup for backup in backups if not backup.occasion]
    kept = set(rotating[:LATEST])
    for period, count in (("%Y-%m-%d", DAYS), ("%Y-%m", MONTHS)):
        last = {backup.when.strftime(period): backup for backup in reversed(rotating)}
        kept.update(list(last.values())[-count:])
    return [backup for backup in rotating if backup not in kept]
