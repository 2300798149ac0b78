"""Marks, steps and repairs, by a blow or by the GM's hand."""

from typing import Literal

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.rules.armor.wear import Wear, after_steps, marked, wear_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.refusal import Refusal


class MarkArmor(Command, frozen=True):
    """Adds marks one at a time, or takes them off."""

    who: int
    marks: int = 1

    def apply(self, draft: FightDraft) -> str:
        old = new = draft[self.who]
        if self.marks >= 0:
            _needs_armor(old, wear_of(old, draft.rules))
        for _ in range(self.marks):
            new = marked(new, draft.rules)
        for _ in range(-self.marks):
            wear = wear_of(new, draft.rules)
            if wear.marks or wear.steps:
                new = _unmarked(new, wear)
            elif new is old:
                raise Refusal(f"{old.name}'s armor has no marks.")
        draft.log(events.Mentioned(old.id))
        wear = wear_of(draft.put(new), draft.rules)
        if new.steps > old.steps:
            _say_step(draft, new)
        elif new.steps < old.steps:
            state = after_steps(wear, wear.steps, draft.rules) if wear.steps else "whole"
            draft.log(events.ArmorStepRegained(wear.armor.name, state))
        if wear.left or new.steps > old.steps:
            draft.log(events.ArmorMarked(wear.armor.name, wear.marks if wear.left else wear.limit, wear.limit, "hand"))
        return f"wear on {old.name}"


class Degrade(Command, frozen=True):
    who: int

    def apply(self, draft: FightDraft) -> str:
        old = draft[self.who]
        _needs_armor(old, wear_of(old, draft.rules))
        _say_step(draft, draft.change(old.id, steps=old.steps + 1))
        return f"a step of wear on {old.name}"


class Repair(Command, frozen=True):
    who: tuple[int, ...]

    def apply(self, draft: FightDraft) -> str:
        for who in self.who:
            wear = wear_of(draft[who], draft.rules)
            draft.change(who, marks=0, steps=0)
            if wear.marks or wear.steps:
                draft.log(events.ArmorRepaired(who, wear.armor.name, wear.repair_price))
            else:
                draft.log(events.NothingToRepair(who))
        return f"repair for {draft.names(self.who)}"


def mark_armor(draft: FightDraft, who: int, *, crit: bool, missed: bool = False) -> None:
    """Put a blow's mark on the armor, under any trigger. `missed` is for a miss that the armor turned."""
    old = draft[who]
    new = draft.put(marked(old, draft.rules, crit=crit))
    draft.count(who, marks=1, steps=new.steps - old.steps)
    wear = wear_of(new, draft.rules)
    stepped, costs_step = new.steps != old.steps, crit and draft.rules.wear_crit
    if (wear.left or stepped) and not costs_step:
        cause: Literal["full", "hit"] = "full" if draft.rules.wear_trigger == "full" else "hit"
        marks = wear.limit if stepped else wear.marks
        draft.log(events.ArmorMarked(wear.armor.name, marks, wear.limit, "turned" if missed else cause))
    if stepped:
        _say_step(draft, new)


def corrode_armor(draft: FightDraft, who: int, steps: int, *, metal_only: bool) -> None:
    """Take steps off worn armor that is not magical, even with wear off."""
    old = draft[who]
    wear, worn = wear_of(old, draft.rules), draft.rules.game.armor(old.creature)
    if worn and wear.left and not old.creature.armor_magic and (worn.metal or not metal_only):
        lost = min(steps, wear.most - wear.steps)
        draft.count(who, steps=lost)
        _say_step(draft, draft.change(who, steps=wear.steps + lost))


def _unmarked(who: Combatant, wear: Wear) -> Combatant:
    """Return the combatant with one mark less. If there is none, its last step of wear is taken back."""
    if wear.marks and wear.left:
        return replace(who, steps=wear.steps, marks=min(wear.marks, wear.limit) - 1)
    return replace(who, steps=wear.steps - 1, marks=wear.limit - 1)


def _say_step(draft: FightDraft, who: Combatant) -> None:
    wear = wear_of(who, draft.rules)
    draft.log(events.ArmorStepLost(who.id, wear.armor.name, after_steps(wear, wear.steps, draft.rules)))


def _needs_armor(who: Combatant, wear: Wear) -> None:
    if wear.left:
        return
    if not wear.armor.name:
        raise Refusal(f"{who.name} has no armor.")
    raise Refusal(f"{who.name}'s {wear.armor.name} {'is broken' if wear.broken else 'never wears'}.")
