"""Turns a campaign of format 1 into format 2."""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec

from flatfoot.bestiary.upgrading import upgraded_json, upgraded_within
from flatfoot.storage.errors import UNDECODABLE
from flatfoot.storage.revision_chain import read_head
from flatfoot.storage.schema import FORMAT, HEAD_TABLES, format_of

# By kind of record: a function from its id and its format 1 JSON value to the format 2 value.
# It is applied to `records`, and to the before and after of each change in `steps`. Other kinds stay as they are.
REWRITES: dict[str, Callable[[str, Any], Any]] = {
    **dict.fromkeys(("block", "creature"), lambda _, value: upgraded_json(value)),
    **dict.fromkeys(("fight", "encounter", "parked fight"), lambda _, value: upgraded_within(value)),
}

_CHANGES = msgspec.json.Decoder(list[tuple[str, str, msgspec.Raw, msgspec.Raw]])


def migrate(db: sqlite3.Connection) -> None:
    """Bring the database to the present format in one transaction. The caller has made a backup."""
    db.execute("BEGIN IMMEDIATE")
    try:
        if format_of(db) < FORMAT:  # another process may have been quicker
            _add_revision_chain(db)  # first, since the identity comes from the log as format 1 wrote it
            _rewrite_records(db)
            _rewrite_steps(db)
            db.execute(f"PRAGMA user_version = {FORMAT}")
        db.execute("COMMIT")
    finally:
        db.rollback()


def migrated_record(kind: str, key: str, body: bytes) -> bytes:
    """Return a format 1 record in format 2. A damaged one is left as it is, to be reported when it is used."""
    if kind in REWRITES and body != b"null":
        with suppress(*UNDECODABLE):
            return msgspec.json.encode(REWRITES[kind](key, msgspec.json.decode(body)))
    return body


def _add_revision_chain(db: sqlite3.Connection) -> None:
    head = read_head(db)
    db.execute("DROP TABLE head")
    for statement in HEAD_TABLES:
        db.execute(statement)
    db.execute("INSERT INTO head VALUES (?, ?, ?, ?)", (head.revision, head.step, head.identity, head.run))


def _rewrite_records(db: sqlite3.Connection) -> None:
    for kind in REWRITES:
        for key, body in db.execute("SELECT id, CAST(body AS BLOB) FROM records WHERE kind = ?", (kind,)).fetchall():
            body = migrated_record(kind, key, body)
            db.execute("UPDATE records SET body = ? WHERE kind = ? AND id = ?", (body, kind, key))


def _rewrite_steps(db: sqlite3.Connection) -> None:
    for n, stored in db.execute("SELECT n, CAST(changes AS BLOB) FROM steps").fetchall():
        with suppress(*UNDECODABLE):  # a damaged step is reported when it is undone
            changes = [
                (kind, key, *(msgspec.Raw(migrated_record(kind, key, bytes(body))) for body in bodies))
                for kind, key, *bodies in _CHANGES.decode(stored)
            ]
            db.execute("UPDATE steps SET changes = ? WHERE n = ?", (msgspec.json.encode(changes), n))
