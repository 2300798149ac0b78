"""The buttons under the bestiary's stat block: add the creature, edit it, export it, delete it."""

from collections.abc import Callable, Iterator

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from flatfoot.fight.command import StoreRecords
from flatfoot.library.shelves import CREATURES
from flatfoot.rules.creatures.creature import Creature
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.widgets.arranging import breadth, shorten
from flatfoot_ui.widgets.basics import row
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.controls import Offer, offering

_GAP = 5


class CreatureButtons(QWidget):
    def __init__(self, window: WindowContext, picked: Callable[[], Creature | None]) -> None:
        super().__init__()
        self._window, self._session, self._picked, self._adding = window, window.session, picked, "Add"
        self.add, self._edit = Button("", key="Enter"), Button("Edit", self.edit)
        self._copy = Button("", lambda: self.open_editor(picked(), copy=True), name="Copy and edit")
        self.options = offering(Button(icon="ellipsis", name="Options of the creature"), self._offers)
        self._line = (self.add, self._edit, self._copy, self.options)
        self.setLayout(row(*self._line, None, gap=_GAP))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def offer(self, creature: Creature | None, *, to_wave: bool) -> None:
        self._adding = "Add to wave" if to_wave else "Add"
        self._edit.setVisible(self._is_own(creature))
        self._copy.setEnabled(creature is not None)
        self.add.setEnabled(creature is not None)
        self._word()

    def edit(self) -> None:
        if creature := self._picked():
            self.open_editor(creature, copy=not self._is_own(creature))

    def open_editor(self, creature: Creature | None = None, *, copy: bool = False) -> None:
        from flatfoot_ui.creatures.creature_editor import show_creature_editor

        show_creature_editor(self._window, creature, copy=copy)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._word()

    def _word(self) -> None:
        self._edit.key, self._copy.key = "F2", "F2" * self._edit.isHidden()
        shorten(
            self._line, _GAP, self.width(), {self._copy: ("Copy and edit", "Copy"), self.add: (self._adding, "Add")}
        )
        if breadth(self._line, _GAP) > self.width():
            self._edit.key = self._copy.key = ""
        for button in (self._edit, self._copy):
            button.updateGeometry()

    def _is_own(self, creature: Creature | None) -> bool:
        return creature is not None and self._session.library.all(CREATURES).get(creature.name.casefold()) == creature

    def _offers(self) -> Iterator[Offer]:
        if creature := self._picked():
            yield f"Export {creature.name[:40]}…", lambda: self._export([creature])
            yield from [(f"Delete {creature.name[:40]}", lambda: self._delete(creature))] * self._is_own(creature)
            yield None
        yield "Import or paste…", self._window.menus.actions["import"].trigger
        if own := self._session.library.all(CREATURES):
            yield "Export all your creatures…", lambda: self._export([*own.values()])

    def _export(self, creatures: list[Creature]) -> None:
        from flatfoot_ui.creatures.export_dialogs import export_creatures

        export_creatures(self._window, creatures)

    def _delete(self, creature: Creature) -> None:
        if self._session.perform(
            StoreRecords(f"deleting {creature.name}", {(CREATURES.kind, creature.name.casefold()): None})
        ):
            self._session.told.emit(
                f"Deleted {creature.name}. Encounters keep their copies. Undo brings it back.", False
            )
