"""Everything that a device is sent of the table: whole snapshots, built only from what the players may see."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import msgspec
from msgspec import Raw, Struct

from flatfoot.fight.public_names import public_names
from flatfoot.rules.combatant import Combatant
from flatfoot.session.session import Session
from flatfoot.views.armor_steps_lost import StepLost
from flatfoot.views.character_sheet import CharacterSheet, character_sheet
from flatfoot.views.last_hit import LastHit
from flatfoot.views.player_view import Health, PlayerRow, as_seen, own_row, player_view
from flatfoot.views.tokens import initials_of
from flatfoot.web.handles import handle
from flatfoot.web.owed_rolls import RollCard, rolls_owed
from flatfoot.web.own_turn import OwnTurn, own_turn
from flatfoot.web.page_files import File, picture_file, picture_path


class Character(Struct, frozen=True):
    id: str
    name: str
    initials: str
    taken: bool  # by another phone


class Choosing(Struct, frozen=True, tag=True):
    characters: list[Character]
    note: str = ""


class Asking(Struct, frozen=True, tag=True):
    name: str
    word: str


class Look(Struct, frozen=True):
    """The GM's choices for the player screen, which a watching page follows too."""

    moves: bool = True
    backdrop: str = ""  # the path of its picture


class Watching(Struct, frozen=True, tag=True):
    table: Raw
    can_join: bool  # it came by the link to join
    look: Look


class Playing(Struct, frozen=True, tag=True):
    table: Raw
    row: Raw
    sheet: CharacterSheet
    rolls: list[RollCard]
    turn: OwnTurn | None
    sent: list[str]  # what waits for the GM, and then what came of the last


class Snapshots:
    """The snapshots of one moment. What all devices share is worked out once."""

    def __init__(self, session: Session, health: Health, lost: Iterable[StepLost], hit: LastHit | None) -> None:
        self._session, self._health, self._lost, self._hit = session, health, list(lost), hit
        self.pictures: dict[str, File] = {}  # that the snapshots name
        self.names = public_names(session.fight)
        self.seen = as_seen(session.fight)

    @property
    def characters(self) -> dict[str, Combatant]:
        """The characters that a phone can ask for, by handle, in the order of their names."""
        party = (who for who in self._session.fight.combatants.values() if who.character and not who.concealed)
        return {handle(who.id, self.names[who.id]): who for who in sorted(party, key=lambda who: self.names[who.id])}

    def choosing(self, taken: set[int], note: str) -> bytes:
        named = [(id_, self.names[who.id], who.id in taken) for id_, who in self.characters.items()]
        return _encode(Choosing([Character(id_, name, initials_of(name), held) for id_, name, held in named], note))

    def asking(self, who: int, word: str) -> bytes:
        return _encode(Asking(self.names.get(who, ""), word))

    def watching(self, look: Look, *, can_join: bool = False) -> bytes:
        return _encode(Watching(self._table, can_join, look))

    def playing(self, who: Combatant, sent: list[str]) -> bytes:
        session, name, seen = self._session, self.names[who.id], self.seen.combatants[who.id]
        row: PlayerRow = own_row(seen, name, self.seen, session.library)
        rolls = [roll.card for roll in rolls_owed(session, who, who.name)]
        turn = own_turn(seen, self.seen, self.names)
        return _encode(Playing(self._table, self._with_paths(row), character_sheet(seen, self.seen), rolls, turn, sent))

    @cached_property
    def _table(self) -> Raw:
        session = self._session
        return self._with_paths(player_view(session.fight, self._health, self._lost, session.library, self._hit))

    def _with_paths(self, view: Struct) -> Raw:
        return Raw(_encode(self._without_pictures(msgspec.to_builtins(view, builtin_types=[bytes]))))

    def _without_pictures(self, value: Any) -> Any:
        """Put a path in the place of each picture's bytes."""
        if isinstance(value, dict):
            return {key: self._without_pictures(inner) for key, inner in value.items()}
        if isinstance(value, (list, tuple)):
            return [self._without_pictures(inner) for inner in value]
        if isinstance(value, bytes) and value:
            path = picture_path(value)
            self.pictures[path] = picture_file(value)
            return path
        return value


_encode = msgspec.json.encode
