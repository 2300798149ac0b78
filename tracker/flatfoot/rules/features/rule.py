"""A rule: when it is tried, what must hold, and what then follows. The vocabulary is closed."""

from typing import Literal, get_args

from msgspec import Struct, field

from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Edge
from flatfoot.rules.effect import Advantage, ready_made
from flatfoot.rules.hit_points import hp, max_hp
from flatfoot.rules.record import Record
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet

When = Literal["attack", "attacked", "save", "struck", "damaged", "healed", "zero", "turn-start", "use", "hit", "react"]
Setting = Literal["sunlight"]
SETTINGS: tuple[Setting, ...] = get_args(Setting)


class Moment(Struct, frozen=True):
    """What a rule is tried against."""

    owner: Combatant
    rules: RuleSet
    settings: tuple[Setting, ...] = ()
    other: Combatant | None = None  # the owner's target, or its attacker
    means: frozenset[str] = frozenset()  # such as melee, magic, crit, advantage, and damage types
    ability: str = ""  # of a save
    conditions: tuple[str, ...] = ()  # that a save is against
    amount: int = 0  # of damage
    ally_near_target: bool = False


class Test(Record, frozen=True, rename="kebab"):
    """What must hold for a rule. Each field that is given must, and of a list any one will do."""

    setting: Setting | None = None
    ally_near_target: bool = False
    able: bool = False  # the owner is not incapacitated
    bloodied: bool = False  # the owner is at half its hit points or fewer
    down: bool = False  # the owner is at 0 hit points
    other_hurt: bool = False
    other_bloodied: bool = False
    other_has_from_me: str = ""  # a condition that the owner gave
    by: tuple[str, ...] = ()
    not_by: tuple[str, ...] = ()
    abilities: tuple[str, ...] = ()
    against: tuple[str, ...] = ()
    at_most: int | None = None
    other_is: tuple[str, ...] = ()  # creature types; it also holds of a monster whose type nobody has stated
    other_is_not: tuple[str, ...] = ()
    other_hp_at_most: int | None = None  # in the book's hit points
    other_hp_above: int | None = None

    def holds(self, moment: Moment) -> bool:
        return self._holds_of_the_event(moment) and self._holds_of_the_owner(moment) and self._holds_of_other(moment)

    def _holds_of_the_event(self, moment: Moment) -> bool:
        return (
            self.setting in (None, *moment.settings)
            and (not self.ally_near_target or moment.ally_near_target)
            and (not self.by or not moment.means.isdisjoint(self.by))
            and moment.means.isdisjoint(self.not_by)
            and (not self.abilities or moment.ability in self.abilities)
            and (not self.against or any(name in self.against for name in moment.conditions))
            and (self.at_most is None or moment.amount <= self.at_most)
        )

    def _holds_of_the_owner(self, moment: Moment) -> bool:
        owner, rules = moment.owner, moment.rules
        return (
            (not self.able or not owner.has("incapacitated", rules))
            and (not self.bloodied or _is_bloodied(owner, rules))
            and (not self.down or not owner.up)
        )

    def _holds_of_other(self, moment: Moment) -> bool:
        other, condition = moment.other, self.other_has_from_me
        if self.other_hurt and not (other and other.lost):
            return False
        if self.other_bloodied and not (other and _is_bloodied(other, moment.rules)):
            return False
        if other and not (self._holds_of_type(other) and self._holds_of_hit_points(other, moment.rules)):
            return False
        effects = other.effects if other else ()
        return not condition or any(e.label == condition and e.source == moment.owner.id for e in effects)

    def _holds_of_type(self, other: Combatant) -> bool:
        kind = other.creature.kind.lower() or ("humanoid" if other.character else "")
        is_wanted = not self.other_is or not kind or any(name in kind for name in self.other_is)
        return is_wanted and not any(name in kind for name in self.other_is_not)

    def _holds_of_hit_points(self, other: Combatant, rules: RuleSet) -> bool:
        if self.other_hp_at_most is None and self.other_hp_above is None:
            return True
        left = book_hit_points(other, rules)
        return (self.other_hp_above or -1) < left and (self.other_hp_at_most is None or left <= self.other_hp_at_most)


class Outcome(Record, frozen=True, rename="kebab"):
    """What follows from a rule. Which fields count depends on when it is tried."""

    advantage: Advantage = 0
    damage: str = ""  # to the attacker when the owner is struck, and otherwise to the owner
    instead: str = ""  # the damage of a hit, in place of its usual damage
    more: str = ""  # damage that a hit adds
    prevent: bool = False  # the damage, or the healing
    heal_amount: bool = False  # the owner regains the damage
    save: str = ""  # an ability; the rest follows only if the owner makes the save
    dc: int = 0  # the amount of damage is added to it
    hp: int | None = None  # that the owner is left with; at 0 it is down, and not dead
    dies: bool = False

    # When an action is used or hits, these and the above happen to its target. `save` then ends the effect.
    on_self: bool = False  # its user is the target
    heal: str = ""
    temp: str = ""  # temporary hit points
    plus_modifier: bool = False  # the caster's is added
    per_slot: str = ""  # what each level above the spell's own adds
    ends: tuple[str, ...] = ()  # conditions
    effect: str = ""  # a ready-made effect's label
    until: Edge | None = None  # of the user's next turn, in place of the effect's usual duration

    # A reaction to being hit.
    defense: int = 0  # against that attack
    halves: bool = False  # its damage

    @property
    def harmful(self) -> bool:
        """Whether it is something to do to an enemy."""
        return bool(self.damage or self.dies or (self.effect and ready_made()[self.effect].harmful))


class Rule(Record, frozen=True):
    when: When
    then: Outcome
    test: Test = field(default=Test(), name="if")
    yours: tuple[str, ...] = ()  # words of each sentence of its wording that it leaves to the GM


def book_hit_points(who: Combatant, rules: RuleSet) -> int:
    """Return the hit points that a combatant has left, on the scale that spells count in. Refuse if nobody has said."""
    if (left := hp(who, rules)) is None:
        raise Refusal(f"That depends on {who.name}'s hit points, which are not known. Give them first.")
    return left * system_of(rules).scale


def _is_bloodied(who: Combatant, rules: RuleSet) -> bool:
    left, most = hp(who, rules), max_hp(who, rules)
    return left is not None and most is not None and 2 * left <= most
