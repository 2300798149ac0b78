"""Healing and temporary hit points."""

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.events import DiceSum
from flatfoot.fight.features.interpreter import play
from flatfoot.fight.rolls import RollRequest
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.dice import Dice
from flatfoot.rules.features.outcomes import ScaleAmount
from flatfoot.rules.features.rule import When
from flatfoot.rules.hit_points import hp, missing_hp
from flatfoot.rules.moments.modifiers import modifiers_at
from flatfoot.rules.moments.moment import Moment


class Heal(Command, frozen=True):
    who: tuple[int, ...]
    amount: Dice
    exact: bool = False  # in the hit points of the rules in force, not the book's

    def apply(self, draft: FightDraft) -> str:
        heal(draft, self.who, self.amount, exact=self.exact)
        return f"healing {draft.names(self.who)}"


class GiveTempHp(Command, frozen=True):
    who: tuple[int, ...]
    amount: Dice

    def apply(self, draft: FightDraft) -> str:
        self.give(draft)
        return f"temporary hit points for {draft.names(self.who)}"

    def give(self, draft: FightDraft, roller: int | None = None, entry: str = "", *, exact: bool = False) -> None:
        roll, amount = roll_amount(draft, self.amount, roller, 0, "temporary hit points", exact=exact)
        for who in self.who:
            target = draft[who]
            if target.state == "dead":
                draft.log(events.TooLateToHeal(who, temporary=True))
                continue
            if is_prevented(draft, target, "given-temp"):
                continue
            draft.log(events.TempGained(who, amount, roll))
            if target.temp:
                draft.log(events.TempDidNotStack(max(target.temp, amount)))
            if amount > target.temp:
                draft.change(who, temp=amount, temp_from=entry)


def heal(
    draft: FightDraft,
    ids: tuple[int, ...],
    dice: Dice,
    *,
    exact: bool = False,
    roller: int | None = None,
    about: int = 0,
    by_spell: bool = False,
) -> None:
    """Heal these combatants, with one roll for all. Any healing gives the dying at least 1."""
    roll, amount = roll_amount(draft, dice, roller, about, "healing", exact=exact)
    divided = not exact and system_of(draft.rules).scale > 1
    means = frozenset(["spell"] if by_spell else [])
    any_healing = dice.highest > 0 if divided else amount > 0
    for who in ids:
        target = draft[who]
        if target.state == "dead":
            draft.log(events.TooLateToHeal(who))
            continue
        if is_prevented(draft, target, "healed"):
            continue
        moment = Moment("healed", target, draft.combatants.get(roller or 0), means, amount=amount)
        modifiers = modifiers_at(draft.fight, moment)
        is_maximized = "maximum" in modifiers.scales and dice.groups and not divided
        gain = modifiers.scaled(dice.highest if is_maximized else amount)
        draft.log(events.Healed(who, gain, roll))
        gain = max(gain, 1) if any_healing and not target.up else gain
        if gain:
            restore_hit_points(draft, target, max(0, missing_hp(target, draft.rules) - gain))
            play(draft, moment)


def is_prevented(draft: FightDraft, target: Combatant, when: When) -> bool:
    """Return whether a rule keeps it from regaining hit points or gaining temporary ones, and log that."""
    modifiers = modifiers_at(draft.fight, Moment(when, target))
    if name := next((name for name, scale in modifiers.named(ScaleAmount) if scale.to == "none"), ""):
        draft.log(events.HealingPrevented(target.id, name))
        return True
    return False


def roll_amount(
    draft: FightDraft, dice: Dice, roller: int | None, about: int, what: str, *, exact: bool = False
) -> tuple[DiceSum | None, int]:
    """Return the dice for the log and the amount, in the hit points of the rules in force."""
    system = system_of(draft.rules)
    who = None if roller is None else draft[roller]
    request = RollRequest("healing", who, f"{who.name + ': ' if who else ''}{dice} {what}", dice, about=about)
    if not dice.groups:
        dice = Dice((), draft.dice.stated(replace(request, prompt=what.capitalize()), dice.modifier))
    if not exact and (scaled := system.healing(dice)) != dice:
        return DiceSum(str(dice), scale=system.scale), max(0, scaled.modifier)
    if not dice.groups:
        return None, max(0, dice.modifier)
    roll = draft.dice.roll(request)
    return roll.for_log(dice), max(0, roll.value(dice))


def restore_hit_points(draft: FightDraft, target: Combatant, lost: int) -> None:
    healed = draft.change(target.id, lost=lost, state="up", successes=0, failures=0)
    if (left := hp(healed, draft.rules)) is None:
        draft.log(events.DamageCounted(lost))
    else:
        draft.log(events.HitPointsChanged(hp(target, draft.rules), left))
    if not target.up:
        draft.log(events.BackUp())
