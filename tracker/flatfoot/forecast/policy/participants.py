"""Who takes part in a forecast: the combatants, the waves that will come, and the guesses about characters."""

from functools import cached_property

from msgspec.structs import replace

from flatfoot.fight.damage.apply_damage import settle_pending_damage
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.rolls import ProgramDice
from flatfoot.fight.roster.add_combatants import bring_in_wave
from flatfoot.fight.state import MAX_COMBATANTS, Fight, Wave
from flatfoot.forecast.policy.habits import habits
from flatfoot.forecast.policy.nested_records import records_in
from flatfoot.forecast.policy.plan import Budget, Plan
from flatfoot.forecast.policy.planner import Planner, calmed
from flatfoot.forecast.policy.typical_characters import guessed
from flatfoot.forecast.result import LAST_ROUND, TARGETS, Assumptions, Guess
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.features.rule import Rule
from flatfoot.rules.held_rules import all_held_rules
from flatfoot.rules.hit_points import max_hp
from flatfoot.rules.moments.scene import pair
from flatfoot.rules.refusal import Refusal, unknown, within


class Roster:
    """A fight made ready to be played many times: with its gaps filled, and with the plans of all who take part."""

    def __init__(self, fight: Fight, assumptions: Assumptions) -> None:
        within("The number that an area catches", assumptions.area or 1, 1, MAX_COMBATANTS)
        if assumptions.targets not in TARGETS:
            raise unknown("way to pick targets", assumptions.targets, TARGETS)
        self.rules, self.assumptions = fight.rules, assumptions
        self.budget = Budget(0, 0) if assumptions.thrifty else Budget()
        self.guesses: list[Guess] = []
        self.uncalled = tuple(wave.label for wave in fight.waves if not _comes(wave))
        draft = FightDraft(replace(fight, waves=tuple(filter(_comes, fight.waves))), ProgramDice(0))
        settle_pending_damage(draft)
        for who in sorted(filter(takes_part, draft.combatants.values()), key=lambda who: who.id):
            draft.put(self._filled(who))
        self.fight = replace(draft.fight, combatants=dict(draft.combatants), turn_history=())
        self.arrivals: dict[int, int] = {}  # the round in which each member of a wave comes
        for wave in sorted(draft.fight.waves, key=lambda wave: wave.round or 0):
            before = set(draft.combatants)
            bring_in_wave(draft, wave)
            self.arrivals |= dict.fromkeys(draft.combatants.keys() - before, max(wave.round or 0, fight.round + 1))
        self.everyone = sorted(filter(takes_part, draft.combatants.values()), key=lambda who: who.id)
        self.characters = [who for who in self.everyone if who.character]
        self._check()
        self.fight = replace(self.fight, near=self._near())

    @cached_property
    def calm(self) -> Fight:
        """Everyone who takes part, as in the middle of a fight in which nothing has happened."""
        living = {who.id: calmed(who) for who in self.everyone if who.state != "dead"}
        return Fight(living, self.rules, round=2, settings=self.fight.settings)

    @cached_property
    def planner(self) -> Planner:
        return Planner(self.calm, self.assumptions)

    def _near(self) -> tuple[tuple[int, int], ...]:
        """Return the pairs who count as near, of those in which one has an aura or the like.

        Every enemy may be caught by it. Allies are near if both fight in melee, or both from afar.
        """
        living, plan = list(self.calm.combatants.values()), self.planner.plan
        reaches: dict[Plan, bool] = {}
        for who in living:
            if plan(who) not in reaches:
                held = [one.rule for one in all_held_rules(who, self.rules)]
                rules = records_in([held, [(move.on_use, move.cast.rules) for move in plan(who).moves]])
                reaches[plan(who)] = any(isinstance(one, Rule) and _is_aura(one) for one in rules)
        pairs = {
            pair(who.id, other.id)
            for who in living
            if reaches[plan(who)]
            for other in living
            if other is not who and (other.friendly != who.friendly or plan(other).is_melee == plan(who).is_melee)
        }
        return tuple(sorted(pairs))

    def _filled(self, who: Combatant) -> Combatant:
        if who.character and not who.away and who.state != "dead":
            who, guess = guessed(who, self.rules)
            if guess:
                self.guesses.append(guess)
            if self.assumptions.heal and habits().potion not in who.creature.actions:
                who = replace(who, creature=replace(who.creature, actions=(*who.creature.actions, habits().potion)))
        return who

    def _check(self) -> None:
        standing = [who for who in self.everyone if who.standing]
        for who in standing:
            if max_hp(who, self.rules) is None:
                more = ", or a class and level" if who.character else ""
                raise Refusal(f"{who.name}'s hit points are not known. Give them, as hp=20{more}.")
        if not any(who.friendly and self.arrivals.get(who.id, 0) <= 1 for who in standing):
            fallen = any(who.friendly for who in self.everyone)
            raise Refusal("Nobody in the party is up." if fallen else "There is no party to forecast. Add a character.")
        if all(who.friendly for who in standing):
            raise Refusal("There is no enemy to forecast against. Add one.")
        trained = any(who.character and (who.creature.class_name or who.creature.level) for who in standing)
        guessed_ids = {guess.id for guess in self.guesses}
        if not trained and not any(
            a.rolls for who in standing if who.id not in guessed_ids for a in who.creature.actions
        ):
            raise Refusal("Nobody is able to do harm. Give someone an attack, or a character a class and level.")


def _is_aura(rule: Rule) -> bool:
    return rule.needs_nearness and bool(rule.each or rule.of != "self")


def takes_part(who: Combatant) -> bool:
    return who.away not in ("out", "absent")


def _comes(wave: Wave) -> bool:
    """Return whether the wave arrives by itself before a forecast ends."""
    return wave.round is not None and wave.round <= LAST_ROUND
