"""One row of an import in full: its stat block or its members, and what was not understood."""

from collections.abc import Iterable
from html import escape
from itertools import groupby

from PySide6.QtWidgets import QFrame, QSizePolicy, QTextBrowser

from flatfoot.exchange.import_plan import Item
from flatfoot.exchange.import_result import Failure
from flatfoot.library.encounter import Encounter
from flatfoot.rules.classes.sheet import with_own_features
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import Creature
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.statblock.stat_block_view import StatBlockView
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column

_ADVICE = "If it matters to a fight, mend the text, or select the words and say what they are."


class ImportPreview(QFrame):
    def __init__(self, session: QtSession) -> None:
        super().__init__()
        self.setProperty("role", "side")
        self._session = session
        self.block, self.words = StatBlockView(session, preview=True), QTextBrowser()
        self.words.setAccessibleName("About this record")
        layout = column(self.words, margins=(16, 14, 6, 8))
        layout.addWidget(self.block, 3)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def show_found(self, found: Item | Failure | None, *, passed_over: bool = False) -> None:
        doubts: tuple[str, ...] = ()
        record = found.record if isinstance(found, Item) else None
        who = Combatant(0, record) if isinstance(record, Creature) else record
        if isinstance(found, Failure) and passed_over:
            title, color, lines = f"{found.name} was left as text", "warning", [found.cause, _ADVICE]
        elif isinstance(found, Failure):
            title, color, lines = f"{found.name} could not be read", "danger", [found.cause]
        elif found and isinstance(record, Encounter):
            title, color, lines = record.name, "heading", _members(record)
            doubts = found.unread
        elif found and found.conflicts:
            title, color, lines = "Your changes are kept", "warning", [*found.conflicts, *found.unread]
        elif found:
            title, color, lines = "Not understood, and kept as text", "warning", list(found.unread)
        else:
            title, color, lines = "Preview", "dim", ["Each creature's stat block shows here, under the table's rules."]
        body = _paragraphs(lines, "text")
        if isinstance(record, Encounter):
            body += _paragraphs(doubts, "warning") + _paragraphs(record.notes.splitlines(), "dim")
        self.words.setHtml(f'<b style="color: {getattr(theme.colors, color)}">{escape(title)}</b>{body}')
        self.words.setVisible(bool(lines))
        shown = with_own_features(who, self._session.rules) if isinstance(who, Combatant) else None
        self.words.setMaximumHeight(theme.px(min(36 + 42 * len(lines), 170) if shown else 5000))
        self.block.show_block(shown)
        self.block.setVisible(bool(shown))


def _members(encounter: Encounter) -> list[str]:
    lines = [f"In {encounter.folder}"] if encounter.folder else []
    for later, squads in (("", encounter.squads), *((", in a wave", wave.squads) for wave in encounter.waves)):
        for name, namesakes in groupby(squads, lambda squad: squad.creature.name):
            points = [squad.creature.hp for squad in namesakes for _ in range(squad.count)]
            each = f" (hit points {', '.join(map(str, points))})" if len(set(points)) > 1 else ""
            lines.append(f"{len(points)} × {name}{each}{later}")
    return lines


def _paragraphs(lines: Iterable[str], color: str) -> str:
    style = f"margin: 4px 0 0 0; white-space: pre-wrap; color: {getattr(theme.colors, color)}"
    return "".join(f'<p style="{style}">{escape(line)}</p>' for line in lines)
