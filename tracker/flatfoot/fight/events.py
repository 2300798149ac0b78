"""What can happen in a step, as data. `views/log_wording.py` turns these into the lines of the log.

The fields `who`, `by` and `other` hold a combatant's id, and `whom` holds several. An event that names nobody goes on
with the one before. Events are stored by class name and position, so a stored class only gains fields at its end.
"""

from functools import cache
from typing import Literal

from msgspec import Struct


class DiceSum(Struct, frozen=True, array_like=True, omit_defaults=True, tag=True, tag_field="event"):
    """Dice such as "2d8+2" and what they showed. With no faces they were not rolled."""

    dice: str
    faces: tuple[int, ...] = ()  # or their sum alone
    scale: int = 1  # what their average was divided by


class D20Roll(Struct, frozen=True, array_like=True, omit_defaults=True, tag=True, tag_field="event"):
    """A d20 and what was added to it. With no faces, the table called the total."""

    total: int
    face: int | None = None  # the one that counts
    faces: tuple[int, ...] = ()
    modifier: int = 0
    bonus_dice: str = ""
    bonus: int = 0  # what those showed


class Event(Struct, frozen=True, array_like=True, omit_defaults=True, tag=True, tag_field="event"):
    """One thing that happened."""

    def combatants(self) -> list[int]:
        """Return the ids that it names."""
        ids: list[int] = []
        for name in _id_fields(type(self)):
            value = getattr(self, name)
            if isinstance(value, tuple):
                ids += value[:MOST_NAMED]
            elif value is not None:
                ids.append(value)
        return ids


MOST_NAMED = 9  # of one event's `whom`; the rest are only counted


@cache
def _id_fields(kind: type[Event]) -> tuple[str, ...]:
    return tuple(name for name in kind.__struct_fields__ if name in ("who", "by", "other", "whom"))


# Rules


class RulesChosen(Event, frozen=True):
    name: str


class RulesUnchanged(Event, frozen=True):
    pass


class RuleChanged(Event, frozen=True):
    key: str
    value: str
    idle: bool = False  # it has no effect under the other rules


class HitPointsRescaled(Event, frozen=True):
    whom: tuple[int, ...]
    before: tuple[str, ...]
    after: tuple[str, ...]
    more: int = 0  # those who are not named


# Who is in the fight


class Mentioned(Event, frozen=True):
    """Opens a line about this combatant, for the events that follow."""

    who: int


class Joined(Event, frozen=True):
    whom: tuple[int, ...]
    party: bool = False


class Left(Event, frozen=True):
    whom: tuple[int, ...]


class WentAway(Event, frozen=True):
    who: int
    away: str  # empty when it comes back


class Renamed(Event, frozen=True):
    who: int
    old: str


class FactsChanged(Event, frozen=True):
    facts: tuple[tuple[str, str], ...]  # empty for a whole new stat block


class ConcealmentChanged(Event, frozen=True):
    whom: tuple[int, ...]
    concealed: bool
    old_names: str = ""


class ChangedSides(Event, frozen=True):
    who: int
    friendly: bool
    again: bool = False


class HitPointsRolled(Event, frozen=True):
    who: int
    total: int
    roll: DiceSum | None


class WaveArrived(Event, frozen=True):
    label: str


class WaveSentBack(Event, frozen=True):
    label: str
    round: int


class WaveDelayed(Event, frozen=True):
    label: str


# Initiative and turns


class InitiativeSet(Event, frozen=True):
    whom: tuple[int, ...]
    total: int | None
    roll: D20Roll | DiceSum | None = None
    side: bool | None = None  # under side initiative, whether it is the party's


class SidesTied(Event, frozen=True):
    pass


class MovedInOrder(Event, frozen=True):
    who: int
    other: int
    after: bool


class Surprised(Event, frozen=True):
    whom: tuple[int, ...]


class RoundBegan(Event, frozen=True):
    round: int


