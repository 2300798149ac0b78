"""The GM's own rules in a stat block: their sentences, and the links that open the rule editor."""

from msgspec.structs import replace

from flatfoot.rules.creatures.action import Action
from flatfoot.views.statblock.block_parts import Link, Passage, Span, plain_text


def written_passages(action: Action) -> tuple[Passage, ...]:
    """Return the rules that the GM has written for an entry, unless its text reads them back already."""
    if not action.written:
        return ()
    from flatfoot.views.own_rules.plain_sentences import written_sentences  # a launch seldom needs it

    text = written_sentences(action.written.rules)
    return () if text in action.text else (Passage((Span("Your rule: ", "dim"), Span(text))),)


def with_rule_links(passages: tuple[Passage, ...], action: Action | None) -> tuple[Passage, ...]:
    """End each passage that is the GM's with a link to write its rule, and a written rule with one to change it."""
    entry, printed = action.name if action else "", []
    for passage in passages:
        link = Link("rule", plain_text(passage.text), entry)
        printed.append(
            _linked(passage, "Write\xa0a\xa0rule", link) if passage.yours and not passage.is_remark else passage
        )
    if action and action.written and printed and not printed[-1].yours:
        printed[-1] = _linked(printed[-1], "Change\xa0it", Link("rule", "", entry))
    return tuple(printed)


def _linked(passage: Passage, words: str, link: Link) -> Passage:
    return replace(passage, text=(*passage.text, Span(" "), Span(words, "dim", link)))
