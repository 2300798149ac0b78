"""One feature of a class, subclass, feat or species, with its numbers filled in for one character."""

from typing import Literal

from flatfoot.rules.creatures.action import Kind, Save
from flatfoot.rules.creatures.derived import WeaponBonus
from flatfoot.rules.creatures.gear import Category
from flatfoot.rules.features.rule import Rule
from flatfoot.rules.record import Record


class Smite(Record, frozen=True, rename="kebab"):
    """Extra damage that takes a spell slot."""

    per_slot: str  # what each level above the first adds
    highest: int  # the slot above which it grows no more


class Feature(Record, frozen=True, rename="kebab"):
    """The fields of a table in rules/features/*.toml that say what a feature does. docs/characters.md lists them."""

    name: str
    origin: str = ""  # such as "barbarian 2" or "feat"
    kind: Kind = "trait"
    text: str = ""  # what the program plays, or what changes nothing that it holds
    yours: str = ""  # what it leaves to the GM
    options: tuple[str, ...] = ()  # it is gone once the character has one of these features
    listed: bool = True  # it has an entry in the stat block

    uses: int = 0
    rest: Literal["long", "short", "one"] = "long"  # "one": a short rest gives one use back, and a long rest all
    pool: str = ""  # the feature whose uses it spends
    cost: int = 1

    rules: tuple[Rule, ...] = ()
    improves: str = ""  # the feature whose rules these replace
    save: Save | None = None
    extra: str = ""  # damage to tick on a hit
    smite: Smite | None = None
    wields: str = ""  # a weapon that it always has
    strikes: int = 0  # the attacks that it makes with that weapon

    attacks: int = 1
    saves: tuple[str, ...] = ()  # that it is proficient in
    slots: tuple[int, ...] = ()
    resist: tuple[str, ...] = ()
    immune: tuple[str, ...] = ()
    immune_conditions: tuple[str, ...] = ()
    crit_range: int = 20
    crit_dice: int = 0
    weapon: WeaponBonus | None = None
    armor: int = 0
    base_armor: int = 0  # in place of a smaller bonus from mage armor, a hide or Unarmored Defense
    training: Category = "none"
    shield_is_useless: bool = False
    initiative: int = 0
    spell_healing: int = 0
    healer_regains: int = 0
    heals_most: bool = False
