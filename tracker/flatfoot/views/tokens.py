"""The round token that stands for a combatant, on the GM's screen and on the players'."""

import re
from functools import cache, lru_cache

from msgspec import Struct

from flatfoot.rules.combatant import Combatant, Side, unnumbered
from flatfoot.rules.record import Record, table


class Token(Struct, frozen=True):
    """A token shows the first that it has of a picture, an icon and initials."""

    side: Side
    initials: str
    icon: str = ""
    picture: bytes = b""  # a JPEG or PNG file


class TokenIcons(Record, frozen=True):
    classes: dict[str, str]
    types: dict[str, str]


@cache
def token_icons() -> TokenIcons:
    return table("tokens", TokenIcons)


def token_of(who: Combatant) -> Token:
    """Return the token that the GM sees."""
    creature = who.creature
    return Token(who.acting_side, initials_of(who.nickname or creature.name), _icon(creature.class_name, creature.kind))


@lru_cache(maxsize=256)
def initials_of(name: str) -> str:
    """Return the first letters of a name's first and last words."""
    words: list[str] = re.findall(r"\w[\w'’-]*", unnumbered(name).partition(" (")[0])
    if len(words) > 1:
        return (words[0][0] + words[-1][0]).upper()
    return words[0][:2].capitalize() if words else name[:1]


@lru_cache(maxsize=256)
def _icon(class_name: str | None, creature_type: str) -> str:
    icons = token_icons()
    by_type = (icons.types[word] for word in re.findall(r"[a-z]+", creature_type.lower()) if word in icons.types)
    return icons.classes.get(class_name or "") or next(by_type, "")
