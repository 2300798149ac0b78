"""The characters whose routines a forecast had to guess, each with a way to make the guess its own."""

from functools import partial
from itertools import pairwise

from PySide6.QtWidgets import QWidget

from flatfoot.fight.command import Together
from flatfoot.fight.roster.edit_combatants import EditCombatant
from flatfoot.forecast.result import Guess
from flatfoot_ui.forms.combatant_panels import EditCombatantPanel
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.widgets.basics import LineLabel, column, empty, frame, label, row
from flatfoot_ui.widgets.buttons import Button

_MOST_CARDS = 10


class GuessedRoutines(QWidget):
    def __init__(self, window: WindowContext, after: QWidget) -> None:
        """Tab reaches its buttons from `after`."""
        super().__init__()
        self._window, self._after, self._cards = window, after, column(gap=6)
        self.shown: tuple[Guess, ...] = ()
        self.setLayout(self._cards)
        self.hide()

    def show_guesses(self, guesses: tuple[Guess, ...]) -> None:
        if guesses == self.shown:
            return
        self.shown, had_focus = guesses, self.isAncestorOf(self.window().focusWidget() or self.window())
        old = self.findChildren(Button)
        empty(self._cards)
        head = row()
        head.addWidget(label("These are guesses. Keep or edit them for exact chances.", "dim", wrap=True), 1)
        if len(guesses) > 1:
            head.addWidget(Button("Keep all", partial(self._keep, *guesses)))
        self._cards.addLayout(head)
        for guess in guesses[:_MOST_CARDS]:
            name = LineLabel()
            name.show_line((("strong", guess.name), ("", f"  {guess.basis}")))
            keep = Button("Keep", partial(self._keep, guess), look="quiet", name=f"Keep the guess for {guess.name}")
            edit = Button("Edit", partial(self._edit, guess), look="quiet", name=f"Edit the guess for {guess.name}")
            facts = " · ".join(phrase.removeprefix("attack ") for phrase in guess.phrases)
            card = column(row(name, keep, edit, gap=0), label(facts, "dim", wrap=True), gap=0, margins=(10, 4, 4, 8))
            self._cards.addWidget(frame("card", card))
        if more := guesses[_MOST_CARDS:]:
            self._cards.addWidget(label(f"And {len(more)} more.", "dim"))
        self.setVisible(bool(guesses))
        buttons = [button for button in self.findChildren(Button) if button not in old]
        for first, second in pairwise((self._after, *buttons)):
            QWidget.setTabOrder(first, second)
        if had_focus:
            (buttons[0] if guesses else self._after).setFocus()

    def _keep(self, *guesses: Guess) -> bool:
        session = self._window.session
        for guess in guesses:
            who = session.fight.combatants.get(guess.id)
            if not who or who.name != guess.name:
                session.told.emit(f"{guess.name} is not in the party yet.", True)
                return False
        edits = tuple(EditCombatant(guess.id, guess.facts) for guess in guesses)
        return session.perform(Together(edits, "keeping the guesses" * (len(edits) > 1)))

    def _edit(self, guess: Guess) -> None:
        if self._keep(guess):
            panel = EditCombatantPanel(self._window.session, guess.id)
            if "attack" in dict(guess.facts):
                panel.setFocusProxy(panel.form.lists["attack"][0])
            elif "spells" in dict(guess.facts):
                panel.setFocusProxy(panel.form.go_to("spells"))
            self._window.show_panel(panel)