class TurnBegan(Event, frozen=True):
    who: int


class ExtraTurnBegan(Event, frozen=True):
    who: int
    number: int  # 1 is its second turn of the round


class TurnsSpentInVolley(Event, frozen=True):
    whom: tuple[int, ...]


class SideBegan(Event, frozen=True):
    friendly: bool


class FallenStillStrike(Event, frozen=True):
    whom: tuple[int, ...]


class TurnLost(Event, frozen=True):
    who: int


class TurnDelayed(Event, frozen=True):
    who: int


class TurnGivenBack(Event, frozen=True):
    who: int
    round: int


# Actions


class ActionUsed(Event, frozen=True):
    who: int
    action: str


class FormTaken(Event, frozen=True):
    who: int
    shape: str
    temp: int = 0


class FormLeft(Event, frozen=True):
    who: int
    shape: str


class Summoned(Event, frozen=True):
    who: int  # the owner
    spell: str = ""


class TooManyTargets(Event, frozen=True):
    who: int
    action: str
    most: int


class Foiled(Event, frozen=True):
    """A ward has made an attack or a spell on its bearer come to nothing."""

    who: int
    ward: str


class SpellLost(Event, frozen=True):
    """An effect on its caster has kept a spell from working, now or at all."""

    who: int
    spell: str
    rule: str
    delayed: bool


class DoneThoughForbidden(Event, frozen=True):
    who: int
    rule: str
    what: str


class SavedAlready(Event, frozen=True):
    who: int
    label: str


class ReachedAlready(Event, frozen=True):
    who: int
    label: str


class ContestRolled(Event, frozen=True):
    who: int
    check: str


class DecoyRolled(Event, frozen=True):
    label: str
    dice: str
    faces: tuple[int, ...]
    turned: bool


class DecoyDestroyed(Event, frozen=True):
    left: int


class SpellCheckBegan(Event, frozen=True):
    who: int
    spell: str


class SpellCheckSettled(Event, frozen=True):
    passed: bool


class SpellCountered(Event, frozen=True):
    who: int
    spell: str


class PoolRolled(Event, frozen=True):
    amount: int
    roll: DiceSum | None = None


class SlotUsed(Event, frozen=True):
    """A spell was cast above its own level."""

    who: int
    action: str
    level: int


class Unaffected(Event, frozen=True):
    who: int
    action: str


class YoursQuoted(Event, frozen=True):
    """Sentences of an entry that was used, which are the GM's to apply."""

    action: str
    text: str
    more: int = 0  # sentences that did not fit


class UsedWithNoneLeft(Event, frozen=True):
    who: int
    action: str


class AttackHeldBack(Event, frozen=True):
    who: int
    action: str


class EntryLeftOut(Event, frozen=True):
    who: int
    action: str
    reason: str


class UseRegained(Event, frozen=True):
    who: int
    action: str


class ExtraPaid(Event, frozen=True):
    """A feature or a smite that was ticked for a hit."""

    name: str
    slot: int = 0


class UsesLeftSet(Event, frozen=True):
    who: int
    name: str
    left: int
    most: int


class RechargeRolled(Event, frozen=True):
    who: int
    action: str
    face: int
    recharged: bool


class AreaEffectBegan(Event, frozen=True):
    name: str


class VolleyEnded(Event, frozen=True):
    who: int
    attackers: int
    hits: int
    not_needed: int = 0


class FreeRollMade(Event, frozen=True):
    total: int
    roll: DiceSum | None
    label: str = ""


# Attacks and saves


class Attacked(Event, frozen=True):
    who: int
    by: int | None
    number: int  # which of its step's attacks
    action: str = ""
    flags: tuple[str, ...] = ()
    names_attacker: bool = True
    first_target: int | None = None  # whom the command named, if an amendment chose another


class AttackRolled(Event, frozen=True):
    roll: D20Roll
    defense_name: str
    defense: str


class AttackHit(Event, frozen=True):
    critical: bool = False


