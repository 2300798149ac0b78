"""The stat-block pane."""

from functools import cache
from urllib.parse import unquote

from msgspec.structs import replace
from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QFont, QFontMetrics, QKeyEvent, QResizeEvent, QTextDocument
from PySide6.QtWidgets import QTextBrowser, QWidget

from flatfoot.fight.free_roll import RollDice
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.dice import parse_dice
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.statblock.stat_block_html import stat_block_html
from flatfoot_ui.theme.current import theme
from flatfoot_ui.theme.fonts import BOOK_FAMILY

KEPT = 24


class StatBlockView(QTextBrowser):
    """Shows the book's creature, not its wounds. Laid-out pages are kept, as laying out is half the cost of a turn."""

    used = Signal(object)  # an Action whose name was clicked
    spell = Signal(str)

    def __init__(self, session: QtSession, *, usable: bool = False) -> None:
        super().__init__()
        self._session, self._usable = session, usable
        self._who: Combatant | None = None
        self._narrow = False
        self._pages: list[tuple[tuple[object, ...], QTextDocument]] = []
        self._blank = QTextDocument(self)
        self.setAccessibleName("Stat block")
        self.setOpenLinks(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.anchorClicked.connect(self._follow_link)
        theme.changed.connect(self._again)

    def show_block(self, who: Combatant | None) -> None:
        """For a creature that is in no fight, give `Combatant(0, creature)`."""
        self._who = who
        page = self._page(who) if who else self._blank
        if page is not self.document():
            self.setDocument(page)
        while len(self._pages) > KEPT:
            self._pages.pop(0)[1].deleteLater()

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Tab leaves at once: a stat block has dozens of links."""
        return QWidget.focusNextPrevChild(self, forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and Right go from link to link, and Enter follows one."""
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            super().focusNextPrevChild(event.key() == Qt.Key.Key_Right)
            self.setFocus()  # past the last link Qt goes on to the next widget
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._narrow != self._is_narrow():
            self._again()

    def _is_narrow(self) -> bool:
        return self.maximumViewportSize().width() < _six_scores(theme.px(13))

    def _again(self) -> None:
        self._narrow = self._is_narrow()
        self.show_block(self._who)

    def _page(self, who: Combatant) -> QTextDocument:
        rules, narrow = self._session.rules, self._narrow
        key = (who.creature, who.character, who.notes, rules, theme.colors, theme.zoom, narrow)
        for n, (known, page) in enumerate(self._pages):
            if known == key:
                self._pages.append(self._pages.pop(n))
                return page
        fresh = replace(Combatant(0, who.creature, who.side), notes=who.notes)
        page = QTextDocument(self)
        page.setUndoRedoEnabled(False)
        page.setDocumentMargin(0)
        page.setHtml(stat_block_html(fresh, rules, theme.colors, theme.zoom, usable=self._usable, narrow=narrow))
        self._pages.append((key, page))
        return page

    def _follow_link(self, url: QUrl) -> None:
        kind, _, rest = bytes(url.toEncoded().data()).decode().partition(":")
        who, text, session = self._who, unquote(rest), self._session
        if who and kind == "use":
            self.used.emit(who.creature.actions[int(text)])
        elif kind == "spell":
            self.spell.emit(text)
        elif who and (refusal := session.guarded(lambda: session.perform(RollDice(parse_dice(text), who.name)))):
            session.told.emit(refusal, True)


@cache
def _six_scores(pixels: int) -> int:
    """The width at which they stand in one line, clearly further apart than a score is from its modifier."""
    font = QFont([BOOK_FAMILY])
    font.setPixelSize(pixels)
    return 6 * (QFontMetrics(font).horizontalAdvance("18 +4") + pixels)
