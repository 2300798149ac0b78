"""Compares what was read of a 5e entry with its text. It has its own patterns, cruder than the parser's."""

import re
from collections.abc import Container, Iterator

from flatfoot.bestiary.entries.attack_text import attack_roll_positions, leading_damage
from flatfoot.bestiary.entries.multiattack_text import is_multiattack
from flatfoot.bestiary.text.prose import NUMBERS
from flatfoot.bestiary.text.rules_text import DAMAGE_TYPE, NAMED_TERM
from flatfoot.rules.creatures.action import Action, Save
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.refusal import Refusal, quoted

_ATTACK_WORDS = re.compile(r"\b(?:Weapon|Spell) Attack:|\bAttack Roll:|\bHit:|\bto hit,")
# A bonus on its own and then dice make an attack in any language. German writes 1W6.
_ATTACK_SHAPE = re.compile(r"(?:^|[^\d)] |\n)\+\d{1,2}\b(?! (?:bonus|to|AC)\b).{1,120}?\d[dDwW]\d", re.DOTALL)
_SAVE_WORDS = re.compile(
    r"\bDC:? ?\d{1,2}(?:(?: \w{1,12})? sav| (?:str|dex|con|int|wis|cha)\w{0,9}\b[^.]{0,80}\dd\d)", re.IGNORECASE
)
_TAKING = re.compile(r"(?:\btaking|(?<!Failure)(?<!Success):) \d{1,3} ?\(?\d{0,2}d\d")
_HIT_NUMBER = re.compile(r"\bHit:? ?[(\[]?\d")
_DICE = re.compile(r"\dd\d{1,3}\b(?! (?:round|min|hour|day|turn|f[et]))")
_UNKNOWN_TERM = re.compile(NAMED_TERM)

_ROLL = re.compile(
    r"(?P<dice>\d\d{0,2}[dD](?P<sides>\d{1,3})(?: ?[-+−–] ?-?\d{1,3}(?:d\d{1,3})?){0,4})"
    r"(?P<stuck>\w?)(?:\)(?P<outside> ?[-+] ?\d{1,3}\b)(?! ?\())?"
)
_AVERAGE = re.compile(r"(\d\d{0,3}) ?\( ?$")
_SIDES = frozenset({"2", "3", "4", "6", "8", "10", "12", "20", "100"})
_HARMS = re.compile(rf"[ )\]]{{0,3}}(?:\w{{1,12}} ){{0,2}}\[?(?:damage|dmg|{DAMAGE_TYPE})", re.IGNORECASE)
_OPENS_HIT = re.compile(r"Hit:? (?:\d{1,3} ?)?\(?$")
_OTHERWISE = re.compile(r"(?:\b(?:or|subtracts)(?: Hit:)? |/ ?)(?:\d{1,4} ?)?\(?$")
_PROVISO = re.compile(r"\b(?:if|when(?:ever)?|while|until|instead|Subsequent|Second|Success)\b", re.IGNORECASE)
_QUALIFIED = re.compile(r"[^,]{0,40}?\b(?:if|when|while|against|with|in melee|at range|instead)\b|[^,]{0,30}, if\b")
_LATER = re.compile(r"\b(?:start|end)s? (?:of|its|a|the)\b|\b(?:every|per|for each|each (?:turn|round)|later)\b")
_FLAT = re.compile(rf"(\d(?:(?<=plus .)|(?<=and .)|(?<=\+ .)|(?<=\+.))\d{{0,2}}) (?i:{DAMAGE_TYPE})")
_DC = re.compile(
    r"DC(?<!scape DC)(?<!ll save DC):? ?(\d{1,2})\b(?![^.]{0,50}(?:check|\([A-Z]|at the end of that turn))"
)
_HALVED = re.compile(
    r"\bhal(?:f|ved)\b(?! (?:of )?(?:its|his|her|their|the|cover|speed))(?<!speed is halved)", re.IGNORECASE
)
_COUNT = rf"\b({'|'.join(list(NUMBERS)[:10])}|\d{{1,2}})"
_COUNTED = re.compile(
    rf"{_COUNT} ((?:(?!and |or )[\w’'-]{{1,20}} ){{0,3}}?)"
    rf"(?:attacks?|(?<=\w\w\w )or(?= (?:\w+ ){{1,3}}attack))\b(:| ?[—(–])?",
    re.IGNORECASE,
)
_ONES = dict.fromkeys(("a", "an", "use", "uses"), 1)
_CHOICE = re.compile(r"\bor\b|\.|\bof which\b|instead|replace")
_ANY_WEAPON = re.compile(r"(?:melee|ranged|weapon|spell|different|separate|more|additional|or|of|its|the| )*")


def missed_roll(action: Action) -> str:
    """Return a sentence about what should have rolled and does not, or ""."""
    text = action.text
    if action.attack:
        if not action.attack.damage and (_HIT_NUMBER.search(text) or (not action.attack.riders and _DICE.search(text))):
            return f"The damage of {quoted(action.name)} was not read."
        if text.count("+") > 1 and len(attack_roll_positions(text)) > 1:
            return f"{quoted(action.name)} has several attack rolls, and only the first was read."
        term = _UNKNOWN_TERM.search(text)
        part = "attack roll" if term and text.startswith(" to hit", term.end()) else "damage"
        return f"The {part} of {quoted(action.name)} leaves out {quoted(term[0])}." if term else ""
    if action.damage and leading_damage(text):
        return f"{quoted(action.name)} has no attack bonus, so it only rolls its damage."
    if action.save and not action.save.damage and _TAKING.search(text):
        return f"The damage of {quoted(action.name)} was not read."
    if action.rolls:
        return ""
    if is_multiattack(action):
        return f"The attacks of {quoted(action.name)} were not read."
    if action.kind == "trait":
        attacks = "Hit:" in text and attack_roll_positions(text)
        return f"{quoted(action.name)} is a trait, so the attack in it was not read." if attacks else ""
    if _ATTACK_WORDS.search(text) or ("+" in text and _ATTACK_SHAPE.search(text[:300])):
        return f"The attack roll of {quoted(action.name)} was not read."
    if action.name == "Note" and _DICE.search(text):
        return f"{quoted(text)} has no name, and its dice were not read."
    return f"The saving throw of {quoted(action.name)} was not read." if _SAVE_WORDS.search(text) else ""