class AttackMissed(Event, frozen=True):
    pass


class SaveBegan(Event, frozen=True):
    who: int
    ability: str
    holds: str = ""  # the spell that it concentrates on
    ends: str = ""  # the effect that it would end


class SaveNotAllowed(Event, frozen=True):
    pass


class SaveRolled(Event, frozen=True):
    roll: D20Roll
    target: int


class SaveSettled(Event, frozen=True):
    passed: bool


class SavedByRule(Event, frozen=True):
    rule: str


class DeathSaveMade(Event, frozen=True):
    who: int
    roll: D20Roll | None = None


class MoraleChecked(Event, frozen=True):
    whom: tuple[int, ...]


class MoraleRolled(Event, frozen=True):
    total: int
    roll: DiceSum | None
    scores: str


class MoraleHeld(Event, frozen=True):
    pass


class MoraleBroke(Event, frozen=True):
    whom: tuple[int, ...]
    away: str


class RiderAnswered(Event, frozen=True):
    """What follows is a part of an earlier hit. It has no words of its own."""


class QuestionLapsed(Event, frozen=True):
    who: int
    kind: str
    label: str


class QuestionDismissed(Event, frozen=True):
    who: int
    kind: str


# Damage


class DamageRolled(Event, frozen=True):
    amount: int
    type: str
    roll: DiceSum | None = None
    maximized: int = 0
    factor: int = 1


class AboveMaximum(Event, frozen=True):
    most: int


class NoDamageListed(Event, frozen=True):
    pass


class NoDamageTaken(Event, frozen=True):
    pass


class DamageAdjusted(Event, frozen=True):
    amount: int
    by_armor: str = ""
    halved: bool = False


class ArmorStopped(Event, frozen=True):
    label: str
    stopped: int
    roll: DiceSum | None = None


class DamageReduced(Event, frozen=True):
    amount: int


class DamageResisted(Event, frozen=True):
    type: str
    responses: tuple[str, ...]
    amount: int


class DamageDivided(Event, frozen=True):
    damage: int
    divisor: int
    lost: int
    type: str = ""


class DamageDeferred(Event, frozen=True):
    amount: int


class DeferredDamageTaken(Event, frozen=True):
    who: int


class EffectActed(Event, frozen=True):
    """An effect or a rider deals its damage."""

    who: int
    label: str


# Hit points


class NothingLost(Event, frozen=True):
    already_dead: bool = False


class TempAbsorbed(Event, frozen=True):
    before: int
    after: int


class HitPointsChanged(Event, frozen=True):
    before: int | None
    after: int


class DamageCounted(Event, frozen=True):
    """The damage so far of a combatant whose hit points nobody gave."""

    lost: int


class MaximumDrained(Event, frozen=True):
    amount: int
    before: int | None = None
    after: int | None = None


class LifeStateChanged(Event, frozen=True):
    state: str


class AlreadyDown(Event, frozen=True):
    state: str


class BackUp(Event, frozen=True):
    pass


class DeathSavesCounted(Event, frozen=True):
    successes: int
    failures: int


class Healed(Event, frozen=True):
    who: int
    amount: int
    roll: DiceSum | None = None


class RuleApplied(Event, frozen=True):
    """Names the traits behind what the line says."""

    reasons: str


class ChainStopped(Event, frozen=True):
    """A rule was not played, because too many had set each other off."""

    who: int
    rule: str
    depth: int


class BecameTwo(Event, frozen=True):
    who: int
    other: int
    hp: int


class HeadsChanged(Event, frozen=True):
    who: int
    change: int
    heads: int


class WeaponCorroded(Event, frozen=True):
    penalty: int
    roll: str
    destroyed: bool = False


class TableRolled(Event, frozen=True):
    who: int
    rule: str
    die: str
    face: int


class ScoreDrained(Event, frozen=True):
    ability: str
    amount: int
    left: int | None = None


