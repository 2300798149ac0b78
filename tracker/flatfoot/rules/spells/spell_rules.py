"""What each SRD spell does, as the files in rules/spells have it. docs/spells.md explains their keys."""

from functools import cache
from typing import Literal

from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.gear import weapons
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.features.predicate import ALWAYS, Predicate
from flatfoot.rules.features.rule import Outcome, Rule
from flatfoot.rules.record import Record, table
from flatfoot.rules.terms import Edge

NEXT_WEAPON = "the next weapon used"


class SpellAttack(Record, frozen=True, rename="kebab"):
    reach: Literal["melee", "ranged"]
    damage: str = ""
    per_slot: str = ""
    plus: Literal["", "modifier"] = ""
    touch: bool = False
    remote: bool = False  # a conjured thing makes it, so its caster does not come near
    by_strength: bool = False  # Strength takes the place of the spellcasting ability
    bonus: int = 0  # to its attack roll
    weapon: bool = False  # it is made with a weapon that the spell has changed
    or_type: str = ""  # of a `later` attack: a second action deals this type of damage instead
    shots: int = 0  # its attack rolls, with one more for each step above its level
    shot: Literal["rays", "beams"] = "rays"


class Casting(Record, frozen=True, rename="kebab"):
    """What one use of a spell does."""

    name: str = ""
    attack: SpellAttack | None = None
    use: tuple[Outcome, ...] = ()
    hit: tuple[Outcome, ...] = ()
    miss: tuple[Outcome, ...] = ()
    obscures: Literal["", "fog", "darkness"] = ""  # its targets are inside that, by the rules in the index
    later: "Casting | None" = None  # an action that costs no slot while the spell lasts
    for_targets: bool = False  # of a `later`: it is the targets who gain it
    noted: str = ""  # of a choice: words in a stat block's note that make it the usual one
    free: bool = False  # of a choice: it needs no concentration
    steps: int = 0  # of one of `higher`: how far above its level the spell must be cast


class Zone(Record, frozen=True, rename="kebab"):
    edge: Edge  # of a turn in it
    reaches: Literal["enemy", "anyone"] = "anyone"
    at_once: bool = False  # it also acts as it is cast
    once_a_turn: bool = False  # nobody makes its save twice in one turn
    first_entry: bool = False  # walking in counts only the first time in a turn, and the edge of a turn counts too


class Pool(Record, frozen=True, rename="kebab"):
    """Hit points that are spent on the targets, the weakest first."""

    dice: str
    per_slot: str = ""
    heals: bool = False  # it makes up what each has lost; otherwise it must cover what each has left


class SpellRules(Casting, frozen=True):
    """One spell, in one edition or in both. Each of its sentences is played, apart from those named in `yours`."""

    source: str = ""
    affects: Predicate = ALWAYS  # a target of which this does not hold is spared
    targets: int = 0  # the most that it takes, if it has a limit
    targets_per_slot: int = 0
    harmful: bool = False  # it is meant for enemies, though its outcomes do not show that
    anyone: bool = False  # it is as much for friends as for enemies
    pool: Pool | None = None
    rules: tuple[Rule, ...] = ()  # of its attack roll, or its reaction
    saves: tuple[Rule, ...] = ()  # of each target, as it saves against the casting
    ignores_cover: bool = False
    every: int = 1  # the levels of a slot that make one step

    choices: tuple[Casting, ...] = ()  # the first is the usual one
    types: tuple[str, ...] = ()  # of damage, to choose from; the rules have the first
    if_evil: str = ""  # the usual choice of an evil caster
    on_weapon: bool = False  # the choice is the weapon to which its effect is bound
    higher: tuple[Casting, ...] = ()

    lasts: bool = False  # its caster bears an effect for the duration, as with `again`, `later`, `zone` and `holds`
    stands: bool = False  # that effect outlives its caster
    label: str = ""  # of that effect, if not the spell's name
    holds: tuple[Rule, ...] = ()  # the rules of that effect
    also: tuple[Casting, ...] = ()  # more such actions, each held by an effect of its own name
    again: bool = False  # its `later` is the casting itself
    zone: Zone | None = None
    seconds: int = 0  # in place of the printed duration
    durations: dict[int, int] = {}  # the seconds from each level of slot on; 0 never ends
    free_from: int = 0  # the level of slot from which it needs no concentration
    permanent: bool = False  # what it has summoned stays if it runs for its whole duration
    dispel_proof: bool = False
    summons: bool = False  # the GM chooses its creatures
    also_type: str = ""  # a creature type that they gain

    answers: Literal["", "damage", "spell", "own-hit"] = ""  # what it is offered after, or cast into
    counter_save: Literal["", "con"] = ""  # against being countered; with none, the levels decide
    yours: tuple[str, ...] = ()  # words of each sentence that is the GM's to apply

    @property
    def choice_names(self) -> tuple[str, ...]:
        if self.on_weapon:
            return (NEXT_WEAPON, *sorted(key for key, one in weapons().items() if "unarmed" not in one.traits))
        return self.types or tuple(choice.name for choice in self.choices)


class Darts(Record, frozen=True):
    count: int
    damage: str  # of each: one die plus 1


class _Index(Record, frozen=True):
    scenery: frozenset[str]
    darts: dict[str, Darts]
    obscured: dict[str, tuple[Rule, ...]]


@cache
def spell_index() -> _Index:
    return table("spells/index", _Index)


@cache
def spells_of_level(level: int) -> dict[str, list[SpellRules]]:
    return table(f"spells/level-{level}", dict[str, list[SpellRules]])


def spell_rules(name: str, level: int, source: str) -> SpellRules | None:
    """Return the rules of one source's spell."""
    return next((one for one in spells_of_level(level).get(name.casefold(), ()) if one.source in ("", source)), None)


def darts_of(action: Action) -> int:
    """Return how many darts an action's damage stands for, or 0."""
    parts = parse_damage(action.damage) if action.damage and action.name.casefold() in spell_index().darts else ()
    return parts[0].dice.count if len(parts) == 1 and parts[0].dice.count == parts[0].dice.modifier else 0
