"""The kinds of damage that would change a hit, one key each."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from flatfoot.commands.hit_point_shorthand import WEAPON, DamageKind, kinds_that_matter
from flatfoot.fight.state import Fight
from flatfoot_ui.widgets.basics import empty
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.flow_layout import FlowLayout


class DamageKindChips(QWidget):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._flow = FlowLayout()
        self.chips: dict[DamageKind, Button] = {}
        self.setLayout(self._flow)

    def offer(self, fight: Fight, targets: tuple[int, ...], usual: DamageKind) -> None:
        """The attacker's last choice stays on offer, so that it never applies unseen."""
        kinds = kinds_that_matter(fight, targets)
        kinds += [kind for kind in (WEAPON, usual) if kind not in kinds and usual != WEAPON]
        if kinds != list(self.chips):
            empty(self._flow)
            self.chips = {kind: self._chip(kind) for kind in kinds}
        self.setVisible(bool(kinds))
        self.mark(usual)

    def mark(self, chosen: DamageKind) -> None:
        for kind, chip in self.chips.items():
            chip.setChecked(kind == chosen)

    def _chip(self, kind: DamageKind) -> Button:
        chip = Button(kind.label, lambda: self.chosen.emit(kind), look="chip", key=kind.key.upper(), checkable=True)
        chip.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._flow.addWidget(chip)
        chip.show()
        return chip
