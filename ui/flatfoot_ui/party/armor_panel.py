"""The armor panel: one combatant's marks and steps, and what they cost."""

from collections.abc import Callable
from html import escape

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLabel

from flatfoot.fight.command import Command
from flatfoot.fight.damage.armor_wear import Degrade, MarkArmor, Repair
from flatfoot.fight.roster.edit_combatants import EditCombatant
from flatfoot.forecast.wear_pace import pace_assumptions, pace_of, pace_sentence, party_level
from flatfoot.phrases import coins
from flatfoot.rules.armor.defenses import defense_text, defenses
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.armor.wear import Wear, after_steps, next_step_text, wear_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.ruleset import RuleSet
from flatfoot_ui.forms.combatant_panels import EditCombatantPanel
from flatfoot_ui.keyboard.layouts import letter_of
from flatfoot_ui.party.armor_marks import ArmorMarks
from flatfoot_ui.shell.panel import Panel
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.theme.current import theme
from flatfoot_ui.theme.fonts import BOOK_FAMILY
from flatfoot_ui.widgets.basics import column, field, frame, label, row, scrolling, tip
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.flow_layout import FlowLayout

MOST_STEPS_SHOWN = 10


class ArmorPanel(Panel):
    """The armor of the selected combatant. While nobody is selected, it stays with the last one."""

    def __init__(self, window: WindowContext) -> None:
        super().__init__(window.session, "Armor")
        self._window, self._who = window, window.selected()[0]
        self.armor, self.outlook, self.count = label("", "heading", wrap=True), label(wrap=True), label("", "caption")
        self.marks, self.steps = ArmorMarks(), QLabel(textFormat=Qt.TextFormat.RichText)
        self.note, self.limit = label("", "dim", wrap=True), field("Marks per step")
        self.pace = label("", "dim", wrap=True)
        self.add = Button("Add a mark", lambda: self._mark(1), key="+")
        self.remove = Button("Remove one", lambda: self._mark(-1), key="−")
        self.drop = Button("Drop a step", lambda: self._do(Degrade), key="S")
        self.repair = Button("Repair", lambda: self._do(lambda who: Repair((who,))), look="primary", key="R")
        self._keys = {"+": self.add, "=": self.add, "-": self.remove, "s": self.drop, "r": self.repair}
        self._lay_out()
        self.marks.moved.connect(self._mark)
        self.limit.editingFinished.connect(self._set_limit)
        self.session.changed.connect(self._follow)
        window.view.picked.connect(self._follow)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._follow()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if button := self._keys.get(letter_of(event).lower()):
            button.click()
        else:
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        self.limit.setFixedWidth(theme.px(60))
        limit = row(label("Marks per step"), self.limit)
        limit.addWidget(label("Empty follows the rules", "dim", wrap=True), 1)
        marking = (self.count, self.marks, FlowLayout(self.add, self.remove))
        self._wearing = frame("pane", column(*marking, FlowLayout(self.drop, self.repair), self.steps, limit, gap=10))
        self.body.addWidget(
            scrolling(column(self.armor, self.outlook, self.pace, self.note, self._wearing, None, gap=10)), 1
        )
        self.body.addLayout(
            row(Button("Done", self.closed.emit, key="Esc"), Button("Change armor…", self._change), None)
        )

    def _do(self, make: Callable[[int], Command]) -> None:
        """Run the command, and keep the focus in the panel if that disables the button that had it."""
        focus = self.focusWidget()
        self.attempt(make(self._who))
        if focus and not (focus.isEnabled() and focus.isVisible()):
            self.setFocus()

    def _mark(self, marks: int) -> None:
        self._do(lambda who: MarkArmor(who, marks))

    def _set_limit(self) -> None:
        if self.limit.isModified():
            self.limit.setModified(False)
            self.attempt(EditCombatant(self._who, (("limit", self.limit.text().strip() or "auto"),)))

    def _change(self) -> None:
        self._window.show_panel(EditCombatantPanel(self.session, self._who, "armor"))

    def _follow(self) -> None:
        if self._window.panel is not self and self.parent():
            return
        fight, rules = self.session.fight, self.session.rules
        self._who = next(iter(self._window.selected()), self._who)
        if not (who := fight.combatants.get(self._who)):
            self.closed.emit()
            return
        wear = wear_of(who, rules)
        worn = bool(wear.marks or wear.steps)
        self.complain("")
        self.retitle(who.name)
        state = f", {after_steps(wear, wear.steps, rules)}" if wear.steps else ""
        self.armor.setText((wear.armor.name.capitalize() or "No armor") + state)
        self.outlook.setText(next_step_text(wear, rules) if wear.armor.name else "Choose Change armor to give it some.")
        paced = rules.wear and wear.left and who.friendly
        self.pace.setVisible(paced)
        if paced:
            self.pace.setText(pace_sentence([pace_of(who, party_level(fight), rules)]))
            self.pace.setToolTip(tip(pace_assumptions(fight, rules)))
        self.note.setText(_note(wear, rules))
        self.note.setVisible(bool(self.note.text()))
        self._wearing.setVisible(bool(wear.most) and (rules.wear or worn))
        self.outlook.setVisible(rules.wear or worn or not wear.armor.name)
        self.count.setText(f"{wear.marks} of {wear.limit} marks" if wear.left else "No marks left to take")
        self.marks.show_wear(wear)
        self.steps.setText(_steps_table(who, wear, rules))
        for button, enabled in (
            (self.add, wear.left),
            (self.drop, wear.left),
            (self.remove, worn),
            (self.repair, worn),
        ):
            button.setEnabled(enabled)
        self.repair.setText(f"Repair for {coins(wear.repair_price)}" if wear.repair_price else "Repair")
        self.limit.setText(str(who.creature.overrides.limit or ""))
        usual = replace(who.creature, overrides=replace(who.creature.overrides, limit=None))
        self.limit.setPlaceholderText(str(wear_of(replace(who, creature=usual), rules).limit))


