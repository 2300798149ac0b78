"""The verbs for who is near whom, and for the encounter's settings."""

from flatfoot.commands.requests import Verb
from flatfoot.commands.words import Words
from flatfoot.fight.features.nearness import SetNear, SetSetting
from flatfoot.rules.features.predicate import SETTINGS
from flatfoot.rules.refusal import unknown


def _near(words: Words) -> SetNear:
    return SetNear(words.who().id, words.whom())


def _apart(words: Words) -> SetNear:
    return SetNear(words.who().id, words.whom() if words else (), near=False)


def _setting(words: Words) -> SetSetting:
    word = words.take("the setting")
    for setting in SETTINGS:
        if setting == word.lower():
            return SetSetting(setting, on=not words.accept("off"))
    raise unknown("setting", word, SETTINGS)


VERBS = (
    Verb("near WHO WHO…", "The others are near the first. A melee attack says so too.", _near),
    Verb("apart WHO [WHO…]", "The others, or everyone, are no longer near the first.", _apart),
    Verb("setting NAME [off]", f"Where the fight is, for the traits that care: {', '.join(SETTINGS)}.", _setting),
)
