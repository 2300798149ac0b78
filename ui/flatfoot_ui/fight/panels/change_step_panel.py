"""Changing or dropping an earlier step, with a preview of what would differ."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from flatfoot.commands.requests import Revise
from flatfoot.fight import events
from flatfoot.fight.rolls import RollNeeded
from flatfoot.phrases import counted
from flatfoot.rules.refusal import Refusal
from flatfoot.session.revise_step import EarlierStep, Revision
from flatfoot.session.step_form import FormField, StepForm
from flatfoot.storage.campaign import Update
from flatfoot.views.text_direction import isolated
from flatfoot_ui.fight.fight_context import FightContext
from flatfoot_ui.fight.keypad import offer_digits
from flatfoot_ui.shell.panel import Panel
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.arranging import chain
from flatfoot_ui.widgets.basics import ErrorLabel, LineLabel, column, field, holder, label, row, scrolling
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.drop_down import DropDown
from flatfoot_ui.widgets.flow_layout import FlowLayout
from flatfoot_ui.widgets.pick_list import captioned

MOST_GROUPS = 16  # attacks or targets that get fields at once
QUICK_REPLAY = 25  # steps; with more to play again, the preview waits for a pause in the typing
UNCHANGED = "Nothing yet. Every roll that you leave alone keeps its result."


class ChangeStepPanel(Panel):
    hidden = Signal()  # it was closed, or another panel took its place

    def __init__(self, session: QtSession, form: StepForm, line: int) -> None:
        """`line` is the line of the step that the GM pointed at."""
        super().__init__(session, f"Change: {form.step.entry.title}")
        self.form = form
        self.inputs: dict[tuple[object, ...], QLineEdit | DropDown] = {}  # by their fields' keys
        self._dice = session.core.dice_for()  # so that a new roll in the preview is the one that counts
        self._pause = QTimer(self, singleShot=True, interval=150)
        self._pause.timeout.connect(self._preview)
        likeliest = form.likeliest(line)
        self.replacement = field("Command to take its place", "such as: damage Ogre 16 fire")
        self.differences, self.left_out = label(UNCHANGED, wrap=True), ErrorLabel()
        self.confirm = Button("Confirm", self._confirm, look="primary", key="Enter")
        self.drop = Button("Drop this step", self._changed, icon="x", checkable=True)
        self._editable = holder(self._fields(likeliest))
        self._scroller = scrolling(column(self._editable, None, margins=(0, 0, 4, 0)))
        preview = scrolling(column(self.differences, self.left_out, None, gap=6))
        self.body.addWidget(self._scroller, 3)
        self.body.addWidget(label("What would differ", "caption"))
        self.body.addWidget(preview, 1)
        self.body.addLayout(
            row(self.confirm, self.drop, None, Button("Cancel", self.closed.emit, look="flat", key="Esc"))
        )
        self.drop.setHidden(form.step.stored.dropped)
        first = self.inputs[likeliest.key] if likeliest else self.replacement
        self.setFocusProxy(first)
        if isinstance(first, QLineEdit):
            first.selectAll()
        QTimer.singleShot(0, self, lambda: self._scroller.ensureWidgetVisible(first))
        self.replacement.textChanged.connect(self._changed)
        session.changed.connect(self._follow)
        self._preview()

    def input_for(self, label: str, group: str = "") -> QLineEdit | DropDown:
        """Return the first input with this label, among the groups whose names hold `group`."""
        return next(self.inputs[one.key] for one in self.form.fields if one.label == label and group in one.group)

    def showEvent(self, event: QShowEvent) -> None:
        chain(self.body)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._pause.stop()  # the steps that it would replay may have changed
            self.hidden.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._confirm()
        else:
            super().keyPressEvent(event)

    def _fields(self, likeliest: FormField | None) -> QVBoxLayout:
        groups: dict[str, list[FormField]] = {}
        for one in self.form.fields:
            groups.setdefault(one.group, []).append(one)
        names = list(groups)
        start = min(names.index(likeliest.group) if likeliest else 0, max(len(names) - MOST_GROUPS, 0))
        layout = column(gap=4)
        for name in names[start : start + MOST_GROUPS]:
            if name:
                heading = LineLabel(14, "book")
                heading.show_line((("strong", name),))
                layout.addWidget(heading)
            layout.addLayout(FlowLayout(*(self._cell(one) for one in groups[name]), gap=6))
            layout.addSpacing(6)
        if (more := len(names) - MOST_GROUPS) > 0:
            layout.addWidget(label(f"For the other {more:,}, click their own lines in the log.", "dim", wrap=True))
        caption = "Or type the whole step anew" if groups else "This step has no numbers. Drop it, or type it anew"
        layout.addLayout(captioned(caption, self.replacement))
        return layout

    def _cell(self, one: FormField) -> QWidget:
        name = f"{one.group}: {one.label}" if one.group else one.label
        made: QLineEdit | DropDown
        if one.choices:
            made = DropDown(name, one.choices)
            made.setCurrentText(one.value)
            made.currentTextChanged.connect(self._changed)
            widest = max(one.choices, key=len)
            width = min(theme.width(widest, 14) + theme.px(38), theme.px(220))
        else:
            made = field(name)
            made.setMaxLength(12)
            made.setText(one.value)
            made.textChanged.connect(self._changed)
            offer_digits(made)
            width = theme.px(64)
        made.setFixedWidth(min(max(width, theme.width(one.label, 13)), theme.px(330)))
        self.inputs[one.key] = made
        return holder(captioned(one.label, made))

    def _request(self) -> Revise | None:
        """Return the revision that the panel stands for, or None if nothing is changed."""
        if self.drop.isChecked():
            return Revise(self.form.step.number, drop=True)
        if line := self.replacement.text().strip():
            return Revise(self.form.step.number, line)
        values = {
            key: made.text() if isinstance(made, QLineEdit) else made.currentText() for key, made in self.inputs.items()
        }
        return self.form.revision(values)

    def _changed(self) -> None:
        if self.drop.isChecked():
            self.confirm.setFocus()
        self._editable.setEnabled(not self.drop.isChecked())
        for made in self.inputs.values():
            made.setEnabled(not self.replacement.text().strip())
        if self.session.campaign.store.step - self.form.step.number > QUICK_REPLAY:
            self._pause.start()
        else:
            self._preview()

    def _preview(self) -> None:
        self.complain("")
        self.confirm.setText("Bring it back" if self.form.step.stored.dropped else "Confirm")
        try:
            request = self._request()
            if request:
                self._show(self.form.step.revise(request, self._dice))
            else:
                self._say([UNCHANGED])
        except RollNeeded as needed:
            what = "a new roll" if needed.request.dice else "an answer"
            self._say([f"It needs {what}, which is asked for when you confirm. {needed.request.prompt}"])
        except Refusal as refusal:
            self._say([], [str(refusal)])

    def _show(self, revision: Revision) -> None:
        headline, *later = revision.entry.events
        assert isinstance(headline, events.StepRevised)
        differences = list(headline.differences) or ["No hit points, effects or turns change."]
        if headline.how == "dropped":
            differences.insert(0, "The step is dropped.")
        left_out = [f"{one.title}: {one.reason}" for one in later if isinstance(one, events.StepLeftOut)]
        if left_out:
            left_out.insert(0, f"{counted(len(left_out), 'later step')} would no longer make sense, and be left out:")
        self._say(differences, left_out)

    def _say(self, differences: list[str], trouble: list[str] | None = None) -> None:
        self.differences.setText("\n".join(map(isolated, differences)))
        self.differences.setVisible(bool(differences))
        self.left_out.say("\n".join(map(isolated, trouble or ())))

    def _confirm(self) -> None:
        try:
            request = self._request()
        except Refusal as refusal:
            self.complain(str(refusal))
            return
        if request and (why := self.session.attempt(request, dice=self._dice)):
            self.complain(why)
        else:
            self.closed.emit()

    def _follow(self, update: Update) -> None:
        """Take in a later step. After an undo or another revision, the fields may no longer be this step's."""
        if self.isHidden():
            return
        if update.rewrites_log:
            self.closed.emit()
            return
        try:
            self.form = StepForm(EarlierStep(self.session.campaign, self.form.step.number))
        except Refusal:
            self.closed.emit()
        else:
            self._changed()


def show_change_step(window: FightContext, step: int, line: int) -> None:
    """Open the panel for a step, or say why the step cannot be changed."""

    def show() -> None:
        form = StepForm(EarlierStep(window.session.campaign, step))
        panel = ChangeStepPanel(window.session, form, line if form.step.number == step else 0)
        window.show_panel(panel)
        window.fight.log.mark_step(form.step.number)
        panel.hidden.connect(lambda: window.fight.log.mark_step(0))

    if refusal := window.session.guarded(show):
        window.session.told.emit(refusal, True)
