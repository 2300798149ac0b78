"""Where the chips of a row's status lie, and how tall that makes the row."""

from msgspec.structs import replace
from PySide6.QtCore import QRect

from flatfoot.fight.state import Fight
from flatfoot.rules.combatant import Combatant
from flatfoot_ui.fight.grid.status_chips import StatusChip, chips_of
from flatfoot_ui.theme.current import theme

MOST_LINES = 6  # past these, the rest are counted
TEXT_SIZE, TEXT_WEIGHT = 12, 500
ICON_ROOM, PADDING, CIRCLE_ROOM = 17, 8, 10
BARE_TONES = ("flag", "turn", "quiet", "dying")  # drawn as words with no pill around them
_HEIGHT, _STACKED_HEIGHT, _GAP, _MARGIN = 20, 17, 6, 5

ChipLine = list[tuple[StatusChip, int]]  # each with its width


class RowHeights:
    """The least height at which each status shows whole. They are cached: a horde's take a frame to work out."""

    def __init__(self) -> None:
        self._setting: tuple[object, ...] = ()
        self._known: dict[int, tuple[Combatant, int]] = {}

    def follow(self, fight: Fight, width: int) -> None:
        self._fight, self._width = fight, width
        setting = fight.rules, min(fight.round, 2), width, theme.zoom  # later rounds only shorten a countdown
        if setting != self._setting:
            self._setting, self._known = setting, {}

    def of(self, who: Combatant) -> int:
        known = self._known.get(who.id)
        if not known or known[0] is not who:
            lines = len(_lines(list(map(_brief, chips_of(who, self._fight))), _room(self._width)))
            known = self._known[who.id] = who, min(lines, MOST_LINES) * (theme.px(_STACKED_HEIGHT) + 1) + 3
        return known[1]


def chip_width(chip: StatusChip) -> int:
    around = 0 if chip.tone in BARE_TONES else 2 * PADDING
    around += ICON_ROOM if chip.icon else 0
    around += CIRCLE_ROOM * chip.uses[1] + 2 if chip.uses[1] else 0
    return theme.width(chip.text, TEXT_SIZE, 600 if chip.tone == "turn" else TEXT_WEIGHT) + theme.px(around) + 1


def chip_places(
    chips: tuple[StatusChip, ...], box: QRect, turn_mark: StatusChip | None = None
) -> list[tuple[StatusChip, QRect]]:
    """Return each chip in the longest wording that fits the cell, with its place.

    The turn's mark takes only room that is spare, so that a row keeps its height as the turn passes.
    """
    if not chips and not turn_mark:
        return []
    most_lines = max((box.height() - 3) // (theme.px(_STACKED_HEIGHT) + 1), 1)
    lines = _fitted(chips, turn_mark, _room(box.width()), most_lines)
    height = theme.px(_HEIGHT if len(lines) == 1 else _STACKED_HEIGHT)
    places, top = [], box.y() + (box.height() - len(lines) * (height + 1)) // 2
    for n, line in enumerate(lines):
        x = box.x() + theme.px(_MARGIN)
        for chip, width in line:
            places.append((chip, QRect(x, top + n * (height + 1), width, height)))
            x += width + theme.px(_GAP)
    return places


def _fitted(chips: tuple[StatusChip, ...], turn_mark: StatusChip | None, room: int, most_lines: int) -> list[ChipLine]:
    marks = [turn_mark] if turn_mark else []
    if len(lines := _lines([*marks, *chips], room)) == 1 and lines[0][0][1] < room:
        return lines
    brief = list(map(_brief, chips))
    flag_in_full = [chip if chip.tone == "flag" else _brief(chip) for chip in chips]
    wordings = (
        (1, [*marks, *flag_in_full]),
        (most_lines, [*marks, *chips]),
        (most_lines, [*marks, *flag_in_full]),
        (most_lines, [*marks, *brief]),
        (most_lines, [*(replace(mark, text="") for mark in marks), *brief]),
    )
    for allowed, wording in wordings:
        lines = _lines(wording, room)
        if len(lines) <= allowed and all(line[0][1] < room for line in lines):
            return lines
    lines = _lines(brief, room)
    return lines if len(lines) <= most_lines else _with_count(lines[:most_lines], len(chips), room)


def _brief(chip: StatusChip) -> StatusChip:
    return replace(chip, text=chip.short) if chip.short else chip


def _room(width: int) -> int:
    return width - 2 * theme.px(_MARGIN)


def _lines(chips: list[StatusChip], room: int) -> list[ChipLine]:
    gap, x = theme.px(_GAP), 0
    lines: list[ChipLine] = []
    for chip in chips:
        width = min(chip_width(chip), room)
        if not lines or x + width > room:
            lines.append([])
            x = 0
        lines[-1].append((chip, width))
        x += width + gap
    return lines


def _with_count(lines: list[ChipLine], count: int, room: int) -> list[ChipLine]:
    """Make room on the last line for the number of chips that are left out."""
    last, gap = lines[-1], theme.px(_GAP)
    room -= chip_width(StatusChip(f"+{count}"))
    while len(last) > 1 and sum(width + gap for _, width in last) > room:
        last.pop()
    last[0] = last[0][0], min(last[0][1], room - gap)
    more = StatusChip(f"+{count - sum(map(len, lines))}")
    last.append((more, chip_width(more)))
    return lines
