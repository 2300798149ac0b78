"""What a stat block's entries do. Damage is kept as text in the form that `parse_damage` reads."""

import re
from typing import Literal

from msgspec import field
from msgspec.structs import replace

from flatfoot.rules.creatures.gear import Weapon
from flatfoot.rules.creatures.routine import Routine
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.features.predicate import Predicate
from flatfoot.rules.features.rule import MakeSave, Rule
from flatfoot.rules.record import Record
from flatfoot.rules.terms import Count as Count
from flatfoot.rules.terms import Edge as Edge
from flatfoot.rules.terms import Number as Number

Kind = Literal["trait", "action", "bonus", "reaction", "legendary", "lair", "spell"]
Form = Literal["ranged", "spell", "touch", "magic", "silvered", "adamantine", "firearm", "remote"]

_RAYS = re.compile(r"\b([1-9]\d?) (?:rays|beams)\b")


class Save(Record, frozen=True):
    """A saving throw that the target makes. A B/X save names its category as `ability`, and has no DC."""

    ability: str
    dc: Number | None = None
    damage: str = ""
    half: bool = False
    conditions: tuple[str, ...] = ()
    repeats: bool = False  # made again at the end of each of the target's turns, to end the conditions
    area: bool = False
    magical: bool = False  # it is against a spell or other magic, whatever the flags of the moment say
    rules: tuple[Rule, ...] = ()  # that each saver has against it
    ignores_cover: bool = False

    def __post_init__(self) -> None:
        parse_damage(self.damage)


class Rider(Record, frozen=True):
    """Something that a hit may bring with it: extra damage, a saving throw, or conditions with no save."""

    label: str
    damage: str = ""
    crit_only: bool = False
    save: Save | None = None
    conditions: tuple[str, ...] = ()
    feature: str = ""  # the entry of the feature that it comes from, whose uses it spends
    slot: Count = 0  # the level of the spell slot that it takes
    ruled: bool = False  # its entry's rules play it, so it only sums them up
    outcome: MakeSave | None = None  # in a question: the rule's save, with what follows from it

    def __post_init__(self) -> None:
        parse_damage(self.damage)


class Need(Record, frozen=True):
    """What must be so of an entry's user and its target, as that a swallowed creature is grappled first."""

    test: Predicate = field(name="if")
    says: str = ""  # what it needs, in words


class AttackStats(Record, frozen=True):
    """An attack roll. It is a melee weapon attack unless its forms say otherwise."""

    bonus: Number
    damage: str = ""
    forms: tuple[Form, ...] = ()
    riders: tuple[Rider, ...] = ()
    own_weapon: Weapon | None = None  # if it is one of a rule set's own

    def __post_init__(self) -> None:
        parse_damage(self.damage)


class FromFeature(Record, frozen=True):
    """Marks an entry that a character's feature has added."""

    origin: str  # such as "barbarian 2" or "feat"
    yours: str = ""  # the end of the entry's text, which is the GM's to apply
    one_per_short_rest: bool = False


class WrittenRules(Record, frozen=True):
    """Rules that the GM has written for an entry. They are among its `rules` too."""

    rules: tuple[Rule, ...]
    covers: tuple[str, ...] = ()  # the sentences of the stat block that they play
    is_whole: bool = False  # the entry was made for them, and its text reads them back


class Action(Record, frozen=True):
    """One named entry of a stat block. `text` is always whole; the other fields are what was understood of it."""

    name: str
    kind: Kind = "action"
    text: str = ""
    note: str = ""  # the parenthesis after the name, such as "Recharge 5–6"
    attack: AttackStats | None = None
    save: Save | None = None
    damage: str = ""  # dealt with neither an attack roll nor a save, like magic missile
    routine: tuple[str, ...] = ()  # the other actions that it makes, by name, in order: a multiattack
    routines: tuple[Routine, ...] = ()  # all that it may make instead, if its text was read that far
    recharge: Count = 0  # the lowest face of a d6 that recharges it
    uses: Count = 0  # per day, or per rest; 0 is at will
    more_in_lair: Count = 0  # uses
    per_rest: bool = False
    pool: str = ""  # entries that name the same pool share one recharge or count of uses, as a dragon's breaths do
    cost: Count = 1  # in legendary actions, or a feature's uses
    slot: Count = 0  # the level of the spell slot that it takes
    concentration: bool = False
    choice: str = ""  # of a spell that offers several, if not the usual one
    reminder: Edge | None = None  # it acts at this edge of the creature's own turn
    rules: tuple[Rule, ...] = ()
    by_scores: bool = False  # it was given as a weapon's name, so its attack follows the scores and the level
    feature: FromFeature | None = None
    needs: tuple[Need, ...] = ()
    once_a_round: bool = False
    played: tuple[int, ...] = ()  # the checksums of the sentences that its routines, rules and needs were read from
    scenery: tuple[int, ...] = ()  # and of those that the same reading found to change nothing
    written: WrittenRules | None = None

    def __post_init__(self) -> None:
        parse_damage(self.damage)

    @property
    def as_printed(self) -> "Action":
        """The entry without the rules that the GM has written for it."""
        if not self.written:
            return self
        return replace(self, rules=tuple(rule for rule in self.rules if rule not in self.written.rules), written=None)

    def with_written(self, written: WrittenRules | None) -> "Action":
        """Return the entry with these rules of the GM's, in place of any that it had."""
        printed = self.as_printed
        return replace(printed, rules=printed.rules + written.rules, written=written) if written else printed

    @property
    def rolls(self) -> bool:
        """Whether the program can resolve it against a target."""
        return bool(self.attack or self.save or self.damage or self.routine)

    @property
    def forms(self) -> frozenset[str]:
        """The forms of its attack, plus "spell" for any spell, whatever it rolls."""
        forms = frozenset(self.attack.forms if self.attack else ())
        return forms | {"spell"} if self.kind == "spell" else forms

    @property
    def rays(self) -> int:
        """The attack rolls that one use makes, when its note counts them, as in "3 rays"."""
        counted = _RAYS.search(self.note) if self.attack else None
        return int(counted[1]) if counted else 0
