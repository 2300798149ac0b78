"""A spell's text, beside the view."""

from collections.abc import Callable
from html import escape
from urllib.parse import unquote

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QTextBrowser

from flatfoot.bestiary import catalog
from flatfoot.fight.free_roll import RollDice
from flatfoot.rules.dice import parse_dice
from flatfoot_ui.shell.panel import Panel
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.statblock.stat_block_html import linked
from flatfoot_ui.widgets.basics import label, row
from flatfoot_ui.widgets.buttons import Button


class SpellPanel(Panel):
    def __init__(
        self, session: QtSession, name: str, source: str, cast: Callable[[], object] | None = None, left: str = ""
    ) -> None:
        """`left` is what the caster has left to cast it with."""
        super().__init__(session, name)
        self._name, self._cast = name, cast
        spell = catalog.spell(name, source or session.rules.game.source)
        self.text = QTextBrowser()
        self.text.setAccessibleName(name)
        self.text.setOpenLinks(False)
        self.text.anchorClicked.connect(self._roll)
        if spell:
            level = f"Level {spell.level}" if spell.level else "Cantrip"
            lines = "<br>".join(f"<b>{escape(key)}</b> {escape(text)}" for key, text in spell.lines.items())
            paragraphs = "".join(f"<p>{linked(text)}</p>" for text in spell.text.split("\n"))
            self.text.setHtml(f"<p><i>{level}, {escape(spell.school)}</i></p><p>{lines}</p>{paragraphs}")
        else:
            self.text.setPlainText("The SRD does not have this spell.")
        self.body.addWidget(self.text)
        self.setFocusProxy(self.text)
        if cast:
            self.left = label(f"{left.capitalize()} left" if left else "", "dim")
            self.body.addLayout(row(Button("Cast it", cast, look="primary", key="Enter"), self.left, None))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._cast and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._cast()
        else:
            super().keyPressEvent(event)

    def _roll(self, url: QUrl) -> None:
        self.attempt(RollDice(parse_dice(unquote(url.path())), self._name))
