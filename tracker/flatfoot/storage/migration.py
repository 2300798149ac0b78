"""Turns a campaign of format 1 into format 2."""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec

from flatfoot.bestiary.older_fields import effect_with_rules, without_older_fields
from flatfoot.bestiary.upgrading import upgraded_json, upgraded_within
from flatfoot.fight.events import Event, Format1Line
from flatfoot.rules.armor.systems.penetration import POINTS_SPENT
from flatfoot.storage.errors import UNDECODABLE
from flatfoot.storage.journal import LogEntry
from flatfoot.storage.revision_chain import read_head
from flatfoot.storage.schema import FORMAT, HEAD_TABLES, LOG_TABLE, format_of


def _with_armor_state(combatant: Any) -> Any:
    """Return a combatant with the defense points that it has spent moved into its armor state."""
    if isinstance(combatant, dict) and (points := combatant.pop("points_spent", 0)):
        combatant["armor_state"] = [[POINTS_SPENT, points]]
    return combatant


def _parked_fight(_: str, value: Any) -> Any:
    with suppress(AttributeError):  # one of the wrong shape is reported when it is used
        for combatant in value.get("fight", {}).get("combatants", {}).values():
            _with_armor_state(combatant)
    return upgraded_within(value)


# By kind of record: a function from its id and its format 1 JSON value to the format 2 value.
# It is applied to `records`, and to the before and after of each change in `steps`. Other kinds stay as they are.
REWRITES: dict[str, Callable[[str, Any], Any]] = {
    **dict.fromkeys(("block", "creature"), lambda _, value: upgraded_json(value)),
    **dict.fromkeys(("fight", "encounter"), lambda _, value: upgraded_within(value)),
    "combatant": lambda _, value: _with_armor_state(value),
    "parked fight": _parked_fight,
    "effect": lambda _, value: effect_with_rules(value),
}

_GONE = ("fight", "last_hit")  # the record of the last attack, whose job the journal does
_ENDED = "end of the fight"  # the title of that step
_LINES = msgspec.json.Decoder(list[tuple[tuple[str, str], ...]])
_CHANGES = msgspec.json.Decoder(list[tuple[str, str, msgspec.Raw, msgspec.Raw]])


def migrate(db: sqlite3.Connection) -> None:
    """Bring the database to the present format in one transaction. The caller has made a backup."""
    db.execute("BEGIN IMMEDIATE")
    try:
        if format_of(db) < FORMAT:  # another process may have been quicker
            _add_revision_chain(db)  # first, since the identity comes from the log as format 1 wrote it
            _rewrite_records(db)
            _rewrite_steps(db)
            _rewrite_log(db)
            db.execute(f"PRAGMA user_version = {FORMAT}")
        db.execute("COMMIT")
    finally:
        db.rollback()


def is_gone(kind: str, key: str) -> bool:
    """Return whether format 2 has no use for this record of format 1."""
    return (kind, key) == _GONE


def migrated_record(kind: str, key: str, body: bytes) -> bytes:
    """Return a format 1 record in format 2. A damaged one is left as it is, to be reported when it is used."""
    if kind in REWRITES and body != b"null":
        with suppress(*UNDECODABLE):
            return msgspec.json.encode(REWRITES[kind](key, without_older_fields(msgspec.json.decode(body))))
    return body


def _add_revision_chain(db: sqlite3.Connection) -> None:
    head = read_head(db)
    db.execute("DROP TABLE head")
    for statement in HEAD_TABLES:
        db.execute(statement)
    db.execute("INSERT INTO head VALUES (?, ?, ?, ?)", (head.revision, head.step, head.identity, head.run))


def _rewrite_records(db: sqlite3.Connection) -> None:
    db.execute("DELETE FROM records WHERE kind = ? AND id = ?", _GONE)
    for kind in REWRITES:
        for key, body in db.execute("SELECT id, CAST(body AS BLOB) FROM records WHERE kind = ?", (kind,)).fetchall():
            body = migrated_record(kind, key, body)
            db.execute("UPDATE records SET body = ? WHERE kind = ? AND id = ?", (body, kind, key))


def _rewrite_steps(db: sqlite3.Connection) -> None:
    db.execute("ALTER TABLE steps ADD COLUMN replay BLOB")
    for n, stored in db.execute("SELECT n, CAST(changes AS BLOB) FROM steps").fetchall():
        with suppress(*UNDECODABLE):  # a damaged step is reported when it is undone
            changes = [
                (kind, key, *(msgspec.Raw(migrated_record(kind, key, bytes(body))) for body in bodies))
                for kind, key, *bodies in _CHANGES.decode(stored)
                if not is_gone(kind, key)
            ]
            db.execute("UPDATE steps SET changes = ? WHERE n = ?", (msgspec.json.encode(changes), n))


def _rewrite_log(db: sqlite3.Connection) -> None:
    """Format 1 stored the log's lines already worded, so each becomes one event."""
    old = db.execute("SELECT n, title, CAST(lines AS BLOB) FROM log").fetchall()
    db.execute("DROP TABLE log")
    db.execute(LOG_TABLE)
    for n, title, lines in old:
        entry = lines  # a damaged one is reported when it is read
        with suppress(*UNDECODABLE):
            spans: list[Event] = [Format1Line(line) for line in _LINES.decode(lines)]
            entry = LogEntry(title, spans, closes_fight=title == _ENDED).encoded()
        db.execute("INSERT INTO log VALUES (?, ?)", (n, entry))
