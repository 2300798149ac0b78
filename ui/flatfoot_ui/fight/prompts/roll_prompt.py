"""The strip that waits for a roll that the table makes."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from flatfoot.commands.hit_point_shorthand import DamageKind, UsualKinds, kind_in, split_kind, type_of
from flatfoot.fight.combat.attack_commands import MakeAttack
from flatfoot.fight.facts.parse_values import whole
from flatfoot.fight.rolls import Roll, RollRequest
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.dice import MAX_NUMBER
from flatfoot.rules.refusal import Refusal
from flatfoot.session.waiting_rolls import Waiting
from flatfoot.views.styled_text import joined
from flatfoot_ui.fight.prompts.damage_kind_chips import DamageKindChips
from flatfoot_ui.fight.prompts.digit_forwarder import DigitForwarder
from flatfoot_ui.fight.prompts.prompt import Prompt
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.paragraph import Paragraph

OK, ROLL = "OK", "Roll it"


class RollPrompt(Prompt):
    """A number and Enter answer it. Enter alone has the program roll."""

    def __init__(self, session: QtSession, usual: UsualKinds | None = None) -> None:
        words = [Paragraph(), Paragraph(14)]
        super().__init__(
            "ask", "The roll", words, Button("", session.cancel, look="quiet", icon="x", name="Never mind (Esc)")
        )
        self._session, self._usual, self.kinds = session, usual or UsualKinds(), DamageKindChips()
        self.so_far, self.prompt = words
        self._forwarder = DigitForwarder(self.field)
        self._posed: Waiting | None = None
        self.field.returnPressed.connect(self._enter)
        self.field.textEdited.connect(self._typing)
        self.field.textChanged.connect(self._show_what_enter_does)
        self.kinds.chosen.connect(self._choose)
        self._forwarder.moved.connect(self._follow_focus)
        self.body.addWidget(self.kinds)
        self.setFocusProxy(self.field)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._session.cancel()

    def showEvent(self, event: QShowEvent) -> None:
        self._forwarder.switch(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._forwarder.switch(False)

    def follow(self) -> None:
        waiting = self._session.waiting
        if waiting and waiting is not self._posed:
            self._pose(waiting)
        self._posed = waiting
        self.setVisible(bool(waiting))
        if waiting:
            self.field.setFocus()

    def _pose(self, waiting: Waiting) -> None:
        ask, note = waiting.asked, waiting.asked.note
        self.so_far.show_line(joined(waiting.lines[-1:]))
        self.so_far.setVisible(not ask.prompt.startswith(self.so_far.text()))
        if self._dice_decide(ask):
            note = "type only the dice"
        self.prompt.show_line((("strong", ask.prompt), ("", f" ({note})" if note else "")))
        hint = {"total": "total", "shown": "dice"}[ask.takes[0]] if ask.takes else "y or n"
        self.start_over(hint, number=bool(ask.takes))
        self.field.setAccessibleDescription(ask.prompt)
        self._offer(ask)
        self.kinds.hide()
        if ask.purpose == "damage" and ask.dice is None and isinstance(waiting.request, MakeAttack):
            self.kinds.offer(self._session.fight, (waiting.request.target,), self._usual.of(ask.roller))
        self.show_keys(True)

    def _follow_focus(self, focused: QWidget) -> None:
        """Elsewhere the letters mean other things. A click on a button must not move that button."""
        if focused is self.field or not self.isAncestorOf(focused):
            self.show_keys(focused is self.field)

    def show_keys(self, shown: bool) -> None:
        """Enter takes a typed number and otherwise rolls, so only the button that does the same shows that key."""
        super().show_keys(shown)
        typed = bool(self.field.text().strip())
        for words, usable in ((OK, typed), (ROLL, not typed)):
            if button := self.buttons.get(words):
                button.setEnabled(usable)
                button.key = "Enter" if shown and usable else ""
                button.updateGeometry()
        self.fit()

    def _show_what_enter_does(self, text: str) -> None:
        ok = self.buttons.get(OK)
        if ok and ok.isEnabled() != bool(text.strip()):
            self.show_keys(self.field.hasFocus())

    def _offer(self, ask: RollRequest) -> None:
        if ask.takes:
            self.add(OK, self._enter, name="Take the typed number").setFocusPolicy(Qt.FocusPolicy.NoFocus)
        if len(ask.takes) > 1 and ask.dice:
            words = "Dice only" if ask.purpose in ("damage", "healing") else "Face only"
            name = "The number is what the dice show, and the program adds the rest"
            switch = self.add(words, self._switch, "D", name)
            switch.setCheckable(True)
            switch.setChecked(self._dice_decide(ask))
            self._switch()
        if ask.purpose == "attack":
            self.add("Nat 20", partial(self._give, Roll(20)), "C")
        self.add_verdicts(ask.verdicts, self._give, ask.keys)
        if ask.dice:
            self.add(ROLL, partial(self._give, None))

    def _dice_decide(self, ask: RollRequest) -> bool:
        """A total would pass the armor by, so the dice are what is asked for."""
        return ask.purpose == "damage" and bool(ask.dice) and system_of(self._session.rules).dice_decide

    def _switch(self) -> None:
        self.field.setPlaceholderText("dice" if self._dice_only() else "total")

    def _dice_only(self) -> bool:
        return any(button.isChecked() for button in self.buttons.values())

    def _typing(self, text: str) -> None:
        """A letter alone is a button's key."""
        if button := self.keyed(text):
            self.field.clear()
            button.click()
        elif self.kinds.isVisible():
            with suppress(Refusal):
                self.kinds.mark(kind_in(text) or self._usual.of(self._roller()))

    def _roller(self) -> Combatant | None:
        return self._posed.asked.roller if self._posed else None

    def _choose(self, kind: DamageKind) -> None:
        self._usual.remember(self._roller(), kind)
        self.kinds.mark(kind)

    def _enter(self) -> None:
        waiting, text = self._session.waiting, self.field.text().strip().lower()
        if not waiting:
            return
        if not (waiting.asked.takes if text else waiting.asked.dice):
            ways = ["the number that was rolled"] if waiting.asked.takes else []
            verdicts = zip(waiting.asked.verdicts, waiting.asked.keys, strict=False)
            ways += [f"{key} for {words.lower()}" for words, key in verdicts]
            self._complain(f"Type {' or '.join(ways)}.")
            return
        try:
            self._give(self._read(text, waiting.asked) if text else None)
        except Refusal as refusal:
            self._complain(str(refusal))

    def _read(self, text: str, ask: RollRequest) -> Roll:
        if ask.purpose == "damage" and ask.dice is None:
            kind = kind_in(text) or self._usual.of(ask.roller)
            self._usual.remember(ask.roller, kind)
            total = whole("Damage", split_kind(text)[0], 0, MAX_NUMBER)
            return Roll(total=total, type=type_of(kind, ask.roller), flags=kind.flags)
        number = whole("The roll", text, 0 if ask.purpose.startswith("damage") else -1000, MAX_NUMBER)
        return Roll(number) if self._dice_only() or ask.takes[0] == "shown" else Roll(total=number)

    def _give(self, roll: Roll | None) -> None:
        if refusal := self._session.answer(roll):
            self._complain(refusal)

    def _complain(self, refusal: str) -> None:
        self.field.selectAll()
        self._session.told.emit(refusal, True)
