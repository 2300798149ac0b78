"""The creature editor: facts and printed lines, entries, and the stat block as it will read."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QLineEdit

from flatfoot.bestiary.describe import rating_text
from flatfoot.bestiary.played.sentence_states import entry_sentences
from flatfoot.encounters.challenge.ratings import estimated_rating, measure_of
from flatfoot.exchange.editing import edit_header, save_creature
from flatfoot.exchange.editing.save_creature import SaveTarget, SaveToCombatant, SaveToLibrary
from flatfoot.rules.classes.sheet import as_stated, with_own_features
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.refusal import Refusal
from flatfoot_ui.creatures.entries_editor import EntriesEditor
from flatfoot_ui.creatures.header_editor import HeaderEditor
from flatfoot_ui.forms.combatant_form import CombatantForm
from flatfoot_ui.forms.form_plan import AT_TABLE, BASICS
from flatfoot_ui.rulebook.own.rule_window import write_creature_rule
from flatfoot_ui.shell.tool_window import ToolWindow
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.statblock.stat_block_view import StatBlockView
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import LineLabel, column, frame, row, scrolling
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.controls import Offer, offering

PAUSE_MS = 60
# These are typed as the book prints them, among the lines and the entries.
_PRINTED = ("saves", "resist", "immune", "vulnerable", "immune-conditions", "attack", "evades", "lair")
_MONSTER = {"name": 4, "size": 2, "hp": 2, "ac": 2, "cr": 2, "hd": 2, "armor": 4, "shield": 2}


class CreatureEditor(ToolWindow):
    """The window for a stat block. What is typed shows in the preview at once, and is stored as its field is left."""

    def __init__(self, window: WindowContext, kept: SaveTarget, creature: Creature) -> None:
        super().__init__(window, "editor", 1320, 700)
        self.creature, self._kept, self._campaign = creature, kept, self.session.campaign
        self._live, self._rules = True, self.session.rules
        sitter = self._sitter(creature)
        first = BASICS if sitter.character or creature.class_name or creature.level else _MONSTER
        self.form = CombatantForm(sitter, self.session.rules, (*AT_TABLE, *_PRINTED), first)
        self.lines, self.entries = HeaderEditor(self.session.rules), EntriesEditor(self.session.rules)
        self.block, self.heading = StatBlockView(self.session, preview=True), LineLabel()
        self.estimate = LineLabel()
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._lay_out()
        self._pause.timeout.connect(self._preview)
        for edit in self.form.findChildren(QLineEdit):
            edit.textEdited.connect(self._typing)
        for part in (self.lines, self.entries):
            part.typed.connect(self._typing)
        for signal in (self.form.edited, self.lines.edited, self.entries.edited):
            signal.connect(self.store)
        self.entries.revise.connect(self._revise)
        self.session.changed.connect(self._follow)
        self._show(creature)

    def store(self) -> None:
        if not self._live:
            return
        draft, remarks = self._draft()
        if draft != self.creature or remarks:
            self._put(draft, remarks)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.complain("")
        self.store()
        self._live = False
        if self.error.text():
            self.session.told.emit(self.error.text(), True)
        super().closeEvent(event)

    def _lay_out(self) -> None:
        facts = scrolling(column(self.form, self.lines, None, margins=(14, 12, 10, 12)))
        facts.setFixedWidth(min(theme.px(390), max(theme.px(330), self.width() // 3)))
        preview = frame("side", column(self.block, self.estimate, margins=(16, 12, 6, 8)))
        middle = row(facts, gap=0)
        middle.addWidget(frame("side", column(self.entries, margins=(14, 12, 14, 12))), 4)
        middle.addWidget(preview, 3)
        done = Button("Done", self.close, look="primary", key="Esc")
        undo = Button("Undo", self._undo, icon="undo-2")
        rule = offering(Button("Write a rule", icon="plus"), self._rule_places)
        foot = column(self.error, row(self.heading, rule, undo, done), margins=(14, 10, 14, 10))
        layout = column(gap=0)
        layout.addLayout(middle, 1)
        layout.addWidget(frame("above", foot))
        self.setLayout(layout)

    def _rule_places(self) -> list[Offer]:
        self.store()
        write = partial(write_creature_rule, self.main, self._kept)
        entries = (action for action in self.creature.actions if action.kind != "spell")
        places: list[Offer] = [("As a new trait", write), None]
        for action in entries:
            yours = [text for text, state in entry_sentences(action, self.creature) if state == "yours"]
            places.append((f"For {action.name}", partial(write, action.name, " ".join(yours))))
        return places

    def _sitter(self, creature: Creature) -> Combatant:
        return Combatant(0, creature, self._kept.side(creature, self.session.fight))

    def _draft(self) -> tuple[Creature, list[str]]:
        """Apply what is typed to a copy of the creature. One value that is refused does not hold the others back."""
        remarks: list[str] = []
        facts = self.form.facts()
        if (name := dict(facts).get("name")) and (taken := self._kept.objection(name, self.session.library)):
            remarks.append(taken)
            facts = tuple(fact for fact in facts if fact[0] != "name")
        facts = tuple(fact for fact in facts if fact != ("name", "auto"))
        creature = edit_header.with_valid_facts(self._sitter(self.creature), facts, self.session.rules, remarks)
        return self.lines.revised(self.entries.revised(creature), remarks), remarks

    def _revise(self, change: edit_header.Change) -> None:
        self.store()
        try:
            self._put(change(self.creature), [])
        except Refusal as refusal:
            self.complain(str(refusal))

    def _put(self, draft: Creature, remarks: list[str]) -> None:
        session = self.session
        if draft != self.creature and (refusal := session.attempt(self._kept.command(draft, session.library))):
            self.complain(refusal)  # what was typed stays, for another try
            return
        if self._live:
            self._show(self.creature)
            self.complain(" ".join(remarks))

    def _undo(self) -> None:
        self.store()
        self.session.undo()

    def _typing(self) -> None:
        self._pause.start()

    def _preview(self) -> None:
        sitter, game = self._sitter(self._draft()[0]), self.session.rules.game
        self.block.show_block(with_own_features(sitter, self.session.rules))
        rating = None if sitter.character else estimated_rating(sitter.creature, game)
        measure = "challenge" if measure_of(sitter.creature, game) == "cr" else "hit dice"
        self.estimate.show_line((("", "Its numbers suggest "), ("strong", f"{measure} {rating_text(rating or 0)}")))
        self.estimate.setVisible(rating is not None)
        if self.entries.name.hasFocus() or self.entries.text.hasFocus():
            self.block.reveal_entry(self.entries.name.text())

    def _follow(self) -> None:
        if not self._live:
            return
        session = self.session
        now = self._kept.find(session.fight, session.library) if session.campaign is self._campaign else None
        if now is None:
            self._live = False
            self.close()
            return
        if now != self.creature:
            self._show(now)
        if session.rules != self._rules:
            QTimer.singleShot(0, self, self._reopen)  # once this step has been shown, as typing may make another

    def _reopen(self) -> None:
        """Open the editor again if the rules have changed, since they decide its fields and lines."""
        if self._live and self.session.rules != self._rules:
            self.store()
            active, place = self.isActiveWindow(), self.geometry()
            editor = CreatureEditor(self.main, self._kept, self.creature)
            editor.setGeometry(place)
            editor.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, not active)
            _open(editor) if active else editor.show()

    def _show(self, creature: Creature) -> None:
        self.creature, self._live = creature, False  # hiding a field that has the focus must not store half a form
        self.form.show_facts(self._sitter(creature))
        self.lines.show_creature(creature)
        self.entries.show_creature(creature)
        self._live = True
        self.setWindowTitle(f"{creature.name} – Flatfoot")
        self.heading.show_line((("strong", creature.name), ("", f"  {self._kept.scope} Every change is kept.")))
        self._preview()


def show_creature_editor(window: WindowContext, creature: Creature | None, *, copy: bool = False) -> None:
    """None starts a new one. A creature that is not among the GM's own is always copied."""
    _close_editor(window)
    library = window.session.library
    own = save_creature.stored_version(creature, library) if creature and not copy else None
    first = own or (save_creature.copied(creature, library) if creature else save_creature.blank(library))
    if own or not creature or window.session.perform(SaveToLibrary(first, stored=False).command(first, library)):
        _open(CreatureEditor(window, SaveToLibrary(first, stored=bool(creature)), first))


def edit_selected(window: WindowContext) -> None:
    _close_editor(window)
    who = window.session.fight.combatants[window.selected()[0]]
    _open(CreatureEditor(window, SaveToCombatant(who.id), as_stated(who.creature)))


def keep_selected(window: WindowContext) -> None:
    session = window.session
    creature = save_creature.of_combatant(session.fight.combatants[window.selected()[0]])
    if save_creature.stored_version(creature, session.library) == creature:
        session.told.emit(f"{creature.name} is already among your creatures.", False)
        return
    creature = save_creature.with_free_name(creature, session.library)
    if session.perform(SaveToLibrary(creature, stored=False).command(creature, session.library)):
        session.told.emit(f"{creature.name} is now among your creatures.", False)


def _close_editor(window: WindowContext) -> None:
    if "editor" in window.tool_windows:
        window.tool_windows["editor"].close()


def _open(editor: CreatureEditor) -> None:
    name = editor.form.inputs["name"]
    editor.bring_up(name)
    if isinstance(name, QLineEdit):
        name.selectAll()
