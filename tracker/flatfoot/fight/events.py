"""The one place where events become lines of the log. Only the templates are parsed, never what fills them."""

import re
from collections.abc import Iterable, Mapping
from functools import cache

from msgspec import Struct

from flatfoot.fight.rolls import Line, Roll
from flatfoot.phrases import signed
from flatfoot.rules.damage_roll import DamageRoll
from flatfoot.rules.dice import Dice

STYLES = {"*": "strong", "^": "accent", "~": "danger", "|": "plain", "`": "em"}
SHOWN_FACES = 24

TEMPLATES = {
    # Openings and asides
    "name": "*{who}*",
    "about": "*{who}*: {what}",
    "note": "{text}",
    "check": "{roll} against {target}",
    "verdict": "|{verdict}|",
    "dice": "{label}{sum}*{total}*",
    "dismissed": "*{who}*: {what} dismissed",
    # Rules
    "rules": "Rules: *{name}*",
    "rule": "Rule *{key}* is now *{value}*",
    "rescaled": "Hit points: {changes}",
    "idle rule": "it has no effect under the other rules in force",
    # Who is in the fight
    "joins": "*{who}* {joins} the {what}",
    "leaves": "*{who}* {leaves} the fight",
    "away": "*{who}* {goes}",
    "becomes": "*{old}* is now *{who}*",
    "wave": "A wave arrives: ^{label}^",
    "wave waits": "A wave waits, because the fight is full: *{label}*",
    # Turns
    "initiative": "*{who}*: initiative {sum}*{total}*",
    "moves": "*{who}* goes {where} {other}",
    "surprised": "*{who}*: ^surprised^",
    "round": "^Round {round}^",
    "turn": "*{who}*'s turn",
    "side": "*{side}* act",
    "loses turn": "*{who}* is surprised and loses the turn",
    "delays": "*{who}* delays",
    "back": "Back to *{who}*'s turn, round {round}",
    # Actions
    "uses": "*{who}* uses `{action}`",
    "overdraws": "*{who}* has no {action} left, and uses it anyway",
    "holds back": "*{who}* still has {action} to use",
    "regains": "*{who}* regains {action}",
    "recharge": "*{who}*: `{action}` · d6 ({face})",
    "area": "*{action}*",
    "volley": "*{who}* faced a volley of {count}: {hits}{spare}",
    "attack": "*{by}* → *{who}*",
    "against": "{roll} against {name} {defense}",
    "hit": "|hit|",
    "miss": "|miss|",
    "crit": "^critical^",
    "amended": "^Amended:^ {how}",
    # Damage
    "rolled": "{sum}*{amount}*{type}",
    "changed": "{why}: *{amount}*",
    "guard": "{label} {sum}stops {stopped}",
    "dr": "DR stops {reduced}",
    "response": "{said} {type}: {amount}",
    "divided": "{damage} ÷ {divisor} = *{lost}*",
    "pending": "{amount} waits for the end of the turn",
    "settles": "*{who}* takes the turn's hits together",
    # Hit points
    "temp absorbs": "temporary {before} → {after}",
    "hp": "hp {before} → *{after}*",
    "maximum": "maximum {before} → *{after}*",
    "took": "has taken *{lost}*",
    "state": "~{state}~",
    "up": "|back up|",
    "death saves": "{successes} saved, {failures} failed",
    "healed": "*{who}* heals {sum}*{amount}*",
    "past healing": "*{who}* is dead, and regains nothing",
    "scorched": "*{who}* does not regenerate this turn",
    "temp": "*{who}* gains {sum}*{temp}* temporary hit {points}",
    "past temp": "*{who}* is dead, and gains nothing",
    # Wear
    "full blow": "^full blow^ on the {armor}: {marks} of {limit}",
    "mark": "^marks^ the {armor}: {marks} of {limit}",
    "turned": "^turned^ by the {armor}: {marks} of {limit}",
    "marks": "{armor}: {marks} of {limit} marks",
    "step": "~Armor worn down:~ *{who}*'s {armor} drops a step, and is now ~{state}~",
    "step back": "{armor} now ^{state}^",
    "repaired": "*{who}*'s {armor} is whole again{price}",
    "undamaged": "*{who}* has nothing to repair",
    # Effects
    "gains": "*{who}*: `{label}`{duration}",
    "immune": "*{who}* is immune to `{label}`",
    "loses": "`{label}` ends on *{who}*",
    "stays prone": "*{who}* is unconscious, and stays prone",
    "concentrates": "*{who}* concentrates on `{label}`",
    "distracted": "*{who}* no longer concentrates on `{label}`",
    # After the fight
    "ended": "^The fight is over^{rounds}",
    "tally": "*{who}* dealt {dealt}, took {taken}{more}",
    "xp": "*{xp} XP*{each}",
    "rest": "^{kind} rest^",
}
_ASIDES = {"step"}  # each has a line to itself, under the line that it interrupts


class Event(Struct, frozen=True):
    kind: str
    values: Mapping[str, object]
    joins: bool = False  # it goes on the line before


def lines_of(events: Iterable[Event]) -> list[Line]:
    lines: list[Line] = []
    unfinished = None
    for event in events:
        spans = tuple((style, text.format_map(event.values)) for style, text in _spans(event.kind))
        if event.joins and unfinished is not None:
            lines[unfinished] += (("", " · "), *spans)
        else:
            if event.kind not in _ASIDES:
                unfinished = len(lines)
            lines.append(spans)
    return lines


def plain(line: Line) -> str:
    return re.sub(" {2,}", " ", "".join(text for _, text in line)).strip()


def dice_sum(dice: Dice, roll: Roll) -> str:
    """The arithmetic that leads to a total, such as "2d8 (3, 4) + 2 = "."""
    return "" if roll.shown is None or not dice.groups else f"{_shown(dice, roll)}{signed(dice.modifier)} = "


def throw_sum(damage_roll: DamageRoll, roll: Roll) -> str:
    pieces = []
    if damage_roll.maximized:
        pieces.append(f"{damage_roll.maximized} max")
    if damage_roll.dice.groups:
        pieces.append(_shown(damage_roll.dice, roll))
    if not pieces:
        return ""
    text = " + ".join(pieces) + signed(damage_roll.dice.modifier)
    return f"({text}) × {damage_roll.factor} = " if damage_roll.factor > 1 else f"{text} = "


def throw_prompt(damage_roll: DamageRoll) -> str:
    """What to do with real dice, such as "roll 2d6, add 15"."""
    fixed = damage_roll.maximized + damage_roll.dice.modifier
    steps = [f"roll {Dice(damage_roll.dice.groups)}"]
    if fixed:
        steps.append(f"add {fixed}" if fixed > 0 else f"take off {-fixed}")
    if damage_roll.factor > 1:
        steps.append("then double it")
    return ", ".join(steps)


def _shown(dice: Dice, roll: Roll) -> str:
    faces = roll.faces if 0 < len(roll.faces) <= SHOWN_FACES else ((roll.shown or 0) - roll.less,)
    return f"{Dice(dice.groups)} ({', '.join(map(str, faces))})"


@cache
def _spans(kind: str) -> Line:
    pieces = re.finditer(r"([*^~|`])(.+?)\1|[^*^~|`]+", TEMPLATES[kind])
    return tuple((STYLES[piece[1]], piece[2]) if piece[1] else ("", piece[0]) for piece in pieces)
