"""A stat block or a character sheet: only facts. Every number that the rules work out is derived elsewhere."""

import re
from typing import Annotated

from msgspec import Meta

from flatfoot.rules.creatures.action import Action, Count, Number, Rider
from flatfoot.rules.creatures.derived import NOTHING_DERIVED, Derived
from flatfoot.rules.creatures.gear import Armor
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.record import Record
from flatfoot.rules.terms import SIZES as SIZES
from flatfoot.rules.terms import Size as Size

MAX_NAME = 200  # characters
MAX_TURNS = 5  # in a round
ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
BX_SAVES = ("death", "wands", "paralysis", "breath", "spells")
Rating = Annotated[float, Meta(ge=0, le=1000)]


class Resistance(Record, frozen=True):
    """A resistance, immunity or vulnerability to one damage type, or to "all"."""

    type: str
    unless: tuple[str, ...] = ()  # attack forms that get past it: magic, silvered, adamantine
    only: str = ""  # the one attack form that it applies to, such as spell
    any_source: bool = False  # with `unless`, it holds against more than attacks, as stoneskin does

    @property
    def against_attacks(self) -> bool:
        """Whether it needs an attack, so that it does nothing against a fall, a trap or a save's damage."""
        return bool(self.unless) and not self.any_source


class Overrides(Record, frozen=True):
    """The GM's last word on derived numbers. None leaves a number to the rules."""

    defense: Number | None = None
    touch: Number | None = None
    flat: Number | None = None
    soak: str | None = None
    armor_value: Annotated[int, Meta(ge=1)] | None = None
    limit: Annotated[int, Meta(ge=1)] | None = None
    flat_footed: bool | None = None
    max_hp: dict[int, Count] = {}  # by the armor system's scale of hit points

    def __post_init__(self) -> None:
        parse_dice(self.soak or "0")


class ReadLore(Record, frozen=True):
    """Which sentences of an old-school description have been read, by their checksums."""

    settled: tuple[int, ...] = ()  # they speak of rules, and are played or change nothing
    yours: tuple[int, ...] = ()
    entries: tuple[str, ...] = ()  # that play them. The reading holds only while these keep their rules


