"""The error for bad input: a message for the GM that names the cause and the nearest valid word."""

from collections.abc import Iterable

SHOWN_CHOICES = 12


class Refusal(ValueError):
    """What was asked makes no sense. Nothing has changed."""


def quoted(text: str) -> str:
    return f"“{text if len(text) <= 60 else text[:60] + '…'}”"


def nearest(word: str, choices: Iterable[str]) -> str | None:
    from rapidfuzz import fuzz, process

    found = process.extractOne(word, list(choices), scorer=fuzz.ratio, processor=str.casefold, score_cutoff=60)
    return found[0] if found else None


def unknown(what: str, word: str, choices: Iterable[str]) -> Refusal:
    """Return the refusal for a word that is not among the choices."""
    known = list(choices)
    message = f"There is no {what} {quoted(word)}."
    if guess := nearest(word, known):
        message += f" Did you mean {quoted(guess)}?"
    if 0 < len(known) <= SHOWN_CHOICES:
        message += f" The choices are: {', '.join(known)}."
    return Refusal(message)


def within(what: str, number: int, lowest: int, highest: int) -> int:
    """Return the number, or refuse it if it is out of range."""
    if not lowest <= number <= highest:
        raise Refusal(f"{what} must be from {lowest:,} to {highest:,}, not {number:,}.")
    return number
