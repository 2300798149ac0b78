"""Plays whole fights through the ordinary handlers."""

from flatfoot.fight.combat.attack_commands import UseAction
from flatfoot.fight.combat.multiattack import multiattack_steps
from flatfoot.fight.effects.limited_uses import is_ready
from flatfoot.fight.questions import Answer
from flatfoot.fight.run_command import run_command
from flatfoot.fight.turns.next_turn import NextTurn, StartFight
from flatfoot.rules.hit_points import hp


class Referee:
    """Plays one fight as the manual says that a forecast does."""

    def __init__(self, fight, dice):
        self.fight, self.dice, self.dropped = fight, dice, False
        if not fight.round:
            self.do(StartFight())
        while self.going():
            for who in [who for who in self.fight.combatants.values() if self.fight.acting(who)]:
                self.take_turn(who)
            self.round = self.fight.round
            if self.going():
                self.do(NextTurn())

    def do(self, command):
        self.fight = run_command(self.fight, command, self.dice).fight
        self.dropped |= any(who.character and not who.up for who in self.fight.combatants.values())

    def going(self):
        return len({who.friendly for who in self.fight.combatants.values() if who.up}) == 2

    def foes(self, who):
        return [other.id for other in self.fight.combatants.values() if other.up and other.friendly != who.friendly]

    def answer(self, kind):
        for question in [question for question in self.fight.questions if question.kind == kind]:
            if question in self.fight.questions and (kind == "death" or self.fight.combatants[question.who].up):
                self.do(Answer(question))

    def take_turn(self, who):
        if who.state == "dying":
            return self.answer("death")
        if who.has("incapacitated", self.fight.rules):
            return None
        creature, random = who.creature, self.dice.random
        for action in creature.actions:
            if action.save and action.save.damage and is_ready(who, action):
                foes = self.foes(who)
                return self.do(UseAction(who.id, action, tuple(random.sample(foes, min(2, len(foes))))))
        routines = [multiattack_steps(who, action) for action in creature.actions if action.routine]
        for action in routines[0] if routines else creature.attacks[:1] * creature.attacks_per_turn:
            if self.going():
                self.do(UseAction(who.id, action, (random.choice(self.foes(who)),)))
                self.answer("rider")
        return None

    def figures(self):
        party = [who for _, who in sorted(self.fight.combatants.items()) if who.character]
        won, death = any(who.up for who in party), any(who.state == "dead" for who in party)
        return won, self.round, self.dropped, death, hp(party[0], self.fight.rules), party[0].steps
