"""Reads damage, conditions and saving throws out of rules text, in the wording of 2014 or 2024."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from flatfoot.bestiary.text.prose import sentences
from flatfoot.rules.creatures.action import Save
from flatfoot.rules.damage import TYPES, UNTYPED, DamagePart, damage_text
from flatfoot.rules.dice import parse_dice

CONDITIONS = (
    *("blinded", "charmed", "deafened", "exhaustion", "frightened", "grappled", "incapacitated", "invisible"),
    *("paralyzed", "petrified", "poisoned", "prone", "restrained", "stunned", "unconscious"),
)
DICE = r"\d{0,4}d\d{1,4}(?: ?[-+−–] ?-?\d{1,4}(?:d\d{1,4})?){0,4}"
NAMED_TERM = r"\+ ?(?:PB|STR|DEX|CON|INT|WIS|CHA|summon\w{1,20}|(?:the|your) [a-z’' ]{0,24}(?:level|modifier))\b"
DAMAGE_TYPE = "|".join(kind for kind in TYPES if kind != UNTYPED)

_ABILITY = "Strength|Dexterity|Constitution|Intelligence|Wisdom|Charisma|Str|Dex|Con|Int|Wis|Cha"
_CONDITION = "|".join(CONDITIONS)
_CLIPPED = {"slash": "slashing", "pierce": "piercing", "bludgeon": "bludgeoning", "acidic": "acid"}
_AMOUNT = re.compile(
    rf"(?=[\dd(\[])(?<![\w(])(?:(?:\d{{1,4}} ?)?[(\[] ?(?:(?P<dice>{DICE}|\d{{1,4}}) ?[)\]]"
    rf"(?P<outside> ?[-+−–] ?\d{{1,3}})?|(?P<enclosed>{DICE}))|(?P<bare>{DICE}|\d{{1,4}})(?:\)(?= \[))?) ?"
    rf"(?:{NAMED_TERM}\)? )?(?:points of )?(?:(?:non-?)?magical )?"
    rf"(?:\[?(?P<type>{DAMAGE_TYPE}|{'|'.join(_CLIPPED)})\b"
    rf"(?:,? (?:or )?(?:{DAMAGE_TYPE})){{0,6}}\]?(?: damage)?"
    r"|(?:extra )?damage(?! or more)|(?<=[)\]] )\[?(?P<odd>[a-z]{3,14})\]? damage)",
    re.IGNORECASE,
)
_SAVE = re.compile(
    rf"\b(?=[DSCIW])(?:DC:? ?(?P<dc>\d{{1,2}}),? )?(?P<ability>{_ABILITY})(?: or (?:{_ABILITY}))?"
    r" sav(?:ing thro(?:w|ugh)|e)(?:\b|(?=s\.))"
    r"(?:(?P<colon>:) ?DC:? ?(?P<late>\d{1,2})"
    r"|,? (?:\(|of |with a |against )?DC:? ?(?P<aside>\d{1,2})\b(?! ?\+| plus)\)?)?",
    re.IGNORECASE,
)
_SAVE_WORD = re.compile(r" [Ss][Aa][Vv]")
_AROUND_SAVE = 40  # characters; the pattern is slow, so it is run only there
_DEMANDED = re.compile(
    r"\b(?:(?:makes?|succeeds? on|outlined(?: in light)? if it fails) an? (?:successful )?|must make )$"
)
_IMPOSED = re.compile(
    r"\b(?:be|is|are|it[’']s|becomes?|becoming|fall(?:s|ing)?|knocked|lands"
    r"|ha(?:s|ve) the|gains? the|give it the|and(?: the)?)"
    rf"(?: also| magically| instantly| knocked)? ((?:(?:{_CONDITION})(?:, and |, | and )?){{1,4}})\b",
    re.IGNORECASE,
)
_NOT_IMPOSED = re.compile(
    r"(?:n[’']t|\bnot|\bcannot|\bno longer|\b(?:[Ii]f|while|until|unless|that)(?: [\w’']+){0,3}) $"
)
_FAILURE = re.compile(
    r"(?:First )?Failure:|On (?:a )?fail|.{0,120}\b(?:on a failed save|fails(?! by| the saving throw by))"
)
_CONSEQUENCE = re.compile(
    r"(?:While|Until) |(?:The|A) (?:\w+ed) (?:target|creature) (?:is|can[’']t breathe)|(?:The target|It) (?:is )?also"
)
_LATER = re.compile(
    r"(?:Success|Failure or Success|Second Failure|Subsequent Failures|Failure by \d or More):|.{0,40}the second save"
)
_UNLESS = re.compile(r"unless (?:it|the \w+) (?:succeeds|makes)")
_NEAR_DEATH = re.compile(r"\b0 hit points|hit points or fewer|by 5 or more", re.IGNORECASE)
_HALF = re.compile(
    r"[Hh]alf (?:as much|damage|the (?:\w+ )?damage|that|on a?\b|if (?:it )?succ)"
    r"|\bfor half|\btakes? half\b"
)
_HALF_WITH = re.compile(r"\bhalf(?: as much| that)?(?: damage)? (?:with|on) a successful $")
_REPEATS = re.compile(
    r"(?:repeats? the sav|(?:another|a new) \w+ saving throw)[^.]{0,60}end of (?:each of )?its (?:next )?turn"
    r"|end of each of its turns[^.]{0,60}(?:repeats? the sav|makes? (?:a|another) \w+ saving throw)"
)
_SHAPE = re.compile(r"-foot[- ](?:cone|line|cube|square|emanation|radius,? (?:sphere|\d))", re.IGNORECASE)
_AREA = re.compile(
    r"\b(?:each|every|any|all) (?:[\w-]+ ){0,3}(?:creatures?|enemy|enemies|humanoid|targets?)\b"
    rf"|{_SHAPE.pattern}|\bcreatures (?:with)?in\b|\benters the area\b",
    re.IGNORECASE,
)
_ADDED = re.compile(r"(?:\bplus(?: Hit:)?|^,? and(?: takes)?|^ ?\+) $|^ ?\+$")
_CONDITIONAL = re.compile(r",? (?:if|when|while|against|for each|at the (?:start|end) of)\b")
_EVERY_TURN = re.compile(r" (?:at the (?:start|end) of|every|for every|for each)\b")


class DamagePhrase(NamedTuple):
    """Damage as one phrase gives it, and the words on either side."""

    part: DamagePart
    before: str  # back to the previous amount
    after: str  # on to the next

    @property
    def added(self) -> bool:
        return bool(_ADDED.search(self.before[-12:]))

    @property
    def conditional(self) -> bool:
        return bool(_CONDITIONAL.match(self.after))

    @property
    def recurring(self) -> bool:
        return bool(_EVERY_TURN.match(self.after))


def damage_phrases(text: str) -> Iterator[DamagePhrase]:
    found = list(_AMOUNT.finditer(text))
    for n, phrase in enumerate(found):
        dice = (phrase["dice"] or phrase["enclosed"] or phrase["bare"]) + (phrase["outside"] or "")
        kind = (phrase["type"] or _nearest_type(phrase["odd"])).lower()
        part = DamagePart(parse_dice(dice), _CLIPPED.get(kind, kind))
        start = found[n - 1].end() if n else 0
        end = found[n + 1].start() if n + 1 < len(found) else len(text)
        yield DamagePhrase(part, text[start : phrase.start()], text[phrase.end() : end])


def _nearest_type(word: str | None) -> str:
    """Return the damage type that a misspelt word stands for. A made-up one is untyped."""
    if not word:
        return UNTYPED
    from difflib import get_close_matches

    return next(iter(get_close_matches(word.lower(), TYPES, cutoff=0.8)), UNTYPED)


@lru_cache(maxsize=4096)
def plain_damage(sentence: str) -> str:
    """Return the first damage and any that is always added to it. An alternative ("or…") is passed over."""
    found = list(damage_phrases(sentence))
    if not found or found[0].recurring:
        return ""
    first = found[0].part
    added = (
        more
        for more in found[1:]
        if more.added or (more.before == ", " and more.part.type not in (first.type, UNTYPED))
    )
    return damage_text((first, *(more.part for more in added if not more.conditional)))


@lru_cache(maxsize=4096)
def imposed_conditions(text: str) -> tuple[str, ...]:
    """Return the conditions that the text gives its target.

    Those that it only asks about, or that need more than a hit, are left out.
    """
    if not any(map(text.lower().__contains__, CONDITIONS)):
        return ()
    phrases = (
        found[1]
        for sentence in sentences(text)
        if not _NEAR_DEATH.search(sentence)
        for found in _IMPOSED.finditer(sentence)
        if not _NOT_IMPOSED.search(sentence[max(0, found.start() - 40) : found.start()])
    )
    return tuple(dict.fromkeys(re.findall(_CONDITION, " ".join(phrases).lower())))


def find_save(text: str, *, needs_dc: bool = True) -> re.Match[str] | None:
    """Return where the text first asks for a saving throw. A spell's text names no DC."""
    if not (word := _SAVE_WORD.search(text)):
        return None
    end = text.lower().rfind(" sav") + _AROUND_SAVE
    for found in _SAVE.finditer(text, max(0, word.start() - _AROUND_SAVE), end):
        demanded = not needs_dc and _DEMANDED.search(text[max(0, found.start() - 40) : found.start()])
        own = text.startswith(" at the end of that turn", found.end())  # a swallower's, to keep its meal down
        if (found["dc"] or found["late"] or found["aside"] or demanded) and not own:
            return found
    return None


