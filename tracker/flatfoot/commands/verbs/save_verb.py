"""How a saving throw is written: who makes it, what the table has called for each, and what is at stake."""

from msgspec.structs import replace

from flatfoot.commands import combatant_names
from flatfoot.commands.damage_syntax import Flags, one_hit
from flatfoot.commands.words import Words, called
from flatfoot.fight.combat.saving_throws import Saver, SavingThrow
from flatfoot.fight.facts.parse_values import one_of
from flatfoot.rules.attack import FLAGS
from flatfoot.rules.effect import conditions

_SHARES = ("full", "half", "none")


def _savers(word: str, words: Words) -> list[Saver]:
    name, *results = [word] if combatant_names.candidates(word, words.fight) else word.split(":")
    saver = Saver(0)
    for result in map(str.lower, results):
        if result in _SHARES:
            saver = replace(saver, share=result)
        elif result == "legendary":
            saver = replace(saver, legendary=True)
        else:
            saver = replace(saver, called=called(result))
    return [replace(saver, who=who.id) for who in combatant_names.several(name, words.fight)]


def _ends_savers(words: Words) -> bool:
    """A flag may come straight after the names, unless it can be read as one of them."""
    if words.next in ("for", "or") or words.next.startswith("cover="):
        return True
    return words.next in (*FLAGS, "half", "repeats") and not combatant_names.candidates(words.next, words.fight)


def parse_save(words: Words) -> SavingThrow:
    save = words.save()
    named = [words.take("who")]
    while words and not _ends_savers(words):
        named.append(words.take("who"))
    savers = {saver.who: saver for word in dict.fromkeys(named) for saver in _savers(word, words)}
    flags = Flags()
    while words:
        if words.accept("for"):
            save = replace(save, damage=one_hit(words))
        elif words.accept("or"):
            condition = one_of("condition", words.take("the condition"), conditions(words.fight.rules.game))
            save = replace(save, conditions=(*save.conditions, condition))
        elif word := words.accept("half", "repeats"):
            save = replace(save, **{word: True})
        else:
            flags.take(words, "half", "or", "repeats")
    return SavingThrow(save, tuple(savers.values()), flags.words, flags.cover)
