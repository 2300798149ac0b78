"""One d20 roll with a bonus, whether the program rolls it or the table calls its face, total or result."""

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.events import D20Roll
from flatfoot.fight.rolls import Roll, RollRequest
from flatfoot.fight.step_dice import StepDice
from flatfoot.phrases import listed
from flatfoot.rules.combat.attack_roll import AttackRoll, d20
from flatfoot.rules.combat.save_modifiers import SAVE_NAMES, D20Check
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.dice import Dice, parse_dice
from flatfoot.rules.features.outcomes import RollBonus

_ADVANTAGE_WORDS = {1: " with advantage", 0: "", -1: " with disadvantage"}
SAVED = ("Saved", "Failed")


class D20Result(Struct, frozen=True):
    roll: D20Roll | None  # None if the table only said how it went
    passed: bool | None = None  # if the table said so

    @property
    def face(self) -> int | None:
        return self.roll.face if self.roll else None

    @property
    def total(self) -> int | None:
        return self.roll.total if self.roll else None


def roll_d20(dice: StepDice, request: RollRequest, bonus: Dice, called: Roll | None) -> D20Result:
    roll = dice.roll(replace(request, bonus=bonus), called)
    if roll.total is not None:
        return D20Result(D20Roll(roll.total, roll.shown), roll.passed)
    if roll.shown is None:
        return D20Result(None, roll.passed)
    used, extra, more = dice.used[-1], Dice(bonus.groups), 0
    if extra.groups:
        more_dice = RollRequest("bonus", request.roller, _extra_prompt(request, extra), extra, ("total",))
        more = dice.roll(replace(more_dice, modifiers=request.modifiers)).value(extra)
        dice.used.pop()  # it is corrected as a part of the total
    used.value = total = roll.shown + bonus.modifier + more
    faces = roll.faces or (roll.shown,)
    return D20Result(
        D20Roll(total, roll.shown, faces, bonus.modifier, str(extra) if extra.groups else "", more), roll.passed
    )


def _extra_prompt(request: RollRequest, extra: Dice) -> str:
    names = dict.fromkeys(name for name, bonus in request.modifiers.named(RollBonus) if parse_dice(bonus.dice).groups)
    asked = f"{request.roller.name}: roll" if request.roller else "Roll"
    return f"{asked} {extra} for {listed(list(names)) if names else 'effects'}"


def advantage_words(roll: AttackRoll | D20Check) -> str:
    """Return how a prompt says that the roll has advantage or disadvantage, and which traits bear on it."""
    return _ADVANTAGE_WORDS[roll.advantage] + (f" ({roll.reasons})" if roll.reasons else "")


def check_request(
    who: Combatant, purpose: str, what: str, check: D20Check, verdicts: tuple[str, ...] = ()
) -> RollRequest:
    prompt = f"{who.name}: {what}{advantage_words(check)}"
    return RollRequest(purpose, who, prompt, d20(check.advantage), verdicts=verdicts, modifiers=check.modifiers)


def make_save(draft: FightDraft, save: events.SaveBegan, check: D20Check, called: Roll | None, entry: str = "") -> bool:
    """Make a saving throw, start a line of the log with it, and return whether it passes. `entry` forces it."""
    draft.log(save)
    if check.fails and (called is None or called.passed is None):
        draft.log(events.SaveNotAllowed())
        return False
    if check.passes and (called is None or called.passed is None):
        draft.log(events.RuleApplied(check.reasons))
        return True
    what = title = f"{SAVE_NAMES[save.ability]} save"
    if save.holds or save.ends:
        what += f" to hold {save.holds}" if save.holds else f" to end {save.ends}"
    cause = f" ({entry})" if entry and what == title else ""
    request = check_request(draft[save.who], "save", f"{what} against {check.target}{cause}", check, SAVED)
    result = roll_d20(draft.dice, replace(request, title=title), check.bonus, called)
    if result.roll:
        draft.log(events.SaveRolled(result.roll, check.target))
    if result.roll and check.reasons:
        draft.log(events.RuleApplied(check.reasons))
    passed = (result.total or 0) >= check.target if result.passed is None else result.passed
    draft.dice.used[-1].passed = passed
    return passed
