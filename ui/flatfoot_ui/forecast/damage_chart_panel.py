"""The exact distribution of one attack's damage."""

from collections.abc import Sequence

from flatfoot.commands.preview import percent
from flatfoot.fight.combat.attack_commands import MakeAttack
from flatfoot.forecast.odds.hit_chance import combatant
from flatfoot.forecast.result import Odds
from flatfoot.forecast.worker.worker_jobs import OddsJob
from flatfoot.rules.hit_points import effective_hit_points
from flatfoot_ui.forecast.charts import BarChart, ChartBar, ChartFigure, FigureChart, binned, span_text
from flatfoot_ui.forecast.worker_client import WorkerClient
from flatfoot_ui.shell.panel import Panel
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.widgets.basics import column, frame, label


def damage_bars(odds: Sequence[Odds], drops_at: int | None = None) -> list[ChartBar]:
    """From a loss of 1 up: the misses would dwarf the rest."""
    return [
        ChartBar(
            str(span[0]),
            shares,
            f"Loses {span_text(span)}: {' → '.join(f'{share:.1%}' for share in shares)}",
            "warning" if drops_at is not None and span[0] >= drops_at else "character",
        )
        for span, shares in binned([found.spread for found in odds], 1, 40 // len(odds))
    ]


class DamageChartPanel(Panel):
    def __init__(self, session: QtSession, attack: MakeAttack) -> None:
        super().__init__(session, "Odds")
        self._attack, self.asker = attack, WorkerClient(self)
        self.subject, self.note = label("", "heading", wrap=True), label("Working it out…", "dim", wrap=True)
        self.figures, self.bars = FigureChart("Odds"), BarChart("Hit points lost", 160)
        self._results = frame("", column(self.figures, label("Hit points lost", "caption"), self.bars, gap=10))
        self.subject.setMinimumWidth(1)  # a long name must not widen the panel
        self._results.hide()
        self.body.addLayout(column(self.subject, self._results, self.note, None))
        self.asker.answered.connect(self._show)
        self.asker.refused.connect(self._refuse)
        session.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        fight, attack = self.session.fight, self._attack
        if {attack.by, attack.target} - {None, *fight.combatants}:
            self.asker.cancel()
            self._refuse("That combatant has left the fight.")
            return
        by, target = combatant(fight, attack.by).name, fight.combatants[attack.target].name
        self.retitle(f"Odds: {attack.attack.name or 'attack'}")
        self.subject.setText(f"{by} against {target}" if by else f"Against {target}")
        self.asker.ask(OddsJob(((fight, attack),)))

    def _show(self, answer: tuple[Odds]) -> None:
        (odds,), target = answer, self.session.fight.combatants[self._attack.target]
        left = effective_hit_points(target, self.session.rules) if target.up else None
        self.figures.show_items(
            [
                ChartFigure(percent(odds.hit), "hits"),
                ChartFigure(percent(odds.crit), "crits"),
                ChartFigure(f"{odds.mean:.1f}", "on average"),
                ChartFigure("?" if left is None and target.up else percent(odds.drop), "it drops to 0", "warning"),
            ]
        )
        self.bars.show_items(damage_bars(answer, left))
        drops = f" A loss of {left} or more drops it." * (left is not None)
        self.note.setText(f"No loss: {percent(odds.spread.get(0, 0))}. At most: {max(odds.spread)}.{drops}")
        self.complain("")
        self._results.show()

    def _refuse(self, refusal: str) -> None:
        self.complain(refusal)
        self._results.hide()
        self.note.clear()
