"""The words of a rule's `then` that hold no other outcomes. Those that do are in rule.py, with the list of them all."""

from typing import Literal

from msgspec import field

from flatfoot.rules.damage import parse_damage
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.features.predicate import Ability
from flatfoot.rules.record import Record
from flatfoot.rules.terms import Count, DefensePart, Number

On = Literal["other", "me", "source", "held"]  # held: all who bear an effect from the same entry of the same source
Plus = Literal["", "modifier", "amount"]  # the caster's modifier, or the moment's amount of damage


class Word(Record, frozen=True, kw_only=True, tag_field="do", rename="kebab"):
    """One outcome, written as `{ do = "its word", … }`."""


class Modifier(Word, frozen=True):
    """An outcome that changes the moment's roll or amount. It is gathered by `modifiers_at`, and changes no state."""


class HasAdvantage(Modifier, frozen=True, tag="advantage"):
    """The d20 has advantage."""


class HasDisadvantage(Modifier, frozen=True, tag="disadvantage"):
    """The d20 has disadvantage."""


class RollBonus(Modifier, frozen=True, tag="bonus"):
    """A number or dice, added to the d20."""

    dice: str

    def __post_init__(self) -> None:
        parse_dice(self.dice)


class DefenseBonus(Modifier, frozen=True, tag="defense"):
    """An addition to the defense of whoever is attacked."""

    amount: Number
    part: DefensePart = "cover"


class Verdict(Modifier, frozen=True, tag="verdict"):
    """The result, whatever the d20 shows. `crit` makes any hit a crit, and `unaffected` spares the target."""

    result: Literal["pass", "fail", "miss", "crit", "unaffected", "no-advantage", "sure-hit", "reroll"]


class ScaleAmount(Modifier, frozen=True, tag="scale"):
    """The damage or the healing is made nothing, half or double."""

    to: Literal["none", "half", "double", "maximum"]


class ReduceDamage(Modifier, frozen=True, tag="reduce"):
    """A reaction takes these dice off the hit's damage, before armor and resistances. When `damaged` it needs none."""

    dice: str
    only: str = ""  # the one type of damage that it lessens

    def __post_init__(self) -> None:
        parse_dice(self.dice)


class ExtraDamage(Modifier, frozen=True, tag="extra-damage"):
    """Damage that is a part of the hit, and so of a crit. With no type it has the weapon's."""

    dice: str
    per_slot: str = ""
    instead: bool = False  # of the attack's own damage
    leaves_one: bool = False  # dice that it subtracts leave at least 1 damage

    def __post_init__(self) -> None:
        parse_damage(self.dice)
        parse_dice(self.per_slot or "0")


class Resist(Modifier, frozen=True, tag="resist"):
    """Resistance to these types of damage, or to "all"."""

    types: tuple[str, ...]
    unless: tuple[Literal["magic", "silvered", "adamantine"], ...] = ()


class MaximumChange(Modifier, frozen=True, tag="maximum"):
    """A change to the hit point maximum, for as long as the rule is held."""

    amount: Number = 0
    per_slot: Number = 0
    halved: bool = False


class Forbid(Modifier, frozen=True, tag="forbid"):
    """Something that its holder cannot do or gain. `recovery` is that of a drained maximum, and `drain` its loss.

    Without `reach`, its entries and spells affect no other, unless the same rule holds that one.
    Actions, attacks, spells, speech, forms and harm to the effect's source go ahead, with a line in the log.
    """

    what: Literal[
        "actions",
        "attacks",
        "spells",
        "speech",
        "forms",
        "reach",
        "drain",
        "reactions",
        "multiattack",
        "short-rest",
        "long-rest",
        "recovery",
        "dex-bonus",
        "harm-to-source",
    ]


class Change(Word, frozen=True, kw_only=True):
    """An outcome that changes the fight. It has one handler, and falls on whom `on` says."""

    on: On = "other"


class Amount(Change, frozen=True):
    dice: str = "0"
    per_slot: str = ""  # what each level above the spell's own adds
    plus: Plus = ""
    only: str = ""  # the one type of damage that counts towards the amount
    halved: bool = False  # damage, or the amount that is added

    def __post_init__(self) -> None:
        parse_damage(self.dice)
        parse_dice(self.per_slot or "0")

    def adds_hit_points(self, when: str) -> bool:
        """Return whether it adds hit points that were lost or regained, which Scaling DR has divided already."""
        return self.plus == "amount" and when not in ("subjected", "damaged", "zero", "damaged-down")


