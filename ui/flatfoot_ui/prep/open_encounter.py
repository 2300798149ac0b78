"""The encounter that is open in Prep. Every part of the view reads it here, and stores its edits through here."""

from collections.abc import Callable, Mapping
from uuid import uuid4

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from flatfoot.fight.command import StoreRecords
from flatfoot.fight.facts.set_facts import checked_name
from flatfoot.fight.state import Squad
from flatfoot.library.encounter import Encounter, Outline, read_outline, unused
from flatfoot.library.shelves import ENCOUNTERS, PLAYED
from flatfoot_ui.shell.qt_session import QtSession

Edit = Callable[[Encounter], Encounter]
UNNAMED = "New encounter"


class OpenEncounter(QObject):
    changed = Signal()
    added = Signal(str)  # a creature's name
    settling = Signal()  # text that is still being typed has to be stored now

    def __init__(self, session: QtSession, parent: QObject) -> None:
        super().__init__(parent)
        self.session, self.key = session, ""
        self.group = 0  # where the bestiary adds to
        self.outlines: Mapping[str, Outline] = {}
        self.stocked = False  # the GM's creatures may be read

    @property
    def encounter(self) -> Encounter | None:
        return self.session.library.all(ENCOUNTERS).get(self.key)

    @property
    def folders(self) -> list[str]:
        return sorted({one.folder for one in self.outlines.values()} - {""}, key=str.casefold)

    def is_played(self, key: str) -> bool:
        return key in self.session.library.all(PLAYED)

    def mark_played(self, played: bool) -> None:
        title = "marking the encounter as played" if played else "marking the encounter as not played"
        self.session.perform(StoreRecords(title, {(PLAYED.kind, self.key): played or None}))

    def in_order(self) -> list[tuple[str, Outline]]:
        return sorted(self.outlines.items(), key=lambda item: (_place(item[1]), item[0]))

    def follow(self) -> None:
        """Turns to an encounter that alone has changed, as after an undo, or to the neighbor of a deleted one."""
        old, self.outlines = self.outlines, self.session.library.all(ENCOUNTERS).skimmed(read_outline)
        fresh = [key for key, one in self.outlines.items() if old.get(key) is not one]
        if len(fresh) == 1 and fresh != [self.key]:
            self.key, self.group = fresh[0], 0
        elif self.key not in self.outlines:
            was, ordered = _place(old.get(self.key, Outline(""))), self.in_order()
            last = ordered[-1][0] if ordered else ""
            self.key, self.group = next((key for key, one in ordered if _place(one) >= was), last), 0
        self.group = min(self.group, len(encounter.waves) if (encounter := self.encounter) else 0)
        self.changed.emit()

    def stock(self) -> None:
        """Allow the GM's creatures to be read. Thousands are slow to read, so Prep's first frame goes without."""
        if not self.stocked:
            self.stocked = True
            self.changed.emit()

    def open(self, key: str) -> None:
        if key != self.key:
            self.settling.emit()
            self.key, self.group = key, 0
            self.changed.emit()

    def aim(self, group: int) -> None:
        self.group = group
        self.changed.emit()

    def settled(self) -> Encounter | None:
        self.settling.emit()
        return self.encounter

    def edit(self, title: str, change: Edit) -> None:
        if old := self.encounter:

            def store() -> None:
                if (new := change(old)) != old:
                    self._put(title, {self.key: new})

            self._told(store)

    def edit_or_start(self, title: str, change: Edit) -> None:
        """Change the open encounter, or a new one if none is open."""
        if self.settled():
            self.edit(title, change)
        else:
            self._told(lambda: self._put(title, {uuid4().hex: change(self._blank())}))

    def add(self, squad: Squad) -> None:
        """Add a squad to the open encounter, or to a new one if none is open."""
        title = f"adding {squad.creature.name} to the encounter"
        self.edit_or_start(title, lambda encounter: encounter.adding(self.group, squad))
        self.added.emit(squad.creature.name)

    def new(self) -> None:
        self.settling.emit()
        self._put("new encounter", {uuid4().hex: self._blank()})

    def duplicate(self) -> None:
        if old := self.settled():
            self._put(f"duplicating {old.name}", {uuid4().hex: replace(old, name=self._unused(old.name))})

    def delete(self) -> None:
        if (old := self.settled()) and self._put(f"deleting {old.name}", {self.key: None}):
            self.session.told.emit(f"Deleted {old.name}. Undo brings it back.", False)

    def rename(self, name: str) -> None:
        self.edit("renaming the encounter", lambda encounter: replace(encounter, name=checked_name(name)))

    def move(self, folder: str) -> None:
        self.edit("moving the encounter", lambda encounter: replace(encounter, folder=self._folder(folder)))

    def rename_folder(self, old: str, typed: str) -> None:
        """Rename a folder. An empty name takes its encounters out of any folder."""
        stored, keys = (
            self.session.library.all(ENCOUNTERS),
            [k for k, one in self.outlines.items() if one.folder == old],
        )

        def store() -> None:
            if (name := self._folder(typed, but=old)) != old:
                self._put(
                    f"renaming {old}", {key: replace(stored[key], folder=name) for key in keys if stored.get(key)}
                )

        self._told(store)

    def _folder(self, typed: str, but: str = "") -> str:
        name = checked_name(typed) if typed.strip() else ""
        return next((known for known in self.folders if known != but and known.casefold() == name.casefold()), name)

    def _blank(self) -> Encounter:
        return Encounter(self._unused(UNNAMED), self.outlines.get(self.key, Outline("")).folder)

    def _unused(self, name: str) -> str:
        return unused(name, (one.name for one in self.outlines.values()))

    def _put(self, title: str, encounters: Mapping[str, Encounter | None]) -> bool:
        return self.session.perform(
            StoreRecords(title, {(ENCOUNTERS.kind, key): one for key, one in encounters.items()})
        )

    def _told(self, job: Callable[[], object]) -> None:
        if refusal := self.session.guarded(job):
            self.session.told.emit(refusal, True)


def _place(one: Outline) -> tuple[str, str, str]:
    return one.folder.casefold(), one.folder, one.name.casefold()
