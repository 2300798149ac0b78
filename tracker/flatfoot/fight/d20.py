"""One d20 roll with a bonus, whether the program rolls it or the table calls its face, total or result."""

from msgspec import Struct

from flatfoot.fight.rolls import Ask, DiceSource, Roll, confirmed
from flatfoot.fight.scene import Scene
from flatfoot.fight.wording import signed
from flatfoot.rules.aim import d20
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.dice import Dice
from flatfoot.rules.saves import Check

LEANS = {1: " with advantage", 0: "", -1: " with disadvantage"}
SAVED = ("Saved", "Failed")


class Rolled(Struct, frozen=True):
    face: int | None
    total: int | None
    passed: bool | None
    text: str  # its arithmetic


def roll_d20(dice: DiceSource, ask: Ask, bonus: Dice, called: Roll | None) -> Rolled:
    roll = confirmed(dice, ask, called) if called else dice.roll(ask)
    if roll.shown is None:
        return Rolled(None, roll.total, roll.passed, "" if roll.total is None else str(roll.total))
    if roll.total is not None:
        return Rolled(roll.shown, roll.total, roll.passed, str(roll.total))
    total = roll.shown + bonus.modifier
    text = f"d20 ({', '.join(map(str, roll.faces or (roll.shown,)))})"
    if len(roll.faces) > 1:
        text += f" keeps {roll.shown}"
    if bonus.groups:
        extra = Dice(bonus.groups)
        more = dice.roll(Ask("bonus", ask.roller, f"Roll {extra} from effects", extra, ("total",))).value(extra)
        total += more
        text += f"{signed(more)} ({extra})"
    return Rolled(roll.shown, total, roll.passed, f"{text}{signed(bonus.modifier)} = {total}")


def check_ask(who: Combatant, purpose: str, what: str, check: Check, verdicts: tuple[str, ...] = ()) -> Ask:
    prompt = f"{who.name}: {what}{LEANS[check.lean]}"
    return Ask(purpose, who, prompt, d20(check.lean), verdicts=verdicts)


def passes(scene: Scene, who: Combatant, what: str, check: Check, called: Roll | None) -> bool:
    """Makes a saving throw, and starts a line of the log with it."""
    scene.say("about", who=who.name, what=what)
    if check.fails and (called is None or called.passed is None):
        scene.add("note", text="no roll is allowed")
        return False
    ask = check_ask(who, "save", f"{what} against {check.target}", check, SAVED)
    rolled = roll_d20(scene.dice, ask, check.bonus, called)
    if rolled.text:
        scene.add("check", roll=rolled.text, target=check.target)
    if rolled.passed is not None:
        return rolled.passed
    return (rolled.total or 0) >= check.target
