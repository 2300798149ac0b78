"""Turning the window to another campaign file: one that exists, a copy, or a backup."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt

from flatfoot.rules.refusal import Refusal, quoted
from flatfoot.storage import rescue, restore_backup, sync_conflicts
from flatfoot.storage.backups import backup_files
from flatfoot.storage.backups.backup import Backup
from flatfoot.storage.campaign import Campaign
from flatfoot.storage.errors import StorageError
from flatfoot.storage.paths import first_campaign, home, unused
from flatfoot.storage.store import KEPT_AS, Conflict
from flatfoot_ui.campaigns.file_watcher import CampaignWatcher
from flatfoot_ui.shell import file_dialogs
from flatfoot_ui.shell.window_context import WindowContext

RESTORABLE = ("damaged", "unknown", "gone")
_PIECED = " The file itself could not be copied, so this was put together from memory and backup, without undo."


def watcher_of(window: WindowContext) -> CampaignWatcher:
    """Return the window's watcher, which is started on first use."""
    watcher = window.findChild(CampaignWatcher, options=Qt.FindChildOption.FindDirectChildrenOnly)
    return watcher or CampaignWatcher(window, partial(open_path, window), partial(reopen, window))


def path_of(window: WindowContext) -> Path:
    return window.session.campaign.store.path or first_campaign()


def open_path(window: WindowContext, path: Path, message: str = "", *, leave: bool = True) -> bool:
    """Turn to another campaign, if it can be opened. `leave` is False if the open one is already kept elsewhere."""
    keeper = watcher_of(window)
    try:
        campaign = Campaign(path, create=False)
    except StorageError as error:
        backup = backup_files.newest_good(path) if error.cause in RESTORABLE else None
        offers = {f"Restore the backup of {backup.title}": partial(restore, window, path, backup)} if backup else {}
        keeper.tell(f"{quoted(path.stem)} cannot be opened", str(error), offers)
        return False
    window.session.keep_newcomer()
    if leave:
        keeper.leave()
    window.session.open(campaign)
    keeper.greet()
    window.view.setFocus()
    if not (keeper.banner and keeper.banner.isVisible()):
        window.session.told.emit(message or f"Opened {quoted(path.stem)}.", False)
    return True


def choose_and_open(window: WindowContext) -> None:
    if path := file_dialogs.to_open(window, path_of(window).parent):
        open_path(window, path)


def reopen(window: WindowContext) -> None:
    """Open the file again, after putting what the window holds in a copy, since the file may lack some of it."""
    path = path_of(window)
    kept = unused(file_dialogs.writable(path.parent, home()), f"{path.stem} ({KEPT_AS})")
    if _copy(window, kept) is not None:
        sync_conflicts.acknowledge_conflict(Conflict(path, kept, older=False, was_open=True))
        open_path(window, path, f"Opened the other file. What was here before is in {kept}.", leave=False)


def save_copy(window: WindowContext) -> None:
    if (target := _choose(window, "Save a copy")) and (remark := _copy(window, target)) is not None:
        window.session.told.emit(f"Saved a copy as {target}.{remark}", False)


def go_on_in_copy(window: WindowContext) -> None:
    if (target := _choose(window, "Go on in a copy")) and (remark := _copy(window, target)) is not None:
        open_path(window, target, f"Going on in {target}.{remark}")


def restore(window: WindowContext, path: Path, backup: Backup) -> None:
    keeper, session = watcher_of(window), window.session
    session.keep_newcomer()
    session.refresh()
    keeper.scheduler.stop()
    try:
        aside = restore_backup.restore(path, backup, session.campaign if path == session.campaign.store.path else None)
    except StorageError as error:
        keeper.tell("The backup was not restored", str(error), {})
    else:
        open_path(window, path, restored(backup, aside), leave=path != session.campaign.store.path)


def restored(backup: Backup, aside: Path | None) -> str:
    return f"Restored the backup of {backup.title}." + (f" The damaged file is now {aside.name}." if aside else "")


def show_folder(window: WindowContext) -> None:
    if not file_dialogs.reveal(folder := path_of(window).parent):
        window.session.told.emit(f"No file manager answered. The folder is {folder}", True)


def _choose(window: WindowContext, title: str) -> Path | None:
    path = path_of(window)
    return file_dialogs.to_write(window, title, unused(file_dialogs.writable(path.parent, home()), f"{path.stem} copy"))


def _copy(window: WindowContext, target: Path) -> str | None:
    """Copy the campaign. Return a remark for the GM, or None if there is no copy."""
    try:
        return "" if rescue.save_copy(window.session.campaign, target) else _PIECED
    except Refusal as refusal:
        window.session.told.emit(str(refusal), True)
        return None
