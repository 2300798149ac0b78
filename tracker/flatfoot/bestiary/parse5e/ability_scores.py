"""Reads the table of ability scores, whether it was copied by rows, by columns or a cell to a line."""

import re
from collections import deque
from typing import NamedTuple

from flatfoot.bestiary.text.prose import signed
from flatfoot.rules.creatures.creature import ABILITIES

_ABILITY = rf"\b({'|'.join(ABILITIES)})(?:[a-z]{{5,9}}|dom)?(?![a-z])"
_SIGNED = r"[-+−–]? ?\d{1,2}"
_WITH_SAVE = re.compile(rf"\b([a-z]{{1,12}}):? ?(\d{{1,2}}) ([-+−–] ?\d{{1,2}}|0)(?: ({_SIGNED})\b)?")
_BETWEEN = re.compile(r"(?:[ |(),/]|\b(?:save|mod)\b:?){2,24}|[|(),/]")
_WITH_MODIFIER = re.compile(rf"(?:[-–] )?(?<![-+−–\d])(\d{{1,2}}) ?\( ?{_SIGNED}\)")
_CELL = re.compile(rf"{_ABILITY}|([-+−–]\d{{1,2}}|(?<!\d)0)(?!\d)|(?<!\d)(\d{{1,2}})(?!\d)")
# "20+5+9", "STR(-4)" with no score, and "+9Dex"
_TIGHT = re.compile(r"(?<=\d)([-+−–]\d)|(?<=[a-z]) ?\(([-+−–]?\d)\)|(?<=[-+−–]\d)(?=[a-z]{3})")
_LABEL = re.compile(_ABILITY)
_REMARK = re.compile(r"(?<=[\d)] )[a-z]{4,20}:")
_BEST_MODIFIER = 5  # that is written without its sign


class ScoreTable(NamedTuple):
    scores: dict[str, str]
    saves: str = ""
    unread: tuple[str, ...] = ()


def read_scores(table: str) -> ScoreTable:
    """Return the scores and saves in the table.

    A table that cannot be read is handed on whole as the Strength, which the builder then reports.
    """
    cells = _without_remarks(_TIGHT.sub(r" \1\2", table.lower()))
    rows = _WITH_SAVE.findall(_BETWEEN.sub(" ", cells))
    if len(rows) == len(ABILITIES) < 2 * sum(bool(save) for *_, save in rows):  # a column may have been cut off
        return _with_saves(rows)
    found = _CELL.findall(_WITH_MODIFIER.sub(r" \1", cells))
    small = "(" not in cells and all(int(score) <= _BEST_MODIFIER for *_, score in found if score)
    if not small and (scores := _paired([(ability, score) for ability, _, score in found])):
        missing = ", ".join(ability.title() for ability in ABILITIES if ability not in scores)
        return ScoreTable(scores, unread=(f"No score was found for {missing}.",) if missing else ())
    if small and (modifiers := _paired([(ability, modifier or score) for ability, modifier, score in found])):
        even = {ability: str(max(1, 10 + 2 * signed(modifier))) for ability, modifier in modifiers.items()}
        return ScoreTable(even, unread=("The abilities are modifiers, so each became an even score: +2 is 14.",))
    return ScoreTable({"str": table} if re.search(r"\d", table) else {})


def _without_remarks(cells: str) -> str:
    """Cut off a line that has no known label and runs on from the table, since its numbers are no scores."""
    labels = [label.end() for label in _LABEL.finditer(cells)][: len(ABILITIES)]
    remark = _REMARK.search(cells, labels[-1]) if len(labels) == len(ABILITIES) else None
    return cells[: remark.start()] if remark else cells


def _with_saves(rows: list[tuple[str, str, str, str]]) -> ScoreTable:
    """Return the scores and saves of a 2024 table.

    2024 prints a modifier and a save after each score. They go by order where scanning has garbled a label.
    """
    labels = [row[0][:3] for row in rows]
    labelled = dict(zip(labels if set(labels) == set(ABILITIES) else ABILITIES, rows, strict=True))
    saves = (
        f"{ability.title()} {signed(save):+}"
        for ability, (_, _, modifier, save) in labelled.items()
        if save and signed(save) != signed(modifier) and save != modifier[1:]  # a save may have lost its sign
    )
    return ScoreTable({ability: row[1] for ability, row in labelled.items()}, ", ".join(saves))


def _paired(cells: list[tuple[str, str]]) -> dict[str, str]:
    """Return the number for each ability.

    Each number goes to the oldest label that has none. Six numbers with labels missing go in a book's order.
    """
    waiting: deque[str] = deque()
    paired: dict[str, str] = {}
    for ability, number in cells:
        if ability and ability not in paired and ability not in waiting:
            waiting.append(ability)
        elif number and waiting:
            paired[waiting.popleft()] = number
    numbers = [number for _, number in cells if number]
    if len(numbers) == len(ABILITIES) > len(paired):
        return dict(zip(ABILITIES, numbers, strict=True))
    return paired if len(paired) in (len(ABILITIES), len(numbers)) and not waiting else {}
