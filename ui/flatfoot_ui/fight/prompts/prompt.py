"""The one prompt for every roll and question. A number and Enter answer it, and Enter alone has the program roll.

It is lit while digits go to it. What follows from the GM's own step lights it, until it is answered or left for later.
"""

from collections.abc import Callable, Hashable
from contextlib import suppress
from time import monotonic

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent, QMouseEvent, QShowEvent

from flatfoot.commands.hit_point_shorthand import DamageKind, UsualKinds, kind_in
from flatfoot.fight.rolls import Roll
from flatfoot.rules.refusal import Refusal
from flatfoot.session.asks import Ask, Choice, ChosenAction, Wording, asks_of
from flatfoot.storage.campaign import Update
from flatfoot.views.styled_text import plain
from flatfoot.views.text_direction import isolated
from flatfoot_ui.fight.prompts.digit_forwarder import DigitForwarder
from flatfoot_ui.fight.prompts.prompt_frame import PromptFrame
from flatfoot_ui.keyboard.layouts import letter_of
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.widgets.basics import tip
from flatfoot_ui.widgets.buttons import Button

OK, DICE_ONLY = "OK", "Dice only"
_FINISHING = 3  # seconds in which an Enter is taken to end the number that was being typed
_KEEPING = Qt.FocusReason.NoFocusReason
_STEPS: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


