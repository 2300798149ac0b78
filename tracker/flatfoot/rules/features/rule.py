"""A rule: when it is tried, what must hold, and what then follows. The vocabulary is closed.

The records that hold rules or outcomes of their own are here too, since each refers to the others.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Literal, TypeVar, get_args

from msgspec import Meta, field
from msgspec.structs import replace

from flatfoot.rules.dice import parse_dice
from flatfoot.rules.features import magic_words, old_school_words, outcomes, trait_words
from flatfoot.rules.features.outcomes import Change, Modifier, Word
from flatfoot.rules.features.predicate import ALWAYS, Ability, Predicate
from flatfoot.rules.record import Record
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.terms import Count, Edge, EscapeCheck, Number, Size, Stacking, Tie

When = Literal[
    "always", "join", "use", "targeted", "afflicted", "initiative", "check", "morale",
    "attack", "attacked", "hit", "miss", "struck",
    "save", "saved", "save-failed",
    "subjected", "damaged", "damaged-down", "healed", "given-temp", "zero", "drops", "death",
    "turn-start", "turn-end", "ended", "day", "long-rest",
]  # fmt: skip
MOMENTS: tuple[When, ...] = get_args(When)
W = TypeVar("W", bound=Record)

# The modifiers that each moment has a use for. Any moment but `always`, `initiative` and `check` can have changes.
_D20 = (outcomes.HasAdvantage, outcomes.HasDisadvantage, outcomes.RollBonus)
_LASTING = (
    magic_words.Surround,
    magic_words.LeastDefense,
    magic_words.Vulnerable,
    magic_words.Suppress,
    magic_words.SeeThrough,
    old_school_words.MissilesDoOne,
)
MODIFIERS_AT: dict[When, tuple[type[Modifier], ...]] = {
    "always": (outcomes.DefenseBonus, outcomes.Resist, outcomes.MaximumChange, outcomes.Forbid, *_LASTING),
    "targeted": (outcomes.Verdict,),
    "afflicted": (outcomes.Verdict,),
    "initiative": _D20,
    "check": (*_D20, outcomes.Verdict, magic_words.LeastFace),
    "morale": (outcomes.RollBonus, outcomes.Verdict, old_school_words.MoraleScore),
    "attack": (*_D20, magic_words.MagicWeapon, outcomes.Verdict),
    "attacked": (*_D20, magic_words.Decoys, outcomes.Verdict, outcomes.DefenseBonus),
    "hit": (outcomes.ScaleAmount, outcomes.ExtraDamage),
    "struck": (outcomes.DefenseBonus, outcomes.ScaleAmount, outcomes.ReduceDamage),
    "save": (*_D20, outcomes.Verdict),
    "saved": (outcomes.ScaleAmount,),
    "save-failed": (outcomes.ScaleAmount, outcomes.Verdict, outcomes.RollBonus),
    "damaged": (outcomes.ScaleAmount, outcomes.ReduceDamage, trait_words.ShareDamage),
    "healed": (outcomes.ScaleAmount,),
    "given-temp": (outcomes.ScaleAmount,),
}
WITHOUT_CHANGES: tuple[When, ...] = ("always", "initiative", "check", "morale")


class Grant(Record, frozen=True):
    """An action that the bearer of an effect has, such as the attack of a spiritual weapon."""

    name: str
    bonus: Number | None = None  # of its attack roll, if it makes one
    damage: str = ""
    forms: tuple[str, ...] = ()
    rules: "tuple[Rule, ...]" = ()


class Affliction(Record, frozen=True, rename="kebab"):
    """An effect to give, before it is given to anyone: conditions, or rules of its own, with all that ends it."""

    conditions: tuple[str, ...] = ()
    label: str = ""  # of one with no conditions; by default, its entry's name
    largest: Size | None = None  # a larger target is spared
    rules: "tuple[Rule, ...]" = ()  # of whoever bears it
    grant: Grant | None = None
    count: Count = 0  # of its decoys
    best_of: Count = 0  # it takes this many successes of its repeated save to end it, or failures to settle it
    spell_level: Count | None = None  # casting sets it
    held: bool = False  # by the concentration of whoever gives it; casting sets it
    outlasts: bool = False  # the spell's duration and concentration do not end it
    stands: bool = False  # it stays on its bearer's body, and its rules for others go on

    grows: Number = 0  # sizes that its bearer gains, or loses
    scores: tuple[tuple[Ability, Count], ...] = ()  # its bearer's fall to these
    clings: bool = False  # a rule ends it only if its bearer passes its save

    adds: bool = False  # its rules join those of the like effect that the target already has
    banishes: bool = False  # the order passes over its bearer
    secret: bool = False
    stacks: Stacking = ""
    note: str = ""  # words for its chip, such as how its bearer behaves

    seconds: Count = 0
    times: str = ""  # dice by which the seconds are multiplied
    edge: Edge | None = None  # of the target's next turn
    of_source: bool = False  # or of the source's
    repeats: bool = False  # the save, at the end of each of the target's turns
    escape: Count | None = None  # the DC to end it as an action
    check: EscapeCheck = "either"
    tie: Tie = ""  # a grapple always needs an able source
    during: str = ""  # it lasts as long as this condition from the same entry
    ends_on_damage: bool = False

    def __post_init__(self) -> None:
        parse_dice(self.times or "0")


class GiveEffect(Affliction, frozen=True, tag_field="do", tag="effect"):
    """An affliction is given. A label that names a ready-made effect brings that one's rules and usual duration."""

    on: outcomes.On = "other"
    save: Ability | None = None  # that ends it, when it follows no save of its own
    dc: Count | None = None  # of that save; by default the caster's
    next_stage: tuple[Affliction, ...] = ()  # what it becomes when its repeated save fails


