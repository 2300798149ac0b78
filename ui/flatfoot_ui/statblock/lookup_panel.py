"""The text of a spell, a condition or a creature, beside the view."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from flatfoot.commands.lookup import Match
from flatfoot.library.creature_search import creature_of
from flatfoot.rules.combatant import Combatant
from flatfoot.views.statblock.block_parts import Link
from flatfoot.views.statblock.reference_text import condition_page, spell_page
from flatfoot_ui.shell.panel import Panel
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.statblock.stat_block_view import StatBlockView
from flatfoot_ui.widgets.basics import holder
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.flow_layout import FlowLayout


class LookupPanel(Panel):
    """Shows the first match, and has a button for each of the others. A link in the text becomes one more."""

    searching = Signal()  # the key of the command bar was pressed
    spell_shown = Signal(str)  # its name, or "" when something else is shown

    def __init__(self, session: QtSession, matches: Sequence[Match], source: str = "") -> None:
        """`source` is the book whose spells are preferred."""
        super().__init__(session, "Look up")
        self._source = source
        self._tabs: dict[Match, Button] = {}
        self._cast: Callable[[], object] | None = None
        self._flow, self.block = FlowLayout(), StatBlockView(session)
        self._matches = holder(self._flow)
        self.body.addWidget(self._matches)
        self.body.addWidget(self.block, 1)
        self.block.looked_up.connect(lambda link: self.show_match(match_of(link)))
        for match in matches:
            self._add_tab(match)
        self.show_match(matches[0])
        self.setFocusProxy(self.block)

    def offer_casting(self, controls: QWidget, show_spell: Callable[[str], object], cast: Callable[[], object]) -> None:
        """Add the controls that cast whichever spell is shown. Enter casts it too."""
        self._cast, self.controls = cast, controls
        self.body.addWidget(controls)
        self.spell_shown.connect(show_spell)
        show_spell(self.match.name if self.match.kind == "spell" else "")

    def show_match(self, match: Match) -> None:
        self.match, game = match, self.session.rules.game
        self._add_tab(match)
        for other, tab in self._tabs.items():
            tab.setChecked(other == match)
        self._matches.setHidden(len(self._tabs) < 2)
        self.spell_shown.emit(match.name if match.kind == "spell" else "")
        if entry := match.creature:
            library = self.session.library
            self.complain(
                self.session.guarded(lambda: self.block.show_block(Combatant(0, creature_of(entry, library))))
            )
        elif match.kind == "spell":
            self.block.show_document(*spell_page(match.name, self._source, game))
        else:
            self.block.show_document(*condition_page(match.name, game))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._cast and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._cast()
        elif event.text() == "/":
            self.searching.emit()
        else:
            super().keyPressEvent(event)

    def _add_tab(self, match: Match) -> None:
        if match not in self._tabs:
            name = f"{match.name}, a {match.kind}"
            tab = Button(match.name[:32], lambda: self.show_match(match), look="chip", name=name, checkable=True)
            self._tabs[match] = tab
            self._flow.addWidget(tab)


def match_of(link: Link) -> Match:
    return Match("spell", link.target) if link.kind == "spell" else Match("condition", link.target.capitalize())
