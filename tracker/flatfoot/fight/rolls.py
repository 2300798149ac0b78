"""A roll, the request for one, and where rolls come from: the program or the table."""

from collections import deque
from collections.abc import Callable
from itertools import count
from random import Random
from typing import Literal, Protocol

from msgspec import Struct

from flatfoot.fight.events import DiceSum, Event
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.damage import UNTYPED
from flatfoot.rules.damage_roll import DamageRoll
from flatfoot.rules.dice import Dice, Group
from flatfoot.rules.moments.modifiers import NO_MODIFIERS, Modifiers
from flatfoot.rules.record import Record
from flatfoot.rules.refusal import Refusal

LOGGED_FACES = 24  # of more dice than this, the log has only the sum
_SERIALS = count()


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

    def for_log(self, dice: Dice) -> DiceSum | None:
        """Return the dice and what they showed, or None if only a total is known."""
        if self.shown is None or not dice.groups:
            return None
        return DiceSum(str(dice), self.faces if 0 < len(self.faces) <= LOGGED_FACES else (self.shown - self.less,))


PASS, FAIL = Roll(passed=True), Roll(passed=False)


class RollKey(Struct, frozen=True, array_like=True, omit_defaults=True):
    """Which of a step's rolls this is. The key stays the same when the step is played again."""

    purpose: str
    who: int = 0  # who rolls it, or whom it is for; 0 for an attack's own rolls, which follow it to another target
    attack: int = 0  # the number of the attack that it belongs to
    nth: int = 0  # among the rolls that have all of the above in common


class RollRequest(Struct, frozen=True):
    """A roll that a command needs. With no dice, only the table can answer."""

    purpose: str
    roller: Combatant | None  # None is always the program
    prompt: str
    dice: Dice | None
    takes: tuple[Literal["total", "shown"], ...] = ("total", "shown")  # what a typed number may be, the usual first
    verdicts: tuple[str, ...] = ()  # the words for passing and failing, if that is answer enough
    refusal: str = ""  # what the program says when it has no dice for it
    keys: str = "YN"  # of the verdicts
    damage_roll: DamageRoll | None = None  # how the dice become a total, if a typed number is to be checked
    added_to_total: int = 0  # added to a total that the table calls
    note: str = ""  # what a typed total is taken to include
    about: int = 0  # whom it is for, when that is not its roller
    critical: bool = False  # it is the damage of a critical hit
    crit_range: int = 20  # of an attack, the lowest face that is a crit
    # What a player may be told of it. The prompt is the GM's, and can hold a monster's number or a secret's name.
    title: str = ""  # if its purpose does not say enough
    bonus: Dice | None = None  # of a d20
    modifiers: Modifiers = NO_MODIFIERS  # the rules behind that bonus, of which some may be secret

    @property
    def dice_text(self) -> str:
        """Its dice without their modifier, or nothing."""
        return str(Dice(self.dice.groups)) if self.dice and self.dice.groups else ""

    def doubt(self, roll: Roll) -> "RollRequest | None":
        """Return the question to put to the table if this roll's dice are impossible or its total is too low."""
        if (
            not self.damage_roll
            or roll.faces
            or roll.passed is not None
            or (roll.shown is None) == (roll.total is None)
        ):
            return None
        number = roll.total if roll.total is not None else roll.shown or 0
        dice, least = Dice(self.damage_roll.dice.groups), self.damage_roll.without(self.added_to_total).least
        can_be_dice = dice.lowest <= number - roll.less <= dice.highest
        readings = [f"As the total: {number + self.added_to_total}"]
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
        """Return the roll, or refuse it if its dice cannot show that."""
        if roll.shown is not None and self.dice:
            dice = Dice(self.dice.groups)
            if not dice.lowest <= roll.shown - roll.less <= dice.highest:
                raise Refusal(f"{dice} shows {dice.lowest} to {dice.highest}, not {roll.shown}.")
        return roll


RollId = tuple[int, RollKey]  # the number of the step that is being played again, or 0 for a new one, and the key


class DiceSource(Protocol):
    def roll(self, request: RollRequest, roll_id: RollId) -> Roll: ...


class RollNeeded(Exception):
    """A command stopped at a roll that the table has yet to give. `events` and `names` are its log until then."""

    def __init__(self, request: RollRequest, roll_id: RollId) -> None:
        super().__init__(request.prompt)
        self.request, self.roll_id = request, roll_id
        self.events: list[Event] = []
        self.names: dict[int, str] = {}


class ImpossibleFace(Refusal):
    """A queued face is not on the die that was to show it."""


class ProgramDice:
    """Rolls everything. `queue` holds faces that the next dice are to show."""

    def __init__(self, seed: int | None = None) -> None:
        self.seed, self.random = seed, Random(seed)
        self.queue: deque[int] = deque()

    def roll(self, request: RollRequest, roll_id: RollId | None = None) -> Roll:
        if request.dice is None:
            if request.refusal:
                raise Refusal(request.refusal)
            return Roll()
        faces = tuple(self._final_face(group) for group in request.dice.groups for _ in range(group.count))
        shown, less = request.dice.sums(faces)
        return Roll(shown, less=less, faces=faces)

    def _final_face(self, group: Group) -> int:
        face = self._face(group.sides)
        return self._face(group.sides) if face <= group.reroll else face

    def _face(self, sides: int) -> int:
        if not self.queue:
            return self.random.randint(1, sides)
        face = self.queue.popleft()
        if not 1 <= face <= sides:
            self.queue.clear()
            raise ImpossibleFace(f"A d{sides} has no face {face}. The queued dice are forgotten.")
        return face


class TableDice:
    """Stops a command at each roll that the table makes, and keeps its rolls so far for when it is run again."""

    def __init__(self, program: ProgramDice, by_table: Callable[[Combatant], bool]) -> None:
        self._program, self._by_table = program, by_table
        self.serial = next(_SERIALS)  # tells its step from any other that waits for the same rolls
        self.senders: list[str] = []  # the characters whose phones gave some of them
        self._rolls: dict[RollId, tuple[str, Roll]] = {}  # each with the dice that it was made with

    def answer(self, request: RollRequest, roll_id: RollId, roll: Roll | None) -> None:
        """Keep the table's answer. None has the program roll it."""
        if roll and not request.doubt(roll):
            request.checked(roll)
        self._rolls[roll_id] = request.dice_text, roll or self._program.roll(request)

    def has(self, request: RollRequest, roll_id: RollId) -> bool:
        """Return whether this roll has been made. If its dice have changed since, only a total still counts."""
        dice, roll = self._rolls.get(roll_id, ("", None))
        return roll is not None and (roll.shown is None or dice == request.dice_text)

    def is_the_tables(self, request: RollRequest) -> bool:
        return request.dice is None or (request.roller is not None and self._by_table(request.roller))

    def roll(self, request: RollRequest, roll_id: RollId) -> Roll:
        if not self.has(request, roll_id):
            if self.is_the_tables(request):
                raise RollNeeded(request, roll_id)
            self.answer(request, roll_id, None)
        return self._rolls[roll_id][1]


class NoDice:
    """For previews: stops at the first roll, so nothing is revealed."""

    def roll(self, request: RollRequest, roll_id: RollId) -> Roll:
        raise RollNeeded(request, roll_id)