class MakeSave(Change, frozen=True, tag="save"):
    """A saving throw, with what follows each result. Damage on a failure is rolled once, before the saves."""

    ability: Ability
    dc: Count | None = None  # by default the caster's; a B/X category has none
    plus: Literal["", "amount"] = ""
    half: bool = False  # a success takes half of a failure's damage
    immunizes: Count = 0  # for how many seconds a success makes the saver immune
    immunizes_after: bool = True  # and so does the end of its effect
    immunizes_to_all: bool = False  # whoever has an entry of that name with no higher a DC
    once_a_turn: bool = False  # whoever makes it when the entry is used is spared for the rest of that turn
    rules: "tuple[Rule, ...]" = ()  # that each saver has against it
    ignores_cover: bool = False
    asked: bool = False  # it waits as a question, as a hit's save does
    failure: "tuple[Outcome, ...]" = field(default=(), name="fail")
    success: "tuple[Outcome, ...]" = field(default=(), name="pass")
    bonus: Number = 0  # to each saver's roll, as a B/X entry prints it
    adds: Literal["", "str"] = ""  # my modifier, to my own save

    def savers_rules(self, added: int = 0) -> "tuple[Rule, ...]":
        """Return `rules`, with one for the bonus and whatever is added to it."""
        bonus = self.bonus + added
        return (*self.rules, Rule("save", (outcomes.RollBonus(str(bonus)),))) if bonus else self.rules


class Branch(Word, frozen=True, tag="if"):
    """Some outcomes or others, by what holds once those before it have followed."""

    test: Predicate = field(name="if")
    then: "tuple[Outcome, ...]" = ()
    otherwise: "tuple[Outcome, ...]" = field(default=(), name="else")


class Contest(Branch, frozen=True, tag="contest"):
    """My spellcasting check against a check of each other. `then` follows if I win, and `else` if I do not."""

    test: Predicate = field(default=ALWAYS, name="if")
    check: EscapeCheck = "str"


