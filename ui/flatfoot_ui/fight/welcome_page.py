"""The page that an empty grid shows: choose the rules, then bring in some combatants."""

from itertools import pairwise

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from flatfoot.commands.sample_fight import Sample
from flatfoot.fight.change_rules import SetRules
from flatfoot.fight.command import Command, Together
from flatfoot.library.shelves import RULE_SETS
from flatfoot.rules.rule_options import name_of
from flatfoot.rules.ruleset import RuleSet
from flatfoot_ui.rulebook.rule_chooser import RuleChooser
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column, label, scrolling
from flatfoot_ui.widgets.buttons import Button, action_button
from flatfoot_ui.widgets.flow_layout import FlowLayout


class WelcomePage(QFrame):
    def __init__(self, window: WindowContext, grid: QWidget) -> None:
        super().__init__()
        actions = window.menus.actions
        chooser = RuleChooser(window.session)
        buttons = (
            action_button(actions["character"], "Enter characters", look="primary", icon="user-plus"),
            action_button(actions["add"], "Add monsters", icon="plus"),
            Button("Try a sample fight", lambda: _open_sample(window.session), icon="swords"),
            action_button(actions["rules"], "Every rule option…", icon="book-open"),
        )
        self._tab_stops = [grid, *chooser.cards, *buttons]
        title = label("How does your table play?", "title", wrap=True)
        advice = "Change any of it later in the Rules menu, even in mid-fight. Everything is saved as you go."
        heading = column(title, label(advice, "dim", wrap=True), gap=2)
        content = column(heading, chooser, FlowLayout(*buttons), None, gap=12, margins=(24, 14, 24, 8))
        self.setLayout(column(scrolling(content, "base")))
        theme.style(self)

    def showEvent(self, event: QShowEvent) -> None:
        """Make Tab lead from the grid, which has the focus at first, straight into the page."""
        for first, second in pairwise(self._tab_stops):
            QWidget.setTabOrder(first, second)


def _open_sample(session: QtSession) -> None:
    """Open the sample fight under the rules that were chosen, unless those are B/X: its party is 5e's."""
    rules = session.rules
    fits = rules.game.family == RuleSet().game.family
    sample: Command = Sample()
    if fits and rules != RuleSet():
        sample = Together((sample, SetRules(rules, name_of(rules, session.library.all(RULE_SETS)))))
    if session.perform(sample) and not fits:
        session.told.emit("The sample is a 5e fight. Undo takes it away and brings your rules back.", False)
