"""Which combatant a typed word means."""

import re
import unicodedata
from functools import lru_cache

from flatfoot.bestiary.text.prose import singulars
from flatfoot.fight.state import Fight
from flatfoot.last_result_cache import LastResultCache
from flatfoot.phrases import listed
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.refusal import Refusal, quoted, unknown

_SIDES = {"party": ("character", "ally"), "enemies": ("enemy",), "everyone": ("character", "ally", "enemy")}
_LONGEST_NAME = 6  # words
_MOST_WORDS_TO_JOIN = 50  # a longer list is refused at once


@lru_cache(maxsize=4096)
def squeezed(name: str) -> str:
    """Return the name without case, accents or spaces."""
    letters = unicodedata.normalize("NFKD", name.casefold().replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter) and not letter.isspace())


class _Index:
    """A fight's names, so that a line that names a thousand combatants does not read them a thousand times."""

    def __init__(self, fight: Fight) -> None:
        self.keyed = [(squeezed(who.name), who) for who in fight.combatants.values()]
        self.exact: dict[str, list[Combatant]] = {}
        self.numbered: dict[str, list[tuple[str, Combatant]]] = {}
        for key, who in self.keyed:
            start, number = _split_number(key)
            self.exact.setdefault(key, []).append(who)
            self.numbered.setdefault(number, []).append((start, who))


_index_of = LastResultCache(_Index)


def _split_number(key: str) -> tuple[str, str]:
    start = key.rstrip("0123456789")
    return start, key[len(start) :]


def candidates(word: str, fight: Fight) -> list[Combatant]:
    """Return whom a word could mean: by the exact name, else the name without spaces, else its start and number."""
    index = _index_of(fight)
    key = squeezed(word)
    if not key:
        return []
    if found := index.exact.get(key):
        return [who for who in found if who.name.casefold() == word.casefold()] or list(found)
    start, number = _split_number(key)
    if start and number and (found := [who for name, who in index.numbered.get(number, ()) if name.startswith(start)]):
        return found
    # "goblin1" is never Goblin 12.
    found = [who for name, who in index.keyed if name.startswith(key) and not (number and name[-1].isdigit())]
    return found or [who for name, who in index.keyed if who.letter and _start_and_letter(key, name, who.letter)]


def _start_and_letter(key: str, name: str, letter: str) -> bool:
    """Return whether the key is the name's start and the copy's letter, as `gb` for the concealed Goblin B."""
    start = key.removesuffix(letter.lower())
    return start not in ("", key) and name.startswith(start)


def _by_later_word(word: str, fight: Fight) -> list[Combatant]:
    """Return those with this word in their names, as `dragon` for the Adult Red Dragon or `drow2` for Elf, Drow 2."""
    start, number = _split_number(squeezed(word))
    fitting = (who for who in fight.combatants.values() if number in ("", _split_number(squeezed(who.name))[1]))
    return [who for who in fitting if len(start) > 2 and start in map(squeezed, who.name.split())]


def one(word: str, fight: Fight) -> Combatant:
    """Return the one combatant that a word means, or refuse it as unknown or ambiguous."""
    found = candidates(word, fight) or _by_later_word(word, fight)
    if len(found) > 1:
        raise Refusal(f"{quoted(word)} could be {listed([who.name for who in found], 'or')}.")
    if not found:
        raise unknown("combatant", word, [who.name for who in fight.combatants.values()])
    return found[0]


def length_of_name(words: list[str], fight: Fight) -> int:
    """Return how many of the first words are one name, as in `Mother Oda`.

    A number joins a name only if it tells copies apart, so `Goblin 2` with one goblin is the goblin and a number.
    """
    exact = _index_of(fight).exact
    for length in range(min(len(words), _LONGEST_NAME), 1, -1):
        *start, last = words[:length]
        is_name = squeezed("".join(words[:length])) in exact and squeezed(words[0]) not in exact
        if is_name and (not last.isdigit() or len(candidates("".join(start), fight)) > 1):
            return length
    return 1


def ends_with_a_name(words: list[str], fight: Fight) -> bool:
    """Return whether the last word belongs to a name that starts before it."""
    lengths = range(2, min(len(words), _LONGEST_NAME) + 1)
    return any(length_of_name(words[-length:], fight) == length for length in lengths)


def several(word: str, fight: Fight) -> list[Combatant]:
    """Return one combatant, or all who are left of a side or of a creature's copies ("kobolds")."""
    key = squeezed(word)
    named = candidates(word, fight)
    # "rats" is all of them, even when the concealed Rat S is among them.
    plural = key.endswith("s") and " " not in word and all(who.letter for who in named)
    if (plural or not named) and (group := _group(key, fight)):
        return group
    return [one(word, fight)]


def named_by(words: list[str], fight: Fight) -> list[Combatant]:
    """Return all whom these words name.

    Each word is a name if it can be. Otherwise neighbors may make one name together, as in `brown bears`.
    """
    try:
        return [who for word in dict.fromkeys(words) for who in several(word, fight)]
    except Refusal:
        if len(words) > _MOST_WORDS_TO_JOIN:
            raise
    found: list[Combatant] = []
    while words:
        length, named = _longest_name(words, fight) or (1, several(words[0], fight))
        found += named
        words = words[length:]
    return found


def _longest_name(words: list[str], fight: Fight) -> tuple[int, list[Combatant]] | None:
    """Return how many of the first words, two at least, make a whole name or plural, and whom they name."""
    for length in range(min(len(words), _LONGEST_NAME), 1, -1):
        key = squeezed("".join(words[:length]))
        exact = _index_of(fight).exact.get(key, [])
        if named := (exact if len(exact) == 1 else _group(key, fight)):
            return length, named
    return None


def _group(key: str, fight: Fight) -> list[Combatant]:
    sides = _SIDES.get(key, ())
    kinds = singulars(key)[1:]
    left = (who for who in fight.combatants.values() if who.state != "dead" and not who.away)
    return [who for who in left if who.acting_side in sides or squeezed(who.creature.name) in kinds]


def typed(name: str) -> str:
    """Return the name as one word of a command."""
    return name.replace(" ", "") if re.fullmatch(r"\S+ \w{1,4}", name) and name[-1].isdigit() else enquoted(name)


def enquoted(text: str) -> str:
    return f'"{text}"' if " " in text else text
