"""The parts of a stat block: sections of entries, whose text is passages of styled spans."""

from typing import Literal, NamedTuple

from msgspec import Struct

from flatfoot.rules.creatures.action import Action

# The first row of styles is the book's text, and the second is what the program adds to it.
Style = Literal[
    "text", "dim", "label", "name", "title", "subtitle", "heading", "ability",
    "note", "key", "plain", "figure", "character", "warning", "yours",
]  # fmt: skip


class Link(NamedTuple):
    """What a span leads to: dice to roll, the name of a spell or condition, or a tooltip's text.

    A `rule` opens the rule editor for an `entry`, and its target is the passage that the rule is to play.
    """

    kind: Literal["roll", "spell", "condition", "tooltip", "rule"]
    target: str
    entry: str = ""


class Span(NamedTuple):
    text: str
    style: Style = "text"
    link: Link | None = None


Text = tuple[Span, ...]


class Passage(Struct, frozen=True):
    """A paragraph of an entry, or a part of one that stands apart."""

    text: Text
    yours: bool = False  # the program does not play it, so the GM applies it
    is_remark: bool = False  # it is about a heading, and no sentence of the text


class Entry(Struct, frozen=True):
    """A trait, an action or a spell. With no name, it is a paragraph of the header or of the description."""

    name: str = ""
    passages: tuple[Passage, ...] = ()
    numbers: Text = ()  # what the program rolls for it
    note: str = ""  # the parenthesis after the name
    action: Action | None = None
    usable: bool = False  # usable with no action, it is an attack that the GM makes up
    key: int = 0  # the digit that uses it, with Ctrl
    has_odds: bool = False
    in_lair: bool = False  # its creature is, which may give it more uses


class SpellGroup(Struct, frozen=True):
    """The spells of one level, or with the same number of uses."""

    title: str
    entries: tuple[Entry, ...]
    slot: int = 0  # the level of the slots that they share


class Section(Struct, frozen=True):
    title: str
    parts: tuple[Entry | SpellGroup, ...]
    kind: str = ""  # the kind of its actions


class StatBlock(Struct, frozen=True):
    """All that does not change as a fight goes on. A spell's or a condition's text has this shape too."""

    scores: tuple[tuple[Text, ...], ...]  # rows of cells
    sections: tuple[Section, ...]

    @property
    def entries(self) -> list[Entry]:
        parts = (part for section in self.sections for part in section.parts)
        return [entry for part in parts for entry in (part.entries if isinstance(part, SpellGroup) else (part,))]


class Heading(Struct, frozen=True):
    """The top of a stat block: whose it is, and the numbers that a fight changes."""

    name: str
    subtitle: str = ""
    figures: Text = ()


def plain_text(text: Text) -> str:
    return "".join(span.text for span in text).replace("\N{NO-BREAK SPACE}", " ")


def joined_text(pieces: list[Text], joint: str) -> Text:
    """Return the pieces that are not empty, with the joint between them."""
    return tuple(span for piece in pieces if piece for span in (Span(joint), *piece))[1:]


def entry_words(entry: Entry) -> str:
    """Return an entry's passages as plain text, one a line."""
    return "\n".join(plain_text(passage.text) for passage in entry.passages)


def entry_title(entry: Entry) -> str:
    return f"{entry.name} ({entry.note})" if entry.note else entry.name


def block_words(heading: Heading, block: StatBlock) -> str:
    """Return a whole block as plain text. Of a spell, it has only the name."""
    lines = [heading.name, heading.subtitle, plain_text(heading.figures)]
    lines += [", ".join(map(plain_text, cells)) for cells in block.scores]
    for section in block.sections:
        lines.append(section.title)
        for part in section.parts:
            if isinstance(part, SpellGroup):
                lines.append(f"{part.title}: {', '.join(map(entry_title, part.entries))}")
            else:
                lines.append(
                    ". ".join(filter(None, [entry_title(part), entry_words(part) or plain_text(part.numbers)]))
                )
    return "\n".join(filter(None, lines))
