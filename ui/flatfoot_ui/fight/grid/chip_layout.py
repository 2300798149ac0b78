"""Where the chips of a row's status lie, and how tall that makes the row."""

from PySide6.QtCore import QRect

from flatfoot.fight.state import Fight
from flatfoot.rules.combatant import Combatant
from flatfoot_ui.fight.grid.row_view import StatusChip, chips_of
from flatfoot_ui.theme.current import theme
from flatfoot_ui.theme.painting import chip_width

MOST_LINES = 6  # past these, the rest are counted
_HEIGHT, _GAP, _MARGIN = 19, 4, 5

Line = list[tuple[StatusChip, int]]  # each with its width


class RowHeights:
    """The least height at which each status shows whole. They are kept: a horde's take a frame to work out."""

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
            lines = len(_lines(list(map(_brief, chips_of(who, self._fight))), self._width))
            known = self._known[who.id] = who, min(lines, MOST_LINES) * (theme.px(_HEIGHT) + 1) + 3
        return known[1]


def chip_places(chips: tuple[StatusChip, ...], box: QRect) -> list[tuple[StatusChip, QRect]]:
    """In full if they fit the cell, else shortened, and at last with a count of the rest."""
    height, gap = theme.px(_HEIGHT), theme.px(_GAP)
    most = max((box.height() - 3) // (height + 1), 1)
    lines = _lines(list(chips), box.width())
    if len(lines) > 1 or (lines and lines[0][0][1] == _room(box.width())):
        lines = _lines([_brief(chip) if chip.icon else chip for chip in chips], box.width())
        if len(lines) > most or any(line[0][1] == _room(box.width()) for line in lines):
            lines = _lines(list(map(_brief, chips)), box.width())
    if len(lines) > most:
        lines = _counting(lines[:most], len(chips), _room(box.width()))
    places, top = [], box.y() + (box.height() - len(lines) * (height + 1)) // 2
    for n, line in enumerate(lines):
        x = box.x() + theme.px(_MARGIN)
        for chip, width in line:
            places.append((chip, QRect(x, top + n * (height + 1), width, height)))
            x += width + gap
    return places


def _brief(chip: StatusChip) -> StatusChip:
    return StatusChip(chip.short, chip.tone, chip.icon) if chip.short else chip


def _room(width: int) -> int:
    return width - 2 * theme.px(_MARGIN)


def _lines(chips: list[StatusChip], width: int) -> list[Line]:
    room, gap, x = _room(width), theme.px(_GAP), 0
    lines: list[Line] = []
    for chip in chips:
        wide = min(chip_width(chip.text, chip.icon), room)
        if not lines or x + wide > room:
            lines.append([])
            x = 0
        lines[-1].append((chip, wide))
        x += wide + gap
    return lines


def _counting(lines: list[Line], count: int, room: int) -> list[Line]:
    """The last line makes room for the number of those that are left out."""
    last, gap = lines[-1], theme.px(_GAP)
    room -= chip_width(f"+{count}")
    while len(last) > 1 and sum(width + gap for _, width in last) > room:
        last.pop()
    last[0] = last[0][0], min(last[0][1], room - gap)
    more = StatusChip(f"+{count - sum(map(len, lines))}")
    last.append((more, chip_width(more.text)))
    return lines
