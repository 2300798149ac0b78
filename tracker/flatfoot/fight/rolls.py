"""Where a handler's rolls come from: the program, the table, or an earlier roll that is kept."""

from collections import deque
from collections.abc import Callable, Iterable
from random import Random
from typing import Literal, Protocol

from msgspec import Struct

from flatfoot.rules.combatant import Combatant
from flatfoot.rules.damage import UNTYPED
from flatfoot.rules.damage_roll import DamageRoll
from flatfoot.rules.dice import Dice, parse_dice
from flatfoot.rules.record import Record
from flatfoot.rules.refusal import Refusal

Line = tuple[tuple[str, str], ...]  # a line of the log, as (style, text)


class Roll(Record, frozen=True):
    """What is known of a roll. The table may call the dice, the total, or only how it went."""

    shown: int | None = None  # by the added dice
    total: int | None = None
    passed: bool | None = None
    less: int = 0  # shown by the subtracted dice
    faces: tuple[int, ...] = ()
    type: str = UNTYPED  # of a called total of damage
    flags: frozenset[str] = frozenset()

    def value(self, dice: Dice) -> int:
        return self.total if self.total is not None else (self.shown or 0) - self.less + dice.modifier


PASS, FAIL = Roll(passed=True), Roll(passed=False)


class RollRequest(Struct, frozen=True):
    """A roll that a handler needs. With no dice, only the table can answer."""

    purpose: str
    roller: Combatant | None  # None is always the program
    prompt: str
    dice: Dice | None
    takes: tuple[Literal["total", "shown"], ...] = ("total", "shown")  # what a typed number may be, the usual first
    verdicts: tuple[str, ...] = ()  # the words for passing and failing, if that is answer enough
    refusal: str = ""  # what the program says when it has no dice for it
    keys: str = "YN"  # of the verdicts
    damage_roll: DamageRoll | None = (
        None  # how the dice become a total, if a typed number is to be checked against that
    )
    completes: int = 0  # added to a total that the table calls
    note: str = ""  # what a typed total is taken to include

    def doubt(self, roll: Roll) -> "RollRequest | None":
        """Return the question to put to the table if this roll's dice are impossible or its total is too low."""
        if not self.damage_roll or roll.passed is not None or (roll.shown is None) == (roll.total is None):
            return None
        number = roll.total if roll.total is not None else roll.shown or 0
        dice, least = Dice(self.damage_roll.dice.groups), self.damage_roll.without(self.completes).least
        can_be_dice = dice.lowest <= number - roll.less <= dice.highest
        readings = [f"As the total: {number + self.completes}"]
        if roll.total is None and not can_be_dice:
            prompt = f"{dice} shows {dice.lowest} to {dice.highest}, not {number}."
        elif roll.total is not None and max(number, 0) < least:
            prompt = f"{number} is below the least possible {self.purpose} total, {least}."
            if can_be_dice:
                readings.append(f"As the dice: {self.damage_roll.amount(number)}")
        else:
            return None
        meant: Literal["total", "shown"] = "shown" if roll.total is None else "total"
        return RollRequest(f"{self.purpose} reading", None, prompt, None, (meant,), tuple(readings), keys="TD")

    def checked(self, roll: Roll) -> Roll:
        if roll.shown is not None and self.dice:
            dice = Dice(self.dice.groups)
            if not dice.lowest <= roll.shown - roll.less <= dice.highest:
                raise Refusal(f"{dice} shows {dice.lowest} to {dice.highest}, not {roll.shown}.")
        return roll


class DiceSource(Protocol):
    def roll(self, ask: RollRequest) -> Roll: ...


def confirmed(source: DiceSource, ask: RollRequest, roll: Roll) -> Roll:
    """Return a typed roll as the table means it: as a total, as dice, or corrected to another number.

    With no table to ask, a total is final and impossible dice are refused.
    """
    while doubt := ask.doubt(roll):
        answer = source.roll(doubt)
        number = roll.shown if roll.total is None else roll.total
        if answer.passed is not None:
            return Roll(total=number) if answer.passed else ask.checked(Roll(number))
        if answer == Roll():
            break
        roll = answer
    return ask.checked(roll)


