"""The round, whose turn it is and for how long, and who is next."""

from time import monotonic

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from flatfoot.encounters.end_fight import is_won
from flatfoot.fight.extra_turns import turn_name
from flatfoot.fight.initiative.rolling import SIDES
from flatfoot.fight.turns.next_turn import up_next
from flatfoot.rules.initiative_kinds import initiative_of
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.widgets.basics import LineLabel, label, row


class RoundHeading(QWidget):
    def __init__(self, session: QtSession) -> None:
        super().__init__()
        self._session = session
        self._turn: tuple[int, int | None] | None = None
        self._since = 0.0
        self.round, self.turn = label("", "title"), LineLabel(16, "book")
        self.setLayout(row(self.round, self.turn, gap=12))
        self._clock = QTimer(self, interval=1000)
        self._clock.timeout.connect(self.follow)
        session.changed.connect(self.follow)
        self.follow()

    def follow(self) -> None:
        fight = self._session.fight
        if self._turn != (fight.round, fight.turn):
            self._turn, self._since = (fight.round, fight.turn), monotonic()
            if fight.actor:
                self._clock.start()
            else:
                self._clock.stop()
        self.round.setText(f"Round {fight.round}" if fight.round else "Setting up")
        tie = (("strong", "Tied: both sides act at once"), ("", " · ")) if fight.tied else ()
        if not fight.actor:
            missing = not fight.round and any(
                who.initiative is None and not who.away for who in fight.combatants.values()
            )
            hint = "Start rolls blank initiatives"
            if initiative_of(fight.rules).by_side:
                hint = "Start rolls each side's d6"
            self.turn.show_line(tie[:1] or (("dim em", hint if missing else fight.title),))
            return
        minutes, seconds = divmod(round(monotonic() - self._since), 60)
        if fight.is_sides_turn:
            whose = f"{SIDES[fight.actor.friendly]} act"
            after = " · pick one (T)"
        else:
            whose = f"{fight.actor.name}'s {turn_name(fight)}"
            following = up_next(fight)
            after = f" · {following.name} is next" if following else ""
        news = (("strong", "No enemy is left"), ("", " · ")) if is_won(fight) else tie
        endings = (f"{after} · {minutes}:{seconds:02}", after, "")
        self.turn.show_line(*((*news, ("accent", whose), ("dim em", ending)) for ending in endings))
