"""The strip under the party's table: the selected one's arithmetic, and what can be done for them."""

from PySide6.QtWidgets import QFrame

from flatfoot.phrases import coins
from flatfoot.rules.armor.wear import next_step_text, wear_of
from flatfoot_ui.fight.grid import tooltips
from flatfoot_ui.fight.prompts.prompt import Prompt
from flatfoot_ui.party.recovery import has_short_rests, shows_wear, to_repair
from flatfoot_ui.party.uses_left import UsesLeft
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.widgets.basics import LineLabel, column
from flatfoot_ui.widgets.buttons import action_button
from flatfoot_ui.widgets.flow_layout import FlowLayout

_BUTTONS = {
    "edit": "Edit",
    "armor": "Armor",
    "repair": "Repair",
    "hit-die": "Spend a hit die",
    "condition": "Condition",
    "edit-block": "Stat block",
    "remove": "Remove",
}


class MemberDetails(QFrame):
    def __init__(self, window: WindowContext) -> None:
        super().__init__()
        self._window = window
        self.setProperty("role", "above")
        self.name, self.sums, self.wear, self.news = LineLabel(19, "book"), LineLabel(), LineLabel(), LineLabel()
        self.buttons = {key: action_button(window.menus.actions[key], text) for key, text in _BUTTONS.items()}
        self.prompt = Prompt(window.session, questions=False)
        self.uses = UsesLeft(window.session)
        buttons = FlowLayout(*self.buttons.values(), gap=6)
        parts = (self.name, self.sums, self.wear, self.uses, buttons, self.news, self.prompt)
        self.setLayout(column(*parts, gap=5, margins=14))

    def follow(self) -> None:
        fight = self._window.session.fight
        picked = [fight.combatants[who] for who in self._window.selected()]
        price = sum(to_repair(self._window).values())
        self.buttons["repair"].setText(f"Repair for {coins(price)}" if price else "Repair")
        for key in ("armor", "repair"):
            self.buttons[key].setVisible(shows_wear(self._window))
        self.buttons["hit-die"].setVisible(has_short_rests(self._window))
        self.name.show_line(
            (("heading", ", ".join(who.name for who in picked)),) if picked else (("", "Select someone"),)
        )
        self.uses.show_member(picked[0] if len(picked) == 1 else None)
        if len(picked) != 1:
            self.sums.show_line(())
            self.wear.show_line(())
            return
        who = picked[0]
        said = [*tooltips.defense(who, fight, touch=False, caught=False)[:1], *tooltips.figure(who, fight)[:1]]
        self.sums.show_line((("plain", " · ".join(filter(None, said))),))
        outlook = next_step_text(wear_of(who, fight.rules), fight.rules) if fight.rules.wear else ""
        self.wear.show_line((("", outlook),))
