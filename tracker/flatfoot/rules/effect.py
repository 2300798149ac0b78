"""Conditions and other effects, as data: what each does to rolls, defenses and hit points."""

from functools import cache

from msgspec.structs import replace

from flatfoot.rules.creatures.action import Count, Edge, Save
from flatfoot.rules.editions import Edition
from flatfoot.rules.features.common_rules import at
from flatfoot.rules.features.magic_words import Suppress
from flatfoot.rules.features.outcomes import RollBonus
from flatfoot.rules.features.rule import Affliction, Grant, Rule, When
from flatfoot.rules.record import Record, table
from flatfoot.rules.terms import EscapeCheck, Number, Size, Stacking, Tie

ADVANTAGE, DISADVANTAGE = 1, -1
EXHAUSTION = "exhaustion"
DISEASED = "Diseased"
_D20_TESTS: tuple[When, ...] = ("attack", "save", "check", "initiative")


class Ending(Record, frozen=True):
    """When an effect ends: at an edge of the anchor's turn from this round on, or with none, as the round starts."""

    round: int
    anchor: int | None = None
    edge: Edge = "start"
    extra_turn: int = 0  # which of the anchor's extra turns; 0 is its first turn of the round


class Secrecy(Record, frozen=True):
    """Whom an effect or a concentration would give away. An id stays until it is revealed, even if it leaves."""

    concealed: tuple[int, ...] = ()  # while there is any, the players do not see it
    aliased: tuple[int, ...] = ()  # while there is any, they do not read its label
    secret: bool = False  # of a concentration: it has held a secret effect

    @property
    def hides(self) -> bool:
        return bool(self.concealed or self.aliased or self.secret)

    def __or__(self, other: "Secrecy") -> "Secrecy":
        concealed, aliased = sorted({*self.concealed, *other.concealed}), sorted({*self.aliased, *other.aliased})
        return Secrecy(tuple(concealed), tuple(aliased), self.secret or other.secret)

    def without(self, revealed: set[int], unmasked: set[int]) -> "Secrecy":
        """Return what is left once some are no longer concealed, and some no longer under an alias."""
        concealed = tuple(who for who in self.concealed if who not in revealed)
        return Secrecy(concealed, tuple(who for who in self.aliased if who not in unmasked), self.secret)


class Shape(Record, frozen=True):
    """One of a shapechanger's own shapes."""

    size: Size
    true_size: Size


class Effect(Record, frozen=True):
    """A condition, spell or other effect.

    A condition holds only its name and duration; `in_force` looks up the rest.
    """

    label: str
    condition: bool = False
    level: Count = 0  # of exhaustion, or its count of decoys
    ends: Ending | None = None
    holder: int | None = None  # whose concentration keeps it going
    save: Save | None = None  # made at the end of each of the bearer's turns, to end it
    seen: bool | None = None  # by the players; None goes by its bearer, as in `is_seen`
    unexplained: bool = False  # format 1 only: it was timed by the turn of someone concealed, who has left
    note: str = ""  # words of the entry that gave it

    cause: str = ""  # the entry that gave it; with `source`, it tells which effects are parts of one
    during: str = ""  # it lasts as long as this condition from the same cause
    escape: Count | None = None  # the DC to end it as an action
    check: EscapeCheck = "either"
    tie: Tie = ""
    stacks: Stacking = ""
    since: int = 0  # the campaign's time when it began, if it has a rule for each day
    count: Count = 0  # what its rules have counted
    ends_on_damage: bool = False
    next_stage: tuple[Affliction, ...] = ()  # what it becomes when its save fails
    first_save: int = 0  # the round from which its save is made
    immunizes: Count = 0  # for how many seconds its end makes the bearer immune to its cause
    only_if_saved: bool = False  # no end but a save does so
    immunity: bool = False  # it is such an immunity

    includes: tuple[str, ...] = ()
    rules: tuple[Rule, ...] = ()
    best_of: Count = 0  # the successes that end it, or the failures that settle it, if one is not enough
    saves_made: tuple[int, int] = (0, 0)  # its successes and failures so far
    grant: Grant | None = None
    spell_level: Count | None = None  # at which the spell that gave it was cast
    stands: bool = False  # it outlives its bearer
    lowers: dict[str, Count] = {}  # ability scores, which get this much back when it ends
    shape: Shape | None = None
    grows: Number = 0  # sizes, which its bearer gives back when it ends
    clings: Save | None = None  # that its bearer must pass for a rule to end it
    flat_footed: bool = False
    helpless: bool = False  # its bearer counts as down, for morale and XP
    banishes: bool = False  # the order passes over its bearer

    source: int | None = None  # who caused it
    secrecy: Secrecy | None = None  # decided when it is given; format 1 has none

    @property
    def title(self) -> str:
        name = self.label.capitalize() if self.condition else self.label
        return f"{name} {self.level}" if self.level else name

    @property
    def plain(self) -> "Effect":
        """The effect for telling whether two are the same: without its secrecy, or a source that decides nothing."""
        return replace(self, source=self.source if self.cause else None, secrecy=None, seen=None)

    @property
    def has_rules(self) -> bool:
        """Whether it is more than a label with an end."""
        return bool(self.condition or self.includes or self.rules or self.lowers or self.flat_footed or self.banishes)

    @property
    def is_magical(self) -> bool:
        return self.spell_level is not None or self.holder is not None or bool(self.save and self.save.magical)

    @property
    def only_grants(self) -> bool:
        """Whether it does nothing but hold one more action of another effect. The stat block shows that action."""
        return bool(self.grant and self.during)

    @property
    def identity(self) -> object:
        """What it has in common with an effect that it replaces. Two curses are two, and so are two stirges."""
        if not self.stacks:
            return self.label
        return self.label, self.cause, self.source if self.stacks == "source" else None

    def outranks(self, other: "Effect") -> bool:
        """Return whether both are spells, and this one was cast at a higher level."""
        return other.spell_level is not None and (self.spell_level or 0) > other.spell_level

    def shares_cause(self, other: "Effect") -> bool:
        """Return whether both come from one entry of one combatant."""
        return bool(self.cause) and (self.cause, self.source) == (other.cause, other.source)

    def is_seen(self, *, on_character: bool) -> bool:
        """Return whether the players see the effect.

        Unless the GM has said, they see every effect on a character, and on anyone else only a condition or what is
        plainly visible.
        """
        if self.seen is not None:
            return self.seen
        if on_character or self.condition:
            return True
        made = ready_made().get(self.label.casefold())
        return bool(made and made.visible)


