"""The verbs for judging a fight and changing how hard it is."""

from msgspec.structs import replace

from flatfoot.commands.requests import AskForecast, Verb
from flatfoot.commands.verbs.encounter_verbs import encounter_key
from flatfoot.commands.words import Words
from flatfoot.encounters.challenge.scaling import Scale
from flatfoot.fight.facts.parse_values import one_of, rating, whole
from flatfoot.fight.state import MAX_COMBATANTS
from flatfoot.forecast.result import MAX_FIGHTS, TARGETS, VERDICTS
from flatfoot.library.day import RestKind, Stop, check_length
from flatfoot.library.shelves import ENCOUNTERS
from flatfoot.rules.refusal import Refusal, unknown

_SWITCHES = ("heal", "morale", "stepwise", "thrifty", "apart")
_RESTS: dict[str, RestKind] = {
    **dict.fromkeys(("rest", "short", "short rest", "short-rest"), "short rest"),
    **dict.fromkeys(("long", "long rest", "long-rest"), "long rest"),
}


def _forecast(words: Words) -> AskForecast:
    asked, given = AskForecast(), AskForecast().assumptions
    while words:
        key, _, text = words.take("").partition("=")
        key = key.lower()
        if key[:1].isdigit() or key[:1] == "-":
            asked = replace(asked, fights=whole("The number of fights", key.replace(",", ""), 1, MAX_FIGHTS))
        elif key == "targets":
            given = replace(given, targets=one_of("way to pick targets", text.lower(), TARGETS))
        elif key == "area":
            given = replace(given, area=whole("The area", text, 1, MAX_COMBATANTS))
        elif key in _SWITCHES:
            given = replace(given, **{key: True})
        elif key == "day":
            asked = replace(asked, day=_day(text, words))
        elif key == "read":
            asked = replace(asked, read=one_of("kind of fight to read", text.lower() or "any", ("any", "defeat")))
        else:
            raise unknown("setting of a forecast", key, ("targets", "area", "day", "read", *_SWITCHES))
    if asked.day and asked.read:
        raise Refusal("One fight can be read, but not a day.")
    return replace(asked, assumptions=given)


def _day(text: str, words: Words) -> tuple[Stop, ...]:
    """Read a day's stops. Their names may have spaces, so the day goes on up to the next setting."""
    while words and "=" not in words.next and words.next not in (*_SWITCHES, "read"):
        text += " " + words.take("")
    names = [name.strip() for name in text.split(",") if name.strip()]
    check_length([_RESTS.get(name.lower()) for name in names])
    if all(name.lower() in _RESTS for name in names):
        raise Refusal("A day needs a prepared encounter, as in day=Gate,rest,Crypt.")
    encounters = words.library.all(ENCOUNTERS)
    return tuple(_RESTS.get(name.lower()) or encounters[encounter_key(name, words.library)] for name in names)


def _suggest(words: Words) -> AskForecast:
    wanted = one_of("risk", words.take("how hard").lower().rstrip(","), VERDICTS)
    return AskForecast(suggest=wanted, words=words.rest("") if words else "")


def _scale(words: Words) -> Scale:
    who = words.whom()
    key, _, text = words.take("the rating, as cr=5").lower().partition("=")
    if key not in ("cr", "hd"):
        raise unknown("kind of rating", key, ("cr", "hd"))
    return Scale(who, rating("A rating", text))


VERBS = (
    Verb(
        "forecast [FIGHTS] [targets=sensible | targets=random | targets=weakest] [area=N] [heal] [morale] [thrifty] "
        "[apart] [stepwise] [read | read=defeat] [day=STOPS]",
        "Plays the fight out many times from its present state. `heal` gives each character a potion, `thrifty` saves "
        "spells, `apart` delays melee by a round, and `read` shows one such fight. `day` plays up to 20 prepared "
        "encounters instead, with rests, as in `day=Gate,rest,Crypt,long rest`.",
        _forecast,
    ),
    Verb(
        "suggest easy|fair|hard|deadly [WORDS]",
        "Adds enemies that the forecast rates so, or names the nearest. WORDS narrow the creatures, as in "
        "`undead, wolves`, and may ask for a `boss`, `pair`, `horde` or `solo`.",
        _suggest,
    ),
    Verb(
        "scale WHO… cr=N",
        "Gives monsters the numbers of another challenge rating, or with `hd=N` of other hit dice.",
        _scale,
    ),
)
