"""The verb that corrects what a character has left of its uses and spell slots."""

from flatfoot.commands.combatant_names import squeezed
from flatfoot.commands.requests import Verb
from flatfoot.commands.words import Words
from flatfoot.fight.effects.feature_uses import SetUsesLeft, uses_of
from flatfoot.fight.facts.parse_values import is_whole, whole
from flatfoot.phrases import listed
from flatfoot.rules.refusal import Refusal, quoted, unknown


def _left(words: Words) -> SetUsesLeft:
    who = words.who()
    name = words.until(is_whole, "a feature, or a level of slots such as 2nd")
    known = {squeezed(uses.name): uses for uses in uses_of(who, words.fight.rules)}
    started = [uses for word, uses in known.items() if word.startswith(squeezed(name))]
    found = [known[squeezed(name)]] if squeezed(name) in known else started
    if len(found) > 1:
        raise Refusal(f"{quoted(name)} could be {listed([uses.name for uses in found], 'or')}.")
    if not found:
        raise unknown("limited use", name, (uses.name for uses in known.values()))
    return SetUsesLeft(who.id, found[0].key, whole("What is left", words.take("how many are left"), 0, found[0].most))


VERBS = (
    Verb("left WHO NAME N", "Sets what is left of a feature's uses, or of a level of slots such as `2nd`.", _left),
)
