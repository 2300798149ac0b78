"""A typed line as words, and the small pieces of grammar that the verbs share."""

import re
from collections.abc import Callable, Collection

from flatfoot.commands import combatant_names
from flatfoot.fight.facts.parse_values import is_whole, save_name, whole
from flatfoot.fight.rolls import FAIL, PASS, Roll
from flatfoot.fight.state import Fight
from flatfoot.library.shelves import Library
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Save
from flatfoot.rules.creatures.creature import BX_SAVES
from flatfoot.rules.dice import MAX_NUMBER, Dice, parse_dice
from flatfoot.rules.refusal import Refusal, quoted

MAX_LINE = 10_000
WORD = re.compile(r'(?:"[^"]*"?|[^\s"])+')
DICE_START = re.compile(r"[+\-−]*(\d|d[\d%])", re.IGNORECASE)
_QUOTES = str.maketrans("“”", '""')


class Incomplete(Refusal):
    """The line is right as far as it goes."""


class Words:
    """The rest of a line, taken word by word. A quoted word is never a keyword."""

    def __init__(self, line: str, fight: Fight, library: Library) -> None:
        if len(line) > MAX_LINE:
            raise Refusal(f"A line can have at most {MAX_LINE:,} characters, not {len(line):,}.")
        line = line.translate(_QUOTES)
        if line.count('"') % 2:
            raise Incomplete("A double quote is not closed.")
        self.fight = fight
        self.library = library
        self.usage = ""  # of the verb, once it is known
        self.left: list[str] = WORD.findall(line)

    def __bool__(self) -> bool:
        return bool(self.left)

    @property
    def next(self) -> str:
        """The coming word in lower case, with its quotes."""
        return self.left[0].lower() if self.left else ""

    def take(self, what: str) -> str:
        """Take the next word, without its quotes. `what` names it in the refusal if the line has ended."""
        if not self.left:
            raise self.missing(what)
        return self.left.pop(0).replace('"', "")

    def missing(self, what: str) -> Refusal:
        return Incomplete(f"Say {what}: {self.usage}")

    def accept(self, *keywords: str) -> str:
        """Take and return the next word if it is one of the keywords, or else return ""."""
        return self.left.pop(0).lower() if self.next in keywords else ""

    def expect(self, *keywords: str) -> str:
        if found := self.accept(*keywords):
            return found
        wanted = " or ".join(map(quoted, keywords))
        if not self:
            raise self.missing(wanted)
        raise Refusal(f"Expected {wanted}, not {quoted(self.left[0])}: {self.usage}")

    def until(self, stop: Callable[[str], bool], what: str) -> str:
        """Take one or more words as they were typed, up to the first for which `stop` is true."""
        taken = [self.take(what)]
        while self and not stop(self.next):
            taken.append(self.take(what))
        return " ".join(taken)

    def rest(self, what: str) -> str:
        return self.until(lambda _: False, what)

    def number(self, what: str, lowest: int = -MAX_NUMBER, highest: int = MAX_NUMBER) -> int:
        return whole(what[0].upper() + what[1:], self.take(what), lowest, highest)

    def numbers(self, what: str) -> tuple[int, ...]:
        """Take whole numbers that are separated by commas or spaces."""
        text = self.until(lambda word: not DICE_START.match(word.lstrip(",")), what)
        return tuple(whole("A face", face, 0, MAX_NUMBER) for face in re.split(r"[,\s]+", text.strip(", ")))

    def who(self) -> Combatant:
        length = combatant_names.length_of_name(self.left, self.fight)
        return combatant_names.one(" ".join(self.take("who") for _ in range(length)), self.fight)

    def whom(self, stop: Collection[str] = ()) -> tuple[int, ...]:
        """Take one or more combatants, up to a keyword or a setting. Whoever is named twice counts once."""
        named = [self.take("who")]
        while self and self.next not in stop and "=" not in self.next.partition('"')[0]:
            named.append(self.take("who"))
        return tuple(dict.fromkeys(who.id for who in combatant_names.named_by(named, self.fight)))

    def whom_then(self, fits: Callable[[list[str]], bool], what: str) -> tuple[int, ...]:
        """Take combatants, up to the amount that follows them.

        `d2` may be a dragon, so `fits` must accept the amount.
        """
        starts = [n for n, word in enumerate(self.left) if n and DICE_START.match(word)]
        while len(starts) > 1 and combatant_names.ends_with_a_name(self.left[: starts[0] + 1], self.fight):
            del starts[0]
        at = next((n for n in starts[:8] if fits(self.left[n:])), starts[0] if starts else len(self.left))
        self.left, after = self.left[:at], self.left[at:]
        ids = self.whom()
        self.left += after
        if not after:
            raise self.missing(what)
        return ids

    def amount(self) -> Dice:
        dice = parse_dice(self.rest("how much"))
        if dice.highest < 0:
            raise Refusal(f"An amount cannot be negative, and {dice} is.")
        return dice

    def save(self) -> Save:
        """Take an ability and its DC. A B/X category has its own target number unless one is given."""
        ability = save_name(self.take("the ability"))
        return Save(ability, None if ability in BX_SAVES and not is_whole(self.next) else self.number("the DC", 0, 100))

    def called(self) -> Roll | None:
        """Take a total, `pass` or `fail`, if one comes next."""
        return called(self.take("")) if self.next in ("pass", "fail") or is_whole(self.next) else None

    def actor(self) -> Combatant:
        if not self.fight.actor:
            raise Incomplete("It is nobody's turn. Start the fight, or say who acts with “by”.")
        return self.fight.actor

    def done(self) -> None:
        """Refuse the line if any words are left."""
        if self:
            raise Refusal(f"{quoted(self.left[0])} does not belong here: {self.usage}")


def called(word: str) -> Roll:
    verdict = {"pass": PASS, "fail": FAIL}.get(word.lower())
    return verdict or Roll(total=whole("A called total", word, -1000, 1000))


def parses(parse: Callable[[str], object], text: str) -> bool:
    try:
        parse(text)
    except Refusal:
        return False
    return True
