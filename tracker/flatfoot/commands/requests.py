"""What a line can ask for besides a command."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, get_args

from msgspec import Struct

from flatfoot.fight.combat.attack_commands import MakeAttack
from flatfoot.fight.command import Command
from flatfoot.fight.draft import Amendment
from flatfoot.fight.step_dice import RecordedRoll
from flatfoot.forecast.result import Assumptions, Verdict
from flatfoot.library.day import Stop

if TYPE_CHECKING:
    from flatfoot.commands.words import Words


class Undo(Struct, frozen=True):
    redo: bool = False


AmendmentKind = Literal["hit", "halve", "miss", "crit", "full", "target"]
AMENDMENTS: tuple[AmendmentKind, ...] = get_args(AmendmentKind)


class Revise(Struct, frozen=True):
    """Changes or drops an earlier step of the open fight. The later steps are played again."""

    step: int  # its number, or -1 for the last
    line: str = ""  # a command to take its place, which is read as things stood then
    command: Command | None = None
    drop: bool = False
    amendments: tuple[Amendment, ...] = ()
    corrections: tuple[RecordedRoll, ...] = ()
    amendment_words: str = ""  # what the log calls it, if it stands for an `Amend`


class Amend(Struct, frozen=True):
    """Revises one of the last attacks, with the same dice."""

    how: AmendmentKind
    target: int | None = None
    nth: int = 0  # which attack of a multiattack or a volley; 0 is the last


class Show(Struct, frozen=True):
    pass


class Help(Struct, frozen=True):
    lines: tuple[str, ...]


class QueueDice(Struct, frozen=True):
    faces: tuple[int, ...]


class AskOdds(Struct, frozen=True):
    attack: MakeAttack


class AskForecast(Struct, frozen=True):
    """Asks for a forecast, or for something else that takes many fights to be played."""

    fights: int | None = None  # None is as many as are quickly played
    assumptions: Assumptions = Assumptions()
    day: tuple[Stop, ...] = ()  # to forecast instead of the open fight
    read: Literal["", "any", "defeat"] = ""  # one fight to read, instead of figures
    suggest: Verdict | None = None  # enemies to add
    words: str = ""  # that narrow the suggested creatures


class Share(Struct, frozen=True):
    host: str = ""  # empty for the usual one
    port: int | None = None


class StopSharing(Struct, frozen=True):
    pass


class RenewLinks(Struct, frozen=True):
    pass


class TrustPhones(Struct, frozen=True):
    on: bool = True


class RemovePhone(Struct, frozen=True):
    """Forgets a character's phones, or one device."""

    who: int | None = None
    id: str = ""


class Admit(Struct, frozen=True):
    who: int | None = None
    id: str = ""  # of what a phone has sent, here and below; empty for the oldest


class Accept(Struct, frozen=True):
    id: str = ""


class Decline(Struct, frozen=True):
    id: str = ""


PhoneRequest = Share | StopSharing | RenewLinks | TrustPhones | RemovePhone | Admit | Accept | Decline
Request = Command | Revise | Amend | Undo | Show | Help | QueueDice | AskOdds | AskForecast | PhoneRequest


class Verb(Struct, frozen=True):
    """Completion reads `usage`: its lower-case words are keywords, and its capitals say what can go there."""

    usage: str
    help: str
    parse: Callable[["Words"], Request]

    @property
    def name(self) -> str:
        return self.usage.split()[0]
