"""All that a device can send. A message names a question, a target or a turn by the handle that it was given."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from flatfoot.rules.refusal import Refusal

Handle = Annotated[str, Meta(max_length=40)]
Total = Annotated[int, Meta(ge=-99, le=999)]
Amount = Annotated[int, Meta(ge=0, le=999)]
Face = Annotated[int, Meta(ge=1, le=20)]


class PhoneRefusal(Refusal):
    """A refusal that is worded for a player. The text of any other may hold a secret, and is never sent."""


class Message(Struct, frozen=True, tag=True, forbid_unknown_fields=True):
    pass


class Hello(Message, frozen=True):
    """The first on each socket. The device makes up its token, and keeps it."""

    token: Annotated[str, Meta(min_length=32, max_length=64)]


class Ping(Message, frozen=True):
    pass


class Numbered(Message, frozen=True):
    """A message that gets a receipt. One that comes twice with the same id counts once."""

    id: Handle


class Join(Numbered, frozen=True):
    character: Handle  # empty to watch


class ChooseAgain(Numbered, frozen=True):
    """Takes back a request to join, or ends watching."""


class GiveRoll(Numbered, frozen=True):
    """With neither number, the program rolls."""

    roll: Handle
    number: Total | None = None
    face: Face | None = None


class OnTurn(Numbered, frozen=True):
    turn: Handle


class SendAttack(OnTurn, frozen=True):
    target: Handle
    weapon: Handle  # empty for an attack that is not on the sheet
    total: Total | None = None
    face: Face | None = None
    damage: Amount | None = None  # if left out, it is asked for after a hit
    damage_type: Handle = ""  # of an attack that is not on the sheet
    extras: tuple[Handle, ...] = ()


class SendHealing(OnTurn, frozen=True):
    target: Handle
    amount: Amount


class EndTurn(OnTurn, frozen=True):
    pass


class Receipt(Struct, frozen=True, tag=True):
    id: str
    refusal: str = ""


decode = msgspec.json.Decoder(Hello | Ping | Join | ChooseAgain | GiveRoll | SendAttack | SendHealing | EndTurn).decode