def read_save(text: str, *, needs_dc: bool = True) -> Save | None:
    found = find_save(text, needs_dc=needs_dc)
    if not found:
        return None
    lead, rest = text[: found.start()], text[found.end() :]
    if (another := find_save(rest)) and another["colon"]:
        rest = rest[: another.start()]
    first, *later = sentences(rest)
    failure = _failure(later, labelled=True) if found["colon"] else [first, *_failure(later, labelled=False)]
    if halved := _HALF_WITH.search((opening := sentences(lead)[-1])[-60:]):
        failure = [opening]
    elif _UNLESS.search(opening[-40:]):
        failure.insert(0, opening)
    conditions = imposed_conditions(" ".join(failure))
    damage = next(filter(None, (plain_damage(line) for line in failure if not _CONSEQUENCE.match(line))), "")
    dc = found["dc"] or found["late"] or found["aside"]
    return Save(
        ability=found["ability"][:3].lower(),
        dc=int(dc) if dc else None,
        damage=damage,
        half=bool(damage and (halved or _HALF.search(rest))),
        conditions=conditions,
        repeats=bool(conditions and _REPEATS.search(rest)),
        area=bool(_AREA.search(first if found["colon"] else opening) or (not needs_dc and _SHAPE.search(lead))),
    )


def _failure(later: list[str], *, labelled: bool) -> list[str]:
    """Return the sentences that say what a first failure does. After "Failure:", that is all up to the next label."""
    kept: list[str] = []
    for sentence in later[:6]:
        again = "repeat" in sentence and not re.match("(?:First )?Failure:", sentence)
        if _LATER.match(sentence) or again or (kept and find_save(sentence, needs_dc=False)):
            break
        opens = _FAILURE.match(sentence) and not _NEAR_DEATH.search(sentence[:60])
        if _CONSEQUENCE.match(sentence) or (labelled if kept else opens or sentence.startswith("Failure:")):
            kept.append(sentence)
    return kept


_RANGE = re.compile(r"(?<![\w+])(\d{1,2})[-–](\d{1,3})\b")
_SIDES = (2, 3, 4, 6, 8, 10, 12, 20)


def ranges_as_dice(text: str) -> str:
    """Rewrite ranges as dice. The oldest books print 2-12 for 2d6, and 2-7 for 1d6+1."""
    return _RANGE.sub(_as_dice, text)


def _as_dice(span: re.Match[str]) -> str:
    low, high = int(span[1]), int(span[2])
    if high <= low:
        return span[0]
    counts = (count for count in range(low, 0, -1) if (high - low) / count + 1 in _SIDES[count > 1 :])
    count = next(counts, 1)
    return str(parse_dice(f"{count}d{(high - low) // count + 1}{low - count:+}"))
