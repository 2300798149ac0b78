"""Small pieces of English that messages share."""


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(names: list[str], joint: str = "and") -> str:
    if len(names) > 6:
        names = [*names[:4], f"{len(names) - 4} more"]
    *first, last = names or ["nobody"]
    return f"{', '.join(first)} {joint} {last}" if first else last


def signed(number: int) -> str:
    return f" {'−' if number < 0 else '+'} {abs(number)}" if number else ""
