"""The names by which devices know things. Ids would give away those that are missing, and an impostor among copies."""

import secrets
from hashlib import blake2s

_SALT = secrets.token_bytes(16)


def handle(*facts: object) -> str:
    """Return a word that stands for these facts while the program runs, and tells nothing of them."""
    return handle_of_bytes(repr(facts).encode())


def handle_of_bytes(content: bytes) -> str:
    return blake2s(content, key=_SALT, digest_size=10).hexdigest()