class TakeDamage(Amount, frozen=True, tag="damage"):
    """Damage with no attack roll, rolled once for all on whom it falls."""

    exact: bool = False  # it is a loss of hit points, which nothing resists
    after_save: bool = False  # only the share is taken that the save before it leaves


class CountUp(Amount, frozen=True, tag="count"):
    """The effect that holds the rule adds to its count, or starts it afresh."""

    afresh: bool = False
    label: str = ""  # of another effect of mine, that counts instead


class RegainHitPoints(Amount, frozen=True, tag="heal"):
    """Healing, rolled once for all on whom it falls."""

    fully: bool = False  # all that each has lost, in place of dice

    def __post_init__(self) -> None:
        parse_dice(self.dice)
        parse_dice(self.per_slot or "0")


class GainTemp(Amount, frozen=True, tag="temp"):
    """Temporary hit points."""

    lose: bool = False  # when `ended`: what is left of those that the effect's entry gave vanishes instead

    def __post_init__(self) -> None:
        parse_dice(self.dice)
        parse_dice(self.per_slot or "0")


class HealFromPool(Change, frozen=True, tag="heal-from-pool"):
    """Healing of as many points as its user says, out of the entry's uses."""


class RegainUses(Change, frozen=True, tag="regain"):
    """Spent uses of an entry come back: all of them, or this many at most."""

    entry: str
    most: Count = 0


class SetHitPoints(Change, frozen=True, tag="hp"):
    """It is left with this many hit points. At 0 it drops as it usually would."""

    hp: Count


class SetLifeState(Change, frozen=True, tag="state"):
    """It dies, or is at 0 hit points and stable."""

    state: Literal["stable", "dead"]


class EndEffects(Change, frozen=True, tag="end"):
    """These conditions or effects end. With no labels, the effect that holds the rule ends."""

    labels: tuple[str, ...] = ()  # "concentration" is one
    one: bool = False  # only the first of them that it has, or one level of that
    unless: str = ""  # those that last as long as this effect stay
    oldest: bool = False  # only the one that it has had longest, if it has several
    anywhere: bool = False  # on everyone in the fight
    mine: bool = False  # only those that I gave
    magical: bool = False  # only those that a spell or other magic gave
    from_types: tuple[str, ...] = field(default=(), name="from")  # not those that a creature of another type gave
    cast_at_most: Count | None = None  # not those of a spell that was cast at a higher level
    whole: bool = False  # the spell that gave each ends too, on everyone


class SufferDrain(Amount, frozen=True, tag="drain"):
    """The hit point maximum or an ability score is lowered. A score comes back with a rest."""

    what: Ability | Literal["maximum"] = "maximum"
    kills: bool = False  # at 0
    until: Literal["long-rest", "effect", "removed"] = "long-rest"  # `effect` is the one that holds the rule
    seconds: Count = 0  # after which the maximum comes back, if not only with the rest
    during: str = ""  # the maximum comes back when the effect of this label, from the same entry, ends
    needs_long_rest: bool = False  # a short one does not give the score back


class WearArmor(Change, frozen=True, tag="wear-armor"):
    """Worn armor that is not magical loses steps, even with wear off."""

    steps: Count = 1
    metal_only: bool = False


class UseEntry(Change, frozen=True, tag="use"):
    """The rule's owner uses one of its entries on them."""

    entry: str


class LogNote(Change, frozen=True, tag="note"):
    """A line in the GM's log."""

    text: str


class SummonCreatures(Change, frozen=True, tag="summon"):
    """Creatures join on its side, and leave when the spell ends."""

    creature: str
    count: str = "1"
    after_me: bool = False  # they act right after the rule's holder, and roll no initiative
    per_slot: Count = 0  # more of them, for each level above the spell's own
    by_modifier: bool = False  # the count is the spellcasting modifier
    counts_as: Count = 1  # each uses up so much of the count
    stays: bool = False  # the party keeps them when the fight ends
    held: bool = False  # by my concentration; casting sets it
    level: Count = 0  # of the spell, for a stat block that the spell prints; casting sets it

    def __post_init__(self) -> None:
        parse_dice(self.count)


class AssumeForm(Change, frozen=True, tag="form"):
    """Another stat block is laid over it. With no creature, it returns to its true form."""

    creature: str = ""
