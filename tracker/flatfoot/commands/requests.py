"""What a line can ask for besides a command. None of these is an undo step."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from flatfoot.fight.combat.attack_commands import MakeAttack
from flatfoot.fight.command import Command

if TYPE_CHECKING:
    from flatfoot.commands.words import Words


class Undo(Struct, frozen=True):
    redo: bool = False


class Show(Struct, frozen=True):
    pass


class Help(Struct, frozen=True):
    lines: tuple[str, ...]


class QueueDice(Struct, frozen=True):
    faces: tuple[int, ...]


class AskOdds(Struct, frozen=True):
    attack: MakeAttack


class AskForecast(Struct, frozen=True):
    fights: int = 10_000
    targets: Literal["random", "weakest"] = "random"
    area: int = 2
    heal: bool = False
    morale: bool = False


Request = Command | Undo | Show | Help | QueueDice | AskOdds | AskForecast


class Verb(Struct, frozen=True):
    """Completion reads `usage`: its lower-case words are keywords, and its capitals say what can go there."""

    usage: str
    help: str
    parse: Callable[["Words"], Request]

    @property
    def name(self) -> str:
        return self.usage.split()[0]
