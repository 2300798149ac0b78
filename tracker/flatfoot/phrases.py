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


def coins(price: float) -> str:
    """Return a price in coins: to the nearest silver piece from 1 gp up, and below that to the nearest copper."""
    copper = round(price * 10) * 10 if price >= 1 else max(round(price * 100), price > 0)
    coins = {"gp": copper // 100, "sp": copper // 10 % 10, "cp": copper % 10}
    return " ".join(f"{count:,} {coin}" for coin, count in coins.items() if count) or "0 gp"


def ordinal(level: int) -> str:
    """Return "1st" to "9th"."""
    return {1: "1st", 2: "2nd", 3: "3rd"}.get(level, f"{level}th")
