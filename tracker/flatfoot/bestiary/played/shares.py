"""Counts how much of some creatures the program plays, for `flatfoot bestiary --shares` and `import --shares`."""

from collections import Counter
from collections.abc import Iterable, Sequence

from flatfoot.bestiary import catalog
from flatfoot.bestiary.played.sentence_states import entry_sentences, yours_in_creature, yours_in_entry
from flatfoot.bestiary.spell_casting import rules_for
from flatfoot.bestiary.spell_use import bare_spell
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.spells.spell_rules import spell_index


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


def combat_spells(source: str) -> dict[str, list[str]]:
    """Return what each of a source's combat spells leaves to the GM, for a caster who has slots of any level.

    A combat spell takes an action, a bonus action or a reaction, and is not listed as scenery.
    """
    caster, book = Creature("", source), catalog.spellbook(source)
    spells = (spell for name, spell in book.items() if spell.is_quick and name not in spell_index().scenery)
    return {spell.name: yours_in_entry(bare_spell(spell), caster) for spell in spells}


def spell_shares_table(sources: Iterable[str]) -> str:
    """Return the counts of the sources that have spells, as a Markdown table."""
    rows = [["source", "spells", "combat spells", "nothing yours", "played in part", "not played"], ["---"] * 6]
    for source in (source for source in sources if source in ("srd51", "srd52")):
        yours = combat_spells(source)
        whole = sum(not sentences for sentences in yours.values())
        book = {spell.name: spell for spell in catalog.spellbook(source).values()}
        unplayed = sum(bool(sentences) and not rules_for(book[name]) for name, sentences in yours.items())
        rows.append(
            [source, str(len(book)), *_total_and_parts(len(yours), [whole, len(yours) - whole - unplayed, unplayed])]
        )
    return "\n".join(f"| {' | '.join(row)} |" for row in rows) if len(rows) > 2 else ""


def _total_and_parts(total: int, parts: list[int]) -> list[str]:
    return [f"{total:,}", *(f"{part:,} ({part / total:.0%})" if total else "–" for part in parts)]
