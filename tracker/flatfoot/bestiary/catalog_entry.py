"""One row of the bestiary's list: enough to search, filter and sort by, without the stat block."""

from msgspec import Struct

from flatfoot.rules.creatures.creature import Creature, Size

BASIC_FANTASY_AC = "AC in Basic Fantasy"  # the header line that keeps an AC as it was before conversion


class CatalogEntry(Struct, frozen=True):
    name: str
    source: str = ""  # empty for the GM's own
    kind: str = ""  # the bare type: "humanoid"
    size: Size = "medium"
    cr: float | None = None
    hd: float | None = None
    ac: int | None = None
    hp: int | None = None
    xp: int | None = None


def bare_kind(kind: str) -> str:
    bare = kind.partition("(")[0].strip().lower()
    return "swarm" if bare.startswith("swarm") else bare


def entry_of(creature: Creature) -> CatalogEntry:
    return CatalogEntry(
        name=creature.name,
        source=creature.source,
        kind=bare_kind(creature.kind),
        size=creature.size,
        cr=creature.cr,
        hd=creature.hd,
        ac=creature.ac,
        hp=creature.hp,
        xp=creature.xp,
    )
