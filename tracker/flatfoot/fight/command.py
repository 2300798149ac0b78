"""A command: one change to the fight, which becomes one step."""

from msgspec import Struct

from flatfoot.fight.draft import FightDraft


class Command(Struct, frozen=True):
    """Names are already resolved to ids."""

    def apply(self, draft: FightDraft) -> str:
        """Changes the scene or raises a Refusal. Returns the name of the step, as in "Undo damage to Ann"."""
        raise NotImplementedError


class Together(Command, frozen=True):
    """Several commands as one step."""

    commands: tuple[Command, ...]
    title: str = ""

    def apply(self, draft: FightDraft) -> str:
        titles = [command.apply(draft) for command in self.commands]
        return self.title or titles[0]


class StoreRecords(Command, frozen=True):
    """Stores records beside the fight, by kind and id. None deletes one."""

    title: str
    records: dict[tuple[str, str], object | None]

    def apply(self, draft: FightDraft) -> str:
        draft.stored.update(self.records)
        return self.title
