"""Reads every routine that a Multiattack or a legendary action allows. A sentence counts only if all of it is read.

The names of the creature's entries are first replaced by tokens such as "@3", so the patterns hold no free text.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from flatfoot.bestiary.played.wordings import LONGEST_SENTENCE, checksum, claims_in, plain, with_own_name, with_terms
from flatfoot.bestiary.text.prose import NUMBERS, folded, sentences, singulars, unspaced
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.creatures.routine import Routine, RoutineStep
from flatfoot.rules.dice import parse_dice

MOST_STEPS = 12
MOST_ROUTINES = 12
_LONGEST_NAME = 5  # words
_ANY_SPELL = "@spell"

_TERMS = {
    "n": "one|two|three|four|five|six|seven|eight|an?|[1-8]",
    "its": "(?:its|his|her) ",
    "entry": r"(?:\([a-c]\) )?(?:{its})?@\w+",
    "either": "{entry}(?:(?:,? or|,) (?:with )?{entry})*",
    "range": "melee|ranged",
    "leaps": "{moves}|can teleport up to {feet} to an unoccupied space it can see",
}
# What only the GM can judge, such as a form or flight, comes before a choice that the GM makes anyway.
_LEAD = r"(?:or |alternatively, |in [a-z]+ form, |while flying, |when {entry} is available, )?"
_OPENING = _LEAD + r"{self} (?P<then>then )?(?:{leaps}, and it )?(?:makes either )?"
_TOTAL = r"(?:makes )?(?P<total>{n}) (?:{range} )?attacks(?:: ?|—| - )"
_ALTERNATIVE = r"(?:,? or |—or )(?:it )?(?=(?:makes?|uses|{n}) )"
_ITEMS = (
    r"(?:makes )?(?P<n>{n}) (?:other )?attacks, using (?P<names>{either}(?: and {entry})?) in any combination",
    r"makes (?P<n>{n}) attacks, either with (?P<names>{either})",
    r"makes (?P<n>{n}) attacks, only one of which can be (?:an? |with )(?P<once>{entry})(?: attack)?",
    r"makes (?P<n>{n}) (?P<range>{range}) attacks, each one with a (?P<different>different) weapon",
    r"makes (?P<n>{n}) (?P<names>{entry}) attacks, each of which it can replace with one use of (?P<names>{entry})",
    r"makes (?P<n>one) (?P<names>{entry}) attack or (?P<names>{entry}) attack",
    r"makes (?P<n>one) (?P<names>{entry})(?=$)",
    r"makes (?P<dice>1d[2-8]) (?P<names>{entry}) attacks",
    r"(?:makes |(?:can )?make )?(?P<n>{n}) (?P<names>{either}) attacks?(?: if it used [a-z]+ this turn)?",
    r"(?:makes |can make )?(?P<n>{n}) (?P<names>{entry})(?= and {n} {entry} attacks?$)",
    r"(?:makes |can make )?(?P<n>{n}) (?:(?:(?P<range>{range}) )?attacks? )?(?:with|to) (?P<names>{either})",
    r"(?:makes )?(?P<n>{n}) (?:(?P<range>{range}) )?(?:weapon )?attacks?",
    r"(?:it )?(?:uses|(?P<can>can) use) (?:either )?(?P<names>{either})(?P<twice> twice)?(?: if available| if it can)?",
    r"casts one spell(?P<any_spell>)",
)
_JOINT = r"(?:,? and(?:, if it can,)? |, )"
_REPLACEMENTS = (
    r"can replace (?P<n>one|two|any|the)(?: of those)?(?: (?P<old>{entry}))? attacks? with "
    r"(?:a use of (?P<new>{either})(?: if available)?|an? (?P<new>{entry}) attack)",
    r"can use (?P<new>{entry}) in place of (?P<n>one|any) (?:melee |other |(?P<old>{entry}) )?attack",
    r"can use (?P<new>{entry}|the breath) (?:in place|instead) of (?P<old>{either})(?: attack)?",
    r"can use (?P<new>{entry}) (?:in place|instead) of (?P<n>two) (?P<old>{entry}) attacks",
    r"can make one (?P<new>{entry}) attack in place of its (?P<n>two) (?P<old>{entry}) attacks",
)
_ADDITIONS = (
    r"if {self} is grappling a creature, {self} can also use (?P<names>{entry}) once",
    r"(?P<unusual>)if it has an? {entry} drawn, it can also make an? (?P<names>{entry}) attack",
    r"if {self} can see the sword, {self} can mentally command it as a bonus action to fly up to {feet} and either "
    r"make one attack against a target or return to {own} hands",
    r"before or after teleporting, {self} can make one (?P<names>{entry}) attack",
)
_AS_BEFORE = r"in [a-z]+ form, it can attack like an? [a-z]+ or (?:an? [a-z]+|(?P<more>make .*))"
_ELSEWHERE = "it can't make both attacks against the same target"
_IN_TURN = (
    r"each time it roars before finishing a long rest, the roar is louder and the effect is different, "
    r"as detailed below"
    r"|whenever it roars, the roar has a different effect, as detailed below "
    r"\(the sequence resets when it takes a long rest\)"
    r"|each creature within \d+ feet of the \w+ and able to hear the roar must make a saving throw"
)
_CASTS_ANY = (
    r"{self} casts a (?:(?P<cantrip>cantrip)|spell from its list of prepared spells, using a spell slot as normal)"
)
_VERSION = re.compile(r"(?:spellcasting to cast )(@\w+)(?: \(level \d version\))?")
_CUE = re.compile(r"\b(?:makes?|uses?)\b")

_Steps = list[RoutineStep]


class Routines(NamedTuple):
    routines: tuple[Routine, ...] = ()
    read: frozenset[str] = frozenset()  # the sentences that they account for


class _UnreadableError(Exception):
    """A pattern matches, but the creature's entries do not bear it out."""


