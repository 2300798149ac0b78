"""A rule at work: the log of one try of it."""

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from flatfoot.rules.features.predicate import ALWAYS
from flatfoot.rules.features.rule import NamedRules
from flatfoot.rules.refusal import Refusal
from flatfoot.views.own_rules.rule_trial import Trial
from flatfoot.views.styled_text import plain
from flatfoot_ui.widgets.basics import column, label, row
from flatfoot_ui.widgets.buttons import Button

_MOST_LINES = 8


class TrialLog(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._tried: tuple[Trial, NamedRules] | None = None
        self._seed = 1
        self.supposing, self.log = label("", "dim", wrap=True), label("", "reading", wrap=True)
        self.log.setMinimumWidth(1)
        self.again = Button("Roll again", self._roll_again, look="chip", icon="dices")
        self.setLayout(column(row(label("The rule at work", "caption"), self.again), self.supposing, self.log, gap=4))

    def show_trial(self, trial: Trial, named: NamedRules) -> None:
        self._tried = trial, named
        try:
            lines = [plain(line) for line in replace(trial, seed=self._seed).log_of(named)]
        except Refusal as refusal:
            lines = [str(refusal)]
        has_conditions = any(rule.test != ALWAYS for rule in named.rules)
        said = "Supposing that its conditions hold, the log reads:" if has_conditions else "The log reads:"
        self.supposing.setText(said if lines else "It changes a number, and writes no line of its own in the log.")
        self.log.setText("\n".join(lines[:_MOST_LINES]))
        self.log.setVisible(bool(lines))
        self.again.setEnabled(bool(lines))

    def _roll_again(self) -> None:
        self._seed += 1
        if self._tried:
            self.show_trial(*self._tried)
