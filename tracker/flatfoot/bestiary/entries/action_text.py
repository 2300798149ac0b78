"""Reads one named entry of a 5e stat block into an `Action`."""

import re

from flatfoot.bestiary.entries.attack_text import leading_damage, read_attack, read_extra_damage
from flatfoot.bestiary.entries.rule_wordings import with_rules
from flatfoot.bestiary.text.prose import paragraphs, sentences, tidy
from flatfoot.bestiary.text.rules_text import CONDITIONS, plain_damage, read_save
from flatfoot.rules.creatures.action import Action, Edge, Kind
from flatfoot.rules.refusal import Refusal, quoted

_RECHARGE = re.compile(r"recharges?(?: on)?(?: a)?:? ?([1-6])", re.IGNORECASE)
_REST = re.compile(r"\b(short|long)(?: or long)? rest|/ ?(rest)", re.IGNORECASE)
_USES = re.compile(r"\b(\d{1,3}) ?(?:/|per ) ?(?:day|short|long|rest)|^\d{1,2}/(\d{1,2})\b", re.IGNORECASE)
_COST = re.compile(r"\b(\d{1,2}) actions", re.IGNORECASE)
_EDGE = re.compile(
    r"\bat the (start|end) of (?:each of )?(?:its|the [\w -]{1,30}[’']s) turns?\b|\b(start|end)s its turn\b(?! inside)",
    re.IGNORECASE,
)
_ANOTHER = re.compile(r"\b(?:creature|target|enemy|humanoid|ally)s?\b", re.IGNORECASE)
_GLOSSARY = re.compile(rf"\n(?:{'|'.join(CONDITIONS)}):\n", re.IGNORECASE)  # a condition's own rules, appended
_GARBLED = re.compile(r"[OIlSB](?:(?<=\dd.)|(?<=\dd1.)|(?<=[+-] \d[OIl])|(?<=[+-]\d[OIl]))\d?\b")  # by a scanner
_SUFFERS = re.compile(r"(?:One|Each|The|A) (?:\w+ )?(?:creature|target)\b[^.]{0,120}? takes (?=\d)")


def read_action(heading: str, text: str, kind: Kind = "action") -> Action:
    """Return the action that an entry describes.

    `heading` is the name with its parenthesis. Dice that are garbled or past the limits are refused.
    """
    name, note = split_heading(heading)
    text = paragraphs(text)
    rules = _GLOSSARY.split(text)[0] if ":\n" in text else text
    if garbled := _GARBLED.search(rules):
        word = rules[max(0, garbled.start() - 4) : garbled.end()].split()[-1].lstrip("(")
        raise Refusal(f"{quoted(word)} is not a number or dice.")
    attack = read_attack(name, rules) if kind != "trait" else None
    save = None if attack or (kind == "trait" and read_extra_damage(name, rules)) else read_save(rules)
    rest, uses = _REST.search(note), _USES.search(note)
    lower = text.lower()
    entry = Action(
        name=name,
        kind=kind,
        text=text,
        note=note,
        attack=attack,
        save=save,
        damage="" if attack or save else _unrolled_damage(text, kind),
        recharge=_number(_RECHARGE.search(note) or _RECHARGE.match(text.lstrip("(")), 0),
        uses=int(uses[1] or uses[2]) if uses else int(bool(rest)),
        per_rest=bool(rest and (rest[1] or rest[2]).lower() != "long"),
        cost=_number(_COST.search(note), 1),
        concentration="as if concentrating" in text or "concentration ends" in lower,
        reminder=_reminder(text) if kind == "trait" and "turn" in lower else None,
    )
    return with_rules(entry)


def split_heading(heading: str) -> tuple[str, str]:
    """Split a heading such as "Fire Breath (Recharge 5–6)." into its name and its note."""
    whole = tidy(heading).rstrip(".: ")
    name, bracket, note = whole.partition("(")
    if not (bracket and name and note.endswith(")")):
        return whole, ""
    return name.strip(), note[:-1].replace(") (", "; ").strip()


def _unrolled_damage(text: str, kind: Kind) -> str:
    if _SUFFERS.match(text):
        return plain_damage(sentences(text)[0])
    return leading_damage(text) if kind != "trait" else ""


def _number(found: re.Match[str] | None, otherwise: int) -> int:
    return int(found[1]) if found else otherwise


def _reminder(text: str) -> Edge | None:
    """Return the edge of the creature's own turn at which a trait acts, if any.

    "Its turn" is somebody else's once the sentence has named another creature.
    """
    for sentence in sentences(text):
        edge = _EDGE.search(sentence)
        if not edge:
            continue
        owner_named = "’s" in edge[0] or "'s" in edge[0]
        if not _ANOTHER.search(edge[0] if owner_named else sentence[: edge.start()]):
            return "start" if (edge[1] or edge[2]).lower() == "start" else "end"
        return None
    return None
