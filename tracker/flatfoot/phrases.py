"""Small pieces of English that messages share."""


def counted(count: int, noun: str) -> str:
    """Return "1 goblin" or "3 goblins"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(names: list[str], conjunction: str = "and") -> str:
    """Return "A, B and C". More than six names are cut to four and a count."""
    if len(names) > 6:
        names = [*names[:4], f"{len(names) - 4} more"]
    *first, last = names or ["nobody"]
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def signed(number: int) -> str:
    """Return " + 3" or " − 3" to follow another term, or "" for 0."""
    return f" {'−' if number < 0 else '+'} {abs(number)}" if number else ""
