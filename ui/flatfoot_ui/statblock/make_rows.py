"""Lays out each kind of row of a stat block, for a given width."""

from math import ceil

from PySide6.QtCore import QRect

from flatfoot.views.statblock.action_numbers import Supply, own_supply
from flatfoot.views.statblock.block_parts import Entry, Heading, Link, Passage, Span, SpellGroup, Text, joined_text
from flatfoot_ui.keyboard.mac_keys import key_name
from flatfoot_ui.statblock.block_row import Fold, Row, Spot
from flatfoot_ui.statblock.text_box import LINE, TextBox, short_text
from flatfoot_ui.theme.current import theme

BUTTON = 22  # the height of a name's button
CIRCLE_STEP = 11
MOST_CIRCLES = 6  # more uses are written as a number
_ODDS_WIDTH = 142
_CHEVRON = 16
_LEAST_TEXT = 70  # a narrower place beside a button is left empty
_SHORT_NOTE = 24
_YOURS = Span("Yours to apply  ", "yours", Link("tooltip", "Not all of this is played. The log shows what was."))


def head_row(heading: Heading, width: int, reserve: int) -> Row:
    """Return the name, a rule and the figures. `reserve` is kept free at the right of the name."""
    px, row = theme.px, Row(width)
    title: Text = (Span(heading.name, "title"),)
    if heading.subtitle:
        title += (Span(f"  {heading.subtitle}", "subtitle", Link("tooltip", heading.subtitle)),)
    name = TextBox(title, width, reserve=reserve, keep=len(heading.name), line_height=32)
    row.texts.append((0, 0, name))
    row.blocks.append((QRect(0, name.height + px(1), width, px(2)), "heading", 0, ""))
    row.height = name.height + px(8)
    if heading.figures:
        figures = TextBox(heading.figures, width)
        row.texts.append((0, row.height, figures))
        row.height += figures.height + px(4)
    return row