class Prompt(PromptFrame):
    used = Signal(int, object)  # a combatant, and the action that was chosen for it
    woke = Signal()  # it has something new that takes the digits
    released = Signal()  # it takes them no longer
    unclaimed = Signal(object)  # a QKeyEvent that it has no use for

    def __init__(self, session: QtSession, usual: UsualKinds | None = None, *, questions: bool = True) -> None:
        super().__init__()
        self._session, self._usual, self._with_questions = session, usual or UsualKinds(), questions
        self.asks: list[Ask] = []
        self.ask: Ask | None = None  # the one that is shown
        self._wanted: set[Hashable] = set()  # the ids of those that take the digits in their turn
        self._called = False  # the GM came to it, so the arrows and X are its own
        self._answering = False
        self._overtaken_until = 0.0  # a phone has answered what the GM was typing
        self._keyed: dict[str, Button] = {}
        self._forwarder = DigitForwarder(self)
        self._forwarder.moved.connect(self._show_keys)
        self._forwarder.caught.connect(self._take_digit)
        self.field.returnPressed.connect(self._enter)
        self.field.textChanged.connect(self._typing)
        self.field.clicked.connect(self.take_focus)
        self.digits.clicked.connect(lambda: self.take_focus())
        self.ticks.changed.connect(self._tick)
        self.kinds.chosen.connect(self._choose_kind)
        self.queue.chosen.connect(lambda place: self._go_to(self.asks[place - 1]))
        self.count.clicked.connect(lambda: self._turn(1))
        self.later.clicked.connect(lambda: self.leave() if self.is_awake else self.take_focus())
        self.dismiss.clicked.connect(self._drop)

    @property
    def is_awake(self) -> bool:
        """Whether it takes the digits, from anywhere but another text field."""
        return self.ask is not None and self.ask.id in self._wanted

    def follow(self, update: Update | None = None) -> None:
        """Bring the queue up to date, after a step or a change in the rolls that are waited for."""
        asks = asks_of(self._session.core, questions=self._with_questions)
        if not asks and not self.asks:
            return
        known, wanted = {ask.id for ask in self.asks}, self._wanted
        if update and _is_the_gms(update) and not self._answering:
            wanted, self._called = set(), False  # the GM has gone on to something else
        # A finished roll is reported before its step, whose questions are then in the fight already.
        is_own = _is_the_gms(update) if update else self._answering
        fresh = [ask for ask in asks if ask.id not in known and (ask.is_due or (is_own and _is_question_roll(ask)))]
        self._wanted = {ask.id for ask in asks if ask.is_due or ask.id in wanted or ask in fresh}
        self.asks = sorted(asks, key=lambda ask: ask.id not in self._wanted)
        kept = next((ask for ask in asks if self.ask and ask.id == self.ask.id), None)
        if kept and self.ask and self.ask.ticked is not None:
            kept.tick(self.ask.ticked)
        if not kept and self.field.text() and not self._answering and self._session.core.is_shared:
            self._overtaken_until = monotonic() + _FINISHING
        stays = kept and kept.id in self._wanted and not fresh
        was_awake = self.lit
        self._show(kept if stays else next(iter(self.asks), None))
        if self.is_awake and (fresh or not stays):
            self.woke.emit()
        elif not self.is_awake and (was_awake or self.has_focus()):
            self._called = False
            self.released.emit()
        self.setVisible(bool(asks))

    def take_focus(self) -> None:
        """Come back to what is shown. Whatever else takes a number follows it."""
        if self.ask:
            self._go_to(self.ask)

    def focus_answer(self) -> None:
        (self if self.field.isHidden() else self.field).setFocus()
        self._show_keys()

    def leave(self) -> None:
        """Leave everything for later."""
        if self.is_awake:
            for ask in self.asks:
                if refusal := self._session.guarded(ask.leave):
                    self._complain(refusal)
            self._wanted, self._called = set(), False
            self.field.clear()
            self._show(self.ask)
            self.released.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, is_plain = event.key(), not event.modifiers() & Qt.KeyboardModifier.ControlModifier
        letter = letter_of(event) if is_plain else ""
        if key == Qt.Key.Key_Escape:
            self.leave()
            self.released.emit()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._enter()
        elif letter in self._keyed:
            self._keyed[letter].click()
        elif letter == "Q":
            self._turn(1 if self._called else 0)
        elif self._called and letter == "X":
            self._drop()
        elif self._called and key in _STEPS:
            self._turn(_STEPS[key])
        elif letter.isdecimal():
            self._take_digit(event)
        elif not self.field.text():
            self.unclaimed.emit(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.take_focus()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() != _KEEPING and not self.field.isHidden():
            self.field.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self._forwarder.switch(self.is_awake)

    def hideEvent(self, event: QHideEvent) -> None:
        self._forwarder.switch(False)

    # Showing

    def _show(self, ask: Ask | None) -> None:
        earlier, self.ask = self.ask, ask
        if not ask or not earlier or ask.id != earlier.id:
            self.field.clear()
        if ask:
            if not earlier or (ask.id, ask.wording) != (earlier.id, earlier.wording):
                self._pose(ask)
            places = list(enumerate(self.asks, 1))
            at = self.asks.index(ask)
            self.count.setText(f"{at + 1} of {len(places)}")
            self.count.setVisible(len(places) > 1)
            self.queue.show_entries([(n, _brief(other.wording)) for n, other in (*places[at + 1 :], *places[:at])])
        self._forwarder.switch(self.is_awake and self.isVisible())
        self._show_keys()

    def _pose(self, ask: Ask) -> None:
        said = ask.wording
        had_focus = self.has_focus()
        if had_focus:
            self.setFocus(_KEEPING)  # or Qt would pass it on from a field that hides, or a button that goes
        self.so_far.show_line(said.so_far)
        self.so_far.setVisible(not _brief(said).startswith(plain(said.so_far)))
        who, note = f"{isolated(said.who)}: " if said.who else "", f" ({said.note})" if said.note else ""
        self.text.show_line((("strong", who), ("plain", said.text), ("", note)))
        self.text.setToolTip(tip(self.text.text(), said.detail))
        self.text.setAccessibleDescription(said.detail)
        self.field.setAccessibleDescription(self.text.text())
        self.dismiss.setAccessibleName(said.drop)
        self.dismiss.setToolTip(tip(said.drop))
        self.field.setVisible(bool(said.takes))
        self.digits.setVisible(bool(said.takes))
        self.ticks.offer(said.ticks)
        self._add_buttons(said)
        self.kinds.hide()
        if ask.damaged:
            self.kinds.offer(self._session.fight, ask.damaged, self._usual.of(ask.roller))
        if had_focus and said.takes:
            self.field.setFocus()

    def _add_buttons(self, said: Wording) -> None:
        self.remove_buttons()
        self._keyed = {}
        if said.takes:
            self.add(OK, self._enter, name="Take the typed number").setFocusPolicy(Qt.FocusPolicy.NoFocus)
        if len(said.takes) > 1:
            name = "The number is what the dice show, and the program adds the rest"
            switch = self._keyed["D"] = self.add(DICE_ONLY, self.take_focus, name=name)
            switch.setCheckable(True)
            switch.setChecked(said.takes[0] == "shown")
        if said.roll:
            self.add(said.roll, self._give, None)
        for choice in said.choices:
            self._keyed[choice.key] = self.add(choice.words, self._choose, choice)
        if not said.takes:
            self._keyed = {str(n): chip for n, chip in enumerate(self.ticks.chips[:9], 1)} | self._keyed
        self.order_tabs()

    def _show_keys(self) -> None:
        """Show where digits go, and each key only while it works: in the grid, letters mean other things."""
        focused = self.has_focus()
        self.lit = self.is_awake and (focused or self._forwarder.is_forwarding)
        if not self.ask:
            return
        said, typed = self.ask.wording, bool(self.field.text().strip())
        self.field.setPlaceholderText(("Dice" if self._is_dice_only() else "Total") + ("" if self.lit else "  Q"))
        keys = {button: key for key, button in self._keyed.items()}
        for words, usable in ((OK, typed), (said.roll, not typed)):
            if button := self.buttons.get(words):
                button.setEnabled(usable)
                keys[button] = "Enter" if usable else ""
        keys[self.dismiss] = "X" if self._called else ""
        anywhere = {self.buttons.get(choice.words): choice.anywhere for choice in said.choices}
        for button, key in keys.items():
            button.key = key if focused and self.lit else anywhere.get(button, "")
            button.updateGeometry()
        self.later.setText("Later" if self.is_awake else "Answer")
        self.later.key = "Esc" if self.is_awake else "Q"
        self.later.setVisible(self.is_awake or not said.takes)
        self.fit()
        self.update()

    def has_focus(self) -> bool:
        focused = self.window().focusWidget()
        return focused is not None and (focused is self or self.isAncestorOf(focused))

    # Answering

    def _turn(self, step: int) -> None:
        if self.ask:
            self._go_to(self.asks[(self.asks.index(self.ask) + step) % len(self.asks)])

    def _go_to(self, ask: Ask) -> None:
        self._called = True
        self._wanted |= {ask.id, *(other.id for other in self.asks if _is_question_roll(other))}
        self._show(ask)
        ask.take_up()
        self.woke.emit()
        self.focus_answer()

    def _is_dice_only(self) -> bool:
        switch = self.buttons.get(DICE_ONLY)
        return switch.isChecked() if switch else self.ask is not None and self.ask.wording.takes == ("shown",)

    def _take_digit(self, event: QKeyEvent) -> None:
        self.focus_answer()
        if self.field.isHidden():
            self._complain(self._ways())
        else:
            self.field.insert(event.text())

    def _typing(self, text: str) -> None:
        if text and not self.is_awake:
            self.take_focus()
        if self.ask and self.ask.damaged:
            with suppress(Refusal):
                self.kinds.mark(kind_in(text) or self._usual.of(self.ask.roller))
        if (ok := self.buttons.get(OK)) and ok.isEnabled() != bool(text.strip()):
            self._show_keys()

    def _tick(self, ticked: tuple[int, ...]) -> None:
        if self.ask:
            self.ask.tick(ticked)
            self._pose(self.ask)
            self.take_focus()

    def _choose_kind(self, kind: DamageKind) -> None:
        self._usual.remember(self.ask.roller if self.ask else None, kind)
        self.kinds.mark(kind)

    def _enter(self) -> None:
        ask, text = self.ask, self.field.text().strip().lower()
        if not ask:
            return
        if monotonic() < self._overtaken_until:
            self._overtaken_until = 0
            self._complain("A phone gave that roll while you typed. This one is the next.")
        elif text and ask.wording.takes:
            self._answer(lambda: ask.give(ask.read(text, self._usual, dice_only=self._is_dice_only())))
        elif not text and ask.wording.roll:
            self._give(None)
        else:
            self._complain(self._ways())

    def _ways(self) -> str:
        said = self.ask.wording if self.ask else Wording("", "")
        ways = ["the number that was rolled"] if said.takes else []
        ways += [f"{choice.key} for {choice.words.lower()}" for choice in said.choices]
        return f"Type {' or '.join(ways)}." if ways else "There is nothing to roll. X dismisses it."

    def _choose(self, choice: Choice) -> None:
        answer = choice.answer
        if isinstance(answer, Roll):
            self._give(answer)
        elif isinstance(answer, ChosenAction):
            self.leave()
            self.used.emit(answer.by, answer.action)
        else:
            self._answer(lambda: self._session.core.submit(answer))

    def _give(self, roll: Roll | None) -> None:
        if ask := self.ask:
            self._answer(lambda: ask.give(roll))

    def _drop(self) -> None:
        if self.ask:
            self._answer(self.ask.drop)

    def _answer(self, job: Callable[[], object]) -> None:
        self._answering = True
        try:
            refusal = self._session.guarded(job)
        finally:
            self._answering = False
        if refusal:
            self._complain(refusal)
        else:
            self.field.clear()

    def _complain(self, refusal: str) -> None:
        self.field.selectAll()
        self._session.told.emit(refusal, True)


def _is_the_gms(update: Update) -> bool:
    """Return whether the GM took this step, or undid or redid one."""
    return not update.entry.author if update.entry else bool(update.title)


def _is_question_roll(ask: Ask) -> bool:
    return bool(ask.wording.takes) and not ask.holds_up_a_step


def _brief(said: Wording) -> str:
    return f"{said.who}: {said.text}" if said.who else said.text
