"""Reads from an entry's text what a hit does beyond its damage and conditions, such as a drain."""

import re

from msgspec import Struct

from flatfoot.rules.creatures.action import Rider
from flatfoot.rules.creatures.creature import Creature

LONGEST = 600
_SAVE = re.compile(r"\bsav(?:e|es|ing)\b", re.IGNORECASE)
_AGAINST = re.compile(r"Save against (\w+)")
_DRAIN = re.compile(
    r"hit point maximum (?:is reduced|reduced|decreases) by (?:an amount equal to )?the (?:(\w+) )?damage taken",
    re.IGNORECASE,
)
_KILLS = re.compile(r"dies if [^.]{1,60} maximum to 0", re.IGNORECASE)


class Drain(Struct, frozen=True):
    """A drain: the hit point maximum falls by the damage taken."""

    type: str  # the only type of damage that counts, if the entry names one
    kills: bool  # when no maximum is left


def drain_in(text: str) -> Drain | None:
    found = _DRAIN.search(text)
    return Drain((found[1] or "").lower(), bool(_KILLS.search(text))) if found else None


def has_unread_outcome(rider: Rider) -> bool:
    """Return whether the rider calls for a save, and nothing was understood of what a failure brings."""
    return bool(rider.save and not rider.save.damage and not rider.save.conditions)


def rider_text(creature: Creature, name: str, rider: Rider) -> str:
    """Return the entry's text, from the sentence that has the rider's save onwards.

    A B/X attack line only names a poison, so the sentence that explains it is taken from the description.
    """
    action = creature.action(name)
    text = action.text if action else ""
    if rider.save and (found := _from_first_match(_SAVE, text)):
        return found
    if against := _AGAINST.fullmatch(rider.label):
        for prose in (*(a.text for a in creature.actions if a.kind == "trait"), creature.lore):
            for sentence in _sentences(prose):
                if _SAVE.search(sentence) and against[1] in sentence.lower():
                    return _shortened(sentence)
    return _from_first_match(_DRAIN, text) or _shortened(text)


def reminder_name(name: str, rider: Rider) -> str:
    against = _AGAINST.fullmatch(rider.label)
    return f"{name or 'Hit'}: {against[1] if against else 'failed save'}"


def _from_first_match(pattern: re.Pattern[str], text: str) -> str:
    for paragraph in text.split("\n"):
        sentences = _sentences(paragraph)
        for n, sentence in enumerate(sentences):
            if pattern.search(sentence):
                return _shortened(" ".join(sentences[n:]))
    return ""


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])(?<!\bvs\.)(?<!\bft\.) +|\n", text)


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST else text[:LONGEST].rpartition(" ")[0] + "…"
