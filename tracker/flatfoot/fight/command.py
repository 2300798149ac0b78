"""A command: one change to the fight, which becomes one step."""

from collections.abc import Callable
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight.draft import FightDraft
from flatfoot.fight.state import Fight
from flatfoot.rules.refusal import Refusal

Swap = Callable[[int], int | None]  # gives the combatant to take another's place, or None to leave that one out
_TARGET_FIELDS = ("who", "target", "targets", "attackers")


class Command(Struct, frozen=True, tag=True, omit_defaults=True):
    """A change to the fight, which names combatants by id. The journal stores it under its class's name."""

    def apply(self, draft: FightDraft) -> str:
        """Change the draft, or raise a Refusal. Return the name of the step, as in "Undo damage to Ann"."""
        raise NotImplementedError

    def parts(self) -> tuple["Command", ...]:
        """Return the plain commands that the journal needs to play it again."""
        return (self,)

    def for_replay(self, fight: Fight) -> "Command":
        """Return it as it applies once an earlier step has changed, or raise a Refusal if it no longer makes sense."""
        return self.with_targets(lambda who: who if who in fight.combatants else None)

    def with_targets(self, swap: Swap) -> Self:
        """Return it with other combatants in the place of those that it acts on."""
        changed: dict[str, object] = {}
        for name in _TARGET_FIELDS:
            old = getattr(self, name, ())
            if isinstance(old, int):
                changed[name] = swapped((old,), swap)[0]
            elif isinstance(old, tuple):
                changed[name] = swapped(old, swap)
        different = {name: new for name, new in changed.items() if new != getattr(self, name, ())}
        return replace(self, **different) if different else self


def swapped(ids: tuple[int, ...], swap: Swap) -> tuple[int, ...]:
    """Return the ids after the swap. Refuse if there were some and none is left."""
    left = tuple([new for who in ids if (new := swap(who)) is not None])
    if ids and not left:
        raise Refusal("Whoever it was for is not in the fight.")
    return left


class Together(Command, frozen=True):
    """Several commands as one step."""

    commands: tuple[Command, ...]
    title: str = ""

    def apply(self, draft: FightDraft) -> str:
        titles = [command.apply(draft) for command in self.commands]
        return self.title or titles[0]

    def parts(self) -> tuple[Command, ...]:
        return tuple(part for command in self.commands for part in command.parts())

    def for_replay(self, fight: Fight) -> Command:
        """Leave out the parts that no longer make sense, as when a number was typed for a row of copies."""
        kept, refusals = [], []
        for command in self.commands:
            try:
                kept.append(command.for_replay(fight))
            except Refusal as refusal:
                refusals.append(refusal)
        if refusals and not kept:
            raise refusals[0]
        return replace(self, commands=tuple(kept))

    def with_targets(self, swap: Swap) -> Self:
        return replace(self, commands=tuple(command.with_targets(swap) for command in self.commands))


class StoreRecords(Command, frozen=True):
    """Stores records beside the fight, by kind and id. None deletes one."""

    title: str
    records: dict[tuple[str, str], object | None]

    def apply(self, draft: FightDraft) -> str:
        draft.stored.update(self.records)
        return self.title

    def parts(self) -> tuple[Command, ...]:
        return ()
