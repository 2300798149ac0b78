"""Which folders in `Backups` belong to a campaign. Each is for one campaign at one path, and has a label to say so."""

import os
import zlib
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from flatfoot.storage.checked_copy import writing
from flatfoot.storage.paths import backup_folder, home

LABEL = "campaign.json"


class Label(Struct, frozen=True):
    identity: str
    path: bytes  # of the campaign; a path need not be valid text
    from_home: bytes  # the same, relative to Flatfoot's folder, so that it holds under another mount point
    latest: str = ""  # the name of the backup that was last made of the file at that path
    made: int = 0  # when that was, in nanoseconds

    def places(self) -> set[str]:
        """Return the paths at which the campaign may be now."""
        moved = Path(os.path.realpath(home()), os.fsdecode(self.from_home))
        return {os.fsdecode(self.path), os.path.normpath(moved)}

    def is_at(self, campaign: Path) -> bool:
        return os.path.realpath(campaign) in self.places()


def labels() -> dict[Path, Label | None]:
    """Return every folder of backups, the one last used first. Those of format 1 have no label."""
    found: dict[Path, Label | None] = {}
    with suppress(OSError):
        found = {folder: read_label(folder) for folder in backup_folder().iterdir()}
    return dict(sorted(found.items(), key=lambda entry: -entry[1].made if entry[1] else 0))


def read_label(folder: Path) -> Label | None:
    with suppress(OSError, msgspec.DecodeError, UnicodeError):
        return msgspec.json.decode((folder / LABEL).read_bytes(), type=Label)
    return None


def write_label(folder: Path, campaign: Path, identity: str, latest: str, made: int) -> None:
    path = from_home = os.path.realpath(campaign)
    with suppress(ValueError):  # on another drive
        from_home = os.path.relpath(path, os.path.realpath(home()))
    with writing(folder / LABEL) as draft:
        draft.write_bytes(msgspec.json.encode(Label(identity, os.fsencode(path), os.fsencode(from_home), latest, made)))


def own_folder(campaign: Path, identity: str) -> Path:
    """Return the folder that takes this campaign's new backups."""
    for folder, label in labels().items():
        if label and label.identity == identity and label.is_at(campaign):
            return folder
    return Path(f"{format_1_folder(campaign)}-{identity}")


def format_1_folder(campaign: Path) -> Path:
    path = Path(os.path.realpath(campaign))
    return backup_folder() / f"{path.stem[:40]}-{zlib.crc32(os.fsencode(path)):08x}"
