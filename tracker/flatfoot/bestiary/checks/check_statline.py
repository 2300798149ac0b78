"""Compares a B/X creature's figures with each other, and with the stat line that it was read from."""

import re
from collections.abc import Iterator

from flatfoot.bestiary.checks.check_name import name_doubts
from flatfoot.bestiary.text.prose import signed
from flatfoot.bestiary.text.rules_text import ranges_as_dice
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.refusal import quoted

_DICE = re.compile(r"(?<![\w-])\d{0,2}d\d{1,2}(?: ?[-+–−] ?\d{1,2}(?![\dd%]| point))?(?!\d)")
_ELSEWHEN = re.compile(
    r" ?(?:/|per )(?:r|turn|day|hit d)|[^,;/()]{0,20}\b(?:rounds?|turns?|days?|levels?|if|when)\b| or by"
)
_ALTERNATIVE = re.compile(r"(?:\bor|\bif\b[^,;]{0,40}|\)) $|\dd\d{1,2} \($")
_BOTH_WAYS = re.compile(r"\b(AC|Armou?r Class|THAC0)\W{1,3}?([-–−]?\d{1,2}) ?\[([-+–−]?\d{1,2})\]", re.IGNORECASE)
_LABELLED = {
    "Morale": re.compile(r"\b(?:ML|Mor(?:ale)?)\W{0,3}\d{1,2}", re.IGNORECASE),
    "Saves": re.compile(r"\b(?:SV|Sv|Sav(?:es?|ing Throws?)(?: [Aa]s)?)\W{1,3}(?!vs|V)[A-Z\d][^,;]{0,20}"),
    "Attacks": re.compile(r"(?:#|\b)(?:AT|Att|Atk|ATK|ATT|Attacks?|Dmg|DMG|Dam(?:age)?)\W{1,3}\d[^,;]{0,20}"),
    "Hit Points": re.compile(r"(?<![\d½] )\b(?:hp|hit points)\W{0,2}?([Il]?\d{1,3})\b(?!d)", re.IGNORECASE),
}
_ROW = re.compile(r"[A-Z#][A-Za-z /.-]{1,24}(?:: ?[-+]?\d| [-+]\d|(?<=[A-Z]{2}) \d)[^A-Za-z]{0,12}")
_NO_MATTER = re.compile(
    r"(?i)encount|appear|lair|treas|size|int|weight|height|page|fly|swim|climb|burrow|move|resist|vision|^(?:room|area|hd|xp|lv)"
)
_NO_WEAPON = re.compile(r"[\d:=]|(?i:\b(?:hp|hd|ac|mv|ml|xp|sv|dmg|dam|damage|saves?|morale|thac0|or|vs|to hit)\b)")
_HARMLESS = re.compile(r"(?i)special|see |drain|grab|grappl|\bnil\b|\bno(?:ne| dam)|blind|rust|transform|entangl")
_FIGHTS = re.compile(r"(?i)\b(?:\d*d\d|att?\b|atk|attack|dmg|dam)|[a-z] \d[-–]\d")
_TIMES = re.compile(r"\dd\d{1,2}\S{0,3} ?[x×] ?[2-9]\b")
_RANGE = re.compile(r"(\d{1,2})(?: ?[-–] ?| to )(\d{1,2})\*{0,4}")
_BEST_SAVE = 2


def statline_doubts(creature: Creature, text: str) -> Iterator[str]:
    """Yield a sentence for each thing that may have been missed or misread.

    `text` is the whole stat line, or "" where the fields came apart.
    """
    yield from _damage_doubts(creature)
    if text:
        yield from name_doubts(creature.name)
        yield from _attack_doubts(creature, text)
        yield from _figure_doubts(creature, text)
        yield from _label_doubts(creature, text)