def show_armor(window: WindowContext) -> None:
    if window.selected():
        window.show_panel(ArmorPanel(window))


def _note(wear: Wear, rules: RuleSet) -> str:
    if not wear.most:
        return ""
    if not rules.wear:
        return "Armor does not wear under these rules."
    return "A long rest mends natural armor." * wear.armor.natural


def _steps_table(who: Combatant, wear: Wear, rules: RuleSet) -> str:
    """Return an HTML table of its numbers at each step of wear, under the system in force."""
    system, colors = system_of(rules), theme.colors
    headings = ["Wear", "", system.defense_name, "Flat-footed" if rules.flat_footed else "", system.figure_name]
    first = max(0, min(wear.steps - 1, wear.most - MOST_STEPS_SHOWN))
    small = f"color: {colors.dim}; font-family: {BOOK_FAMILY}; font-size: {theme.px(13)}px; font-variant: small-caps"
    rows = ["<tr>" + "".join(f'<td style="{small}">{escape(text)}</td>' for text in headings) + "</tr>"]
    for steps in range(first, min(wear.most, first + MOST_STEPS_SHOWN) + 1):
        then = replace(who, steps=steps)
        numbers, figure = defenses(then, rules), system.figure(then, rules)
        cells = (
            after_steps(wear, steps, rules).capitalize() if steps else "Whole",
            {0: "now", 1: "next"}.get(steps - wear.steps, ""),
            defense_text(numbers.normal, rules),
            defense_text(numbers.flat, rules) * rules.flat_footed,
            (figure.text or "–") if figure else "",
        )
        look = f"color: {colors.text if steps == wear.steps + 1 else colors.dim}"
        if steps == wear.steps:
            look = f"color: {colors.heading}; background-color: {colors.heading_ground}; font-weight: 700"
        rows.append("<tr>" + "".join(f'<td style="{look}">{escape(text)}</td>' for text in cells) + "</tr>")
    return f'<table width="100%" cellspacing="0" cellpadding="{theme.px(3)}">{"".join(rows)}</table>'
