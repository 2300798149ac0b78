"""Counts how much of some creatures the program plays, for `flatfoot bestiary --shares` and `import --shares`."""

from collections import Counter
from collections.abc import Sequence

from flatfoot.bestiary.played.sentence_states import entry_sentences, yours_in_creature, yours_in_entry
from flatfoot.rules.creatures.creature import Creature


def shares(creatures: Sequence[Creature]) -> dict[str, dict[str, int]]:
    """Return the counts for each source. The sentences are those of the entries, without the text of spells."""
    counts: dict[str, Counter[str]] = {}
    for creature in creatures:
        count = counts.setdefault(creature.source or "imported", Counter())
        count["creatures"] += 1
        count["whole"] += not yours_in_creature(creature)
        for action in creature.actions:
            if action.kind == "spell":
                count["spells"] += 1
                count["whole_spells"] += not yours_in_entry(action, creature)
            else:
                count.update(sentence.state for sentence in entry_sentences(action, creature))
    keys = ("creatures", "whole", "played", "scenery", "yours", "spells", "whole_spells")
    return {source: {key: count[key] for key in keys} for source, count in counts.items()}


def shares_table(creatures: Sequence[Creature]) -> str:
    """Return the counts as a Markdown table."""
    rows = [
        ["source", "creatures", "nothing yours", "sentences", "played", "scenery", "yours", "spells", "nothing yours"]
    ]
    rows.append(["---"] * len(rows[0]))
    for source, count in shares(creatures).items():
        states = [count["played"], count["scenery"], count["yours"]]
        rows.append(
            [
                source,
                *_total_and_parts(count["creatures"], [count["whole"]]),
                *_total_and_parts(sum(states), states),
                *_total_and_parts(count["spells"], [count["whole_spells"]]),
            ]
        )
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _total_and_parts(total: int, parts: list[int]) -> list[str]:
    return [f"{total:,}", *(f"{part:,} ({part / total:.0%})" if total else "–" for part in parts)]