class TableRow(Record, frozen=True, rename="kebab"):
    up_to: Count  # the highest face that it covers
    then: "tuple[Outcome, ...]" = ()
    again: Annotated[int, Meta(ge=0, le=4)] = 0  # further rolls on the table
    recurs: bool = False  # they can give this row too; otherwise it is rolled again


class RollOnTable(Change, frozen=True, tag="table"):
    """One die is rolled, and the first row that reaches its face follows. The last row gives the die's size."""

    rows: Annotated[tuple[TableRow, ...], Meta(min_length=1)]
    less: Literal["", "str", "count"] = ""  # the roller's modifier, or the effect's count, comes off the face
    secret: bool = False  # the program rolls it, whoever's it is


Outcome = (
    outcomes.HasAdvantage
    | outcomes.HasDisadvantage
    | outcomes.RollBonus
    | outcomes.DefenseBonus
    | outcomes.Verdict
    | outcomes.ScaleAmount
    | outcomes.ReduceDamage
    | outcomes.ExtraDamage
    | outcomes.Resist
    | outcomes.MaximumChange
    | outcomes.Forbid
    | outcomes.TakeDamage
    | outcomes.CountUp
    | outcomes.RegainHitPoints
    | outcomes.GainTemp
    | outcomes.HealFromPool
    | outcomes.RegainUses
    | outcomes.SetHitPoints
    | outcomes.SetLifeState
    | GiveEffect
    | outcomes.EndEffects
    | outcomes.SufferDrain
    | outcomes.WearArmor
    | trait_words.ShareDamage
    | trait_words.SplitInTwo
    | trait_words.TakeShape
    | trait_words.LoseHead
    | trait_words.RegrowHeads
    | trait_words.CorrodeWeapon
    | trait_words.ReadyReaction
    | MakeSave
    | Branch
    | Contest
    | RollOnTable
    | outcomes.UseEntry
    | outcomes.LogNote
    | outcomes.SummonCreatures
    | outcomes.AssumeForm
    | magic_words.LeastDefense
    | magic_words.LeastFace
    | magic_words.Vulnerable
    | magic_words.BindWeapon
    | magic_words.Suppress
    | magic_words.SeeThrough
    | magic_words.MagicWeapon
    | magic_words.Decoys
    | magic_words.FoilAttack
    | magic_words.Surround
    | magic_words.GrowDamage
    | magic_words.DispelSpells
    | old_school_words.MissilesDoOne
    | old_school_words.MoraleScore
    | old_school_words.TallyAttack
    | old_school_words.DrainLevels
    | old_school_words.Scar
    | old_school_words.Mend
    | old_school_words.HealByDamage
    | old_school_words.TurnUndead
)


class OtherAnswer(Record, frozen=True):
    """Another answer to a rule's question, such as averting one's eyes, and what follows in its place."""

    label: str
    then: tuple[Outcome, ...] = ()
    test: Predicate = field(default=ALWAYS, name="if")


