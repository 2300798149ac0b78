"""Reads an attack roll: its bonus, the damage of an ordinary hit, and the riders that a hit may bring."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from flatfoot.bestiary.text.prose import sentences, signed
from flatfoot.bestiary.text.rules_text import (
    DAMAGE_TYPE,
    DICE,
    damage_phrases,
    find_save,
    imposed_conditions,
    plain_damage,
    read_save,
)
from flatfoot.rules.creatures.action import AttackStats, Form, Rider, Save
from flatfoot.rules.damage import damage_text
from flatfoot.rules.dice import parse_dice

_BONUS = r"[-+−–] ?\d{1,2}"
_OPENING = re.compile(
    r"(?=[-+−–MR]|At|To)(?:\b(?P<reach>Melee or Ranged|Melee|Ranged)"
    r"(?: (?P<means>Weapon|Spell|Magical))?(?: Attack(?: Roll)?[:.,]? ?|[:,]? (?=\+))"
    rf"(?P<bonus>{_BONUS}|\d{{1,2}})\b(?! creature| target)"
    rf"|(?P<loose>{_BONUS}) (?:to[ -])?hit\b(?! with spell| points?)"
    rf"|(?:^|(?<=[.,;)] ))(?:To[ -]hit|Attack(?: Bonus| Roll)?|Atk):? ?(?P<labelled>{_BONUS})\b)",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"\d(?:(?<=[-+−–:.,kKlL].)|(?<=[-+−–:.,kKlL] .))")  # quick, where there is no opening
_SHORTHAND = re.compile(rf"({_BONUS})(?: ?[,;|/])? \(?({DICE})\)?")
_HIT = re.compile(r"\bHit ?: ?", re.IGNORECASE)
_UNTYPED = re.compile(rf"(?:(?:\d{{1,4}} ?)?[(\[])?({DICE})")
_EITHER = re.compile(rf"{_UNTYPED.pattern}\)?,? or \d")  # one type after two rolls
_LOOSE_DICE = re.compile(
    rf"(?:[,;:.(|] ?|^ |\bdamage |\bdmg |\bfor )({DICE})(?![\w+-]| (?:round|min|hour|day|turn|f[et]))"
)
_DEALS = re.compile(r"\bHit:|\dd\d")
_MISS = re.compile(r"\b(?:Hit or )?Miss:")
_CRIT = re.compile(r"critical hit|rolls a 20", re.IGNORECASE)
_EXTRA = re.compile(r"\b(?:extra|additional) $")
_MORE = re.compile(r"plus|and|\+|extra|additional")
_FIREARM = re.compile(r"\b(?:pistol|musket|rifle|revolver|shotgun)\b")
_RIDERS = 8


def read_attack(name: str, text: str) -> AttackStats | None:
    """Return the attack roll that the text describes, or None if it has none."""
    opening = _OPENING.search(text) if _NUMBERED.search(text) else None
    if not opening:
        short = _SHORTHAND.match(text)
        return AttackStats(signed(short[1]), plain_damage(text) or str(parse_dice(short[2]))) if short else None
    rest = _MISS.split(text[opening.end() :])[0] if "Miss:" in text else text[opening.end() :]
    if hit := _HIT.search(rest):
        rest = rest[hit.end() :]
    elif first := next(damage_phrases(rest), None):
        rest = rest[len(first.before) :]
    elif not find_save(rest) and (loose := _LOOSE_DICE.search(rest[:120])):
        rest = rest[loose.start(1) :]
    elif leading_damage(text[: opening.start()]):
        rest = text[: opening.start()] + rest
    save = find_save(rest)
    unsaved = sentences(rest[: save.start()] if save else rest)
    damage = ("" if _EITHER.match(rest) else plain_damage(unsaved[0])) or _bare_damage(rest, unsaved[0])
    riders = [*_extra_damage(unsaved)][:_RIDERS]
    taken = {condition for rider in riders for condition in rider.conditions}
    if conditions := tuple(condition for condition in imposed_conditions(" ".join(unsaved)) if condition not in taken):
        escape = re.search(r"escape DC \d{1,2}", rest)
        proviso = next((_if_clause(sentence) for sentence in unsaved if imposed_conditions(sentence)), "")
        aside = "; ".join(filter(None, (escape and escape[0], proviso[:1].lower() + proviso[1:])))
        label = " and ".join(conditions).capitalize()
        riders.append(Rider(f"{label} ({aside})" if aside else label, conditions=conditions))
    if save and (saving_throw := read_save(rest)):
        riders.append(Rider(_save_label(saving_throw), save=replace(saving_throw, area=False)))
    bonus = signed(opening["bonus"] or opening["loose"] or opening["labelled"])
    return AttackStats(bonus, damage, _forms(name, opening, text), tuple(riders))


def attack_roll_positions(text: str) -> list[int]:
    """Return where each attack roll starts that has damage after it."""
    openings = (
        found for found in (_OPENING.finditer(text) if "+" in text else ()) if not text.endswith("(", 0, found.start())
    )
    return [found.start() for found in openings if _DEALS.search(text, found.end(), found.end() + 120)]


def leading_damage(text: str) -> str:
    """Return the damage of a note that opens with it, such as "1d8+4 slashing", or is nothing but dice."""
    if not _UNTYPED.match(text):
        return ""
    if (first := next(damage_phrases(text), None)) and not first.before:
        return plain_damage(sentences(text)[0])
    return str(parse_dice(dice)) if re.fullmatch(DICE, dice := text.rstrip(" ,;.")) else ""


def read_extra_damage(name: str, text: str) -> Rider | None:
    """Return what a trait such as Sneak Attack or Charge may add to a hit."""
    if (
        "hit" not in text
        or "included in" in text
        or not re.search(r"\bhits (?:it|a|the|with)\b|\bcritical hit\b", text)
    ):
        return None
    save = find_save(text)
    extra = next(_extra_damage(sentences(text[: save.start()] if save else text)), None)
    if not extra and not (save and "then hits" in text):
        return None
    return replace(extra or Rider(name), label=name, save=read_save(text))


def _bare_damage(hit: str, sentence: str) -> str:
    """Return the dice that open a hit, with any type that its first sentence names."""
    if not (dice := _UNTYPED.match(hit)):
        return ""
    kind = re.search(rf"\b(?:{DAMAGE_TYPE})\b", sentence.lower())
    return f"{parse_dice(dice[1])} {kind[0] if kind else ''}".strip()


def _forms(name: str, opening: re.Match[str], text: str) -> tuple[Form, ...]:
    reach, means = (opening["reach"] or "").lower(), (opening["means"] or "").lower()
    marks: dict[Form, object] = {
        "ranged": reach == "ranged" or (not reach and "range " in text and "reach" not in text),
        "spell": means == "spell",
        "magic": means == "magical" or re.search(r"\+\d", name),
        "silvered": re.search(r"\bsilver(?:ed)?\b", name.lower()),
        "adamantine": "adamantine" in name.lower(),
        "firearm": _FIREARM.search(name.lower()),
    }
    return tuple(form for form, marked in marks.items() if marked)


def _extra_damage(hit: list[str]) -> Iterator[Rider]:
    for sentence in filter(_MORE.search, hit):
        crit_only, conditions = bool(_CRIT.search(sentence)), imposed_conditions(sentence)
        for amount in damage_phrases(sentence):
            if amount.recurring:
                continue
            if amount.added and amount.conditional:
                label = re.split(r"[,.;—]", amount.after.lstrip(", "))[0]
                yield Rider(label[:1].upper() + label[1:80], damage_text((amount.part,)), crit_only)
            elif _EXTRA.search(amount.before[-12:]):
                label = _if_clause(sentence) or "Extra damage"
                yield Rider(label, damage_text((amount.part,)), crit_only, conditions=conditions)


def _if_clause(sentence: str) -> str:
    """Return the "If…" that opens the sentence. Of a long one, return only its last condition."""
    demands = sentence[:300].partition(",")[0] if sentence.startswith("If ") else ""
    return demands if len(demands) <= 60 else "If " + demands.rpartition(" and ")[2].removeprefix("If ")[:90]


def _save_label(save: Save) -> str:
    outcome = " and ".join(filter(None, (save.damage, *save.conditions)))
    return f"DC {save.dc} {save.ability.title()} save" + (f" or {outcome}" if outcome else "")