class Creature(Record, frozen=True):
    """A monster's or character's stated facts. None, or a missing key, means that nobody stated the fact."""

    name: str
    source: str = ""  # a bundled source's key, or empty for the GM's own
    character: bool = False  # meant as a player's character, when added to a fight
    size: Size = "medium"
    kind: str = ""  # "humanoid (goblinoid)"
    alignment: str = ""
    lines: dict[str, str] = {}  # the printed header lines by label, to show: Speed, Skills, Senses…
    lore: str = ""
    read_lore: ReadLore | None = None

    scores: dict[str, Count] = {}
    class_name: str | None = None  # of several classes, the one that it began with
    level: Count | None = None  # of several classes, the sum
    levels: dict[str, Count] = {}  # by class, only if it has several
    features: tuple[str, ...] = ()  # chosen by name: a subclass, fighting style, feat, mastery or species trait
    forgotten: tuple[str, ...] = ()  # features of its class that are switched off
    uses: dict[str, Count] = {}  # by feature, where the GM has said another number
    spell_dc: Number | None = None
    crit_range: Annotated[int, Meta(ge=2, le=20)] | None = None  # the lowest face that is a critical hit
    cr: Rating | None = None
    hd: Rating | None = None  # B/X hit dice, as a measure of strength
    xp: Count | None = None
    hp: Count | None = None  # the book maximum
    hit_dice: str = ""  # the roll that gives `hp`
    extra_hp: Number = 0
    proficiency: Number | None = None
    initiative: Number | None = None  # a printed bonus
    perception: Number | None = None  # passive
    saves: dict[str, Number] = {}  # a bonus for an ability, a target number for a B/X category
    morale: Count | None = None
    surprises: Annotated[int, Meta(ge=0, le=6)] = 0  # the highest d6 on which its B/X ambush does, if not the usual
    turned_as: str = ""  # its column of the B/X turning table, if not the one for its hit dice

    ac: Number | None = None  # as printed or called, ascending; `split_ac` turns it into the parts below
    armor: str | None = None  # a key of the armor table, which has "none"
    own_armor: Armor | None = None  # if it is one of a rule set's own, so that it outlasts that set
    armor_magic: Number = 0
    adamantine: bool = False
    shield: bool | None = None
    shield_magic: Number = 0
    natural: Count = 0
    dodge: Number = 0
    deflection: Number = 0
    remainder: Number = 0  # what the known parts leave of `ac`
    unnamed: bool = False  # the remainder is a character's armor that nobody has named
    inferred_dex: Number | None = None  # the modifier that `ac` and `armor` imply
    evasion: Number | None = None  # as the GM gave it
    nimbleness: Number | None = None  # a bundled B/X monster's bonus to evasion, in place of Dex
    hide: Count | None = None  # the natural armor that goes with `nimbleness`; None is whatever that leaves
    coverage: Count | None = None
    combat_bonus: Number | None = None
    points: Count | None = None  # defense points
    paired: bool = False
    dr: Count = 0
    dr_unless: tuple[str, ...] = ()

    resist: tuple[Resistance, ...] = ()
    immune: tuple[Resistance, ...] = ()
    vulnerable: tuple[Resistance, ...] = ()
    immune_conditions: tuple[str, ...] = ()

    actions: tuple[Action, ...] = ()
    attacks_per_turn: Annotated[int, Meta(ge=1, le=100)] = 1
    turns: Annotated[int, Meta(ge=1, le=MAX_TURNS)] = 1  # in each round
    turn_gap: Annotated[int, Meta(ge=1, le=100)] = 10  # the initiative counts from one of those turns to the next
    extras: tuple[Rider, ...] = ()  # damage that may be added to any hit: sneak attack, smite
    legendary: Count = 0  # legendary actions per round
    more_legendary_in_lair: Count = 0
    slots: tuple[Count, ...] = ()  # spell slots, from level 1 up
    overrides: Overrides = Overrides()
    derived: Derived = NOTHING_DERIVED  # what its features have added, while it is in a fight
    unscaled: "Creature | None" = None  # what it was before it was scaled to another rating

    def __post_init__(self) -> None:
        parse_dice(self.hit_dice or "0")

    @property
    def class_levels(self) -> dict[str, int]:
        """Its level in each of its classes. Empty unless a class and a level are both stated."""
        return self.levels or ({self.class_name: self.level} if self.class_name and self.level else {})

    @property
    def gains_in_lair(self) -> bool:
        return bool(self.more_legendary_in_lair or any(action.more_in_lair for action in self.actions))

    @property
    def attacks(self) -> list[Action]:
        """Its attack rolls, with the ordinary actions before reactions, legendary actions and spells."""
        return sorted((action for action in self.actions if action.attack), key=lambda a: a.kind != "action")

    def action(self, name: str) -> Action | None:
        """Return the entry of that name, preferring one that rolls."""
        named = [action for action in self.actions if action.name.casefold() == name.casefold()]
        return max(named, key=lambda action: action.rolls, default=None)

    def skill(self, name: str, otherwise: int) -> int:
        """Return its printed bonus in a skill, if it has one."""
        printed = re.search(rf"\b{name} ([-+]\d{{1,2}})\b", self.lines.get("Skills", ""), re.IGNORECASE)
        return int(printed[1]) if printed else otherwise

    def routine_steps(self, action: Action) -> list[Action]:
        """Return the entries that a routine usually plays. Of a guessed one, a save with no damage is left out."""
        steps = [step for step in map(self.action, action.routine) if step and step is not action]
        if action.routines:
            return steps
        return [s for s in steps if not s.routine and (s.attack or (s.save and s.save.damage) or len(steps) == 1)]

    @property
    def printed_hit_dice(self) -> tuple[int, int]:
        """The number and the sides of its printed hit dice, or zeros."""
        groups = parse_dice(self.hit_dice or "0").groups
        return (sum(group.count for group in groups), groups[0].sides) if groups else (0, 0)

    @property
    def proficiency_bonus(self) -> int:
        if self.proficiency is not None:
            return self.proficiency
        strength = max(1, int(self.cr or self.level or self.hd or 1))
        return 2 + (strength - 1) // 4
