"""A campaign's keys and admitted devices. They are kept outside its file, so that no undo or restore readmits one."""

import os
import secrets
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec import Struct, field

from flatfoot.storage.paths import home

_KEY_LETTERS = "abcdefghijkmnpqrstuvwxyz23456789"  # none looks like another, since a TV's link is typed
_KEY_LENGTH = 20  # 100 bits


def new_key() -> str:
    return "".join(secrets.choice(_KEY_LETTERS) for _ in range(_KEY_LENGTH))


def device_id(token: str) -> str:
    """Return what a device is known by. Its token is never kept."""
    return sha256(token.encode()).hexdigest()


class Seat(Struct, frozen=True):
    """What a device is admitted as. The name is checked too, because an undone character's id can be given again."""

    who: int = 0  # 0 only watches
    name: str = ""
    word: str = ""  # that both screens showed


class GuestList(Struct):
    join_key: str = field(default_factory=new_key)
    watch_key: str = field(default_factory=new_key)
    seats: dict[str, Seat] = {}  # by device
    trusted: bool = False  # attacks and healing do not wait for the GM
    host: str = ""  # that the GM chose
    port: int = 0  # that was last used


def guest_list_path(campaign_identity: str) -> Path:
    return home() / "Phones" / f"{sha256(campaign_identity.encode()).hexdigest()[:24]}.json"


def load(path: Path) -> GuestList:
    """Return the stored list. One that is missing or damaged gives new keys, and admits nobody."""
    try:
        stored = msgspec.json.decode(path.read_bytes(), type=GuestList)
    except (OSError, ValueError, msgspec.DecodeError):
        return GuestList()
    keys = {stored.join_key, stored.watch_key}
    return stored if [len(key) for key in keys] == [_KEY_LENGTH] * 2 else GuestList()


def save(guests: GuestList, path: Path) -> None:
    """Replace the file whole. Only this user can read it."""
    path.parent.mkdir(exist_ok=True)
    draft = path.with_suffix(".new")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
        file.write(msgspec.json.encode(guests))
    draft.replace(path)
