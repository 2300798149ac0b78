"""The editor that opens on a row's hit points, with a preview of what Enter will do."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QWidget

from flatfoot.commands.hit_point_shorthand import (
    WEAPON,
    DamageKind,
    UsualKinds,
    attacker_of,
    kind_in,
    parse_shorthand,
    without_kinds,
)
from flatfoot.commands.preview import preview
from flatfoot.commands.words import Incomplete
from flatfoot.fight.command import Command
from flatfoot.fight.state import Fight
from flatfoot.rules.refusal import Refusal
from flatfoot.views.styled_text import Line
from flatfoot_ui.fight.grid.fight_grid import FightGrid
from flatfoot_ui.fight.grid.grid_model import HP
from flatfoot_ui.fight.keypad import Keypad
from flatfoot_ui.fight.pane.attack_options import AttackOptionChips
from flatfoot_ui.fight.prompts.damage_kind_chips import DamageKindChips
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column, field, row
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.paragraph import Paragraph

MOST_LINES = 6


class HitPointEditor(QFrame):
    def __init__(
        self,
        session: QtSession,
        grid: FightGrid,
        over: QWidget,
        fight: Callable[[], Fight],
        option_chips: AttackOptionChips,
        usual: UsualKinds,
    ) -> None:
        super().__init__(over)
        self._session, self._grid, self._over, self._fight = session, grid, over, fight
        self._option_chips, self._usual, self._kind = option_chips, usual, WEAPON
        self._targets: tuple[int, ...] = ()
        self.setProperty("role", "popup")
        self.field, self.preview, self.kinds = field("Damage or healing"), Paragraph(), DamageKindChips()
        self.field.setMaxLength(200)
        self.field.textChanged.connect(self._look_ahead)
        self.field.returnPressed.connect(self._commit)
        self.field.installEventFilter(self)
        self.kinds.chosen.connect(self._choose)
        apply = Button("", self._commit, look="quiet", icon="corner-down-left", name="Apply (Enter)")
        apply.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.keypad = Keypad(self.field, "+-= ")
        self.setLayout(column(row(self.field, self.preview, apply), self.keypad, self.kinds, gap=5, margins=6))
        self.setFocusProxy(self.field)
        session.changed.connect(self.dismiss)
        theme.style(self)
        self.hide()

    def open(self, first: str, *, keypad: bool = False) -> None:
        grid, self._targets = self._grid, self._grid.selected()
        if not self._targets:
            return
        index = grid.rows.index(max(grid.rows.row_of(self._targets[0]), 0), HP)
        grid.scrollTo(index)
        self._kind = self._usual.of(attacker_of(self._fight(), self._targets))
        self.kinds.offer(self._fight(), self._targets, self._kind)
        self.keypad.setVisible(keypad or not first)
        self.field.setFixedWidth(theme.px(104))
        corner = grid.viewport().mapTo(self._over, grid.visualRect(index).topLeft()) + QPoint(-2, 0)
        self.move(corner)
        self.setFixedWidth(max(min(grid.viewport().width() - corner.x() - 6, theme.px(760)), theme.px(300)))
        self.field.setText(first)
        self._look_ahead()
        self.show()
        self.raise_()
        self.field.setFocus()
        self.field.deselect()

    def dismiss(self) -> None:
        if not self.isHidden():
            if self.field.hasFocus():
                self._grid.setFocus()
            self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.hide()
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()

    def _is_hit(self) -> bool:
        return self.field.text().lstrip()[:1].lower() not in ("+", "-", "=", "t")

    def _command(self) -> Command:
        return parse_shorthand(self.field.text(), self._fight(), self._targets, self._kind, self._option_chips.options)

    def _look_ahead(self) -> None:
        line = Line()
        try:
            self.kinds.setEnabled(self._is_hit())
            self.kinds.mark((self._is_hit() and kind_in(self.field.text())) or self._kind)
            line = preview(self._session.fight, self._command())
        except Refusal as refusal:
            line = (("" if isinstance(refusal, Incomplete) else "error", str(refusal)),)
        self._say(line)

    def _say(self, line: Line) -> None:
        """The outcome comes last, so the editor grows rather than cut it off."""
        self.preview.show_line(line)
        self.preview.grow_for(self.width() - self.field.width() - theme.px(34) - 32, MOST_LINES)
        height = max(self.heightForWidth(self.width()), self.minimumSizeHint().height())
        self.setGeometry(self.x(), min(self.y(), self._over.height() - height), self.width(), height)

    def _choose(self, kind: DamageKind) -> None:
        self._kind = kind
        self._usual.remember(attacker_of(self._fight(), self._targets), kind)
        self.field.setText(without_kinds(self.field.text()))
        self._look_ahead()

    def _commit(self) -> None:
        text = self.field.text()
        if not text.strip():
            self.dismiss()
            return
        attacker = attacker_of(self._fight(), self._targets) if self._is_hit() else None
        try:
            command = self._command()
            if attacker and (kind := kind_in(text)):
                self._usual.remember(attacker, kind)
            refusal = self._session.attempt(command, self._option_chips.rolls if attacker else "")
        except Refusal as error:
            refusal = str(error)
        if refusal:
            self._say((("error", refusal),))
            return
        if attacker:
            self._option_chips.clear()
        self.dismiss()
