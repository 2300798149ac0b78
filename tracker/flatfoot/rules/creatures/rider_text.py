"""The words of an entry that a rider's question quotes."""

import re

from flatfoot.rules.creatures.action import Rider
from flatfoot.rules.creatures.creature import Creature

LONGEST = 600
_SAVE = re.compile(r"\bsav(?:e|es|ing)\b", re.IGNORECASE)
_AGAINST = re.compile(r"Save against (\w+)")
_ESCAPE = re.compile(r"escape DC (\d+)")


def printed_escape(rider: Rider) -> int | None:
    """Return the DC of the grapple that the parser found in a sentence that was not wholly read."""
    found = _ESCAPE.search(rider.label)
    return int(found[1]) if found else None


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
        text = text.partition(" to hit. ")[2] or text
    return _shortened(text)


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
