"""Finds creatures by name: loosely for a search box, and strictly for a typed command."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, product

from flatfoot.bestiary.catalog_entry import CatalogEntry
from flatfoot.bestiary.text.prose import folded, singulars

_MOST_WORDS = 8
_ORDINARY = ("normal", "common")
_EXACT, _WHOLE_WORDS, _WORD_STARTS, _INSIDE, _TYPO = range(5)


def search_form(name: str) -> str:
    """Return the name folded and without accents."""
    if name.isascii() and name.replace(" ", "").isalnum():  # most names, and an index folds thousands
        return " ".join(name.lower().split())
    if not name.isascii():
        name = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return folded(name)


def synonyms(name: str) -> list[str]:
    """Return other ways to say a name: "black bear" for "Bear, Black", "svirfneblin" for what its bracket holds."""
    if "," not in name and "(" not in name and "/" not in name:
        return []
    bare = re.sub(r"\([^()]*\)", "", name)
    parts = [search_form(part) for part in bare.split(",")]
    special = [part for part in parts[1:] if part not in _ORDINARY]
    names = [" ".join([*reversed(special), parts[0]]), " ".join([*special, parts[0]]), search_form(bare)]
    names += [f"{choice} {parts[0]}" for part in special if " or " in part for choice in part.split(" or ")]
    return names + [search_form(other) for other in (*re.findall(r"\(([^()]*)\)", name), *bare.split("/"))]


def singular_forms(words: str) -> list[str]:
    """Return the typed name, then each singular that its words could be the plural of."""
    return [
        " ".join(forms) for forms in islice(product(*map(singulars, search_form(words).split()[:_MOST_WORDS])), 200)
    ]


def entry_named(words: str, lists: Sequence[Sequence[CatalogEntry]], loose: int) -> CatalogEntry | None:
    """Return the first list's entry that has this name, or its only one for which it is another name.

    Past the first `loose` lists, another name counts only if no name in those holds the words: "red dragon" is a choice
    among a 5e game's own dragons, and not Basic Fantasy's "Dragon, Mountain (Red Dragon)".
    """
    indexes, typed = [_index_of(listed) for listed in lists], singular_forms(words)
    for n, index in enumerate(indexes):
        if exact := next((index.exact[reading] for reading in typed if reading in index.exact), None):
            return index.entries[exact[0]]
        if n >= loose and any(near.holds(words) for near in indexes[:loose]):
            continue
        for reading in typed:
            found = index.synonyms.get(reading, [])
            if not found and not any(name.startswith(f"{reading} ") for other in indexes for name in other.names):
                found = index.tails.get(reading, [])  # "drow" is a noun, but "fire" in "Giant, Fire" is not
            if len(found) == 1:
                return index.entries[found[0]]
    return None


def search(words: str, among: Sequence[CatalogEntry], prefer: str = "") -> list[CatalogEntry]:
    """Return the entries that match, best first. The GM's own win ties, then those of the preferred source."""
    index = _index_of(among)
    standing, by_name = index.order(prefer)
    if not (start := search_form(words)):
        return [index.entries[n] for n in by_name]
    ranks, names = index.ranks(words), index.names
    found = [n for n in by_name if n in ranks]
    found.sort(key=lambda n: 6 * ranks[n] + 2 * standing[n] - names[n].startswith(start))
    return [index.entries[n] for n in found]


class _NameIndex:
    def __init__(self, entries: tuple[CatalogEntry, ...]) -> None:
        self.entries = entries
        self.names = [search_form(entry.name) for entry in entries]
        self.exact: dict[str, list[int]] = {}
        self.synonyms: dict[str, list[int]] = {}
        self.tails: dict[str, list[int]] = {}
        self.words: dict[str, list[int]] = {}
        for n, name in enumerate(self.names):
            self.exact.setdefault(name, []).append(n)
            for other in set(synonyms(entries[n].name)):
                self.synonyms.setdefault(other, []).append(n)
            if "," in entries[n].name:
                self.tails.setdefault(search_form(entries[n].name.partition(",")[2]), []).append(n)
            for word in name.split():
                self.words.setdefault(word, []).append(n)
        self.order = lru_cache(maxsize=4)(self._order)

    def _order(self, prefer: str) -> tuple[list[int], list[int]]:
        """Return each entry's standing in a tie, and the entries' numbers in order of name."""
        standing = [0 if not entry.source else 1 if entry.source == prefer else 2 for entry in self.entries]
        return standing, sorted(range(len(standing)), key=lambda n: (self.names[n], standing[n]))

    def holds(self, words: str) -> bool:
        return any(f" {reading} " in f" {name} " for reading in singular_forms(words) for name in self.names)

    def ranks(self, words: str) -> dict[int, int]:
        """Return the rank of each matching entry. Every typed word must match, and the worst match gives the rank."""
        first, *others = search_form(words).split()[:_MOST_WORDS]
        ranks = self._matches(first)
        for word in others:
            ranks = {n: max(rank, ranks[n]) for n, rank in self._matches(word).items() if n in ranks}
        for reading in singular_forms(words):
            ranks |= {n: _WHOLE_WORDS for n in self.synonyms.get(reading, ()) if ranks.get(n) != _EXACT}
            ranks |= dict.fromkeys(self.exact.get(reading, ()), _EXACT)
        return ranks

    def _matches(self, typed: str) -> dict[int, int]:
        ranks = {word: _WORD_STARTS if word.startswith(typed) else _INSIDE for word in self.words if typed in word}
        for form in singulars(typed):
            if form in self.words:
                ranks |= {word: _INSIDE for word in self.words if word.endswith(form) and word not in ranks}
                ranks[form] = _WHOLE_WORDS
        if len(typed) > 3 and min(ranks.values(), default=_INSIDE) == _INSIDE:
            ranks = self._typos(typed) | ranks
        worst_first = sorted(ranks.items(), key=lambda item: -item[1])
        return {n: rank for word, rank in worst_first for n in self.words[word]}

    def _typos(self, typed: str) -> dict[str, int]:
        """Return the rank of each word that the typed one may be a typo of. It may also be unfinished or plural."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        words, allowed = list(self.words), 1 if len(typed) < 7 else 2
        ranks: dict[str, int] = {}
        starts = [word[: len(typed)] for word in words]
        for form, choices, penalty in ((typed, starts, 1), (typed.removesuffix("s"), words, 0), (typed, words, 0)):
            for _, distance, n in process.extract(form, choices, scorer=OSA.distance, score_cutoff=allowed, limit=None):
                rank = _TYPO + 2 * int(distance) + penalty
                ranks[words[n]] = min(rank, ranks.get(words[n], rank))
        return ranks


_recent: list[_NameIndex] = []


def _index_of(among: Sequence[CatalogEntry]) -> _NameIndex:
    """Return the index of these entries.

    Comparing tuples of the same objects is far cheaper than hashing them, so the last few are kept in a list.
    """
    entries = tuple(among)
    index = next((known for known in _recent if known.entries == entries), None) or _NameIndex(entries)
    _recent[:] = [index, *(known for known in _recent if known is not index)][:8]
    return index
