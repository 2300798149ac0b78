"""The form as a panel: for someone new, and for someone who is in the fight."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QWidget

from flatfoot.exchange.editing.attack_lines import valid_facts
from flatfoot.fight.roster.add_combatants import NewCombatant
from flatfoot.fight.roster.edit_combatants import EditCombatant
from flatfoot.rules.combatant import Combatant, Side
from flatfoot_ui.forms.combatant_form import CombatantForm
from flatfoot_ui.forms.form_drafts import DraftSlot
from flatfoot_ui.shell.panel import Panel
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.widgets.basics import column, label, row, scrolling
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.flow_layout import FlowLayout


class FormPanel(Panel):
    """A panel with a combatant's form. The form is made again when the rules change, as they decide its fields."""

    def __init__(self, session: QtSession, title: str, who: Combatant) -> None:
        super().__init__(session, title)
        self._who, self._campaign = who, session.campaign
        self.form = CombatantForm(who, session.rules)
        self._place = column(self.form, margins=(0, 0, 4, 0))
        self._area = scrolling(self._place)
        self._connect_form()
        session.changed.connect(self._follow_rules)

    def complain(self, refusal: str) -> None:
        super().complain(self.form.advised(refusal))

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous() and self.session.campaign is self._campaign:
            self._leave()

    def _connect_form(self) -> None:
        raise NotImplementedError

    def _leave(self) -> None:
        """Store what is still in the form. One value that is refused does not hold the others back."""
        raise NotImplementedError

    def _follow_rules(self) -> None:
        old = self.form
        if old.rules == self.session.rules or self.isHidden():
            return
        focused = old.isAncestorOf(self.window().focusWidget())
        self.form = CombatantForm(self._who, self.session.rules)
        self._place.addWidget(self.form)
        QWidget.setTabOrder(old.inputs["name"], self.form.inputs["name"])
        self.form.show_facts(self._who)  # which puts the other fields after the name
        self.form.take_over(old.draft())
        self._connect_form()
        self.setFocusProxy(self.form.inputs["name"])
        old.blockSignals(True)
        if focused:
            self.form.show()
            self.setFocus()
        old.hide()
        old.deleteLater()


class NewCombatantPanel(FormPanel):
    """Stays open after each one, so that a whole party is entered in one go."""

    def __init__(
        self, session: QtSession, side: Side = "character", name: str = "", *, concealed: bool = False, alias: str = ""
    ) -> None:
        blank = Combatant(0, side=side, concealed=concealed, alias=alias)
        super().__init__(session, "New character" if side == "character" else "New combatant", blank)
        note = label("Only the name is needed. Copy the rest from the sheet, now or later.", "dim", wrap=True)
        self.add = Button("Add", self._add, look="primary", key="Enter")
        self.body.addWidget(note)
        self.body.addWidget(self._area, 1)
        self.clear = Button("Empty the form", self._start_over, look="quiet")
        self.clear.hide()
        self.body.addLayout(FlowLayout(self.add, Button("Done", self._done, key="Esc"), self.clear))
        self.setFocusProxy(self.form.inputs["name"])
        self.form.inputs["name"].setProperty("text", name)
        self._opened = self._unwanted = self.form.facts()  # what Done need not try: nothing typed, or something refused
        self._slot = DraftSlot(self._campaign, side)
        if (draft := self._slot.read()) and name in ("", draft.texts.get("name")):
            self.form.take_over(draft)
            self._slot.write(None)
            self.clear.show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._done()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if not event.spontaneous() and self._is_filled():  # also when another campaign has been opened
            self._slot.write(self.form.draft())

    def _is_filled(self) -> bool:
        return self.form.facts() not in ((), self._opened)

    def _leave(self) -> None:
        self._keep()
        if self._is_filled():
            why = self.error.text() or "It has no name."
            self.session.told.emit(f"Not added yet. {why} The form will open as you left it.", True)

    def _start_over(self) -> None:
        self.form.show_facts(self._who)
        self.complain("")
        if not self.session.waiting and not self.isHidden():
            self.form.go_to("name")
        self.clear.hide()

    def _connect_form(self) -> None:
        self.form.entered.connect(self._add)
        self.form.refused.connect(self.complain)

    def _done(self) -> None:
        if self._keep():
            self.closed.emit()

    def _keep(self) -> bool:
        """Adds whoever is still in the form. False if that was refused."""
        facts = self.form.facts()
        if "name" not in dict(facts) or facts == self._unwanted:
            return True
        self._add()
        return not self.form.facts()

    def _add(self) -> None:
        facts = self.form.facts()
        if not facts:
            return
        blank = self._who
        given = {"side": blank.side, "concealed": "on" if blank.concealed else "", "alias": blank.alias}
        rest = [(key, text) for key, text in given.items() if text and key not in dict(facts)]
        rest += [fact for fact in facts if fact[0] != "name"]
        added = self.attempt(NewCombatant(dict(facts).get("name", ""), tuple(rest)))
        self._unwanted = () if added else facts
        if added:
            self._start_over()


class EditCombatantPanel(FormPanel):
    """The form of someone in the fight. Each value is stored as its field is left."""

    def __init__(self, session: QtSession, who: int, key: str = "name") -> None:
        super().__init__(session, session.fight.combatants[who].name, session.fight.combatants[who])
        self.body.addWidget(self._area, 1)
        self.body.addLayout(row(Button("Done", self._done, key="Esc"), None))
        target = self.form.go_to(key)
        self.setFocusProxy(target)
        QTimer.singleShot(0, self, lambda: self._area.ensureWidgetVisible(target))
        session.changed.connect(self._follow)

    def _connect_form(self) -> None:
        self.form.edited.connect(self._store)

    def _store(self) -> bool:
        facts = self.form.facts()
        if not facts or self._who.id not in self.session.fight.combatants:
            return True
        stored = self.attempt(EditCombatant(self._who.id, facts))
        if stored:
            self.form.show_facts(self._who)
        return stored

    def _leave(self) -> None:
        """Store what is still in the form. One value that is refused does not hold the others back."""
        if not self._store():
            refusal, good = self.error.text(), valid_facts(self.session.fight, self._who.id, self.form.facts())
            kept = bool(good) and self.attempt(EditCombatant(self._who.id, good))
            self.session.told.emit(f"{refusal} {'The rest was kept.' if kept else 'That was not kept.'}", True)

    def _done(self) -> None:
        if self._store():
            self.closed.emit()

    def _follow(self) -> None:
        who = self.session.fight.combatants.get(self._who.id)
        if who is None:
            self.closed.emit()
        elif who is not self._who:
            self._who = who
            self.retitle(who.name)
            self.form.follow(who)