def discrepancy(action: Action) -> str:
    """Return a sentence about the first number in the text that the action lacks or that contradicts another."""
    if action.note and not (action.uses or action.recharge) and re.search(r"(?i)recharge \d|\d.{0,3}day", action.note):
        return f"The limit {quoted(action.note)} of {quoted(action.name)} was not read."
    if action.attack and is_multiattack(action):
        return f"{quoted(action.name)} was read as one attack. Another entry may have run into it."
    if action.kind == "trait" and not action.save:
        return ""
    riders = action.attack.riders if action.attack else ()
    saves = [save for save in (action.save, *(rider.save for rider in riders)) if save]
    damages = [action.damage, action.attack.damage if action.attack else ""]
    damages += [*(rider.damage for rider in riders), *(save.damage for save in saves)]
    return next(_dice_doubts(action, damages), "") or next(_save_doubts(action, saves), "")


def is_miscounted(multiattack: Action, rolled: Container[str]) -> bool:
    """Return whether the routine has another number of attacks than its text, or a stand-in for one that it names.

    `rolled` are the names of the creature's attack rolls.
    """
    attacks = sum(name in rolled for name in multiattack.routine)
    choices = re.split(r"\b[Oo]r (?=[^.]{0,30}\b(?:once|twice|two|three|four)\b)", multiattack.text)
    most = sum(NUMBERS.get(word) or _ONES.get(word, 0) for word in re.findall(r"\w+", choices[0].lower()))
    if 1 < most < attacks and not re.search(r"\d", choices[0]):
        return True
    if not (first := _COUNTED.search(multiattack.text)):
        return False
    choice = _CHOICE.search(multiattack.text, first.start())
    counts = [first] if first[3] else list(_COUNTED.finditer(multiattack.text[: choice.start() if choice else None]))
    stated = sum(NUMBERS.get(count[1].lower()) or int(count[1]) for count in counts or [first])
    if len(multiattack.routine) < stated or (first[3] and attacks > stated):
        return True
    named, made = first[2].lower(), "".join(multiattack.routine).lower()
    return not (first[3] or _ANY_WEAPON.fullmatch(named) or any(word[:3] in made for word in named.split()))


def _dice_doubts(action: Action, damages: list[str]) -> Iterator[str]:
    text, name = action.text, quoted(action.name)
    taken = [part.dice for damage in damages if damage for part in parse_damage(damage)]
    for roll in _ROLL.finditer(text):
        try:
            dice = parse_dice(roll["dice"] + (roll["outside"] or ""))
        except Refusal:
            continue
        at = roll.start()
        if dice not in taken:
            if _is_immediate_damage(text, roll):
                yield f"The damage {quoted(roll['dice'])} of {name} was not read."
        elif roll["sides"] not in _SIDES or (roll["stuck"] and not _HARMS.match(text, roll.end("dice"))):
            yield f"{name} has {quoted(roll['dice'] + roll['stuck'])}, which may be mistyped. It rolls {dice}."
        elif (average := _AVERAGE.search(text, max(0, at - 7), at)) and abs(int(average[1]) - dice.mean) > 1:
            yield f"{name} gives {average[1]} for {dice}, which averages {dice.average}. It rolls the dice."
    for flat in _FLAT.finditer(text) if action.attack else ():
        if not any(dice.modifier == int(flat[1]) for dice in taken) and not _QUALIFIED.match(text, flat.end()):
            yield f"The damage {quoted(flat[0])} of {name} was not read."


def _is_immediate_damage(text: str, roll: re.Match[str]) -> bool:
    """Return whether the roll is damage that its sentence makes neither an alternative nor a matter for later."""
    before = re.split(r"\. |\n|Hit:|Failure:", text[max(0, roll.start() - 300) : roll.start()])[-1]
    after = text[roll.end("dice") : roll.end() + 200].partition(". ")[0]
    if _OPENS_HIT.search(text, max(0, roll.start() - 12), roll.start()) and not _LATER.search(after):
        return True
    if not (before.endswith(("+ ", "+", "plus ")) or _HARMS.match(after)):
        return False
    if _LATER.search(before) or _LATER.search(after) or _OTHERWISE.search(before):
        return False
    return not (_PROVISO.search(before) or _QUALIFIED.match(after)) or "successful DC" in after


def _save_doubts(action: Action, saves: list[Save]) -> Iterator[str]:
    text = action.text
    if not saves and "DC" in text and (dc := _DC.search(text)):
        yield f"{quoted(dc[0])} in {quoted(action.name)} was not read as a saving throw."
    if any(save.damage and not save.half for save in saves) and _HALVED.search(text):
        yield f"{quoted(action.name)} speaks of half, but was read as no damage on a success."
