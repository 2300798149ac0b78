"""The strip of questions that wait under the log. The fight goes on past them."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from flatfoot.fight.effects.limited_uses import is_ready
from flatfoot.fight.facts.parse_values import whole
from flatfoot.fight.questions import Answer, Dismiss, QuestionText, question_text
from flatfoot.fight.rolls import FAIL, Roll
from flatfoot.fight.state import ONE_TURN_QUESTIONS, Question
from flatfoot.rules.creatures.action import Action
from flatfoot.session.session import Roller
from flatfoot_ui.fight.prompts.prompt import Prompt
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.widgets.basics import tip
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.paragraph import Paragraph

MOST_ACTIONS = 4
BARE_DICE = ("death", "morale")  # answered with what the dice show


class QuestionPrompt(Prompt):
    """Shows one at a time, the newest first, since the table is waiting for it, and a roll before an offer."""

    used = Signal(int, object)  # a combatant, and one of its legendary or lair actions
    done = Signal()

    def __init__(self, session: QtSession) -> None:
        text = Paragraph(14)
        pager = Button("", lambda: self._turn(-1), look="quiet", name="The next question (Up, Down)")
        dismiss = Button("", lambda: self._perform(Dismiss(self.question)), look="quiet", icon="x", name="Dismiss (X)")
        super().__init__("question", "The total that was rolled", [text], dismiss, pager)
        self._session, self.text, self.pager, self.dismiss = session, text, pager, dismiss
        self._questions: tuple[Question, ...] = ()
        self._at = 0
        self._shown: tuple[Question, QuestionText, int, int] | None = None
        self.done.connect(self._hide_keys)
        self.field.returnPressed.connect(self._enter)
        self.field.textEdited.connect(self._typing)
        session.changed.connect(self.follow)
        session.waits.connect(self.follow)

    @property
    def question(self) -> Question:
        return self._questions[self._at]

    def follow(self) -> None:
        questions = self._session.fight.questions
        if questions != self._questions:
            earlier, self._questions = self._questions, questions
            ranks = [(q not in earlier, q.kind not in ONE_TURN_QUESTIONS, n) for n, q in enumerate(questions)]
            self._at = max(ranks)[-1] if ranks else 0
        if questions:
            self._show()
        self.setVisible(bool(questions) and not self._session.waiting)

    def take_focus(self) -> None:
        (self.field if self.field.isVisible() else next(iter(self.buttons.values()), self.dismiss)).setFocus()
        self.show_keys(True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.done.emit()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._turn(-1 if event.key() == Qt.Key.Key_Up else 1)
            self.take_focus()
        else:
            self._typing(event.text())

    def _hide_keys(self) -> None:
        """They show only while they work: in the grid those letters mean other things."""
        self.show_keys(False)

    def _turn(self, step: int) -> None:
        self._at = (self._at + step) % len(self._questions)
        self._show()

    def _show(self) -> None:
        question, count = self.question, len(self._questions)
        asked = question_text(question, self._session.fight)
        if (question, asked, self._at, count) != self._shown:
            self.pager.setText(f"{count - self._at} of {count}")
            self.pager.setVisible(count > 1)
            if not self._shown or (question, asked) != self._shown[:2]:
                self._pose(question, asked)
            self._shown = question, asked, self._at, count
            self.show_keys(self.isAncestorOf(self.window().focusWidget() or self.window()))

    def _pose(self, question: Question, asked: QuestionText) -> None:
        key = "" if asked.roll else " (Q)"  # else the field says so
        self.text.show_line((("strong", asked.who), ("plain", f" {asked.text}"), ("", key)))
        self.text.setToolTip(tip(self.text.text(), asked.detail))
        self.text.setAccessibleDescription(asked.detail)
        self.start_over("dice (Q)" if question.kind in BARE_DICE else "total (Q)", typed=bool(asked.roll))
        if asked.roll:
            self.add(asked.roll, partial(self._answer, None))
        self.add_verdicts(asked.verdicts, self._answer)
        if question.kind == "morale":
            self.add("Surrender", lambda: self._perform(Answer(question, FAIL, surrender=True)), "S")
        who = self._session.fight.combatants[question.who]
        offered = [action for action in who.creature.actions if action.kind == question.kind and is_ready(who, action)]
        for n, action in enumerate(offered[:MOST_ACTIONS], 1):
            cost = f" ({action.cost})" if action.cost > 1 else ""
            self.add(f"{action.name[:24]}{cost}", partial(self._use, who.id, action), str(n))

    def _typing(self, text: str) -> None:
        if button := self.dismiss if text.upper() == "X" else self.keyed(text):
            self.field.clear()
            button.click()

    def _enter(self) -> None:
        def answer() -> None:
            text = self.field.text().strip()
            number = whole("The total", text, -1000, 1000) if text else None
            if number is None:
                self._answer(None)
            else:
                self._answer(Roll(number) if self.question.kind in BARE_DICE else Roll(total=number))

        if refusal := self._session.guarded(answer):
            self._session.told.emit(refusal, True)

    def _answer(self, roll: Roll | None) -> None:
        self._perform(Answer(self.question, roll), "" if roll else "program")

    def _use(self, who: int, action: Action) -> None:
        self.done.emit()
        self.used.emit(who, action)

    def _perform(self, command: Answer | Dismiss, rolls: Roller = "") -> None:
        self.field.clear()
        self.done.emit()
        self._session.perform(command, rolls)
