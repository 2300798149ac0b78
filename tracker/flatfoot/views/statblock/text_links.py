"""Finds the dice, spells and conditions that a text names, and makes them links."""

import re
from collections.abc import Iterator
from functools import cache

from flatfoot.bestiary import catalog
from flatfoot.rules.editions import Edition
from flatfoot.rules.effect import conditions
from flatfoot.views.statblock.block_parts import Link, Passage, Span, Style, Text

_DICE = re.compile(r"\b\d{0,3}d\d{1,3}\b(?: ?[+−–-] ?\d{1,4}\b(?!d))?|(?<![\w+])[+−-]\d{1,2}\b(?= to hit|,|$)")
_WORD = re.compile(r"[^\W\d]+")
_BEFORE_A_SPELL = re.compile(r"(?:\bcasts? |: |, |\bor )$")
_AFTER_A_SPELL = re.compile(r" spell\b")
_CASTING = re.compile(r"\bcasts?\b|\bspellcast", re.IGNORECASE)

Found = tuple[int, int, Link]


def with_dice(text: str, style: Style = "text") -> Text:
    """Return the text with its dice and bonuses as links."""
    return _spans(text, list(_dice(text)), style)


def linked(text: str, game: Edition, style: Style = "text") -> Text:
    """Return the text with its dice, spells and conditions as links."""
    return _spans(text, sorted([*_dice(text), *_names(text, game, bool(_CASTING.search(text)))]), style)


def passages_of(text: str, game: Edition, style: Style = "text") -> tuple[Passage, ...]:
    """Return each paragraph of the text as a passage with links."""
    about_casting = bool(_CASTING.search(text))
    lines = filter(str.strip, text.splitlines())
    return tuple(
        Passage(_spans(line, sorted([*_dice(line), *_names(line, game, about_casting)]), style)) for line in lines
    )


def _spans(text: str, links: list[Found], style: Style) -> Text:
    spans, done = [], 0
    for start, end, link in links:
        if start >= done:
            spans += [Span(text[done:start], style), Span(text[start:end], style, link)]
            done = end
    spans.append(Span(text[done:], style))
    return tuple(span for span in spans if span.text)


def _dice(text: str) -> Iterator[Found]:
    for found in _DICE.finditer(text):
        dice = found[0] if "d" in found[0] else f"d20{found[0]}"
        yield found.start(), found.end(), Link("roll", dice)


def _names(text: str, game: Edition, about_casting: bool) -> Iterator[Found]:
    index = _by_first_word(game)
    for word in _WORD.finditer(text):
        start = word.start()
        for link in index.get(word[0].lower(), ()):
            end = start + len(link.target)
            if text[start:end].lower() != link.target.lower() or text[end : end + 1].isalpha():
                continue
            if link.kind == "condition" or " " in link.target or _reads_as_spell(text, start, end, about_casting):
                yield start, end, link
                break


def _reads_as_spell(text: str, start: int, end: int, about_casting: bool) -> bool:
    """Return whether a word such as "fly" or "shield" names the spell here."""
    if _AFTER_A_SPELL.match(text, end):
        return True
    return about_casting and bool(_BEFORE_A_SPELL.search(text[max(0, start - 8) : start]))


@cache
def _by_first_word(game: Edition) -> dict[str, list[Link]]:
    """Return the spells and conditions that have a text, longest first. B/X has none."""
    if game.has_thac0:
        return {}
    links = [Link("spell", name) for name in catalog.spell_names(game.source)]
    links += [Link("condition", name) for name in conditions(game) if catalog.condition_text(name, game.source)]
    index: dict[str, list[Link]] = {}
    for link in sorted(links, key=lambda link: -len(link.target)):
        index.setdefault(_WORD.findall(link.target)[0].lower(), []).append(link)
    return index
