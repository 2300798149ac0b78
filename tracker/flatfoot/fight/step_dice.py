"""The rolls of one step, recorded by key so that the step can be played again with the same results."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight.rolls import DiceSource, Roll, RollKey, RollRequest
from flatfoot.rules.attack import ORDINARY
from flatfoot.rules.dice import Dice, parse_dice


class RecordedRoll(Struct, frozen=True, array_like=True, omit_defaults=True):
    key: RollKey
    roll: Roll
    dice: str = ""  # what was rolled
    critical: bool = False  # it was the damage of a critical hit
    corrected: bool = False  # the GM has changed it, so it also overrules a number in the command


@dataclass(slots=True)
class UsedNumber:
    """A number that a step rolled or was given, which the GM may later correct."""

    key: RollKey
    request: RollRequest
    value: int | None
    roll: Roll
    passed: bool | None = None


class StepDice:
    """Gives a step its rolls: a correction, else what the table called, else an earlier result, else a new roll."""

    def __init__(self, source: DiceSource, earlier: Iterable[RecordedRoll] = (), step: int = 0) -> None:
        self.recorded = {roll.key: roll for roll in earlier}  # unused ones stay, for a miss that hits again
        self.used: list[UsedNumber] = []
        self.attack = 0  # the number of the attack that is being resolved, if any
        self._source, self._step = source, step
        self._counts: dict[tuple[str, int], int] = {}
        self._called: dict[str, deque[Roll]] = {}

    @contextmanager
    def for_attack(self, number: int) -> Iterator[None]:
        """Key the rolls to this attack. Attacks with one number, as for each target of a hit, share their own rolls."""
        outer, self._counts, self.attack = self._counts, {}, number
        try:
            yield
        finally:
            self._counts, self.attack = outer, 0

    @contextmanager
    def calling(self, **rolls: Iterable[Roll]) -> Iterator[None]:
        """Answer the next requests of each purpose with these rolls, which the table has made.

        Each is recorded as a correction, so that it stays with its attack when the step is played again.
        """
        outer, placed = self._called, {key.purpose for key, roll in self.recorded.items() if roll.corrected}
        self._called = outer | {purpose: deque(some) for purpose, some in rolls.items() if purpose not in placed}
        try:
            yield
        finally:
            self._called = outer

    def roll(self, request: RollRequest, called: Roll | None = None) -> Roll:
        key = self._key(request)
        earlier = self.recorded.get(key)
        if not called and (queue := self._called.get(request.purpose)):
            earlier = RecordedRoll(key, queue.popleft(), request.dice_text, request.critical, corrected=True)
        if called and not (earlier and earlier.corrected):
            roll = self.confirmed(request, called)
        elif earlier and earlier.roll.total is not None and request.critical and not earlier.critical:
            roll = replace(earlier.roll, flags=earlier.roll.flags | {ORDINARY})
        else:
            kept = earlier and self._refitted(earlier, request)
            roll = self.confirmed(request, kept or self._source.roll(request, (self._step, key)))
            corrected = bool(earlier and earlier.corrected)
            self.recorded[key] = RecordedRoll(key, roll, request.dice_text, request.critical, corrected)
        self.used.append(UsedNumber(key, request, _value(request, roll), roll, roll.passed))
        return roll

    def stated(self, request: RollRequest, number: int) -> int:
        """Return a number that the command holds, or the GM's correction of it."""
        key = self._key(request)
        earlier = self.recorded.get(key)
        if earlier and earlier.corrected and earlier.roll.total is not None:
            number = earlier.roll.total
        self.used.append(UsedNumber(key, request, number, Roll(total=number)))
        return number

    def confirmed(self, request: RollRequest, roll: Roll) -> Roll:
        """Return a typed roll as the table means it: as a total, as dice, or corrected to another number.

        With no table to ask, a total is final and impossible dice are refused.
        """
        while doubt := request.doubt(roll):
            number = roll.shown if roll.total is None else roll.total
            answer = self.roll(replace(doubt, purpose=f"{doubt.purpose} {number}"))
            self.used.pop()
            if answer.passed is not None:
                return Roll(total=number) if answer.passed else request.checked(Roll(number))
            if answer == Roll():
                break
            roll = answer
        return roll if roll.faces else request.checked(roll)

    def _key(self, request: RollRequest) -> RollKey:
        who = request.about
        if not who and request.roller and not self.attack:
            who = request.roller.id
        nth = self._counts[request.purpose, who] = self._counts.get((request.purpose, who), -1) + 1
        return RollKey(request.purpose, who, self.attack, nth)

    def _refitted(self, earlier: RecordedRoll, request: RollRequest) -> Roll | None:
        """Fit an earlier roll to the dice now wanted, rolling only those that it lacks. None if it is of no use."""
        roll = earlier.roll
        if roll.total is not None:
            return None if earlier.critical and not request.critical else roll
        if roll.shown is None or earlier.dice == request.dice_text:
            return roll
        if not request.dice or not earlier.dice:
            return None
        if roll.faces:
            return self._with_faces(_faces_by_size(parse_dice(earlier.dice), roll.faces), request, earlier.key)
        missing = list(request.dice.groups)
        for group in parse_dice(earlier.dice).groups:
            if group not in missing:
                return None
            missing.remove(group)
        more = self._roll_more(Dice(tuple(missing)), request, earlier.key)
        return Roll(roll.shown + (more.shown or 0), less=roll.less + more.less)

    def _with_faces(self, spare: dict[int, list[int]], request: RollRequest, key: RollKey) -> Roll | None:
        assert request.dice
        wanted = [group.sides for group in request.dice.groups for _ in range(group.count)]
        if not spare.keys() & set(wanted):
            return None
        faces = [spare[sides].pop(0) if spare.get(sides) else 0 for sides in wanted]
        for sides in dict.fromkeys(sides for sides, face in zip(wanted, faces, strict=True) if not face):
            places = [n for n, face in enumerate(faces) if not face and wanted[n] == sides]
            like = next(group for group in request.dice.groups if group.sides == sides)
            more = self._roll_more(Dice((replace(like, count=len(places), keep=0, sign=1),)), request, key)
            for n, face in zip(places, more.faces or _spread(more.shown or 0, len(places)), strict=True):
                faces[n] = face
        shown, less = request.dice.sums(faces)
        return Roll(shown, less=less, faces=tuple(faces))

    def _roll_more(self, dice: Dice, request: RollRequest, key: RollKey) -> Roll:
        if not dice.groups:
            return Roll()
        more = RollRequest(request.purpose, request.roller, f"Roll {dice} more", dice, ("shown",))
        return self._source.roll(more, (self._step, replace(key, purpose=f"{key.purpose}, {dice} more")))


def _faces_by_size(dice: Dice, faces: tuple[int, ...]) -> dict[int, list[int]]:
    sizes = (group.sides for group in dice.groups for _ in range(group.count))
    by_size: dict[int, list[int]] = {}
    for sides, face in zip(sizes, faces, strict=True):
        by_size.setdefault(sides, []).append(face)
    return by_size


def _spread(total: int, count: int) -> list[int]:
    """Return faces that add up to what the table called for several dice."""
    return [(total + n) // count for n in range(count)]


def _value(request: RollRequest, roll: Roll) -> int | None:
    """Return the roll as the number that a GM would type for it."""
    if roll.shown is None or not request.takes or request.takes[0] == "shown":
        return roll.total if roll.shown is None else roll.shown
    if request.damage_roll:
        return int(request.damage_roll.amount(roll.shown, roll.less)) - request.added_to_total
    return roll.value(request.dice or Dice())
