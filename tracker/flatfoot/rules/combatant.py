"""A creature in a fight: its own copy of the stat block, and what has happened to it."""

import re
from math import ceil
from typing import Literal, get_args

from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.effect import Effect, Secrecy, in_force
from flatfoot.rules.forms import Form
from flatfoot.rules.record import Record
from flatfoot.rules.ruleset import RuleSet

Side = Literal["character", "ally", "enemy"]
State = Literal["up", "dying", "stable", "dead"]
Away = Literal["", "out", "absent", "fled", "surrendered"]
Color = Literal["", "red", "orange", "yellow", "green", "blue", "purple"]
COLORS: tuple[Color, ...] = get_args(Color)[1:]
# Named counts that an armor system keeps for a combatant, such as defense points spent. Its turn clears them.
ArmorState = tuple[tuple[str, int], ...]
MAX_EXPERIENCE = 100_000_000
HIT_DICE = "#hit dice"  # the key of those that are spent
NOBODY = Creature("")
UNCONSCIOUS = Effect("unconscious", condition=True)


class Tally(Record, frozen=True):
    """This fight's figures, for its summary."""

    dealt: int = 0
    taken: int = 0
    crits: int = 0
    marks: int = 0
    steps: int = 0


class SuitWear(Record, frozen=True):
    """The wear of a suit of armor that is not being worn."""

    marks: int = 0
    steps: int = 0


class EarlierHealth(Record, frozen=True):
    """Hit points from before a change of rules rescaled them, and what the change made of them."""

    scale: int  # book hit points to one of the earlier rules'
    before: tuple[int, int]  # lost and temporary
    after: tuple[int, int]


class Summons(Record, frozen=True):
    """Who brought a summoned creature, and the concentration that keeps it here, if any does."""

    owner: int
    spell: str = ""
    follows: bool = False  # it acts right after its owner, and rolls no initiative
    stays: bool = False  # when the fight ends, though no concentration keeps it