def _damage_doubts(creature: Creature) -> Iterator[str]:
    """Report a roll among the attacks that no action makes, unless it is an alternative or for later."""
    lines, actions = creature.lines, creature.actions
    printed = ranges_as_dice(lines.get("Damage") or re.sub(r"^\S{3,5} (?=[a-z×x])", "", lines.get("Attacks", "")))
    damages = [one.damage for action in actions for one in (action, action.attack, action.save) if one]
    taken = {part.dice for damage in damages for part in parse_damage(damage)}
    for dice in _DICE.finditer(printed[:500]):
        excused = _ALTERNATIVE.search(printed[: dice.start()]) or _ELSEWHEN.match(printed, dice.end())
        if not (
            excused or not re.search(r"(?<!\d)0*[1-9]\d?d0*[1-9]|^d0*[1-9]", dice[0]) or parse_dice(dice[0]) in taken
        ):
            yield f"The damage {quoted(dice[0])} went to no attack."
            return


def _attack_doubts(creature: Creature, text: str) -> Iterator[str]:
    attacks = [action for action in creature.actions if action.attack]
    made = max((len(action.routine) for action in creature.actions), default=0) or len(attacks[:1])
    if not ({"Attacks", "Damage"} & set(creature.lines)) and _FIGHTS.search(text):
        yield "No attack was found."
    counted = re.match(r"(\d{1,2}(?:/2)?)(?:$| ?\(|:)", creature.lines.get("Attacks", ""))
    if counted and counted[1] != str(made) and not (counted[1] == "1" and not made):
        yield f"It has {counted[1]} attacks, but a turn was read as {made}."
    elif (times := _TIMES.search(creature.lines.get("Attacks", ""))) and made <= len(attacks):
        yield f"{quoted(times[0])} was read as one attack."
    for action in attacks:
        if _NO_WEAPON.search(re.sub(r"^Attack \d$|\+\d", "", action.name)):
            yield f"{quoted(action.name)} was taken as an attack, but does not look like one."
        elif _is_empty(action) and not _HARMLESS.search(f"{action.name} {action.text}"):
            yield f"No damage was found for {quoted(action.name)}."


def _is_empty(action: Action) -> bool:
    return bool(action.attack and not (action.attack.damage or action.attack.riders))


def _figure_doubts(creature: Creature, text: str) -> Iterator[str]:
    if creature.hp is None and "Hit Dice" not in creature.lines:
        yield "No hit dice or hit points were found."
    if creature.hp and creature.hit_dice and "Level" not in creature.lines:
        dice = parse_dice(creature.hit_dice)
        if not dice.count <= creature.hp <= dice.highest + 3 * dice.count:  # a Constitution bonus is not printed
            yield f"It has {creature.hp} hit points, which its hit dice, {dice}, cannot roll."
    span = _RANGE.fullmatch(creature.lines.get("Hit Dice", ""))
    if span and int(span[1]) < int(span[2]):
        yield f"Hit Dice {quoted(span[0])} are a range, and were taken as {span[1]}."
    for both in _BOTH_WAYS.finditer(text):
        if signed(both[2]) + signed(both[3]) not in (19, 20):
            yield f"The two numbers of {quoted(both[0])} disagree."
    printed = [int(number) for number in re.findall(r"\d{1,2}", creature.lines.get("Saves", ""))]
    if len(set(creature.saves.values())) > 1 and len(printed) >= 5 and not set(creature.saves.values()) <= set(printed):
        yield f"Saves {quoted(creature.lines['Saves'])} were read as a class and level."
    if min(creature.saves.values(), default=_BEST_SAVE) < _BEST_SAVE:
        yield f"Saves {quoted(creature.lines['Saves'])} were taken as numbers to roll, but look like bonuses."


def _label_doubts(creature: Creature, text: str) -> Iterator[str]:
    """Report labels that the parser passed over, whose values are left in another field or among the notes."""
    for label, pattern in _LABELLED.items():
        if not (found := pattern.search(text)) or label in creature.lines:
            continue
        read = {
            "Morale": creature.morale is not None,
            "Attacks": "Damage" in creature.lines,
            "Hit Points": label == "Hit Points" and found[1].lstrip("0") == str(creature.hp),
        }
        if not read.get(label):
            yield f"{quoted(found[0])} was not read."
    rows = dict.fromkeys([*creature.lore.splitlines(), *text.splitlines()[1:]])
    if unused := [row for row in rows if _ROW.fullmatch(row) and not _NO_MATTER.search(row)]:
        yield f"{quoted('; '.join(unused))} was not read."
