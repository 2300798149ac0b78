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
from flatfoot_ui.buttons import Button, action_button
from flatfoot_ui.desk import Desk
from flatfoot_ui.flow import Flow
from flatfoot_ui.menus import Menus
from flatfoot_ui.rulebook.chooser import RuleChooser
from flatfoot_ui.theme import theme
from flatfoot_ui.widgets import column, label, scrolling


class Welcome(QFrame):
    def __init__(self, menus: Menus) -> None:
        super().__init__()
        self._window, actions = menus.window, menus.actions
        chooser = RuleChooser(self._window.desk)
        buttons = (
            action_button(actions["character"], "Enter characters", look="primary", icon="user-plus"),
            action_button(actions["add"], "Add monsters", icon="plus"),
            Button("Try a sample fight", lambda: _open_sample(self._window.desk), icon="swords"),
            action_button(actions["rules"], "Every rule option…", icon="book-open"),
        )
        self._tab_stops = [*chooser.cards, *buttons]
        title = label("How does your table play?", "title", wrap=True)
        advice = "Change any of it later in the Rules menu, even in mid-fight. Everything is saved as you go."
        heading = column(title, label(advice, "dim", wrap=True), gap=2)
        content = column(heading, chooser, Flow(*buttons), None, gap=16, margins=(24, 28, 24, 10))
        self.setLayout(column(scrolling(content, "base")))
        theme.style(self)

    def showEvent(self, event: QShowEvent) -> None:
        """Make Tab lead from the grid, which has the focus at first, straight into the page."""
        for first, second in pairwise([self._window.fight.grid, *self._tab_stops]):
            QWidget.setTabOrder(first, second)


def welcome(menus: Menus) -> Welcome:
    return Welcome(menus)


def _open_sample(desk: Desk) -> None:
    """Open the sample fight under the rules that were chosen, unless those are B/X: its party is 5e's."""
    rules = desk.rules
    fits = rules.game.family == RuleSet().game.family
    sample: Command = Sample()
    if fits and rules != RuleSet():
        sample = Together((sample, SetRules(rules, name_of(rules, desk.library.all(RULE_SETS)))))
    if desk.perform(sample) and not fits:
        desk.told.emit("The sample is a 5e fight. Undo takes it away and brings your rules back.", False)