class Combatant(Record, frozen=True):
    id: int
    creature: Creature = NOBODY  # stored as a record of its own, because it seldom changes
    side: Side = "enemy"
    turned: bool = False  # one of the party, who fights for the enemies in this fight
    won_over: bool = False  # an ally that began this fight as an enemy
    was_defeated: bool = False  # it was down, had fled or had surrendered while it was an enemy
    number: int = 0  # a copy's number, which matches its miniature
    letter: str = ""  # stands in for the number while the copy is concealed
    nickname: str = ""
    concealed: bool = False
    alias: str = ""  # what the players' screen calls it
    color: Color = ""
    notes: str = ""
    retainer: bool = False
    experience: int = 0  # the XP that a character has earned
    away: Away = ""
    summons: Summons | None = None
    form: Form | None = None  # `creature` is then the form's stat block

    initiative: int | None = None
    rank: int = 0  # below 0 once the GM has ordered its tie by hand
    joined: int = 0  # the round in which it came
    begun: bool = False  # its first turn has begun
    acted: int = 0  # the last round in which its place in the order came up
    used_action: int = 0  # the last round in which it attacked or used an action on its side's turn
    turn_spent: int = 0  # the last round in which it used up its turn early: in a volley, or with its old side
    extra_turns: tuple[int, int] = (0, 0)  # a round, and how many of its extra turns have come up in it
    ticked: int = 0  # the last round in which its start-of-turn effects ran
    surprised: int = 0  # the round in which it is surprised
    delaying: bool = False

    lost: int = 0  # hit points below the maximum; with no maximum, the damage taken
    temp: int = 0
    temp_from: str = ""  # the entry that gave them, if a rule did
    state: State = "up"
    fell: int = 0  # the round in which it last dropped
    at_zero: Literal["", "saves", "stable"] = ""  # what the GM wants instead of the usual, when it drops
    successes: int = 0
    failures: int = 0
    marks: int = 0
    steps: int = 0
    stowed: dict[str, SuitWear] = {}  # by the armor's name
    earlier_health: EarlierHealth | None = None

    effects: tuple[Effect, ...] = ()
    concentration: str = ""
    concentration_secrecy: Secrecy | None = None  # decided when it begins; format 1 has none
    spent: dict[str, int] = {}  # how much of each limited use (a recharge, a slot, uses per day) is spent
    in_lair: bool = False  # as the fight's setting says
    took: tuple[str, ...] = ()  # the types of damage since its turn last began, if a rule of its own asks
    tallied: tuple[int, ...] = ()  # the target of each attack that its rules have counted on this turn
    armor_state: ArmorState = ()
    exposed_by: tuple[int, ...] = ()  # those whose hits give attacks on it an extra die
    pending: dict[str, int] = {}  # damage by type that waits for the end of the turn
    pending_crit: bool = False  # a crit is among it, which costs the dying two death saves
    tally: Tally = Tally()
    engaged: int | None = None  # the target of its last melee attack, which it is near

    @property
    def suffix(self) -> str:
        return f" {self.letter or self.number}" if self.letter or self.number else ""

    @property
    def name(self) -> str:
        return self.nickname or self.creature.name + self.suffix

    @property
    def public_kind(self) -> str:
        """The name that the players know it by, without a number."""
        return self.alias or self.nickname or self.creature.name

    @property
    def character(self) -> bool:
        return self.side == "character"

    @property
    def in_party(self) -> bool:
        """Whether it stays when the fight ends, whoever it fights for."""
        return self.side != "enemy" and not self.summons

    @property
    def friendly(self) -> bool:
        """Whether it fights for the party."""
        return self.side != "enemy" and not self.turned

    @property
    def acting_side(self) -> Side:
        """The side that it fights for: its own, unless it has turned."""
        return self.side if self.friendly else "enemy"

    @property
    def hit_dice(self) -> int:
        """Its hit dice when rested: one a level, or what a monster's stat block says. 0 if nobody has said."""
        creature = self.creature
        if creature.level and (self.character or creature.class_name):
            return creature.level
        return creature.printed_hit_dice[0] or creature.level or ceil(creature.hd or 0)

    @property
    def legendary_actions(self) -> int:
        """Its legendary actions in a round, here."""
        creature = self.creature
        return creature.legendary + (creature.more_legendary_in_lair if self.in_lair and creature.legendary else 0)

    def uses_of(self, entry: Action) -> int:
        return entry.uses + (entry.more_in_lair if self.in_lair else 0)

    @property
    def up(self) -> bool:
        return self.state == "up"

    @property
    def standing(self) -> bool:
        """Whether it is up and still in the fight."""
        return self.state == "up" and not self.away and not self.banished

    @property
    def banished(self) -> bool:
        """Whether an effect keeps it out of the order."""
        return bool(self.effects) and any(effect.banishes for effect in self.effects)

    @property
    def defeated(self) -> bool:
        """Whether it is down, has fled or has surrendered."""
        return not self.up or self.away in ("fled", "surrendered")

    @property
    def active_effects(self) -> tuple[Effect, ...]:
        """Its effects, with the unconsciousness of being at 0 hit points."""
        return (UNCONSCIOUS, *self.effects) if self.state in ("dying", "stable") else self.effects

    @property
    def conditions(self) -> list[str]:
        names = {effect.label for effect in self.active_effects if effect.condition}
        names.update(name for effect in self.effects for name in effect.includes)
        return sorted(names | {"prone"} if "unconscious" in names else names)

    def effects_in_force(self, rules: RuleSet) -> list[Effect]:
        active_effects = self.active_effects
        return in_force(active_effects, rules.game) if active_effects else []

    def has_used_action(self, round_number: int) -> bool:
        """Return whether it has attacked or used an action in that round, on a turn of its own side."""
        return 0 < round_number == self.used_action

    def count_of(self, label: str) -> int:
        """Return what its effect with this label has counted, or 0."""
        return next((effect.count for effect in self.effects if effect.label == label), 0)

    def is_helpless(self, rules: RuleSet) -> bool:
        """Return whether a condition makes it count as down, as sleep does under B/X."""
        return bool(self.effects) and any(effect.helpless for effect in self.effects_in_force(rules))

    def has(self, condition: str, rules: RuleSet) -> bool:
        return any(effect.condition and effect.label == condition for effect in self.effects_in_force(rules))


def flat_footed(who: Combatant, rules: RuleSet, round_number: int) -> str:
    """Return the reason why the combatant is flat-footed, or "" if it is not."""
    override = who.creature.overrides.flat_footed
    if not rules.flat_footed or who.state == "dead" or override is False:
        return ""
    if override:
        return "GM's call"
    for effect in who.effects_in_force(rules):
        if effect.flat_footed:
            return effect.label
    if who.surprised:
        return "surprised"
    return "hasn't acted" if round_number == 1 and not who.begun else ""


def unnumbered(name: str) -> str:
    """Return a name without the number that the GM typed at its end."""
    return re.sub(r" \d+$", "", name)
