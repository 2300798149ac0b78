"""A creature that is stated as changes to another: 5etools' `_copy`, and Fantasy Statblocks' `extends`."""

from collections.abc import Callable, Mapping

from msgspec.structs import asdict, replace

from flatfoot.bestiary import catalog, describe
from flatfoot.bestiary.building import Passage
from flatfoot.bestiary.parse5e.block_header import read_header
from flatfoot.bestiary.parse5e.builder_5e import Printed
from flatfoot.bestiary.readers.common.json_node import Node
from flatfoot.bestiary.text.prose import folded
from flatfoot.rules.creatures.action import Kind
from flatfoot.rules.refusal import Refusal, quoted

_LONGEST_CHAIN = 10


class BaseCreatures:
    """The records of one file by name, for those that build on each other."""

    def __init__(self, records: Mapping[str, Node], read: Callable[[Node, "BaseCreatures"], Printed]) -> None:
        self._records, self._read = records, read
        self._open: list[str] = []
        self._done: dict[str, Printed] = {}

    def onto(self, base: str, own: Printed, source: str = "srd51") -> Printed:
        """Return what `own` states, laid over the file's creature of that name or else the bundled one."""
        key = folded(base)
        if key in self._records and key not in self._open and key != folded(own.name):
            if len(self._open) >= _LONGEST_CHAIN:
                raise Refusal(f"It is the last of more than {_LONGEST_CHAIN} creatures that each copy another.")
            self._open.append(key)
            try:
                self._done[key] = self._done.get(key) or self._read(self._records[key], self)
            finally:
                self._open.pop()
            return _overlaid(self._done[key], own)
        if bundled := _bundled(key, source):
            return _overlaid(bundled, own)
        missing = f"It is based on {quoted(base)}, which is neither in the file nor in the SRD."
        return replace(own, name=own.name or base, unread=[*own.unread, missing])


def entries(printed: Printed, kind: Kind) -> list[Passage]:
    return [entry for entry in printed.passages if isinstance(entry, Passage) and entry.kind == kind]


def with_entries(printed: Printed, kind: Kind, changed: list[Passage]) -> Printed:
    return replace(printed, passages=[*(entry for entry in printed.passages if entry.kind != kind), *changed])


def _overlaid(base: Printed, own: Printed) -> Printed:
    restated = {entry.kind for entry in own.passages}
    return replace(
        replace(base, **{field: value for field, value in asdict(own).items() if value}),
        scores={**base.scores, **{name: score for name, score in own.scores.items() if score}},
        passages=[*(entry for entry in base.passages if entry.kind not in restated), *own.passages],
        unread=list(dict.fromkeys((*base.unread, *own.unread))),
    )


def is_bundled(name: str) -> bool:
    return _entry(folded(name), "srd51") is not None


def _entry(key: str, preferred: str) -> catalog.CatalogEntry | None:
    listed = (entry for source in (preferred, "srd51", "srd52") for entry in catalog.entries(source))
    return next((entry for entry in listed if folded(entry.name) == key), None)


def _bundled(key: str, preferred: str) -> Printed | None:
    if not (entry := _entry(key, preferred)):
        return None
    creature = catalog.load(entry)
    shown = [(label, text) for label, text in describe.header(creature) if label != describe.SCORES]
    lines = [f"{label} {text}" for label, text in shown if label != "Legendary Actions"]
    return replace(
        read_header(creature.name, describe.subtitle(creature), lines),
        scores=creature.scores,
        legendary=creature.legendary or None,
        passages=[Passage(describe.entry_heading(a), a.text, a.kind) for a in creature.actions if a.kind != "spell"],
        unread=[f"What the file leaves out is taken from the {entry.name} of {catalog.SOURCES[entry.source].title}."],
    )
