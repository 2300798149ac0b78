"""Reads which other actions a Multiattack, or a legendary action, makes. Of several choices it takes the first."""

import re
from collections.abc import Iterator, Sequence

from flatfoot.bestiary.text.prose import NUMBERS, folded, sentences, singulars, unspaced
from flatfoot.rules.creatures.action import Action

LONGEST_ROUTINE = 100

_VERB = re.compile(r"\b(?:makes?|uses?|attacks (?=twice|once|with|\w+ times))")
_AFTERTHOUGHT = re.compile(r"Or |Alternatively|If |When |While |In \w+ form|.{0,80}(?:replace|in place of|instead of)")
_UNTIL = re.compile(r"\b[Uu]ntil\b")
_ALTERNATIVE = re.compile(
    r"\bor (?:it |the \w+ )?(?:can )?"
    r"(?:makes?|uses?|casts?|throws?|fires?|shoots?|attacks|once|twice|\d|one|two|three|four|five|six)\b"
)
_ASIDE = re.compile(r"(?:one|two|each|either) of (?:which|them|these|those).{0,200}|\([^()]{0,80}\)")
_ROLLED = re.compile(r"\b(\d)d(\d{1,2})\b")
_HEADS = re.compile(r"\bhas (\w{1,8}) heads")
_NAME_WORDS = 5


class RoutineReader:
    """Reads routines, knowing the creature's actions that one can name."""

    def __init__(self, actions: Sequence[Action]) -> None:
        usable = [action for action in actions if action.kind == "action" and action.rolls]
        self._named: dict[str, Action] = {}
        for last_word_only in (False, True):
            for action in usable:
                name = folded(action.name)
                if not last_word_only or action.attack:
                    for form in singulars(name.rpartition(" ")[2] if last_word_only else name):
                        self._named.setdefault(unspaced(form), action)
        self._openings = {name[:2] for name in self._named}
        attacks = [action for action in usable if action.attack]
        self._ranged = [a.name for a in attacks if a.attack and "ranged" in a.attack.forms][:LONGEST_ROUTINE]
        self._melee = [a.name for a in attacks if a.attack and "ranged" not in a.attack.forms][:LONGEST_ROUTINE]
        heads = (_HEADS.search(action.text) for action in actions if " heads" in action.text)
        self._heads = next((found[1] for found in heads if found), "one")

    def routine(self, action: Action) -> tuple[str, ...]:
        """Return the names of the actions that this one makes, once for each time."""
        if action.rolls or action.kind in ("trait", "lair", "spell"):
            return ()
        text = action.text.partition("Response:")[2] if action.kind == "reaction" else action.text
        multiattack = is_multiattack(action)
        made: list[str] = []
        for n, sentence in enumerate(sentences(text)[: 1 if action.kind == "action" and not multiattack else 3]):
            verb = _VERB.search(sentence)
            if verb and _UNTIL.search(sentence, 0, verb.start()):
                continue  # it tells what ends an effect, or what the effect allows
            if verb and not (n and _AFTERTHOUGHT.match(sentence)):
                made += self._clause(sentence[verb.start() :][:400], multiattack)
            elif multiattack and not n:
                made += self._clause(sentence[:400], multiattack)  # a note, such as "2 claws and 1 bite"
        return tuple(made[:LONGEST_ROUTINE])

    def _clause(self, clause: str, multiattack: bool) -> list[str]:
        plain = _ASIDE.sub("", clause).replace("as many", self._heads)
        plain = _ROLLED.sub(lambda dice: str(int(dice[1]) * (int(dice[2]) + 1) // 2), plain)
        plain = _ALTERNATIVE.split(plain)[0]
        total, *listed = re.split(r"[:—]", plain, maxsplit=1)
        made = list(self._counted(folded(listed[0]).split())) if listed else []
        made = made or list(self._counted(folded(total).split()))
        if made or not re.search(r"\battacks?\b", total):
            return made
        count = next(filter(None, map(_count, folded(total).split())), 0)
        if multiattack and not count and " or " not in total:
            return list(self._counted(folded(total).split(), unnumbered=1))
        if not multiattack and not re.match(r"makes (?:one|an?) (?:\w+ )?attack(?! roll)", total):
            return []
        choices = (self._ranged if "ranged" in total else self._melee) or self._ranged
        if "different" in clause:
            return choices[:count]
        limited = clause.partition("one of which")[2].lower()
        named = [name for name in choices if singulars(name.lower())[-1] in limited]
        usual = ([name for name in choices if name not in named and "replace" not in limited] or choices)[:1]
        required = named[:1] if re.match(" (?:must|is) ", limited) else []
        return required + usual * ((count or not multiattack) - len(required))

    def _counted(self, words: list[str], unnumbered: int = 0) -> Iterator[str]:
        """Yield each named action as often as it is made.

        A name takes the number, or the "uses", before it. One with neither is only another choice.
        """
        count, at = 0, 0
        while at < len(words):
            action, length = self._name_at(words, at)
            if not action:
                if words[at] in ("use", "uses", "a", "an"):
                    count = count or 1
                count = _count(words[at]) or count
                at += 1
                continue
            at += length
            following = words[at : at + 2]
            if following[:1] in (["twice"], ["once"]) or following[1:] == ["times"]:
                count, at = _count(following[0]), at + 1
            yield from [action.name] * (count or unnumbered)
            count = 0

    def _name_at(self, words: list[str], at: int) -> tuple[Action | None, int]:
        longest = _NAME_WORDS if words[at][:2] in self._openings else 1
        for length in range(min(longest, len(words) - at), 0, -1):
            for form in singulars("".join(words[at : at + length])):
                if form in self._named:
                    return self._named[form], length
        return None, 0


def is_multiattack(action: Action) -> bool:
    return unspaced(action.name).startswith(("multiattack", "multiatack", "mulitattack"))


def _count(word: str) -> int:
    return int(word) if word.isdecimal() and len(word) <= 2 else NUMBERS.get(word, 0)
