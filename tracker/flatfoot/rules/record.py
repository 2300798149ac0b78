"""The base class of everything that is stored, and the reader of the bundled rule tables."""

from typing import TypeVar

import msgspec

from flatfoot_data import FOLDER

T = TypeVar("T")


class Record(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Stored as JSON under its field names. Defaults are left out, so a default is part of the file format."""


def table(name: str, shape: type[T]) -> T:
    """Read one of the TOML files in flatfoot_data/rules."""
    return msgspec.toml.decode((FOLDER / "rules" / f"{name}.toml").read_bytes(), type=shape)
