"""The text of a spell or a condition, in the shape of a stat block."""

from flatfoot.bestiary import catalog
from flatfoot.bestiary.spell_use import bare_spell
from flatfoot.bestiary.spells import Spell
from flatfoot.phrases import ordinal
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.editions import BASIC, Edition
from flatfoot.views.statblock.block_header import GAP
from flatfoot.views.statblock.block_parts import Entry, Heading, Passage, Section, Span, StatBlock, Text, joined_text
from flatfoot.views.statblock.marked_passages import entry_passages
from flatfoot.views.statblock.text_links import passages_of

Page = tuple[Heading, StatBlock]


def spell_page(name: str, source: str, game: Edition) -> Page:
    spell = catalog.spell(name, source or game.source)
    if not spell:
        return _page(Heading(name, "Spell"), passages_of("The SRD does not have this spell.", game, "dim"))
    kind = f"{ordinal(spell.level)}-level {spell.school}" if spell.level else f"{spell.school.capitalize()} cantrip"
    if spell.source == BASIC.source:  # it has classes and their levels in place of a school
        kind = spell.school
    passages = entry_passages(spell.text, bare_spell(spell), Creature("", source or game.source), game)
    return _page(Heading(spell.name, kind, spell_lines(spell)), passages)


def condition_page(name: str, game: Edition) -> Page:
    return _page(Heading(name.capitalize(), "Condition"), passages_of(condition_rules(name, game), game))


def condition_rules(name: str, game: Edition) -> str:
    """Return a condition's text. A game without advantage gets only the lines that hold there."""
    text = catalog.condition_text(name, game.source)
    if game.advantage:
        return text
    return "\n".join(line for line in text.split("\n") if "advantage" not in line.lower())


def spell_lines(spell: Spell) -> Text:
    return joined_text([(Span(f"{label} ", "label"), Span(text)) for label, text in spell.lines.items()], GAP)


def _page(heading: Heading, passages: tuple[Passage, ...]) -> Page:
    return heading, StatBlock((), (Section("", tuple(Entry(passages=(passage,)) for passage in passages)),))
