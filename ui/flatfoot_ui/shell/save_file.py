"""Exports and printouts: asks where to, and writes the file whole or not at all."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QFileDevice, QIODevice, QSaveFile
from PySide6.QtWidgets import QApplication

from flatfoot.rules.refusal import Refusal
from flatfoot.storage.paths import SUFFIX
from flatfoot.windows_files import HELD_OPEN, is_device_name, may_be_held_open
from flatfoot_ui.shell.file_dialogs import chooser
from flatfoot_ui.shell.window_context import WindowContext

Writers = Mapping[str, Callable[[], str | bytes]]  # by suffix, the usual one first
FILTERS = {
    ".json": "Flatfoot JSON (*.json)",
    ".md": "Markdown (*.md)",
    ".pdf": "PDF (*.pdf)",
    ".toml": "Rule sets (*.toml)",
}
_UNSAFE = re.compile(r'[\\/:*?"<>|\x00-\x1f]')


def save(
    window: WindowContext, title: str, name: str, writers: Writers, tell: Callable[[str, bool], None] | None = None
) -> None:
    """Ask for a file and write it. Its suffix, or else the filter, picks a writer. `tell` replaces the toast."""
    usual, tell = next(iter(writers)), tell or window.session.told.emit
    stem = _UNSAFE.sub("-", name)[:80]
    offered = last_folder(window) / f"{'_' if is_device_name(stem) else ''}{stem}{usual}"
    filters = ";;".join(FILTERS[suffix] for suffix in writers)
    typed, picked = chooser().getSaveFileName(QApplication.activeWindow() or window, title, str(offered), filters)
    if not typed:
        return
    path, suffix = Path(typed), Path(typed).suffix.lower()
    if suffix not in writers:
        suffix = next((known for known in writers if FILTERS[known] == picked), usual)
        # The chooser has only asked about overwriting the name as it was typed.
        if not path.suffix[1:].isalpha() and not Path(typed + suffix).exists():
            path = Path(typed + suffix)
    if refusal := window.session.guarded(lambda: _write(path, writers[suffix](), window.session.campaign.store.path)):
        tell(refusal, True)
    else:
        window.settings.setValue("export/folder", str(path.parent))
        tell(f"Wrote {path}.", False)


def last_folder(window: WindowContext) -> Path:
    return Path(str(window.settings.value("export/folder", Path.home())))


def _write(path: Path, content: str | bytes, campaign: Path | None) -> None:
    file, data = QSaveFile(str(path)), content.encode() if isinstance(content, str) else content
    if campaign and campaign.resolve() == path.resolve():
        raise Refusal(f"Could not write {path}: it is the open campaign.")
    if path.suffix.lower() == SUFFIX:
        raise Refusal(f"Could not write {path}: only a campaign's name ends in {SUFFIX}.")
    if not (file.open(QIODevice.OpenModeFlag.WriteOnly) and file.write(data) >= 0 and file.commit()):
        held_open = file.error() == QFileDevice.FileError.RenameError and may_be_held_open(path)
        raise Refusal(f"Could not write {path}: {HELD_OPEN if held_open else file.errorString()}.")