def scores_row(scores: tuple[tuple[Text, ...], ...], width: int) -> Row:
    """Return the scores between two rules, spread over as many lines as they need."""
    px, row = theme.px, Row(width)
    top = px(3)
    for cells in scores:
        boxes = [TextBox(cell) for cell in cells]
        widths = [box.first_line_end for box in boxes]
        one_line = sum(widths) + px(8) * (len(boxes) - 1) <= width
        gap = min((width - sum(widths)) // max(len(boxes) - 1, 1), px(40))
        across = len(boxes) if one_line else max(1, min(ceil(len(boxes) / 2), width // (max(widths) + px(8))))
        for n, box in enumerate(boxes):
            left = sum(widths[:n]) + gap * n if one_line else n % across * width // across
            row.texts.append((left, top + n // across * px(LINE), box))
        top += ceil(len(boxes) / across) * px(LINE)
    row.blocks += [(QRect(0, y, width, 1), "line", 0, "") for y in (0, top + px(2))]
    row.height = top + px(6)
    return row


def section_row(title: str, width: int, supply: Supply | None) -> Row:
    px, row = theme.px, Row(width, theme.px(27))
    heading = short_text((Span(title, "heading"),))
    left = heading.first_line_end + px(8)
    right = width - (supply_width(supply) + px(8) if supply else 0)
    row.texts.append((0, px(6), heading))
    row.blocks.append((QRect(left, px(16), max(right - left, 0), 1), "line", 0, ""))
    row.note_box = QRect(left, px(6), right - left, px(LINE))
    if supply:
        row.supplies.append((QRect(right + px(8), px(6), supply_width(supply), px(LINE)), supply))
    return row


def entry_row(entry: Entry, width: int, fold: Fold) -> Row:
    """Return an entry. It is folded if a click `opens` it."""
    px, row = theme.px, Row(width, entry=entry)
    folded = fold.opens
    indent = _add_button(row, entry, 0, px(1)) + px(7) if entry.usable else 0
    top = px(2) if entry.usable else px(1)
    supply = own_supply(entry.action, in_lair=entry.in_lair) if entry.usable and entry.action else None
    odds = entry.has_odds
    chevron = px(_CHEVRON) if folded and not odds else 0
    right = width - chevron
    if supply:
        right -= supply_width(supply)
        row.supplies.append((QRect(right, top, supply_width(supply), px(LINE)), supply))
        right -= px(6)
    reserve = width - right + (px(_ODDS_WIDTH) if odds else 0)

    lead, keep, below = _opening(entry, folded, width - indent - reserve)
    taken = indent
    if indent and width - indent - reserve < px(_LEAST_TEXT):
        first = TextBox(lead, width, keep=keep if folded else None)
        bottom = top + px(BUTTON)
    else:
        first = TextBox(lead, width, indent=indent, reserve=reserve, keep=keep if folded else None)
        bottom, taken = top, first.first_line_end
    row.texts.append((0, bottom, first))
    bottom += first.height
    if odds:
        row.odds_box = QRect(taken + px(4), top, right - taken - px(4), px(LINE))
    hides_text = first.is_cut or bool(below) or len(entry.passages) > 1
    if not folded:
        bottom += px(2) if entry.usable and below else 0
        for passage in below:
            bottom += _add_passage(row, passage, bottom)
    elif any(passage.yours for passage in entry.passages):
        row.icons.append((-px(16), top + px(LINE) // 2, "hand", "heading"))
    if chevron and hides_text:
        row.icons.append((width - px(13), top + px(LINE) // 2, "chevron-right", "dim"))
    row.height = bottom + (px(4) if entry.usable else px(1) if first.lines == 1 and folded else px(2))
    if hides_text or (first.lines > 1 and not folded):
        verb = "Read" if folded else "Fold"
        row.fold = Spot(QRect(0, 0, width, row.height), fold, f"{verb} {entry.name or 'these lines'}")
    return row


def spell_buttons_row(group: SpellGroup, spells: list[Entry], width: int, fold: Fold, supply: Supply | None) -> Row:
    """Return a group's title and slots, and then these spells as a run of names."""
    px, row = theme.px, Row(width)
    title = short_text((Span(group.title, "ability"),))
    row.texts.append((0, px(2), title))
    if fold.opens and any(passage.yours for spell in group.entries for passage in spell.passages):
        row.icons.append((-px(16), px(12), "hand", "heading"))
    left, top, right = title.first_line_end + px(6), px(1), width - px(_CHEVRON)
    if supply:
        row.supplies.append((QRect(left, px(2), supply_width(supply), px(LINE)), supply))
        left += supply_width(supply) + px(4)
    if spells and not spells[0].usable:
        names = joined_text([(Span(spell.name, "text", Link("spell", spell.name)),) for spell in spells], ", ")
        text = TextBox(names, width, indent=left, reserve=width - right)
        row.texts.append((0, px(2), text))
        row.height = text.height + px(3)
    else:
        for spell in spells:
            uses = own_supply(spell.action) if spell.action else None
            needs = _button_width(spell, width) + (supply_width(uses) + px(3) if uses else 0)
            if left and left + needs > right:
                left, top, right = 0, top + px(BUTTON + 3), width
            end = _add_button(row, spell, left, top)
            if uses:
                row.supplies.append((QRect(end + px(3), top + px(1), supply_width(uses), px(LINE)), uses))
            left += needs + px(4)
        row.height = top + px(BUTTON + 2 if spells else BUTTON - 1)
    if group.entries:
        row.icons.append((width - px(13), px(12), "chevron-right" if fold.opens else "chevron-down", "dim"))
        row.fold = Spot(QRect(0, 0, width, row.height), fold, f"{'Read' if fold.opens else 'Fold'} {group.title}")
    return row


def supply_width(supply: Supply) -> int:
    if supply.most > MOST_CIRCLES:
        return theme.width(f"{supply.most} of {supply.most}", 12) + theme.px(6)
    return supply.most * theme.px(CIRCLE_STEP)


def _opening(entry: Entry, folded: bool, room: int) -> tuple[Text, int, tuple[Passage, ...]]:
    """Return the text that follows the button, how many of its characters must show, and the passages below it."""
    note = f" ({entry.note})" if entry.note else ""
    shows_numbers = bool(entry.numbers) and (folded or not _text_replaces_numbers(entry, room))
    must: Text = ()
    if entry.name and not entry.usable:
        must = (Span(f"{entry.name}{note}.", "name"), Span("  "))
        note = ""
    if shows_numbers:
        must += entry.numbers
    may: Text = (Span(note if must else f"{note.lstrip()} ", "note"),) if note else ()
    if len(note) <= _SHORT_NOTE and any(map(str.isdigit, note)):  # a recharge, a cost or a count of uses
        must, may = must + may, ()
    below = entry.passages
    if folded and not shows_numbers:
        may, below = may + joined_text([passage.text for passage in below], " "), ()
    elif below and not shows_numbers and not below[0].yours:
        may, below = may + below[0].text, below[1:]
    return must + may, len("".join(span.text for span in must).rstrip()), below


def _text_replaces_numbers(entry: Entry, room: int) -> bool:
    """Return whether an open entry does without its numbers: its text has them, and they have no line to share."""
    action = entry.action
    if not (entry.passages and action and action.text):
        return False
    return not entry.usable or (not action.routine and short_text(entry.numbers).first_line_end > room)


def _add_passage(row: Row, passage: Passage, top: int) -> int:
    """Add a passage below the row's first text, and return its height."""
    px = theme.px
    if not passage.yours:
        text = TextBox(passage.text, row.width - px(9))
        row.texts.append((px(9), top, text))
        return text.height
    text = TextBox((_YOURS, *passage.text), row.width - px(13), indent=px(16))
    height = text.height + px(4)
    row.blocks.append((QRect(0, top + px(1), row.width, height), "heading_ground", 0, ""))
    row.blocks.append((QRect(0, top + px(1), px(2), height), "heading", 0, ""))
    row.icons.append((px(9), top + px(13), "hand", "heading"))
    row.texts.append((px(9), top + px(3), text))
    return height + px(2)


def _button_texts(entry: Entry, width: int) -> tuple[TextBox, TextBox | None]:
    name = short_text((Span(entry.name, "name"),))
    key = short_text((Span(f"{key_name('Ctrl')} {entry.key}", "key"),)) if entry.key else None
    room = width - theme.px(20) - (key.first_line_end if key else 0)
    return (TextBox(name.text, room, keep=0) if name.first_line_end > room else name), key


def _button_width(entry: Entry, width: int) -> int:
    name, key = _button_texts(entry, width)
    return name.first_line_end + theme.px(14) + (key.first_line_end + theme.px(5) if key else 0)


def _add_button(row: Row, entry: Entry, left: int, top: int) -> int:
    """Add the entry's name as a button, and return where it ends."""
    px = theme.px
    name, key = _button_texts(entry, row.width)
    box = QRect(left, top, _button_width(entry, row.width), px(BUTTON))
    row.blocks.append((box, "raised", 5, "line"))
    row.buttons.append((box, entry))
    row.texts.append((left + px(7), top + px(1), name))
    if key:
        row.texts.append((left + px(12) + name.first_line_end, top + px(1), key))
    return left + box.width()
