"""The round token that stands for a combatant, on the GM's screen and on the players'."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.library.pictures import combatant_owner, creature_owner, picture_of, shown_owner
from flatfoot.library.shelves import Library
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


def token_of(who: Combatant, library: Library) -> Token:
    """Return the token that the GM sees."""
    picture = picture_of(shown_owner(who, library), library)
    return Token(who.acting_side, initials_of(who.nickname or who.creature.name), _icon_of(who), picture)


def public_tokens(on_screen: list[Combatant], wanted: Iterable[Combatant], library: Library) -> dict[int, Token]:
    """Return, by id, the tokens that the players see for some of those who are on their screen.

    An alias hides the picture and the icon. An impostor takes the token of the real copies that it stands among, or it
    would be the one that is different. A renamed monster shows only a picture that is its own.
    """
    reals = {who.creature.name.casefold(): who for who in on_screen if not (who.alias or who.nickname or who.character)}
    tokens = {}
    for who in wanted:
        token = Token(who.side, initials_of(who.public_kind))
        if who.alias:
            if real := reals.get(unnumbered(who.alias).casefold()):
                picture = picture_of(creature_owner(real.creature), library)
                token = Token(who.side, initials_of(real.public_kind), _icon_of(real), picture)
        elif who.nickname and not who.character:
            token = replace(token, picture=picture_of(combatant_owner(who), library))
        else:
            token = replace(token_of(who, library), side=who.side)
        tokens[who.id] = token
    return tokens


@lru_cache(maxsize=256)
def initials_of(name: str) -> str:
    """Return the first letters of a name's first and last words."""
    words: list[str] = re.findall(r"\w[\w'’-]*", unnumbered(name).partition(" (")[0])
    if len(words) > 1:
        return (words[0][0] + words[-1][0]).upper()
    return words[0][:2].capitalize() if words else name[:1]


def _icon_of(who: Combatant) -> str:
    return _icon(who.creature.class_name, who.creature.kind)


@lru_cache(maxsize=256)
def _icon(class_name: str | None, creature_type: str) -> str:
    icons = token_icons()
    by_type = (icons.types[word] for word in re.findall(r"[a-z]+", creature_type.lower()) if word in icons.types)
    return icons.classes.get(class_name or "") or next(by_type, "")