def with_routines(creature: Creature) -> Creature:
    """Return the creature with the routines of each entry that makes others."""
    return replace(creature, actions=tuple(_with_routines(action, creature) for action in creature.actions))


def _with_routines(action: Action, creature: Creature) -> Action:
    routines, read = read_routines(action, creature)
    if not (routines or action.routines or action.played):
        return action
    usual = action.routine if not routines or routines[0].count else routines[0].usual
    usual = usual[:1] if routines and routines[0].in_turn else usual
    return replace(
        action, routine=usual, routines=routines, played=tuple(sorted(map(checksum, read if routines else ())))
    )


def read_routines(action: Action, creature: Creature) -> Routines:
    """Return the routines of one of a creature's entries."""
    if action.attack or action.save or action.kind not in ("action", "bonus", "legendary"):
        return Routines()
    options = [RoutineStep((other.name,)) for other in creature.actions if other.pool == action.name]
    if options and (told := frozenset(one for one in sentences(action.text) if re.fullmatch(_IN_TURN, plain(one)))):
        return Routines((Routine(tuple(options), in_turn=True),), told)
    if spells := _spells_allowed(action, creature):
        return Routines((Routine((RoutineStep(spells),)),), frozenset([action.text]))
    if not _CUE.search(action.text):
        return Routines()
    reader, read = _Reader([other for other in creature.actions if other is not action]), set()
    for sentence in sentences(action.text)[:4]:
        before = reader.routines
        try:
            if len(sentence) <= LONGEST_SENTENCE and reader.read(
                reader.tokenized(with_own_name(sentence, creature.name))
            ):
                read.add(sentence)
        except _UnreadableError:
            reader.routines = before
    fits = len(reader.routines) <= MOST_ROUTINES and all(len(one.steps) <= MOST_STEPS for one in reader.routines)
    return Routines(tuple(dict.fromkeys(reader.routines)), frozenset(read)) if fits else Routines()


def _spells_allowed(action: Action, creature: Creature) -> tuple[str, ...]:
    """Return the choices of an entry that only casts a cantrip or a prepared spell, those that roll first."""
    is_short = " casts a " in action.text and len(action.text) <= LONGEST_SENTENCE
    match = _pattern(_CASTS_ANY).fullmatch(with_own_name(action.text, creature.name)) if is_short else None
    if not match:
        return ()
    highest = 0 if "cantrip" in _groups(match) else len(creature.slots)
    spells = [one for one in creature.actions if one.kind == "spell" and not one.uses and one.slot <= highest]
    return tuple(one.name for one in sorted(spells, key=lambda one: (not one.rolls, one.slot)))


