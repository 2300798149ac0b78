"""Reads the lines of resistances, immunities and vulnerabilities."""

import re
from functools import lru_cache
from typing import NamedTuple

from flatfoot.bestiary.text.rules_text import CONDITIONS, DAMAGE_TYPE
from flatfoot.rules.creatures.creature import Resistance
from flatfoot.rules.damage import WEAPON_TYPES

_NONMAGICAL = re.compile(r"non ?-?magic|(?:n[’']t|not) magic")
_NONMAGICAL_DAMAGE = re.compile(rf"non ?-?magic(?:al)? (?:damage|{DAMAGE_TYPE})|that isn[’']t magic")
_ATTACKS = re.compile(r"attack|weapon")
_INITIALS = re.compile(r"\b(?:[BPS]/[BPS]/[BPS]|BPS)\b", re.IGNORECASE)
_QUALIFIER = re.compile(r"[()]|\b(?:while|when|if|unless|except|only|in|during)\b", re.IGNORECASE)
_SPELLINGS = {"exhausted": "exhaustion", "paralysed": "paralyzed"}
_UNDERSTOOD = re.compile(
    r"a|adamantine|all|and|aren?|attacks?|by|damage|from|isn?|made|(?:non)?magic(?:al)?|none?|not|or|silver(?:ed)?"
    rf"|spells?|t|that|the|weapons?|with|{DAMAGE_TYPE}|{'|'.join(CONDITIONS)}"
)


class ResistanceLine(NamedTuple):
    damage: tuple[Resistance, ...]
    conditions: tuple[str, ...]
    unread: tuple[str, ...]  # clauses with a qualifier that the rules cannot test; they are not applied


@lru_cache(maxsize=1024)
def read_resistances(line: str) -> ResistanceLine:
    damage: list[Resistance] = []
    conditions: list[str] = []
    unread: list[str] = []
    for clause in line.split(";"):
        clause = _INITIALS.sub("bludgeoning, piercing, slashing attacks", clause)
        items = clause.split(",")
        if strays := [item for item in items if _is_stray(item)] if len(items) > 1 else []:
            unread += map(str.strip, strays)
            clause = ",".join(item for item in items if item not in strays)
        words = re.findall(r"[a-z]+", re.sub(r"\([^()]{0,80}\)", "", clause.lower()))
        words = [_SPELLINGS.get(word, word) for word in words]
        conditions += (word for word in words if word in CONDITIONS)
        types = [word for word in words if re.fullmatch(DAMAGE_TYPE, word)]
        if not all(map(_UNDERSTOOD.fullmatch, words)):
            unread.append(clause.strip())
            types = [kind for kind in types if kind not in WEAPON_TYPES] if len(set(types)) > 1 else []
            damage += map(Resistance, types)
        elif "spells" in words and not types:
            damage.append(Resistance("all", only="spell"))
        else:
            damage += _qualified(types, words, clause.lower())
    return ResistanceLine(tuple(dict.fromkeys(damage)), tuple(dict.fromkeys(conditions)), tuple(unread))


def _is_stray(item: str) -> bool:
    """Return whether an item of a list is only words of its own, which then qualify none of the others."""
    words = [_SPELLINGS.get(word, word) for word in re.findall(r"[a-z]+", item.lower())]
    return 0 < len(words) <= 3 and not _QUALIFIER.search(item) and not any(map(_UNDERSTOOD.fullmatch, words))


def _qualified(types: list[str], words: list[str], clause: str) -> list[Resistance]:
    """Return a clause's resistances. Its qualifier is about weapons, so it leaves the other types alone."""
    nonmagical = _NONMAGICAL.search(clause)
    marks = {"magic": nonmagical, "silvered": "silver" in clause, "adamantine": "adamantine" in clause}
    unless = tuple(form for form, marked in marks.items() if marked)
    only = "magic" if "magic" in clause and not nonmagical else ""
    any_source = unless == ("magic",) and bool(_NONMAGICAL_DAMAGE.search(clause)) and not _ATTACKS.search(clause)
    types = types or (list(WEAPON_TYPES) if unless else ["all"] if "all" in words else [])
    return [Resistance(kind, unless, only, any_source) if kind in WEAPON_TYPES else Resistance(kind) for kind in types]
