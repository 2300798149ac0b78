"""What a fight came to, and its log as a file."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout

from flatfoot.encounters.end_fight import ENDED, FightSummary, summary_of
from flatfoot.encounters.rests import Rest, wants_hit_die
from flatfoot.exchange.log_export import log_as_markdown
from flatfoot.fight.state import Fight
from flatfoot.phrases import counted, listed
from flatfoot.rules.combatant import Combatant
from flatfoot.storage.campaign import Update
from flatfoot_ui.fight.fight_context import FightContext
from flatfoot_ui.shell.panel import Panel
from flatfoot_ui.shell.save_file import save
from flatfoot_ui.widgets.basics import LineLabel, column, frame, label, row, scrolling, tip
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.flow_layout import FlowLayout

COLUMNS = {
    "dealt": "Damage dealt",
    "taken": "Damage taken",
    "crits": "Critical hits",
    "marks": "Marks on its armor",
    "steps": "Steps that its armor lost",
}


class SummaryPanel(Panel):
    def __init__(self, window: FightContext, summary: FightSummary) -> None:
        super().__init__(window.session, "The fight is over")
        each = "" if summary.each is None or not summary.xp else f"{summary.each:,} each"
        if each and summary.retainers_each is not None:
            each += f", {summary.retainers_each:,} for a retainer"
        cards = row()
        for big, small in ((counted(summary.rounds, "round"), "fought"), (f"{summary.xp:,} XP", each or "earned")):
            cards.addWidget(
                frame("card", column(label(big, "title"), label(small, "dim", wrap=True), gap=0, margins=10)), 1
            )
        self.rested = label("The party keeps its wounds and wear.", "dim", wrap=True)
        export = Button("Export log…", lambda: export_log(window), icon="download")
        self.undo = Button("Undo", self.session.undo, icon="undo-2", name=f"Undo {ENDED}")
        done = Button("Done", self.closed.emit, look="primary", key="Enter")
        rests = [Button("Short rest", lambda: self.attempt(Rest(False)))] * (self.session.rules.game.has_short_rests)
        self.hit_dice = Button("Spend hit dice…", window.offer_hit_dice, icon="heart-pulse")
        self.hit_dice.hide()
        self.body.addLayout(cards)
        self.body.addWidget(scrolling(column(_table(summary), None, margins=(0, 8, 4, 0))), 1)
        if summary.dead:
            self.body.addWidget(label(f"Dead: {listed([who.name for who in summary.dead])}", "error", wrap=True))
        self.dying = label("", "error", wrap=True)
        self.body.addWidget(self.dying)
        self._show_dying(summary.dying)
        self.body.addWidget(self.rested)
        self.body.addLayout(FlowLayout(*rests, Button("Long rest", lambda: self.attempt(Rest())), self.hit_dice, gap=5))
        self.body.addLayout(FlowLayout(done, export, self.undo))
        self.setFocusProxy(done)
        self.session.changed.connect(self._follow)

    def _show_dying(self, dying: tuple[Combatant, ...]) -> None:
        self.dying.setText(f"Still dying: {listed([who.name for who in dying])}" if dying else "")
        self.dying.setVisible(bool(dying))

    def _follow(self, update: Update) -> None:
        last = self.session.campaign.store.title(redo=False) or ""
        if last != ENDED and not last.endswith(" rest"):
            self.closed.emit()
            return
        self._show_dying(summary_of(self.session.fight).dying)
        fight = self.session.fight
        hurt = last == "short rest" and any(wants_hit_die(who, fight.rules) for who in fight.combatants.values())
        if self.hit_dice.hasFocus():
            self.setFocus()
        self.hit_dice.setVisible(hurt)
        rested = f"The party took a {last}.{' Whoever is hurt may spend hit dice.' * hurt}"
        self.rested.setText("The party keeps its wounds and wear." if last == ENDED else rested)
        self.undo.setAccessibleName(f"Undo {last}")
        self.undo.setToolTip(tip(f"Undo {last}"))


def _table(summary: FightSummary) -> QGridLayout:
    grid = QGridLayout()
    grid.setSpacing(9)
    grid.setColumnStretch(0, 1)
    for n, (name, _) in enumerate(summary.tallies, 1):
        words = LineLabel(14)
        words.show_line((("strong", name),))
        grid.addWidget(words, n, 0)
    keys = [k for k in COLUMNS if k in ("dealt", "taken") or any(getattr(tally, k) for _, tally in summary.tallies)]
    for at, key in enumerate(keys, 1):
        cells = [label(key, "column"), *(label(f"{getattr(tally, key):,}") for _, tally in summary.tallies)]
        for n, cell in enumerate(cells):
            cell.setToolTip(tip(COLUMNS[key]))
            grid.addWidget(cell, n, at, Qt.AlignmentFlag.AlignRight)
    return grid


def show_summary(window: FightContext, fought: Fight) -> None:
    window.show_panel(SummaryPanel(window, summary_of(fought)))


def export_log(window: FightContext) -> None:
    save(window, "Export the log", "Fight log", {".md": lambda: log_as_markdown(window.session.campaign)})
