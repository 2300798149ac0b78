"""A combatant's plan: its options, the best first, and what must be so for each. Both simulators follow it."""

from collections.abc import Sequence
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight.roll_modifiers import attack_roll_in
from flatfoot.fight.state import Fight
from flatfoot.forecast.policy.moves import Cost, Move
from flatfoot.rules.attack import Attack
from flatfoot.rules.combat.attack_roll import attack_moment
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action, Rider
from flatfoot.rules.effect import Effect
from flatfoot.rules.features.predicate import ALWAYS, Predicate
from flatfoot.rules.features.rule import Rule
from flatfoot.rules.moments.moment import holds

# The parts of a turn, in order. `early` and `late` share the bonus action, and `again` is a second action.
TurnPhase = Literal["free", "early", "action", "again", "late"]
Phase = TurnPhase | Literal["legendary", "lair"]
TURN_PHASES: tuple[TurnPhase, ...] = get_args(TurnPhase)


class Step(Struct, frozen=True, eq=False):
    """A move, and how its targets are picked."""

    move: Move
    aim: Literal["enemy", "ally", "dying", "self"]
    worth: float = 0  # for each target
    count: int = 1
    spared: frozenset[str] = frozenset()  # the names of the creatures on which it would be wasted
    test: Predicate = ALWAYS  # what must hold of the user and a target
    prefers: Literal["usual", "strongest", "weakest"] = "usual"  # by hit points; `usual` goes by the assumptions
    elsewhere: bool = False  # not on the target of the step before
    own_worth: float = 0  # the part of `worth` that comes once, however many targets there are


class Option(Struct, frozen=True, eq=False):
    """One way to spend an action, a bonus action or a legendary action."""

    worth: float
    steps: tuple[tuple[Step, ...], ...]  # for each, the first of these that is ready and has a target is made
    opening: Move | None = None  # what is paid for first, if it is not a step: a multiattack, or a spell of rays
    least_targets: int = 1  # of its first step
    least_foe_hp: int = 0  # with less left among the enemies, it is not worth what it costs

    @property
    def first(self) -> Step:
        return self.steps[0][0]

    @property
    def move(self) -> Move:
        """The move whose costs, slot and concentration are the option's."""
        return self.opening or self.first.move

    @property
    def is_single(self) -> bool:
        """Whether it is one step that must have its targets. Otherwise the steps that have none are left out."""
        return len(self.steps) == 1 and len(self.steps[0]) == 1

    @property
    def is_melee(self) -> bool:
        return any(choices[0].move.is_melee for choices in self.steps)

    @property
    def is_rescue(self) -> bool:
        return self.first.aim == "dying"


class Tick(Struct, frozen=True, eq=False):
    """An extra, such as a sneak attack. One is added to the attacks of a turn until one of them hits."""

    extra: Rider
    test: Predicate
    costs: tuple[Cost, ...]


class Reaction(Struct, frozen=True, eq=False):
    """An answer to being hit. One that guards is taken only if the attack then misses."""

    entry: Action
    rule: Rule
    costs: tuple[Cost, ...]
    guards: bool


class Plan(Struct, frozen=True, eq=False):
    options: dict[Phase, tuple[Option, ...]]
    ticks: tuple[Tick, ...] = ()
    reactions: tuple[Reaction, ...] = ()
    surge: Move | None = None  # what it pays for the phase `again`
    is_melee: bool = False  # it usually fights in melee, and so counts as near its allies' targets

    @property
    def moves(self) -> list[Move]:
        options = [option for some in self.options.values() for option in some]
        steps = [step.move for option in options for choices in option.steps for step in choices]
        return list(dict.fromkeys([*steps, *(option.opening for option in options if option.opening)]))


class Budget(Struct, frozen=True):
    """The share of what it has left that the party may spend in this fight, by the rest that gives it back."""

    short: float = 1
    long: float = 1

    def kept(self, cost: Cost, spent: int) -> int:
        """Return how much of a supply is kept back, when this much of it was spent before the fight."""
        share = {"": 1, "short": self.short, "long": self.long}[cost.rest]
        return int(max(0, cost.most - spent) * (1 - share) + 1e-9)


def counts_as_down(effect: Effect) -> bool:
    """Return whether an effect that is in force takes its bearer out of the fight."""
    has_an_end = effect.ends or effect.holder or effect.save or effect.during or effect.tie or effect.rules
    is_gone_for_good = effect.banishes and not has_an_end
    return is_gone_for_good or effect.helpless or (effect.condition and effect.label == "petrified")


def stands_up(who: Combatant) -> bool:
    """Return whether a combatant is prone, and gets up on its turn."""
    labels = {effect.label for effect in who.effects}
    return "prone" in labels and labels.isdisjoint(("grappled", "restrained"))


def is_let_go(effect: Effect) -> bool:
    """Return whether its source ends an effect on its turn once the bearer is down, to be free for another."""
    return effect.label == "grappled"


def first_fitting_tick(
    ready: Sequence[Tick], attack: Attack, attacker: Combatant, target: Combatant, fight: Fight
) -> Tick | None:
    """Return the first of these ticks whose test holds of an attack."""
    means = attack_roll_in(fight, attack, attacker, target).means
    moment = replace(attack_moment(attack, attacker, target), means=means)
    return next((tick for tick in ready if holds(tick.test, attacker, target, moment, fight)), None)
