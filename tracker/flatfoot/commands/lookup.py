"""One search over spells, conditions and creatures, for a line of the command bar that is no command."""

from typing import Literal, NamedTuple

from flatfoot.bestiary import catalog
from flatfoot.bestiary.catalog_entry import CatalogEntry
from flatfoot.bestiary.name_search import search_form
from flatfoot.commands.parser import VERBS
from flatfoot.library.creature_search import search_creatures
from flatfoot.library.shelves import Library
from flatfoot.rules.creatures.creature import MAX_NAME
from flatfoot.rules.effect import conditions
from flatfoot.rules.ruleset import RuleSet

MOST_MATCHES = 8
_TYPO_SCORE = 82  # of 100
_EXACT, _START, _WORD_STARTS, _TYPO, _NO_MATCH = range(5)


class Match(NamedTuple):
    kind: Literal["spell", "condition", "creature"]
    name: str
    creature: CatalogEntry | None = None


def look_up(line: str, rules: RuleSet, library: Library) -> list[Match]:
    """Return the best matches of a name or its start. A line that starts with a verb must be most of a name."""
    typed = search_form(line) if len(line) <= MAX_NAME else ""
    if not typed:
        return []
    worst = _TYPO
    if typed in VERBS:
        worst = _EXACT
    elif typed.split()[0] in VERBS:
        worst = _START
    game = rules.game
    creatures: dict[str, CatalogEntry] = {}
    for entry in search_creatures(line, rules, library)[: 3 * MOST_MATCHES]:
        creatures.setdefault(entry.name, entry)
    spells = dict.fromkeys(name for source in (game.source, *catalog.SRDS) for name in catalog.spell_names(source))
    candidates = [
        *(
            Match("condition", name.capitalize())
            for name in conditions(game)
            if catalog.condition_text(name, game.source)
        ),
        *(Match("creature", name, entry) for name, entry in creatures.items()),
        *(Match("spell", name) for name in spells),
    ]
    ranked = sorted(((_rank(typed, match.name), n) for n, match in enumerate(candidates)))
    best = ranked[0][0]
    found = [candidates[n] for rank, n in ranked if rank <= worst and (rank < _TYPO or best == _TYPO)]
    distinct = {(match.kind, search_form(match.name)): match for match in reversed(found)}
    return [match for match in found if match in distinct.values()][:MOST_MATCHES]


def _rank(typed: str, name: str) -> int:
    from rapidfuzz import fuzz

    name = search_form(name)
    if typed == name:
        return _EXACT
    if name.startswith(typed):
        return _START
    if all(f" {word}" in f" {name}" for word in typed.split()):
        return _WORD_STARTS
    return _TYPO if fuzz.ratio(typed, name) >= _TYPO_SCORE else _NO_MATCH
