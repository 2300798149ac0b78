"""Picking another challenge rating for a creature, with what that does to its numbers."""

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from flatfoot.bestiary.describe import rating_text
from flatfoot.encounters.challenge import ratings
from flatfoot.encounters.challenge.scaling import Scale, differences, original
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.editions import Edition
from flatfoot_ui.shell.panel import Panel
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column, label, row
from flatfoot_ui.widgets.buttons import Button

_NOTCH = 26  # the least room for one rating
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Down: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: 1}
MEASURE_NAMES = {"cr": "Challenge", "hd": "Hit dice"}


class RatingTrack(QWidget):
    """A row of ratings around the present one. A click picks one, and the arrow keys step."""

    picked = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self._all, self._at, self._first = [0.0], 0, 0
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_rating(self, name: str, choices: list[float], rating: float) -> None:
        self._all, self._at = choices, choices.index(rating)
        self.setAccessibleName(name)
        self.setAccessibleDescription(rating_text(rating))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(theme.px(3 * _NOTCH), theme.px(36))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _STEPS.get(Qt.Key(event.key())):
            self._pick(self._at + step)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        shown = self._shown()
        self._pick(shown.start + int(event.position().x() * len(shown) / self.width()))

    def paintEvent(self, event: QPaintEvent) -> None:
        shown, px = self._shown(), theme.px
        room = self.width() / len(shown)
        with QPainter(self) as painter:
            painter.fillRect(round(room / 2), px(10), round(self.width() - room), 2, theme.color("edge"))
            for n, place in enumerate(shown):
                x, chosen = round((n + 0.5) * room), place == self._at
                painter.fillRect(x, px(6), 1, px(10), theme.color("edge"))
                if chosen:
                    knob = QRect(x - px(7), px(4), px(15), px(15))
                    painting.block(painter, knob, "character", 8, "text" if self.hasFocus() else "")
                box, words = QRect(x - px(20), px(20), px(40), px(15)), rating_text(self._all[place])
                ink, weight = ("text", 700) if chosen else ("dim", 400)
                painting.text(painter, box, words, ink, 11, weight, painting.CENTER)

    def _shown(self) -> range:
        """Return the places in view. They shift only when the present one is at an end, so none slides off a click."""
        count = min(len(self._all), max(3, self.width() // theme.px(_NOTCH)))
        if not self._first < self._at < self._first + count - 1:
            self._first = self._at - count // 2
        self._first = max(0, min(self._first, len(self._all) - count))
        return range(self._first, self._first + count)

    def _pick(self, place: int) -> None:
        if 0 <= place < len(self._all) and place != self._at:
            self.picked.emit(self._all[place])


class ChallengeSlider(QFrame):
    picked = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "popup")
        self._first_rating = 0.0
        self._caption, self.track, self.changes = label(), RatingTrack(), label("", "dim", wrap=True)
        self.back = Button("", lambda: self.picked.emit(self._first_rating), look="chip")
        self.changes.setMinimumWidth(1)
        top = row(self._caption, self.track, self.back, gap=6)
        for part in (self._caption, self.back):
            top.setAlignment(part, Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(top, self.changes, gap=2, margins=(12, 8, 10, 8)))
        self.setFocusProxy(self.track)
        self.track.picked.connect(self.picked)

    def show_creature(self, creature: Creature, game: Edition) -> None:
        first, name = original(creature, game), MEASURE_NAMES[ratings.measure_of(creature, game)]
        self._first_rating, now = ratings.rating_of(first, game) or 0, ratings.rating_of(creature, game) or 0
        choices = sorted({self._first_rating, now, *(row.rating for row in ratings.typical_rows(first, game))})
        self._caption.setText(name)
        self.track.show_rating(f"{name} of {creature.name}", choices, now)
        self.back.setText(f"Back to {rating_text(self._first_rating)}")
        self.back.setEnabled(now != self._first_rating)
        changed = [f"{what} {old} → {new}".replace(" ", "\xa0") for what, old, new in differences(first, creature)]
        self.changes.setText("   ".join(changed) or "As printed. Another rating moves its numbers.")


class ScalePanel(Panel):
    """Scales the selected monsters in the open fight."""

    def __init__(self, window: WindowContext) -> None:
        self._who, everyone = window.selected(), window.session.fight.combatants
        others = f" and {len(self._who) - 1} more" if len(self._who) > 1 else ""
        super().__init__(window.session, f"Scale {everyone[self._who[0]].name}{others}")
        self.slider = ChallengeSlider()
        note = label("The wounded keep their share of their hit points. The players are not told.", "dim", wrap=True)
        self.body.addLayout(column(self.slider, note, row(Button("Done", self.closed.emit, key="Esc"), None), None))
        self.setFocusProxy(self.slider)
        self.slider.picked.connect(lambda rating: self.attempt(Scale(self._who, rating)))
        self.session.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        if first := self.session.fight.combatants.get(self._who[0]):
            self.slider.show_creature(first.creature, self.session.rules.game)
        else:
            self.closed.emit()
