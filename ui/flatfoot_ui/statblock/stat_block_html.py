"""A stat block as rich text, for printing."""

from html import escape

from flatfoot.rules.combatant import Combatant
from flatfoot.rules.ruleset import RuleSet
from flatfoot.views.statblock.block_header import heading_of
from flatfoot.views.statblock.block_parts import Entry, Passage, Section, SpellGroup, Text, entry_title, plain_text
from flatfoot.views.statblock.creature_block import creature_block
from flatfoot_ui.theme.colors import Colors
from flatfoot_ui.theme.fonts import BOOK_FAMILY

_YOURS = '<span class="yours">Yours to apply:</span>'


def stat_block_html(who: Combatant, rules: RuleSet, colors: Colors, zoom: float = 1.0) -> str:
    """Return the whole block, with nothing folded."""
    heading, block = heading_of(who, rules), creature_block(who, rules)
    name = f'<p class="name">{escape(heading.name)}</p>'
    if heading.subtitle:
        name += f'<p class="dim"><i>{escape(heading.subtitle)}</i></p>'
    parts = [name, f"<p>{_html(heading.figures)}</p>", *map(_table, block.scores), *map(_section, block.sections)]
    rule = f'<hr style="background-color: {colors.edge};">'
    return f"{style_of(colors, zoom)}<body>{rule.join(parts)}</body>"


def style_of(colors: Colors, zoom: float) -> str:
    def sized(size: int) -> str:
        return f"font-size: {round(size * zoom)}px;"

    return (
        f"<style>p {{ margin: 0 0 3px 0; }} a {{ color: {colors.heading}; text-decoration: none; }}"
        f" body {{ color: {colors.text}; font-family: {BOOK_FAMILY}; {sized(13)} }}"
        f" .dim {{ color: {colors.dim}; }} .name {{ color: {colors.heading}; {sized(21)} font-weight: 700; }}"
        f" .small {{ color: {colors.dim}; {sized(11)} font-weight: 700; font-family: Inter, sans-serif; }}"
        f" .yours {{ color: {colors.heading}; {sized(11)} font-weight: 700; font-family: Inter, sans-serif; }}"
        "</style>"
    )


def _html(text: Text) -> str:
    return "".join(f"<b>{escape(span.text)}</b>" if span.style == "label" else escape(span.text) for span in text)


def _section(section: Section) -> str:
    heading = "" if section.kind in ("", "trait") else f'<p class="small">{section.title.upper()}</p>'
    return heading + "".join(map(_paragraph, section.parts))


def _paragraph(part: Entry | SpellGroup) -> str:
    if isinstance(part, SpellGroup):
        yours = ", ".join(spell.name for spell in part.entries if any(passage.yours for passage in spell.passages))
        mark = f"<br>{_YOURS} some or all of {escape(yours)}" if yours else ""
        return f"<p><b>{part.title}</b> {escape(', '.join(map(entry_title, part.entries)))}{mark}</p>"
    name = f"<b><i>{escape(entry_title(part))}.</i></b> " if part.name else ""
    text = "<br>".join(map(_passage, part.passages)) or _html(part.numbers)
    return f'<p style="margin-bottom: 5px;">{name}{text}</p>'


def _passage(passage: Passage) -> str:
    return f"{_YOURS} {_html(passage.text)}" if passage.yours else _html(passage.text)


def _table(cells: tuple[Text, ...]) -> str:
    names = "".join(f'<td align="center" class="small">{cell[0].text.strip().upper()}</td>' for cell in cells)
    values = "".join(f'<td align="center">{plain_text(cell[1:])}</td>' for cell in cells)
    return f'<table width="100%" cellspacing="0"><tr>{names}</tr><tr>{values}</tr></table>'