class ReadyMade(Record, frozen=True):
    """A common spell or feature, with its usual duration."""

    effect: Effect
    rounds: int = 0
    until: Edge | None = None  # of the bearer's next turn
    concentration: bool = False
    any_game: bool = False  # else it is 5e's, and B/X does not offer it
    harmful: bool = False
    visible: bool = False


class _Conditions(Record, frozen=True):
    all: tuple[Effect, ...]
    revised: tuple[Effect, ...]
    old_school: tuple[Effect, ...]
    exhaustion: tuple[Effect, ...]


@cache
def _condition_table() -> _Conditions:
    return table("conditions", _Conditions)


@cache
def conditions(game: Edition) -> dict[str, Effect]:
    listed = _condition_table().all + (_condition_table().revised if game.revised_conditions else ())
    listed += _condition_table().old_school if game.old_school_conditions else ()
    return {effect.label: replace(effect, condition=True) for effect in listed}


def inflicted(name: str, game: Edition) -> Effect:
    """Return the effect that a stat block names: a condition if the edition has it, or else a bare label."""
    return Effect(name, condition=name in conditions(game))


@cache
def ready_made() -> dict[str, ReadyMade]:
    return {made.effect.label.casefold(): made for made in table("effects", dict[str, list[ReadyMade]])["effects"]}


@cache
def _condition_rules(name: str, level: int, game: Edition) -> tuple[Effect, ...]:
    """Return the rules of a condition, and of all the conditions that it includes."""
    if name == EXHAUSTION and game.revised_conditions:
        penalty = RollBonus(str(-2 * level))
        return (Effect(name, condition=True, rules=tuple(at(when, penalty) for when in _D20_TESTS)),)
    if name == EXHAUSTION:
        return tuple(replace(step, condition=True) for step in _condition_table().exhaustion if step.level <= level)
    rule = conditions(game)[name]
    return (rule, *(effect for other in rule.includes for effect in _condition_rules(other, 0, game)))


def in_force(effects: tuple[Effect, ...], game: Edition) -> list[Effect]:
    """Return the effects with each condition expanded to its rules.

    Of two with one name only the later counts, unless the earlier is a spell of a higher level. A suppressed condition
    does nothing, and nor does what lasts only during it.
    """
    words = (word for effect in effects for rule in effect.rules for word in rule.then)
    idle = {name for word in words if isinstance(word, Suppress) for name in word.conditions}
    counted: dict[object, Effect] = {}
    for effect in effects:
        earlier = counted.get(effect.identity)
        if effect.during not in idle and not (earlier and earlier.outranks(effect)):
            counted[effect.identity] = effect
    found: list[Effect] = []
    for effect in counted.values():
        found += _condition_rules(effect.label, effect.level, game) if effect.condition else (effect,)
        for name in effect.includes:
            found += _condition_rules(name, 0, game)
    found = [effect for effect in found if effect.label not in idle] if idle else found
    return found + [effect for effect in effects if effect.condition and effect.rules]


def called_advantage(flags: frozenset[str]) -> list[int]:
    """Return the advantage and disadvantage that the GM has called."""
    return [advantage for flag, advantage in (("adv", ADVANTAGE), ("dis", DISADVANTAGE)) if flag in flags]


def net_advantage(advantages: list[int]) -> int:
    """Return 1 for advantage, -1 for disadvantage, or 0. Any advantage and any disadvantage cancel."""
    if ADVANTAGE in advantages:
        return 0 if DISADVANTAGE in advantages else ADVANTAGE
    return DISADVANTAGE if DISADVANTAGE in advantages else 0