class _Reader:
    def __init__(self, actions: Sequence[Action]) -> None:
        self.actions = [a for a in actions if a.kind in ("action", "spell") and not a.name.startswith("Multi")]
        self.routines: list[Routine] = []
        self.dice = ""
        self.tokens: dict[str, str] = {}
        for n, action in enumerate(self.actions):
            token = _ANY_SPELL if folded(action.name) == "spellcasting" else f"@{n}"
            for form in singulars(unspaced(action.name)):
                self.tokens.setdefault(form, token)
        for n, action in enumerate(self.actions):
            for form in singulars(folded(action.name).rpartition(" ")[2]) if action.attack else ():
                self.tokens.setdefault(form, f"@{n}")

    def tokenized(self, words: str) -> str:
        parts, at = re.split(r"([a-z]+(?:['-][a-z]+)*)", words), 1
        openings = {name[:2] for name in self.tokens}
        while at < len(parts):
            longest = _LONGEST_NAME if parts[at][:2] in openings else 0
            for end in range(min(at + 2 * longest - 1, len(parts) - 1), at, -2):
                name = "".join(parts[at:end])
                token = next(filter(None, map(self.tokens.get, singulars(unspaced(name)))), None)
                is_subject = parts[max(at - 2, 0)] == "the" and parts[end + 1 : end + 2] != ["attack"]
                if token and "," not in name and not is_subject:
                    parts[at:end] = [token]
                    break
            at += 2
        return _VERSION.sub(r"\1", "".join(parts).replace(f"{_ANY_SPELL} to cast", "spellcasting to cast"))

    def read(self, words: str) -> bool:
        if words == _ELSEWHERE and len(self.routines) == 1 and len(self.routines[0].steps) == 2:
            first, second = self.routines[0].steps
            self.routines = [Routine((first, replace(second, elsewhere=True)))]
            return True
        if self.routines and (match := _pattern(_AS_BEFORE).fullmatch(words)):
            more = _groups(match).get("more")
            self.routines = [*self.routines, *(self._alternatives(more[0]) if more else ())]
            return True
        for pattern in _ADDITIONS:
            if match := _pattern(pattern).fullmatch(words):
                found = _groups(match)
                self._append(
                    [
                        Routine(
                            (
                                RoutineStep(
                                    self._names(found["names"]) if "names" in found else self._attacks("melee")[:1],
                                    usual="unusual" not in found,
                                ),
                            )
                        )
                    ]
                )
                return True
        if not (opening := _pattern(_OPENING).match(words)):
            return False
        rest = words[opening.end() :]
        for pattern in _REPLACEMENTS:
            if self.routines and (match := _pattern(pattern).fullmatch(rest)):
                self._replace(_groups(match), words)
                return True
        if "then" in _groups(opening):
            self._append(self._alternatives(rest))
        elif not self.routines or words.startswith(("or ", "alternatively", "in ")):
            self.routines = [*self.routines, *self._alternatives(rest)]
        else:
            return False
        return True

    def _append(self, endings: list[Routine]) -> None:
        self.routines = [Routine(one.steps + end.steps) for one in self.routines or [Routine(())] for end in endings]

    def _alternatives(self, words: str) -> list[Routine]:
        routines: list[Routine] = []
        for part in _pattern(_ALTERNATIVE).split(words):
            total = _pattern(_TOTAL).match(part)
            self.dice = ""
            lists = self._items(part[total.end() :] if total else part)
            if total and any(len(steps) != _count(_groups(total)["total"][0]) for steps in lists):
                raise _UnreadableError
            routines += [Routine(tuple(steps), self.dice) for steps in lists]
        if all(len(one.steps) == 1 for one in routines[1:] or [Routine(())]) and len(routines[0].steps) == 1:
            return [Routine((RoutineStep(tuple(name for one in routines for name in one.steps[0].choices)),))]
        return routines

    def _items(self, words: str) -> list[_Steps]:
        """Return each list of steps that these items, joined by "and", can stand for."""
        for pattern in _ITEMS:
            match = _pattern(f"(?:{pattern})(?:$|{_JOINT})").match(words)
            if match:
                later = self._items(words[match.end() :]) if match.end() < len(words) else [[]]
                return [steps + rest for steps in self._steps(_groups(match)) for rest in later][: MOST_ROUTINES + 1]
        raise _UnreadableError

    def _steps(self, found: dict[str, list[str]]) -> list[_Steps]:
        count = _count(found["n"][0]) if "n" in found else 1 + ("twice" in found)
        if "dice" in found:
            self.dice = found["dice"][0]
            count = parse_dice(self.dice).groups[0].sides
        ranged = found.get("range") == ["ranged"]
        if "names" in found or "any_spell" in found:
            names = self._names(found.get("names", [_ANY_SPELL]))
            first = self._action(names[0])
            is_left_to_the_gm = first.kind == "spell" or ("can" in found and bool(first.save and first.save.area))
            return [[RoutineStep(names, usual=not is_left_to_the_gm, ranged=ranged)] * count]
        attacks = self._attacks(found.get("range", [""])[0])
        if "different" in found and count == 2:
            return [[RoutineStep((name,)), RoutineStep(attacks[n:])] for n, name in enumerate(attacks[:-1], 1)]
        if "once" in found:
            others = tuple(name for name in attacks if name not in self._names(found["once"]))
            attacks = (*others, *self._names(found["once"]))
            return [[RoutineStep(others)] * (count - 1) + [RoutineStep(attacks)]] if others else []
        if "different" in found:
            raise _UnreadableError
        return [[RoutineStep(attacks, ranged=ranged)] * count]

    def _replace(self, found: dict[str, list[str]], words: str) -> None:
        new = self._names([words.partition(",")[0]] if found["new"] == ["the breath"] else found["new"])
        old = self._names(found["old"]) if "old" in found else self._attacks("")
        how_many = found.get("n", ["one"])[0]
        changed: list[Routine] = []
        for routine in self.routines:
            steps = list(routine.steps)
            places = [n for n, step in enumerate(steps) if step.choices[0] in old]
            if how_many == "two":
                kept = [step for n, step in enumerate(steps) if n not in places[-2:]]
                changed += [routine, Routine((*kept, RoutineStep(new)))] if places[1:] else [routine]
                continue
            # Where the attacks differ, any one of them may be the one that is replaced.
            last_of_each = sorted({steps[n]: n for n in places}.values(), reverse=True)
            for chosen in [places] if how_many == "any" or not places else [[n] for n in last_of_each]:
                wider = (replace(s, choices=s.choices + new) if n in chosen else s for n, s in enumerate(steps))
                changed.append(Routine(tuple(wider)))
        if changed == self.routines:
            raise _UnreadableError
        self.routines = changed

    def _attacks(self, reach: str) -> tuple[str, ...]:
        """Return the attacks of this reach, or all of them, with the melee ones first."""
        attacks = sorted(
            (a for a in self.actions if a.attack and a.kind == "action"), key=lambda a: "ranged" in a.forms
        )
        if reach == "melee":
            attacks = [a for a in attacks if "ranged" not in a.forms]
        elif reach == "ranged":
            attacks = [a for a in attacks if "ranged" in a.forms or a.text.startswith("Melee or Ranged")]
        if not attacks:
            raise _UnreadableError
        return tuple(action.name for action in attacks)

    def _names(self, parts: list[str]) -> tuple[str, ...]:
        names: list[str] = []
        for token in re.findall(r"@\w+", " ".join(parts)):
            spells = (action for action in self.actions if action.kind == "spell")
            names += [action.name for action in (spells if token == _ANY_SPELL else [self.actions[int(token[1:])]])]
        if not names:
            raise _UnreadableError
        return tuple(dict.fromkeys(names))

    def _action(self, name: str) -> Action:
        return next(action for action in self.actions if action.name == name)


def _count(word: str) -> int:
    return int(word) if word.isdecimal() else NUMBERS.get(word, 1)


def _groups(match: re.Match[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, words in claims_in(match):
        found.setdefault(name, []).append(words)
    return found


@cache
def _pattern(pattern: str) -> re.Pattern[str]:
    return with_terms(pattern, _TERMS)
