"""The stat block of whichever creature is current in a list."""

from PySide6.QtCore import QTimer

from flatfoot.library.creature_search import creature_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.refusal import Refusal
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.statblock.creature_list import CreatureList
from flatfoot_ui.statblock.stat_block_view import StatBlockView

_PAUSE = 60  # ms, so that laying it out never delays a letter of the search


class CreaturePreview(StatBlockView):
    """It takes no room while no creature is current."""

    def __init__(self, session: QtSession, creatures: CreatureList) -> None:
        super().__init__(session, preview=True)
        self._creatures = creatures
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self._pause.timeout.connect(self._follow)
        creatures.selectionModel().currentChanged.connect(self._follow_soon)
        creatures.creatures.modelReset.connect(self._follow_soon)
        self.hide()

    def _follow_soon(self) -> None:
        self._pause.start()

    def _follow(self) -> None:
        entry = self._creatures.entry
        try:
            who = Combatant(0, creature_of(entry, self._session.library)) if entry else None
        except Refusal:  # adding it says why it cannot be read
            who = None
        self.setVisible(who is not None)
        self.show_block(who)
