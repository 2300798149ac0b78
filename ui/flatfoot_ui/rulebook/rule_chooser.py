"""Choosing the rules in plain words: the game, the house rules, and how fast armor wears."""

from typing import cast

from msgspec.structs import replace
from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from flatfoot.fight.change_rules import SetRules
from flatfoot.library.shelves import RULE_SETS
from flatfoot.rules.armor.wear import trigger_in_force, triggers
from flatfoot.rules.editions import EDITIONS
from flatfoot.rules.rule_options import combined, house_rules_of, name_of, with_option
from flatfoot.rules.ruleset import RuleSet, Trigger
from flatfoot_ui.rulebook.choice_cards import ChoiceCards
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.shell.tool_window import ToolWindow
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column, frame, label, row, scrolling, tip
from flatfoot_ui.widgets.buttons import Button, action_button

_GAMES = {
    "2014": "Fifth edition, as first published.",
    "2024": "The revised fifth edition.",
    "bx": "Old-school Basic/Expert.",
}
_HOUSE_RULES = {
    "none": ("None", "The game as written. Armor never wears."),
    "tactical": ("Tactical AC", "Touch and flat-footed AC, and crits that hit harder."),
    "scaling": ("Scaling DR", "Armor divides damage, and hit points are a fifth."),
    "evasion": ("Evasion & Armor", "Armor soaks a die of damage instead of raising AC."),
}
_PACES = {
    "full": ("Slow, as in the source", "Only full damage marks it."),
    "hit": ("Fast", "Every weapon hit marks it."),
    "struck": ("Fastest", "A glancing miss marks it too."),
}
_AFTER_FIRST_PAINT = 120  # ms; the odds read the bestiary, which a launch must not wait for
_CAPTION_WIDTH = 74


class RuleChooser(QWidget):
    """The cards for the game, the house rules and the pace of wear. Each click is in force at once, as one step."""

    def __init__(self, session: QtSession) -> None:
        super().__init__()
        self._session = session
        self.games = ChoiceCards({key: EDITIONS[key].title for key in _GAMES})
        self.houses = ChoiceCards({key: title for key, (title, _) in _HOUSE_RULES.items()})
        self.paces = ChoiceCards({key: title for key, (title, _) in _PACES.items()})
        self._no_wear = label("Armor does not wear under these rules.", "dim", wrap=True)
        self._custom = label("", "dim", wrap=True)
        self._captions = [label(text, "side heading", wrap=True) for text in ("Game", "House rules", "Armor wear")]
        answers = column(self.games), column(self.houses, self._custom), column(self.paces, self._no_wear)
        lines = [row(caption, answer) for caption, answer in zip(self._captions, answers, strict=True)]
        self.setLayout(column(*lines, gap=10))
        self._pause = QTimer(self, singleShot=True, interval=_AFTER_FIRST_PAINT)
        self._pause.timeout.connect(self._show_paces)
        self._odds_ready = False
        self.games.chosen.connect(self._choose_game)
        self.houses.chosen.connect(self._choose_house)
        self.paces.chosen.connect(self._choose_pace)
        session.changed.connect(self._follow)
        theme.changed.connect(self._fit)
        self._fit()

    @property
    def cards(self) -> list[QWidget]:
        return [card for cards in (self.games, self.houses, self.paces) for card in cards.cards.values()]

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _choose_game(self, game: str) -> None:
        """Switch to this game. Custom rules keep their other settings."""
        rules = self._session.rules
        house = house_rules_of(rules)
        self._use(combined(game, house, rules.wear_trigger) if house else with_option(rules, "game", game))

    def _choose_house(self, house: str) -> None:
        rules = self._session.rules
        self._use(combined(rules.game_key, house, rules.wear_trigger))

    def _choose_pace(self, trigger: str) -> None:
        self._use(replace(self._session.rules, wear_trigger=cast(Trigger, trigger)))

    def _use(self, rules: RuleSet) -> None:
        rules = rules.with_own_of(self._session.rules)
        self._session.perform(SetRules(rules, name_of(rules, self._session.library.all(RULE_SETS))))

    def _follow(self) -> None:
        if not self.isVisible():
            return
        rules = self._session.rules
        house = house_rules_of(rules)
        self.games.offer(_GAMES, rules.game_key)
        self.houses.offer({key: meaning for key, (_, meaning) in _HOUSE_RULES.items()}, house)
        name = name_of(rules, self._session.library.all(RULE_SETS))
        self._custom.setText(f"In force: {name}. Choosing one of these replaces them.")
        self._custom.setVisible(not house)
        self.paces.setVisible(rules.wear)
        self._no_wear.setVisible(not rules.wear)
        if self._odds_ready:
            self._show_paces()
        else:
            self.paces.offer({key: f"{_PACES[key][1]}\n\n" for key in triggers(rules)}, trigger_in_force(rules))
            self._pause.start()

    def _show_paces(self) -> None:
        from flatfoot.forecast.wear_pace import pace_assumptions, pace_sentence, party_paces

        fight, rules = self._session.fight, self._session.rules
        self._odds_ready = True
        if not rules.wear:
            return
        meanings: dict[str, str] = {}
        for trigger in triggers(rules):
            paces = party_paces(fight, replace(rules, wear_trigger=trigger))
            meanings[trigger] = f"{_PACES[trigger][1]}\n{pace_sentence(paces)}"
        self.paces.offer(meanings, trigger_in_force(rules))
        self.paces.setToolTip(tip(pace_assumptions(fight, rules)))

    def _fit(self) -> None:
        for caption in self._captions:
            caption.setFixedWidth(theme.px(_CAPTION_WIDTH))


class ChooserWindow(ToolWindow):
    def __init__(self, window: WindowContext) -> None:
        super().__init__(window, "choose-rules", 980, 440)
        self.setWindowTitle("Choose the rules – Flatfoot")
        self.chooser = RuleChooser(window.session)
        advice = label("Each choice is in force at once, and Undo takes it back.", "dim", wrap=True)
        page = column(label("How does your table play?", "title"), advice, self.chooser, None, gap=10, margins=20)
        more = action_button(window.menus.actions["rules"], "Every option…")
        buttons = row(more, None, Button("Done", self.close, look="primary", key="Esc"), margins=(20, 9, 20, 9))
        self.setLayout(column(scrolling(page), frame("above", buttons), gap=0))


def show_rule_chooser(window: WindowContext) -> None:
    shown = ChooserWindow(window)
    shown.bring_up(shown.chooser.games.cards[window.session.rules.game_key])
