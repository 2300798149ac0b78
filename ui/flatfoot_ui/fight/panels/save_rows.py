"""A row for each target of an area effect: its save, and its share of the damage."""

from typing import Literal

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCompleter, QWidget

from flatfoot.commands.preview import percent
from flatfoot.commands.words import called
from flatfoot.fight.combat.saving_throws import Saver
from flatfoot.fight.roll_modifiers import save_in, second_chance, uses_left_of
from flatfoot.fight.state import Fight
from flatfoot.forecast.odds.hit_chance import passing
from flatfoot.rules.attack import AttackOptions
from flatfoot.rules.combat.save_modifiers import save_bonus_text
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Save
from flatfoot.rules.creatures.creature import BX_SAVES
from flatfoot.rules.moments.moment import Moment
from flatfoot.rules.refusal import Refusal, quoted
from flatfoot_ui.fight.keypad import offer_digits
from flatfoot_ui.keyboard.mac_keys import key_name
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import LineLabel, column, label, row, tip
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.drop_down import DropDown
from flatfoot_ui.widgets.pick_list import typed_choice

SHARES: tuple[Literal["", "full", "half", "none"], ...] = ("", "full", "half", "none")
BATCH = 12  # rows that are made at once: fifty would hold the panel up


class SaveRow(QWidget):
    def __init__(self, who: Combatant, fight: Fight) -> None:
        super().__init__()
        self._who = who
        self.name, self.bonus = LineLabel(), label("", "dim")
        trait = second_chance(fight, Moment("save", who))
        self._results = ["pass", "fail", "legendary"] if trait else ["pass", "fail"]
        self.result = typed_choice(f"{who.name}'s save", self._results, "roll")
        self.share = DropDown(f"{who.name}'s damage", [share or "auto" for share in SHARES])
        left = f"{trait.name}{uses_left_of(who, trait)}." if trait else ""
        self.result.setToolTip(tip("The total, pass or fail. Empty is rolled.", left))
        self.share.setToolTip(tip("How much of the damage it takes. Auto follows its save, and Evasion."))
        if typed := self.result.lineEdit():
            offer_digits(typed)
            typed.setCompleter(QCompleter(typed))  # empty: a completion would take the first Enter for itself
        self.result.setFixedWidth(theme.width(max(["pass", *self._results], key=len), 14) + theme.px(44))
        self.share.setFixedWidth(theme.width("none", 14) + theme.px(36))
        self.setLayout(row(self.name, self.bonus, self.result, self.share, gap=4))

    def show_bonus(self, who: Combatant, save: Save, options: AttackOptions, fight: Fight) -> None:
        self._who = who
        ability = save.ability
        check = save_in(fight, who, save, options.flags, options.cover)
        bonus = save_bonus_text(who, ability, check)
        detail = "fails" if check.fails else f"needs {check.target}" if ability in BX_SAVES else bonus
        known = not check.fails and (save.dc or ability in BX_SAVES)
        odds = f" fails {percent(1 - passing(check))}" if known else ""
        self.name.show_line((("strong", who.name), ("", odds)))
        self.bonus.setText(detail)

    def saver(self) -> Saver:
        text, share = self.result.currentText().strip().lower(), SHARES[self.share.currentIndex()]
        word = next((word for word in self._results if text and word.startswith(text)), text)
        if word in ("", "legendary") and word in ("", *self._results):
            return Saver(self._who.id, None, share, bool(word))
        try:
            return Saver(self._who.id, called(word), share)
        except Refusal:
            self.result.setFocus()
            raise Refusal(f"{self._who.name}'s save is a total, pass or fail, not {quoted(text)}.") from None


class SaveRows(QWidget):
    """What was typed for a target stays while others are selected."""

    grown = Signal()  # it has room for more rows

    def __init__(self) -> None:
        super().__init__()
        self.rows: dict[int, SaveRow] = {}
        self._rows, self._rest = column(gap=3), LineLabel()
        self._ids: list[int] = []
        self._most = BATCH
        self.more = Button("Show more", self._grow, look="quiet", icon="chevron-down")
        self.setLayout(column(self._rows, row(self._rest, self.more), None, gap=3))

    def follow(self, picked: list[Combatant], save: Save, options: AttackOptions, fight: Fight) -> None:
        self._ids = [who.id for who in picked]
        shown = {who.id: who for who in picked[: self._most]}
        for gone in self.rows.keys() - shown.keys():
            self.rows[gone].hide()
            self.rows.pop(gone).deleteLater()
        for who in shown.values():
            if who.id not in self.rows:
                self.rows[who.id] = SaveRow(who, fight)
                self._rows.addWidget(self.rows[who.id])
            self.rows[who.id].show_bonus(who, save, options, fight)
        more = len(picked) - len(shown)
        hint = f"And {more} more, all rolled." if more else f"A row's box adds it, or {key_name('Ctrl+click')}."
        self._rest.show_line((("", hint),))
        self.more.setVisible(bool(more))

    def _grow(self) -> None:
        self._most *= 2
        self.grown.emit()

    def savers(self) -> tuple[Saver, ...]:
        return tuple(self.rows[who].saver() if who in self.rows else Saver(who) for who in self._ids)
