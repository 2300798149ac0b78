"""Who takes part in a forecast: the combatants, the waves that will come, and the guesses about characters."""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight.damage.apply_damage import settle_pending_damage
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.rolls import NoDice
from flatfoot.fight.state import Fight, Wave, check_room
from flatfoot.forecast.policy.tactics import Tactics, harms, tactics
from flatfoot.forecast.policy.typical_characters import guessed
from flatfoot.forecast.result import LAST_ROUND, Assumptions, Guess
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.hit_points import hp, max_hp
from flatfoot.rules.refusal import Refusal


class Member(Struct, frozen=True):
    """One combatant in a forecast."""

    who: Combatant
    model: int
    hp: int
    most: int  # hit points
    arrives: int  # the round of its wave; 0 if it is here


class Roster:
    """The members of a forecast, in order of adding.

    Those that the rules cannot tell apart share a model, and so their tables.
    """

    def __init__(self, fight: Fight, assumptions: Assumptions) -> None:
        draft = FightDraft(fight, NoDice())
        settle_pending_damage(draft)
        self.fight, self.rules, self.assumptions = draft.fight, fight.rules, assumptions
        self.first_round = max(fight.round, 1)
        self.members: list[Member] = []
        self.models: list[Combatant] = []
        self.tactics: list[Tactics] = []
        self.guesses: list[Guess] = []
        self.model_ids: dict[bytes, int] = {}  # by all that the rules can see of a model
        entering = self._entering()
        _check_sides(entering)
        for who, arrives in entering:
            self._add(who, arrives)

    def _entering(self) -> list[tuple[Combatant, int]]:
        """Return everyone who will take part, each with its round of arrival."""
        fight = self.fight
        present = [(who, 0) for _, who in sorted(fight.combatants.items()) if who.away not in ("out", "absent")]
        next_id = max([fight.next_id, *(who + 1 for who in fight.combatants)])
        for wave in filter(wave_comes, fight.waves):
            arrives = max(wave.round or 0, fight.round + 1)
            for squad in wave.squads:
                check_room(len(present) + squad.count)
                ids, next_id = range(next_id, next_id + squad.count), next_id + squad.count
                present += [(Combatant(n, squad.creature, squad.side), arrives) for n in ids]
        return present

    def _add(self, who: Combatant, arrives: int) -> None:
        if who.character and not who.away and who.state != "dead":
            who, guess = guessed(who, self.rules)
            if guess:
                self.guesses.append(guess)
        most = max_hp(who, self.rules)
        if most is None and who.standing:
            more = ", or a class and level" if who.character else ""
            raise Refusal(f"{who.name}'s hit points are not known. Give them, as hp=20{more}.")
        who = replace(who, effects=tuple(effect for effect in who.effects if effect.label != "prone"))
        key = msgspec.msgpack.encode((replace(who.creature, name="", hp=None), who.side, who.effects))
        model = self.model_ids.setdefault(key, len(self.models))
        if model == len(self.models):
            self.models.append(Combatant(who.id, who.creature, who.side, effects=who.effects))
            self.tactics.append(tactics(self.models[-1], self.assumptions.area))
        self.members.append(Member(who, model, hp(who, self.rules) or 0, most or 1, arrives))


def wave_comes(wave: Wave) -> bool:
    """Return whether the wave arrives by itself before a forecast ends."""
    return wave.round is not None and wave.round <= LAST_ROUND


def _check_sides(entering: list[tuple[Combatant, int]]) -> None:
    standing = [who for who, _ in entering if who.standing]
    if not any(who.friendly and who.standing and arrives <= 1 for who, arrives in entering):
        fallen = any(who.friendly for who, _ in entering)
        raise Refusal("Nobody in the party is up." if fallen else "There is no party to forecast. Add a character.")
    if all(who.friendly for who in standing):
        raise Refusal("There is no enemy to forecast against. Add one.")
    trained = any(who.character and (who.creature.class_name or who.creature.level) for who in standing)
    if not trained and not any(harms(action) for who in standing for action in who.creature.actions):
        raise Refusal("Nobody is able to do harm. Give someone an attack, or a character a class and level.")
