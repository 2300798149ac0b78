"""The verbs for sharing the fight with the players' phones."""

from flatfoot.commands.requests import (
    Accept,
    Admit,
    Decline,
    PhoneRequest,
    RemovePhone,
    RenewLinks,
    Share,
    StopSharing,
    TrustPhones,
    Verb,
)
from flatfoot.commands.words import Words
from flatfoot.fight.facts.parse_values import whole
from flatfoot.rules.refusal import Refusal, quoted


def _share(words: Words) -> PhoneRequest:
    if words.accept("off"):
        return StopSharing()
    if words.accept("renew"):
        return RenewLinks()
    if words.accept("trust"):
        return TrustPhones(not words.accept("off"))
    if words.accept("remove"):
        return RemovePhone(words.who().id)
    return share_at(words.take("the address")) if words else Share()


def share_at(address: str) -> Share:
    """Read ADDRESS[:PORT]."""
    host, colon, port = address.strip().partition(":")
    if not host or ":" in port:
        raise Refusal(f"{quoted(address)} is not one IPv4 address, such as 192.168.1.20 or 192.168.1.20:8720.")
    return Share(host, whole("The port", port, 0, 65535) if colon else None)


VERBS = (
    Verb(
        "share [ADDRESS[:PORT] | off | renew | trust [off] | remove WHO]",
        "Invites phones, or stops. Port 0 takes any free one. `renew` makes new links, `trust` plays the phones' "
        "attacks and healing at once, and `remove` forgets a character's phones.",
        _share,
    ),
    Verb("admit [WHO]", "Lets in the oldest phone that asks to join.", lambda w: Admit(w.who().id if w else None)),
    Verb("accept", "Plays the oldest thing that a player sent.", lambda _: Accept()),
    Verb("decline", "Drops it. If there is none, turns away the oldest phone that asks to join.", lambda _: Decline()),
)
