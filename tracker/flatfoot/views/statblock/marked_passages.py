"""An entry's text as passages, with the sentences that are the GM's to apply set apart."""

from functools import lru_cache
from itertools import chain, groupby, repeat

from flatfoot.bestiary.played.sentence_states import (
    Sentence,
    description_sentences,
    entry_sentences,
    header_remarks,
    heading_remark,
    split_sentences,
)
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.editions import Edition
from flatfoot.views.statblock.block_parts import Entry, Passage, Span, Style
from flatfoot.views.statblock.text_links import passages_of


def entry_passages(shown: str, action: Action, creature: Creature, game: Edition) -> tuple[Passage, ...]:
    """Return the passages of an entry. `shown` is its text or its spell's, perhaps with the table's own dice."""
    passages = _marked(shown, tuple(entry_sentences(action, creature, game.source)), game, "text")
    remark = heading_remark(action, creature, game.source)
    return (*passages, Passage((Span(remark),), yours=True, is_remark=True)) if remark else passages


def header_marks(creature: Creature) -> tuple[Entry, ...]:
    """Return a paragraph for what the header's lines leave to the GM, if there is any."""
    passages = tuple(Passage((Span(remark),), yours=True) for remark in header_remarks(creature))
    return (Entry(passages=passages),) if passages else ()


def description_passages(creature: Creature, game: Edition) -> tuple[Passage, ...]:
    return _marked(creature.lore, tuple(description_sentences(creature)), game, "dim")


@lru_cache(maxsize=512)
def _marked(shown: str, classed: tuple[Sentence, ...], game: Edition, style: Style) -> tuple[Passage, ...]:
    """Cut each paragraph where its sentences pass from the program to the GM, or back."""
    marks = chain((sentence.state == "yours" for sentence in classed), repeat(False))
    runs = [
        (yours, " ".join(sentences))
        for paragraph in shown.splitlines()
        for yours, sentences in groupby(split_sentences(paragraph), key=lambda _: next(marks))
    ]
    linked = passages_of("\n".join(text for _, text in runs), game, style)
    return tuple(Passage(passage.text, yours) for (yours, _), passage in zip(runs, linked, strict=True))