class KeptAlive(Event, frozen=True):
    trait: str
    hp: int


class HealingPrevented(Event, frozen=True):
    who: int
    trait: str


class NearnessSet(Event, frozen=True):
    who: int
    whom: tuple[int, ...]
    near: bool


class SettingChanged(Event, frozen=True):
    setting: str
    on: bool


class HealedBy(Event, frozen=True):
    label: str


class TooLateToHeal(Event, frozen=True):
    who: int
    temporary: bool = False


class TempGained(Event, frozen=True):
    who: int
    amount: int
    roll: DiceSum | None = None


class TempDidNotStack(Event, frozen=True):
    has: int


class HitDiceLeft(Event, frozen=True):
    count: int  # below 0 if there was none to spend


# Armor wear


class ArmorMarked(Event, frozen=True):
    armor: str
    marks: int
    limit: int
    cause: Literal["full", "hit", "turned", "hand"]


class ArmorStepLost(Event, frozen=True):
    who: int
    armor: str
    state: str


class ArmorStepRegained(Event, frozen=True):
    armor: str
    state: str


class ArmorRepaired(Event, frozen=True):
    who: int
    armor: str
    price: float = 0


class NothingToRepair(Event, frozen=True):
    who: int


class AlreadyArmored(Event, frozen=True):
    who: int
    armor: str


# Effects


class EffectGained(Event, frozen=True):
    who: int
    label: str
    duration: str = ""


class TooLarge(Event, frozen=True):
    who: int
    label: str


class EscapeTried(Event, frozen=True):
    who: int


class EscapeSettled(Event, frozen=True):
    passed: bool


class OngoingDamageStopped(Event, frozen=True):
    who: int
    label: str


class MarginUnknown(Event, frozen=True):
    """A save was called as failed, with no total, and failing by this margin would bring more."""

    who: int
    label: str
    margin: int = 5


class RestSpoiled(Event, frozen=True):
    who: int
    label: str


class NeedUnmet(Event, frozen=True):
    """An entry goes ahead, though its target is not what it needs."""

    action: str
    needs: str


class TimePassed(Event, frozen=True):
    time: str


class ImmuneToEffect(Event, frozen=True):
    who: int
    label: str


class EffectEnded(Event, frozen=True):
    who: int
    label: str


class StaysProne(Event, frozen=True):
    who: int


class RiderQuoted(Event, frozen=True):
    text: str


class ConcentrationBegan(Event, frozen=True):
    who: int
    label: str


class ConcentrationEnded(Event, frozen=True):
    who: int
    label: str


# Between fights


class EncounterBegan(Event, frozen=True):
    name: str
    notes: str = ""


class FightParked(Event, frozen=True):
    title: str


class FightResumed(Event, frozen=True):
    title: str
    round: int


class FightEnded(Event, frozen=True):
    rounds: int


class Tallied(Event, frozen=True):
    who: int | None  # None for the enemies together
    dealt: int
    taken: int
    crits: int
    marks: int
    steps: int


class StillDying(Event, frozen=True):
    who: int
    successes: int
    failures: int


class XpEarned(Event, frozen=True):
    xp: int
    each: int | None = None
    retainers_each: int | None = None


class Rested(Event, frozen=True):
    long: bool


class EnemiesRested(Event, frozen=True):
    whom: tuple[int, ...]
    long: bool


class SampleOpened(Event, frozen=True):
    pass


# The journal


class StepRevised(Event, frozen=True):
    title: str
    how: Literal["changed", "dropped", "amended"]
    detail: str = ""
    differences: tuple[str, ...] = ()


class StepLeftOut(Event, frozen=True):
    title: str
    reason: str = ""  # empty if the GM dropped it


class CampaignRescued(Event, frozen=True):
    pass


class EntryUnreadable(Event, frozen=True):
    pass


class Format1Line(Event, frozen=True):
    """A line of the log as format 1 stored it, already worded."""

    spans: tuple[tuple[str, str], ...]
