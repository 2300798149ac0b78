"""Quotes in the GM's log what the entries that a step used leave to the GM."""

from flatfoot.bestiary.played.sentence_states import yours_in_entry
from flatfoot.fight import events
from flatfoot.fight.draft import FightDraft

LONGEST_QUOTE = 300  # characters of one entry; the stat block has the rest


def quote_yours(draft: FightDraft) -> None:
    """Quote each entry once, however often the step used it. What a hit brings comes first, and a miss omits it."""
    quoted: set[tuple[str, str]] = set()
    for creature, action in draft.used:
        if (creature.name, action.name) in quoted:
            continue
        quoted.add((creature.name, action.name))
        yours = yours_in_entry(action, creature, draft.rules.game.source)
        on_a_hit = "".join(action.text.partition("Hit:" if "Hit:" in action.text else "to hit.")[1:])
        outcomes, others = (
            [text for text in yours if text in on_a_hit],
            [text for text in yours if text not in on_a_hit],
        )
        if outcomes and _only_missed(draft.events, action.name):
            outcomes = [text for text in outcomes if "miss" in text.lower()]
        if outcomes or others:
            draft.log(_quote(action.name, outcomes + others))


def _only_missed(logged: list[events.Event], name: str) -> bool:
    """Return whether the step made attacks with this entry, and all of them missed."""
    attacks = misses = 0
    is_this_entry = False
    for event in logged:
        if isinstance(event, events.Attacked):
            is_this_entry = event.action == name
            attacks += is_this_entry
        elif isinstance(event, events.AttackMissed):
            misses += is_this_entry
    return 0 < attacks == misses


def _quote(name: str, sentences: list[str]) -> events.YoursQuoted:
    """Quote as many whole sentences as fit, and always the first."""
    text, more = sentences[0], len(sentences) - 1
    if len(text) > 2 * LONGEST_QUOTE:
        text = text[: 2 * LONGEST_QUOTE] + "…"
    for sentence in sentences[1:]:
        if len(text) + len(sentence) >= LONGEST_QUOTE:
            break
        text, more = f"{text} {sentence}", more - 1
    return events.YoursQuoted(name, text, more)
