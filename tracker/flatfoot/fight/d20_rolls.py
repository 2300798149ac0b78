"""One d20 roll with a bonus, whether the program rolls it or the table calls its face, total or result."""

from msgspec import Struct

from flatfoot.fight.draft import FightDraft
from flatfoot.fight.rolls import DiceSource, Roll, RollRequest, confirmed
from flatfoot.phrases import signed
from flatfoot.rules.combat.attack_roll import d20
from flatfoot.rules.combat.save_modifiers import D20Check
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.dice import Dice

ADVANTAGE_WORDS = {1: " with advantage", 0: "", -1: " with disadvantage"}
SAVED = ("Saved", "Failed")


class D20Result(Struct, frozen=True):
    face: int | None
    total: int | None
    passed: bool | None
    text: str  # its arithmetic


def roll_d20(dice: DiceSource, ask: RollRequest, bonus: Dice, called: Roll | None) -> D20Result:
    roll = confirmed(dice, ask, called) if called else dice.roll(ask)
    if roll.shown is None:
        return D20Result(None, roll.total, roll.passed, "" if roll.total is None else str(roll.total))
    if roll.total is not None:
        return D20Result(roll.shown, roll.total, roll.passed, str(roll.total))
    total = roll.shown + bonus.modifier
    text = f"d20 ({', '.join(map(str, roll.faces or (roll.shown,)))})"
    if len(roll.faces) > 1:
        text += f" keeps {roll.shown}"
    if bonus.groups:
        extra = Dice(bonus.groups)
        more = dice.roll(RollRequest("bonus", ask.roller, f"Roll {extra} from effects", extra, ("total",))).value(extra)
        total += more
        text += f"{signed(more)} ({extra})"
    return D20Result(roll.shown, total, roll.passed, f"{text}{signed(bonus.modifier)} = {total}")


def check_request(
    who: Combatant, purpose: str, what: str, check: D20Check, verdicts: tuple[str, ...] = ()
) -> RollRequest:
    prompt = f"{who.name}: {what}{ADVANTAGE_WORDS[check.advantage]}"
    return RollRequest(purpose, who, prompt, d20(check.advantage), verdicts=verdicts)


def make_save(draft: FightDraft, who: Combatant, what: str, check: D20Check, called: Roll | None) -> bool:
    """Makes a saving throw, and starts a line of the log with it."""
    draft.say("about", who=who.name, what=what)
    if check.fails and (called is None or called.passed is None):
        draft.add("note", text="no roll is allowed")
        return False
    ask = check_request(who, "save", f"{what} against {check.target}", check, SAVED)
    rolled = roll_d20(draft.dice, ask, check.bonus, called)
    if rolled.text:
        draft.add("check", roll=rolled.text, target=check.target)
    if rolled.passed is not None:
        return rolled.passed
    return (rolled.total or 0) >= check.target