class RollNeeded(Exception):
    """The handler stopped at a roll that the table has yet to give. `lines` is what it had to say until then."""

    def __init__(self, ask: RollRequest) -> None:
        super().__init__(ask.prompt)
        self.ask = ask
        self.lines: list[Line] = []


class ImpossibleFace(Refusal):
    pass


class ProgramDice:
    def __init__(self, seed: int | None = None) -> None:
        self.seed, self.random = seed, Random(seed)
        self.queue: deque[int] = deque()

    def roll(self, ask: RollRequest) -> Roll:
        if ask.dice is None:
            if ask.refusal:
                raise Refusal(ask.refusal)
            return Roll()
        faces = tuple(self._face(group.sides) for group in ask.dice.groups for _ in range(group.count))
        shown, less = ask.dice.sums(faces)
        return Roll(shown, less=less, faces=faces)

    def _face(self, sides: int) -> int:
        if not self.queue:
            return self.random.randint(1, sides)
        face = self.queue.popleft()
        if not 1 <= face <= sides:
            self.queue.clear()
            raise ImpossibleFace(f"A d{sides} has no face {face}. The queued dice are forgotten.")
        return face


class TableDice:
    """Holds one command's rolls so far, so that the command can run again once the table has given the next."""

    def __init__(self, program: ProgramDice, by_table: Callable[[Combatant], bool]) -> None:
        self._program, self._by_table = program, by_table
        self._rolls: list[Roll] = []
        self._next = 0

    def rewind(self) -> None:
        self._next = 0

    def answer(self, ask: RollRequest, roll: Roll | None) -> None:
        """None has the program roll it."""
        if roll and not ask.doubt(roll):
            ask.checked(roll)
        self._rolls.append(roll or self._program.roll(ask))

    def roll(self, ask: RollRequest) -> Roll:
        if self._next == len(self._rolls):
            if ask.dice is None or (ask.roller and self._by_table(ask.roller)):
                raise RollNeeded(ask)
            self._rolls.append(self._program.roll(ask))
        self._next += 1
        return confirmed(self, ask, self._rolls[self._next - 1])


class NoDice:
    """For previews: stops at the first roll, so nothing is revealed."""

    def roll(self, ask: RollRequest) -> Roll:
        raise RollNeeded(ask)


class Kept(Record, frozen=True):
    purpose: str
    roll: Roll
    dice: str = ""  # what was rolled; empty fits any dice


class KeptDice:
    """Gives earlier or called rolls, in order for each purpose, before it turns to the other source."""

    def __init__(self, source: DiceSource, kept: Iterable[Kept] = ()) -> None:
        self._source, self._kept = source, list(kept)
        self.made: list[Kept] = []

    def roll(self, ask: RollRequest) -> Roll:
        kept = next((kept for kept in self._kept if kept.purpose == ask.purpose), None)
        if kept:
            self._kept.remove(kept)
        roll = self._fitted(kept, ask) if kept else self._source.roll(ask)
        self.made.append(Kept(ask.purpose, roll, str(Dice(ask.dice.groups)) if ask.dice else ""))
        return roll

    def keep(self, kept: Kept) -> None:
        """Add a called roll, unless an earlier one is kept for its purpose."""
        if all(earlier.purpose != kept.purpose for earlier in self._kept):
            self._kept.append(kept)

    @property
    def unused(self) -> list[Kept]:
        return self._kept

    def _fitted(self, kept: Kept, ask: RollRequest) -> Roll:
        """When more dice are wanted than were rolled, as for a crit, only the new ones are rolled."""
        if not kept.dice and kept.roll.shown is not None:
            return confirmed(self._source, ask, kept.roll)
        if kept.roll.shown is None or ask.dice is None:
            return ask.checked(kept.roll)
        more = list(ask.dice.groups)
        for group in parse_dice(kept.dice).groups:
            if group not in more:
                return self._source.roll(ask)
            more.remove(group)
        if not more:
            return kept.roll
        extra = Dice(tuple(more))
        rest = self._source.roll(RollRequest(ask.purpose, ask.roller, f"Roll {extra} more", extra, ("shown",)))
        faces = kept.roll.faces + rest.faces if kept.roll.faces and rest.faces else ()
        return Roll(kept.roll.shown + (rest.shown or 0), less=kept.roll.less + rest.less, faces=faces)
