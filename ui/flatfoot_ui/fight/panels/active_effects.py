"""What the selected now bear, each with a button that ends it, and whether the players see it."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QScrollArea, QSizePolicy

from flatfoot.fight.effects.apply_effects import ClearEffect, as_given
from flatfoot.fight.effects.durations import duration_text
from flatfoot.fight.secrecy import Secrets, players_see
from flatfoot.fight.state import Fight
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.effect import Effect
from flatfoot.views.effect_meaning import meaning
from flatfoot_ui.fight.grid.tooltips import secrecy_note
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import LineLabel, column, empty, frame, label, row, tip
from flatfoot_ui.widgets.buttons import Button

MOST_ROWS = 4  # before it scrolls
MOST_SHOWN = 40


class VisibleToPlayersBox(QCheckBox):
    """Until it is clicked it shows the default, half ticked if that differs among the selected."""

    def __init__(self) -> None:
        super().__init__("Players see it")
        self._chosen: bool | None = None
        self.clicked.connect(self._choose)

    def given(self, effect: Effect) -> Effect:
        return effect if self._chosen is None else replace(effect, seen=self._chosen)

    def follow(self, effect: Effect, picked: list[Combatant], fight: Fight) -> None:
        if self._chosen is None:
            given = as_given(effect, fight, Secrets(fight))
            sights = (players_see(given, who, fight) for who in picked)
            seen = {effect.title in (sight.title, *sight.conditions) for sight in sights}
            ticked = Qt.CheckState.PartiallyChecked if len(seen) > 1 else Qt.CheckState.Checked
            self.setTristate(len(seen) > 1)
            self.setCheckState(ticked if True in seen else Qt.CheckState.Unchecked)

    def _choose(self) -> None:
        self._chosen = self.isChecked()
        self.setTristate(False)


class ActiveEffects(QScrollArea):
    ended = Signal(object)  # a Clear

    def __init__(self) -> None:
        super().__init__()
        self._rows = column(gap=0)
        self._shown: dict[ClearEffect, tuple[str, str, str]] | None = None
        self.setWidget(frame("pane", column(self._rows, None, gap=0)))
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)

    def sizeHint(self) -> QSize:
        return QSize(0, theme.px(24) * min(max(len(self._shown or ()), 1), MOST_ROWS) + 2)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, theme.px(24))

    def follow(self, picked: list[Combatant], fight: Fight) -> None:
        shown = endable_effects(picked, fight)
        if shown == self._shown:
            return
        self._shown = shown
        empty(self._rows)
        for clear, (title, detail, text) in list(shown.items())[:MOST_SHOWN]:
            words = LineLabel()
            words.show_line((("strong", title), ("", f" {detail}")))
            words.setToolTip(tip(words.text(), text))
            end = Button("", partial(self.ended.emit, clear), look="quiet", icon="x", name=f"End {title}")
            self._rows.addLayout(row(words, end, gap=2))
        if not shown:
            self._rows.addWidget(label("Nothing." if picked else "Select one or more rows.", "dim"))
        self.updateGeometry()


def endable_effects(picked: list[Combatant], fight: Fight) -> dict[ClearEffect, tuple[str, str, str]]:
    """Return the command that ends each of their effects, with its title, detail and text. A label comes once."""
    shown = {}
    for effect in {effect.label: effect for who in picked for effect in who.effects}.values():
        ids = tuple(who.id for who in picked if any(other.label == effect.label for other in who.effects))
        count = f"on {len(ids)} of {len(picked)}" if len(ids) < len(picked) else ""
        notes = [secrecy_note(e, who, fight) for who in picked for e in who.effects if e.label == effect.label]
        note = "" if "" in notes else max(notes)  # of the bearer on whom they see the most
        detail = ", ".join(filter(None, [count, note, duration_text(effect, fight)]))
        shown[ClearEffect(effect.label, ids)] = (effect.title, detail, meaning(effect, fight))
    for who in (who for who in picked if who.concentration):
        title = f"Concentration on {who.concentration}"
        owner = who.name if len(picked) > 1 else ""
        shown[ClearEffect("concentration", (who.id,))] = (title, owner, "Ending it ends what it holds, on everyone.")
    return shown
