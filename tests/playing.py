"""A table to play scripts at, for tests."""

import weakref

from flatfoot.commands.combatant_names import one
from flatfoot.commands.parser import is_blank, parse
from flatfoot.session.run_request import run_line
from flatfoot.session.session import Session
from flatfoot.storage.campaign import Campaign
from flatfoot.views.fight_report import state_of


class Table:
    def __init__(self, script="", path=None, seed=1):
        self.campaign = Campaign(path, seed)
        self.closing = weakref.finalize(self, self.campaign.close)
        self.said = []
        self.play(script)

    def play(self, script):
        """Lines are separated by newlines or semicolons. `said` holds what this script said."""
        self.said = []
        for line in script.replace(";", "\n").split("\n"):
            if not is_blank(line):
                self.reply = run_line(self.campaign, line)
                self.said += self.reply.said
        return self

    def play_with_real_dice(self, line, *rolls):
        """Play one line, with the table giving these rolls as they are asked for."""
        session = Session(self.campaign)
        session.submit(parse(line, self.fight, self.campaign.library), "table")
        for roll in rolls:
            session.answer(session.waiting[0], roll)
        assert not session.waiting
        return self

    @property
    def fight(self):
        return self.campaign.fight

    def who(self, name):
        return one(name, self.fight)

    def __getitem__(self, name):
        """The combatant as `play --json` reports it."""
        return next(c for c in state_of(self.fight)["combatants"] if c["name"] == self.who(name).name)

    @property
    def order(self):
        return [who.name for who in self.fight.combatants.values()]

    @property
    def turn(self):
        return self.fight.actor and self.fight.actor.name

    @property
    def questions(self):
        return [(q.kind, self.fight.combatants[q.who].name) for q in self.fight.questions]
