"""Fits a stat block into a height: it folds the longest entries first, and uses two columns where there is room."""

from itertools import accumulate
from typing import NamedTuple

from flatfoot.rules.combatant import Combatant
from flatfoot.views.statblock.action_numbers import section_supply, slot_supply
from flatfoot.views.statblock.block_parts import Entry, Section, SpellGroup, StatBlock
from flatfoot_ui.statblock.block_row import Fold, Row
from flatfoot_ui.statblock.make_rows import entry_row, scores_row, section_row, spell_buttons_row
from flatfoot_ui.theme.current import theme

TWO_COLUMNS = 680  # the least width for them
_GUTTER = 24
_SPLIT_COST = 60  # how much taller a column may be, so that a section stays in one piece
_KEPT_PAGES = 4


class Placed(NamedTuple):
    x: int
    y: int
    row: Row


class Page:
    """Rows in their places."""

    def __init__(self, rows: list[Placed], options: Row | None) -> None:
        self.rows = rows
        self.height = max((y + row.height for _, y, row in rows), default=0)
        at = next((n for n, placed in enumerate(rows) if placed.row is options), None)
        # The place of the attack's options, and the heading above it.
        self.options = None if at is None else rows[at]
        self.above_options = None if at is None else rows[at - 1]


class BlockLayout:
    """One stat block at one width. It keeps the rows that it has laid out, and what the GM has opened or folded.

    `who` is given for a block whose names are buttons. It then keeps room for uses, odds and the attack's options.
    """

    def __init__(self, block: StatBlock, width: int, who: Combatant | None = None) -> None:
        self.block, self._who = block, who
        self.options_height = 0
        self._columns = 2 if width >= theme.px(TWO_COLUMNS) else 1
        self.column_width = (width - theme.px(_GUTTER) * (self._columns - 1)) // self._columns
        self._options = Row(self.column_width) if who else None
        self._parts: list[Row | Entry | SpellGroup] = []
        self._section_starts: set[int] = set()
        self._never_starts_column: set[int] = set()
        if block.scores:
            self._parts.append(scores_row(block.scores, self.column_width))
        for section in block.sections:
            self._add(section)
        self.chosen: dict[tuple[int, int | None], bool] = {}  # by part and spell: whether the GM has it open
        self._entry_rows: dict[Fold, Row] = {}
        self._pages: dict[tuple[int | None, int], Page] = {}

    def choose(self, fold: Fold) -> None:
        self.chosen[fold.part, fold.spell] = fold.opens
        self._pages.clear()

    def page(self, height: int | None) -> Page:
        """Return the page for this height. With None, nothing is folded."""
        key = height, self.options_height
        if key not in self._pages:
            if len(self._pages) >= _KEPT_PAGES:
                self._pages.clear()
            self._pages[key] = self._fit(height)
        return self._pages[key]

    def _add(self, section: Section) -> None:
        if section.title:
            supply = section_supply(self._who, section.kind) if self._who else None
            self._section_starts.add(len(self._parts))
            self._parts.append(section_row(section.title, self.column_width, supply))
            self._never_starts_column.add(len(self._parts))
        if section.kind == "action" and self._options:
            self._parts.append(self._options)
            self._never_starts_column.add(len(self._parts))
        self._parts += section.parts

    def _fit(self, height: int | None) -> Page:
        """Fold as if the GM had chosen nothing, and then make room only below what was opened, so that it stays put."""
        everything = range(len(self._parts))
        rows = [self._rows(n, folded=False, chosen=False) for n in everything]
        if height is not None:
            self._fold(rows, list(everything), height, None)
        split = self._split(self._heights(rows))
        chosen = {part for part, _ in self.chosen}
        for n in chosen:
            rows[n] = self._rows(n, folded=False, chosen=True)
        if chosen and height is not None:
            self._fold(rows, [n for n in everything if n > max(chosen)], height, split)

        placed, x, y = [], 0, 0
        for n, part in enumerate(rows):
            if n == split:
                x, y = self.column_width + theme.px(_GUTTER), 0
            for row in part:
                placed.append(Placed(x, y, row))
                y += self._height([row])
        return Page(placed, self._options)

    def _fold(self, rows: list[list[Row]], candidates: list[int], height: int, split: int | None) -> None:
        """Fold the longest first until the rows fit. Spell groups come last, since folding them hides numbers."""
        heights = self._heights(rows)
        foldable = [n for n in candidates if not isinstance(self._parts[n], Row)]
        for n in sorted(foldable, key=lambda n: (isinstance(self._parts[n], SpellGroup), -heights[n])):
            at = self._split(heights) if split is None else split
            if max(sum(heights[:at]), sum(heights[at:])) <= height:
                return
            if split is not None and sum(heights[:at] if n < at else heights[at:]) <= height:
                continue
            shorter = self._rows(n, folded=True, chosen=False)
            if self._height(shorter) < heights[n] - theme.px(4):
                rows[n], heights[n] = shorter, self._height(shorter)

    def _split(self, heights: list[int]) -> int:
        """Return the part that starts the second column."""
        if self._columns == 1:
            return len(heights)
        above = [0, *accumulate(heights)]

        def cost(n: int) -> int:
            inside_section = n not in self._section_starts
            return max(above[n], above[-1] - above[n]) + (theme.px(_SPLIT_COST) if inside_section else 0)

        return min((n for n in range(len(heights), -1, -1) if n not in self._never_starts_column), key=cost)

    def _heights(self, rows: list[list[Row]]) -> list[int]:
        return [self._height(part) for part in rows]

    def _height(self, rows: list[Row]) -> int:
        return sum(self.options_height if row is self._options else row.height for row in rows)

    def _rows(self, n: int, *, folded: bool, chosen: bool) -> list[Row]:
        part = self._parts[n]
        wanted = self.chosen.get((n, None)) if chosen else None
        if wanted is not None:
            folded = not wanted
        if isinstance(part, Row):
            return [part]
        if isinstance(part, Entry):
            return [self._entry_row(part, Fold(n, None, opens=folded))]
        return self._spell_rows(n, part, folded, opened=bool(wanted), chosen=chosen)

    def _spell_rows(self, n: int, group: SpellGroup, folded: bool, *, opened: bool, chosen: bool) -> list[Row]:
        """A spell that rolls has a line, and the others only their names. Opened, all have lines; folded, none has."""
        lines, names = [], []
        for number, spell in enumerate(group.entries):
            if opened or (spell.has_odds and not folded):
                is_open = chosen and self.chosen.get((n, number), False)
                lines.append(self._entry_row(spell, Fold(n, number, opens=not is_open)))
            else:
                names.append(spell)
        supply = slot_supply(self._who, group.slot) if self._who else None
        fold, width = Fold(n, None, opens=bool(names)), self.column_width
        return [spell_buttons_row(group, names, width, fold, supply), *lines]

    def _entry_row(self, entry: Entry, fold: Fold) -> Row:
        if fold not in self._entry_rows:
            self._entry_rows[fold] = entry_row(entry, self.column_width, fold)
        return self._entry_rows[fold]
