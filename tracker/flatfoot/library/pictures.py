"""The GM's own pictures for tokens. Each is stored once, under the hash of its content."""

from collections.abc import Iterable
from hashlib import sha256

from flatfoot.fight.command import StoreRecords
from flatfoot.fight.state import Fight
from flatfoot.library.shelves import PARKED, PICTURE_OWNERS, PICTURES, Library
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import Creature

_CREATURE, _COMBATANT = "creature ", "combatant "  # how the two kinds of owner begin


def creature_owner(creature: Creature) -> str:
    """Return the key of the picture that all copies of a creature share, in this fight and in later ones."""
    return _CREATURE + creature.name.casefold()


def combatant_owner(who: Combatant) -> str:
    """Return the key of one combatant's own picture. Ids are never given twice, so it lasts through a new name."""
    return f"{_COMBATANT}{who.id}"


def usual_owner(who: Combatant, library: Library) -> str:
    """Return whose picture a combatant's token is given: its own if it is an individual, or else its creature's."""
    own = combatant_owner(who)
    if who.character or who.retainer or who.nickname or own in library.all(PICTURE_OWNERS):
        return own
    return creature_owner(who.creature)


def shown_owner(who: Combatant, library: Library) -> str | None:
    """Return the owner of the picture that the GM sees on a combatant's token, if it has one."""
    owners = library.all(PICTURE_OWNERS)
    if not owners:
        return None
    keys = [combatant_owner(who)] if who.character else [combatant_owner(who), creature_owner(who.creature)]
    return next((key for key in keys if key in owners), None)


def picture_of(owner: str | None, library: Library) -> bytes:
    """Return an owner's picture as a JPEG or PNG file, or nothing. One that is damaged is reported and left out."""
    content_hash = library.all(PICTURE_OWNERS).get(owner) if owner else None
    return library.all(PICTURES).get(content_hash, b"") if content_hash else b""


def giving_picture(
    owners: Iterable[str], picture: bytes | None, title: str, fight: Fight, library: Library
) -> StoreRecords:
    """Return the step that gives these owners a picture, or with None takes theirs away.

    It also deletes the pictures that nobody has any longer. Undo brings them back.
    """
    stored = library.all(PICTURE_OWNERS)
    fights = [fight, *(parked.fight for parked in library.all(PARKED).values())]
    existing = {combatant_owner(who) for each in fights for who in each.combatants.values()}
    changes: dict[str, str | None] = {key: None for key in stored if key.startswith(_COMBATANT) and key not in existing}
    content_hash = sha256(picture).hexdigest() if picture else None
    changes |= dict.fromkeys(owners, content_hash)
    in_use = set((dict(stored.items()) | changes).values())
    records: dict[tuple[str, str], object | None] = {(PICTURE_OWNERS.kind, key): new for key, new in changes.items()}
    records |= {(PICTURES.kind, key): None for key in library.all(PICTURES) if key not in in_use}
    if content_hash and library.all(PICTURES).get(content_hash) != picture:
        records[PICTURES.kind, content_hash] = picture
    return StoreRecords(title, records)


def records_of_pictures(creatures: Iterable[Creature], library: Library) -> dict[tuple[str, str], object | None]:
    """Return the records that give these creatures their pictures in another campaign."""
    records: dict[tuple[str, str], object | None] = {}
    for owner in map(creature_owner, creatures):
        if picture := picture_of(owner, library):
            content_hash = library.all(PICTURE_OWNERS)[owner]
            records |= {(PICTURE_OWNERS.kind, owner): content_hash, (PICTURES.kind, content_hash): picture}
    return records
