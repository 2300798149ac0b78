"""The verbs for judging a fight and changing how hard it is."""

from flatfoot.commands.requests import Verb
from flatfoot.commands.words import Words
from flatfoot.encounters.challenge.scaling import Scale
from flatfoot.fight.facts.parse_values import rating
from flatfoot.rules.refusal import unknown


def _scale(words: Words) -> Scale:
    who = words.whom()
    key, _, text = words.take("the rating, as cr=5").lower().partition("=")
    if key not in ("cr", "hd"):
        raise unknown("kind of rating", key, ("cr", "hd"))
    return Scale(who, rating("A rating", text))


VERBS = (
    Verb(
        "scale WHO… cr=N",
        "Gives monsters the numbers of another challenge rating, or with `hd=N` of other hit dice.",
        _scale,
    ),
)
