"""The files that the build writes and the catalog reads: for each source, a small index beside the whole creatures."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec

from flatfoot.bestiary.catalog_entry import CatalogEntry, entry_of
from flatfoot.bestiary.spells import Spell
from flatfoot.bestiary.text.prose import folded
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.refusal import Refusal
from flatfoot_data import FOLDER

T = TypeVar("T")

COMPILED = FOLDER / "compiled"


def write(source: str, creatures: Sequence[Creature], spells: Sequence[Spell], conditions: dict[str, str]) -> None:
    ordered = sorted(creatures, key=lambda creature: creature.name.casefold())
    parts = {
        "index": [entry_of(creature) for creature in ordered],
        "creatures": {creature.name: creature for creature in ordered},
        "spells": {folded(spell.name): spell for spell in spells},
        "conditions": conditions,
    }
    COMPILED.mkdir(exist_ok=True)
    for part, content in parts.items():
        draft = _path(source, part).with_suffix(".tmp")
        draft.write_bytes(msgspec.json.encode(content))
        draft.replace(_path(source, part))


@cache
def index(source: str) -> tuple[CatalogEntry, ...]:
    return _read(source, "index", tuple[CatalogEntry, ...])


@cache
def creatures(source: str) -> dict[str, msgspec.Raw]:
    """Return each creature's JSON by name, to be decoded only when it is asked for."""
    return _read(source, "creatures", dict[str, msgspec.Raw])


@cache
def spells(source: str) -> dict[str, Spell]:
    return _read(source, "spells", dict[str, Spell])


@cache
def conditions(source: str) -> dict[str, str]:
    return _read(source, "conditions", dict[str, str])


def _path(source: str, part: str) -> Path:
    return COMPILED / f"{source}-{part}.json"


def _read(source: str, part: str, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(_path(source, part).read_bytes(), type=shape)
    except (OSError, msgspec.DecodeError) as error:
        advice = "Reinstall Flatfoot, or in a checkout run: python packaging/content.py"
        raise Refusal(f"The bundled bestiary is missing or damaged. {advice}") from error
