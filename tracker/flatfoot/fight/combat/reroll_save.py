"""A failed save that a feature such as Indomitable lets the saver roll again, or an effect add a die to."""

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.d20_rolls import make_save
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.limited_uses import is_ready, spend_action, uses_left_text
from flatfoot.fight.rolls import RollRequest
from flatfoot.rules.combat.save_modifiers import D20Check
from flatfoot.rules.moments.modifiers import Modifiers, choices_at
from flatfoot.rules.moments.moment import Moment

REROLL = "reroll"  # the purpose of the question


def passes_on_reroll(draft: FightDraft, opening: events.SaveBegan, save: Moment, check: D20Check) -> bool:
    """Ask whether the saver rolls again, and return whether that passes. With no table to ask, nothing is spent."""
    who = draft[save.who.id]
    for choice in () if check.fails else choices_at(draft.fight, replace(save, when="save-failed")):
        entry, modifiers = choice.held.entry, Modifiers((choice,))
        if choice.me.id != who.id or not entry or not modifiers.verdict("reroll") or not is_ready(who, entry):
            continue
        left = uses_left_text(who, entry)
        prompt = f"{who.name} fails. Roll again with {entry.name}" + (f" ({left} left)?" if left else "?")
        if draft.dice.roll(RollRequest(REROLL, None, prompt, None, (), ("Roll again", "Fail"), about=who.id)).passed:
            spend_action(draft, who.id, entry)
            draft.log(events.RuleApplied(f"{entry.name}: rolled again"))
            return make_save(draft, opening, replace(check, bonus=check.bonus.plus(modifiers.bonus)), None)
    return False


def add_dice_to_save(draft: FightDraft, save: Moment, short_by: int) -> tuple[int, Modifiers]:
    """Offer the die of each effect that could still turn a failed save. Return their sum, and the rules to pay for."""
    who, total, used = save.who, 0, Modifiers()
    for choice in choices_at(draft.fight, replace(save, when="save-failed")):
        dice, name = Modifiers((choice,)).bonus, choice.held.name
        if choice.me.id != who.id or not choice.held.effect or not 0 < short_by - total <= dice.highest:
            continue
        prompt = f"{who.name} fails by {short_by - total}. Add {dice} from {name}?"
        if (
            draft.dice.roll(RollRequest("verdict", None, prompt, None, (), ("Add it", "Fail"), about=who.id)).passed
            is False
        ):
            continue
        added = draft.dice.roll(RollRequest("added die", who, f"{name}: roll {dice}", dice, about=who.id)).value(dice)
        draft.log(events.RuleApplied(f"{name}: {added:+}"))
        total, used = total + added, used + Modifiers((choice,))
    return total, used
