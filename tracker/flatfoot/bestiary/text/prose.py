"""Printed text made regular: odd characters, wrapped lines, sentences, names and small numbers.

Patterns in this package repeat a bounded number of times and run on text with single spaces, to stay linear in time.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from unicodedata import normalize

NUMBERS = {word: n for n, word in enumerate(("one", "two", "three", "four", "five", "six", "seven", "eight"), 1)}
NUMBERS |= {"nine": 9, "ten": 10, "once": 1, "twice": 2, "thrice": 3}
SMALL_WORDS = frozenset(
    {"a", "an", "and", "at", "by", "for", "from", "in", "into", "of", "on", "or", "the", "to", "with"}
)

_CHARACTERS = str.maketrans(
    {"\u00ad": "", "\u200b": "", "\ufeff": "", "\u2010": "-", "\u2011": "-", "\x96": "–", "\x97": "—", "\x92": "’"}
    | {"ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff", "`": "’", "\x00": ""}
)
_HYPHENS = re.compile("-\u00ad\u2010\u2011?")
_SURROGATE = re.compile("[\ud800-\udfff]")
_ODD = re.compile(f"[{''.join(map(chr, _CHARACTERS))}\ud800-\udfff]")
_GARBLED_DICE = re.compile(r"d(?=[\dIl ])(?:(?<=[Il]d)\d|(?<=[Il]\dd)|(?<=\d d)\d|(?<=\d \dd)|(?<=\dd)(?:\D|\dO))")
_SCANNED_ONE = re.compile(r"[Il](?<!\w.)(?=\d?d\d)")
_SCANNED_SIDES = re.compile(r"d(?<=\dd)(?:[1Il]O|[Il][02]|2O)\b")
_DIGITS = str.maketrans("IlO", "110")
_SPACED_DICE = re.compile(r"(?<=\(\d) (?=\d?d\d)|(?<=\(\dd) (?=\d)")
_SPACED_PUNCTUATION = re.compile(r" (?=[,;)]|\.(?!\d))")
_SENTENCE_END = re.compile(r" (?<=[.!?] )(?<!\bvs\. )(?:(?=[A-Z])|(?<!ft\. )(?=[(“]))")
_COMPOUND = re.compile(
    r"(?:\d|\d(?:st|nd|rd|th)|\b(?:foot|feet|mile|inch|half|non|self|shape|well|two|one|nine|twenty))-\n"
    r"|-\n(?:foot|level|handed|headed|based)\b|\blong-\ndead",
    re.IGNORECASE,
)
_HP = re.compile(r"\bhp\b(?! \d)")
_ONE_HP = re.compile(r"(?<=\b1 )hp\b|\bhp(?= maximum)")


def tidy(text: str) -> str:
    """Return the text as one line with single spaces, with odd characters and scanned dice mended."""
    if not text.isascii():
        text = normalize("NFC", text)
    if _ODD.search(text):
        text = _SURROGATE.sub("\ufffd", _HYPHENS.sub("-", text)).translate(_CHARACTERS)
    line = text.strip() if "  " not in text and text.isprintable() else " ".join(text.split())
    if _GARBLED_DICE.search(line):
        line = _SCANNED_ONE.sub("1", _SCANNED_SIDES.sub(lambda sides: sides[0].translate(_DIGITS), line))
        line = _SPACED_DICE.sub("", line)
    spaced = " ," in line or " ." in line or " ;" in line or " )" in line
    return _SPACED_PUNCTUATION.sub("", line) if spaced else line


def paragraphs(text: str) -> str:
    """Return the text as tidy lines, with the empty ones left out."""
    lines = text.splitlines()
    return tidy(text) if len(lines) == 1 else "\n".join(filter(None, map(tidy, lines)))


def unwrapped(lines: Iterable[str]) -> str:
    """Join tidy lines into one, and mend the words that were broken across them."""
    pieces: list[str] = []
    for line in filter(None, lines):
        last = pieces.pop() if pieces else ""
        if last.endswith("-") and last[-3:].rstrip(" -")[-1:].isalnum() and line[0].isalnum():
            last = last[:-1].rstrip() + "-"
            compound = _COMPOUND.search(f"{last[-12:]}\n{line[:8]}")
            last = last[:-1] if line[0].islower() and not compound else last
        elif last and not last.endswith(("—", "/")) and line[0] not in "—,.;)":
            last += " "
        pieces += [last, line]
    return "".join(pieces)


def sentences(text: str) -> list[str]:
    return list(_sentences(text))


@lru_cache(maxsize=256)  # each step of building a creature cuts its entries again
def _sentences(text: str) -> tuple[str, ...]:
    return tuple(sentence for line in text.split("\n") for sentence in _SENTENCE_END.split(line))


def ends_sentence(line: str) -> bool:
    return line.rstrip('”")').endswith((".", "!", "?"))


def is_title(text: str) -> bool:
    """Return whether the text is a few words, capitalized as a name or a heading is."""
    words = text.split()
    if not 0 < len(words) <= 8 or words[0] in SMALL_WORDS:
        return False
    return all(word.lstrip("(")[:1].isupper() or word in SMALL_WORDS or word[0] == "+" for word in words)


def titled(name: str) -> str:
    """Return the name in a book's capitals, whatever its case was."""
    capitals = re.sub(r"(?<![\w’'])\w", lambda letter: letter[0].upper(), normalize("NFC", name).lower()).split()
    return " ".join(word.lower() if n and word.lower() in SMALL_WORDS else word for n, word in enumerate(capitals))


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    """Return the form in which names are compared: lower-case words with no punctuation."""
    return " ".join(re.findall(r"\w+", name.casefold().replace("’", "").replace("'", "")))


def unspaced(name: str) -> str:
    """Return the form in which "War hammer" and "Warhammer" are one name."""
    return folded(name).replace(" ", "")


@lru_cache(maxsize=1024)
def singulars(word: str) -> tuple[str, ...]:
    """Return the word, then what it could be the plural of."""
    endings = (
        *(("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("men", "man"), ("i", "us")),
        *(("ae", "a"), ("ice", "ouse"), ("eeth", "ooth"), ("eet", "oot"), ("xen", "x"), ("es", "is")),
    )
    return (word, *(word.removesuffix(plural) + single for plural, single in endings if word.endswith(plural)))


def signed(text: str) -> int:
    """Return the value of a number that a pattern has matched, with any kind of minus sign."""
    return int(text.replace(" ", "").replace(",", "").replace("−", "-").replace("–", "-"))


def split_at_labels(text: str, labels: re.Pattern[str]) -> dict[str, str]:
    """Return what follows the first use of each label, by the name of the pattern's group that matched it."""
    first: dict[str, re.Match[str]] = {}
    for label in labels.finditer(text):
        first.setdefault(label.lastgroup or "", label)
    ends = [*(label.start() for label in first.values()), len(text)][1:]
    return {field: text[label.end() : end].strip() for (field, label), end in zip(first.items(), ends, strict=True)}


def with_hit_points_spelled(words: str) -> str:
    """Return lower-case text with “hp” as the SRDs write it, unless it labels a number."""
    return _HP.sub("hit points", _ONE_HP.sub("hit point", words)) if "hp" in words else words
