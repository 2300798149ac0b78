"""Healing and temporary hit points."""

from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.events import dice_sum
from flatfoot.fight.rolls import RollRequest
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.dice import Dice
from flatfoot.rules.hit_points import hp, max_hp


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
        arithmetic, amount = roll_amount(draft, self.amount, None, "temporary hit points")
        for who in self.who:
            target = draft[who]
            if target.state == "dead":
                draft.say("past temp", who=target.name)
                continue
            draft.say("temp", who=target.name, sum=arithmetic, temp=amount, points="point" if amount == 1 else "points")
            if target.temp:
                draft.add("note", text=f"they do not stack, so it has {max(target.temp, amount)}")
            draft.change(who, temp=max(target.temp, amount))
        return f"temporary hit points for {draft.names(self.who)}"


def heal(
    draft: FightDraft, ids: tuple[int, ...], dice: Dice, *, exact: bool = False, roller: int | None = None
) -> None:
    """Rolls once for all. Any healing gives the dying at least 1."""
    arithmetic, amount = roll_amount(draft, dice, roller, "healing", exact=exact)
    divided = not exact and system_of(draft.rules).scale > 1
    any_healing = dice.highest > 0 if divided else amount > 0
    for who in ids:
        target = draft[who]
        if target.state == "dead":
            draft.say("past healing", who=target.name)
            continue
        draft.say("healed", who=target.name, sum=arithmetic, amount=amount)
        gain = max(amount, 1) if any_healing and not target.up else amount
        if gain:
            most = max_hp(target, draft.rules)
            lost = target.lost if most is None else most - (hp(target, draft.rules) or 0)
            restore_hit_points(draft, target, max(0, lost - gain))


def roll_amount(
    draft: FightDraft, dice: Dice, roller: int | None, what: str, *, exact: bool = False
) -> tuple[str, int]:
    """The arithmetic and the amount, in the hit points of the rules in force."""
    system = system_of(draft.rules)
    if not exact and (scaled := system.healing(dice)) != dice:
        average = f"{dice} (average {dice.average})" if dice.groups else dice
        return f"{average} ÷ {system.scale} = ", max(0, scaled.modifier)
    if not dice.groups:
        return "", max(0, dice.modifier)
    who = None if roller is None else draft[roller]
    roll = draft.dice.roll(RollRequest("healing", who, f"{who.name + ': ' if who else ''}{dice} {what}", dice))
    return dice_sum(dice, roll), max(0, roll.value(dice))


def restore_hit_points(draft: FightDraft, target: Combatant, lost: int) -> None:
    healed = draft.change(target.id, lost=lost, state="up", successes=0, failures=0)
    if (left := hp(healed, draft.rules)) is None:
        draft.add("took", lost=lost)
    else:
        draft.add("hp", before=hp(target, draft.rules), after=left)
    if not target.up:
        draft.add("up")