class Rule(Record, frozen=True):
    """“Me” is whoever holds the rule. “The other” is whoever `of` or `each` names, or else the moment's other party."""

    when: When
    then: tuple[Outcome, ...]
    of: Literal["self", "source", "ally", "enemy", "anyone"] = "self"  # whose moment it is
    each: Literal["", "ally", "enemy", "anyone"] = ""  # it is tried with each of these as the other
    test: Predicate = field(default=ALWAYS, name="if")
    once: Literal["", "turn", "round", "rest", "day", "effect"] = ""  # the last ends the effect that holds it
    reaction: bool = False  # it costs the reaction, so it is offered
    optional: bool = False  # its holder chooses: a chip on an attack, and otherwise an offer
    name: str = ""  # of its chip, if not its entry's
    magic: Literal["", "magic", "spell"] = ""  # what its saves are against, and what its damage counts as
    answers: tuple[OtherAnswer, ...] = ()  # to its question; with no `then`, they are all that it has

    def __post_init__(self) -> None:
        for outcome in self.then:
            if isinstance(outcome, Modifier):
                fits = isinstance(outcome, MODIFIERS_AT.get(self.when, ()))
            else:
                fits = self.when not in WITHOUT_CHANGES
                if nested := next((one for one in walk((outcome,)) if isinstance(one, Modifier)), None):
                    raise Refusal(f"“{word_of(nested)}” cannot follow from “{word_of(outcome)}”. Give it as an effect.")
            if not fits or (isinstance(outcome, outcomes.ReduceDamage) and self.when == "struck" and not self.reaction):
                raise Refusal(f"“{word_of(outcome)}” means nothing when “{self.when}”.")
        is_limited = self.test != ALWAYS or self.of != "self" or self.each or self.once or self.reaction
        if self.when == "always" and (is_limited or self.optional):
            raise Refusal("A rule that holds “always” can have no “if”, “of” or limit.")

    @property
    def modifiers(self) -> list[Modifier]:
        return [outcome for outcome in self.then if isinstance(outcome, Modifier)]

    @property
    def changes(self) -> tuple[Outcome, ...]:
        return tuple(outcome for outcome in self.then if not isinstance(outcome, Modifier))

    def predicates(self) -> list[Predicate]:
        """Return its `if`, those of its branches, and every one inside them."""
        branches = (outcome.test for outcome in walk(self.then) if isinstance(outcome, Branch))
        return [part for test in (self.test, *branches) for part in test.parts()]

    @property
    def needs_nearness(self) -> bool:
        return self.test is not ALWAYS and any(part.near for part in self.test.parts())


class NamedRules(Record, frozen=True):
    """Rules that the log calls by one name, such as one of the GM's own."""

    name: str
    rules: tuple[Rule, ...] = ()
    text: str = ""


def word_of(outcome: Outcome | Word) -> str:
    return str(outcome.__struct_config__.tag)


def walk(then: Iterable[Outcome]) -> Iterator[Outcome]:
    """Yield these outcomes and all that can follow from them at once, which leaves out the rules of effects."""
    for outcome in then:
        yield outcome
        if isinstance(outcome, MakeSave):
            yield from walk((*outcome.failure, *outcome.success))
        elif isinstance(outcome, Branch):
            yield from walk((*outcome.then, *outcome.otherwise))
        elif isinstance(outcome, RollOnTable):
            yield from walk(one for row in outcome.rows for one in row.then)


def outcomes_of(rules: Iterable[Rule], kind: type[W]) -> list[W]:
    """Return the outcomes of one kind that can follow from these rules at once."""
    return [outcome for rule in rules for outcome in walk(rule.then) if isinstance(outcome, kind)]


def rewritten(rule: Rule, change: Callable[[Outcome], Outcome]) -> Rule:
    """Return a rule with each of its outcomes changed, at any depth. The rules of its effects inherit its magic."""

    def each(then: tuple[Outcome, ...]) -> tuple[Outcome, ...]:
        return tuple(change(inner(outcome)) for outcome in then)

    def own_rules(affliction: Affliction) -> tuple[Rule, ...]:
        return tuple(rewritten(replace(own, magic=own.magic or rule.magic), change) for own in affliction.rules)

    def inner(outcome: Outcome) -> Outcome:
        if isinstance(outcome, MakeSave):
            return replace(outcome, failure=each(outcome.failure), success=each(outcome.success))
        if isinstance(outcome, Branch):
            return replace(outcome, then=each(outcome.then), otherwise=each(outcome.otherwise))
        if isinstance(outcome, RollOnTable):
            return replace(outcome, rows=tuple(replace(row, then=each(row.then)) for row in outcome.rows))
        if isinstance(outcome, GiveEffect):
            stages = tuple(replace(stage, rules=own_rules(stage)) for stage in outcome.next_stage)
            return replace(outcome, rules=own_rules(outcome), next_stage=stages)
        return outcome

    return replace(rule, then=each(rule.then))


def conditions_text(afflictions: Iterable[Affliction]) -> str:
    return " and ".join(name for affliction in afflictions for name in affliction.conditions)
