"""The `if` of a rule: what must hold of the moment, of the rule's owner, and of the other combatant."""

from typing import Literal, get_args

from msgspec import field

from flatfoot.rules.record import Record
from flatfoot.rules.terms import Count, Number, Size

Setting = Literal["sunlight", "underwater", "lair", "bright-light", "running-water"]
SETTINGS: tuple[Setting, ...] = get_args(Setting)
SETTING_WORDS: dict[str, str] = {
    "sunlight": "in sunlight",
    "underwater": "underwater",
    "lair": "in its lair",
    "bright-light": "in bright light",
    "running-water": "in running water",
}
Ability = Literal["str", "dex", "con", "int", "wis", "cha", "death", "wands", "paralysis", "breath", "spells"]
Means = Literal[
    "attack", "melee", "ranged", "weapon", "spell", "magic", "silvered", "adamantine", "dart", "hostile",
    "strength", "unarmed", "entry", "two-hands", "dropped", "exact", "sole-target", "on-bloodied",
    "its-source", "source-side", "bloodying", "fumble", "massive",
    "crit", "advantage", "disadvantage", "half", "concentration", "death-save", "escape", "expired", "area",
    "somatic", "action", "granted", "damaging", "reverted",
    "acid", "cold", "fire", "force", "lightning", "necrotic", "poison", "psychic", "radiant", "thunder",
    "bludgeoning", "piercing", "slashing",
]  # fmt: skip


class Room(Record, frozen=True):
    """A limit on how many it can hold at once. The other of the two is not counted."""

    labels: tuple[str, ...] = field(name="for")  # of the effects that it has given them
    most: Count = 1
    largest: Size | None = None  # of those whom it holds
    types: tuple[str, ...] = field(default=(), name="is")  # only those of these types are counted


class Facts(Record, frozen=True, rename="kebab"):
    """What must be so of one combatant. Each field that is given must hold, and of a list any one will do."""

    able: bool | None = None  # up, and not incapacitated
    down: bool | None = None  # at 0 hit points
    dead: bool | None = None
    hurt: bool | None = None
    bloodied: bool | None = None  # at half its hit points or fewer
    hp_at_most: Count | None = None  # in the book's hit points
    hp_above: Count | None = None
    has: tuple[str, ...] = ()  # conditions or effects, from anyone
    given: tuple[str, ...] = ()  # conditions or effects that the other of the two gave it
    took: tuple[Means, ...] = ()  # types of damage, since its last turn began
    types: tuple[str, ...] = field(default=(), name="is")  # it also holds of a monster whose type nobody has stated
    not_types: tuple[str, ...] = field(default=(), name="is-not")
    largest: Size | None = None
    room: Room | None = None
    counted: Count | None = None  # one of its effects (of those in `has`, if any) has counted at least this much
    senses: tuple[str, ...] = ()  # such as blindsight
    alignment: tuple[str, ...] = ()  # words of it, such as evil
    immune_to: tuple[str, ...] = ()  # conditions, or types of damage from any source
    int_at_most: Count | None = None  # a score that nobody has stated is 10
    in_metal: bool | None = None  # it wears metal armor
    is_stated: tuple[str, ...] = ()  # as `is`, but only if its type is known
    concentrating: bool | None = None
    took_this_turn: Count | None = None  # at least this much damage, of the types in `of-types` if there are any
    of_types: tuple[Means, ...] = ()
    heads: Count | None = None  # at least this many
    shaped: bool | None = None  # the GM has said which of its own shapes it is in
    shifted: bool | None = None  # it is in one of those, or in another creature's form
    trait: tuple[str, ...] = ()  # words of the name of one of its entries
    itself: bool | None = None  # it is the other of the two
    named: tuple[str, ...] = ()  # words of its stat block's name
    surprised: bool | None = None
    hd_at_most: Count | None = None  # hit dice, or a character's level; it holds if neither is stated
    str_at_least: Count | None = None  # a score that nobody has stated is 10
    any_of_size: tuple[str, ...] = ()  # sizes, or the peoples that count as one
    resists: tuple[Means, ...] = ()  # types of damage that it resists or is immune to, when they are not magical
    counted_half: str = ""  # an effect with this label has counted half of its hit points
    has_acted: bool | None = None  # its first turn of the fight has begun
    acting: bool | None = None  # it is its turn
    character: bool | None = None
    ally: bool | None = None  # it is on the side of the other of the two
    cr_at_most: float | None = None  # it fails if no challenge rating is stated


class Predicate(Record, frozen=True, rename="kebab"):
    """What must hold for a rule. Each field that is given must hold, and of a list any one will do."""

    me: Facts | None = None
    other: Facts | None = None  # it fails if the moment has no other
    by: tuple[Means, ...] = ()
    entry: tuple[str, ...] = ()  # the name of the attack, action or spell
    weapon: tuple[str, ...] = ()  # keys of the weapon table
    ability: tuple[Ability, ...] = ()  # of a save or a check
    against: tuple[str, ...] = ()  # the conditions that a save is against
    at_most: Count | None = None  # the amount of damage or healing
    at_least: Count | None = None
    fails_by: Number | None = None  # this margin or more, among the outcomes of a save
    level_at_most: Count | None = None  # of the spell
    own_level_at_most: Count | None = None  # of the spell, whatever its slot
    natural: Count | None = None  # the attack's d20 shows this or more
    tallied: Count | None = None  # I have tallied this many attacks on the other
    near: bool = False  # the other is near me
    ally_near_target: bool = False
    caused_by_me: bool = False  # in another's moment, I am its other party
    ally_in_fight: bool = False  # I have an ally that is up
    setting: Setting | None = None
    first_round: bool = False
    fighting: bool = False  # a fight is on, and the other is my enemy

    negated: "Predicate | None" = field(default=None, name="not")
    any_of: "tuple[Predicate, ...]" = field(default=(), name="any")
    all_of: "tuple[Predicate, ...]" = field(default=(), name="all")

    def parts(self) -> "list[Predicate]":
        """Return this predicate and every one inside it."""
        inner = (*self.any_of, *self.all_of, *([self.negated] if self.negated else []))
        return [self, *(part for one in inner for part in one.parts())]


ALWAYS = Predicate()
