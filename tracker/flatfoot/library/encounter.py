"""Prepared encounters, the outlines by which they are listed, and parked fights."""

from collections.abc import Callable, Iterable

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight.state import Fight, Squad, Wave, check_room
from flatfoot.rules.combatant import Side
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.effect import Effect
from flatfoot.rules.features.predicate import Setting
from flatfoot.rules.record import Record


class Encounter(Record, frozen=True):
    """A prepared fight. Its squads come in groups: 0 is there from the start, and N is the Nth wave."""

    name: str
    folder: str = ""
    notes: str = ""
    squads: tuple[Squad, ...] = ()  # there from the start
    waves: tuple[Wave, ...] = ()
    surprised: tuple[str, ...] = ()  # members of the party, by name
    ambush: bool = False  # running it compares Stealth with passive Perception
    unaware: bool = False  # the enemies are surprised
    settings: tuple[Setting, ...] = ()

    @property
    def groups(self) -> list[tuple[Squad, ...]]:
        return [self.squads, *(wave.squads for wave in self.waves)]

    @property
    def bare(self) -> "Encounter":
        """The encounter without its folder and notes, which have no bearing on how it goes."""
        return replace(self, folder="", notes="")

    def with_squad(self, group: int, at: int, *squads: Squad) -> "Encounter":
        """Return the encounter with `squads` in place of the group's squad at index `at`. Giving none removes it."""
        old = self.groups[group]
        new = (*old[:at], *squads, *old[at + 1 :])
        if (count := sum(s.count for s in new)) > sum(s.count for s in old):
            check_room(count)
        return self.with_wave(group, replace(self.waves[group - 1], squads=new)) if group else replace(self, squads=new)

    def with_wave(self, group: int, *waves: Wave) -> "Encounter":
        """Return the encounter with `waves` in place of that group's wave. Giving none removes it."""
        return replace(self, waves=(*self.waves[: group - 1], *waves, *self.waves[group:]))

    def with_creatures(self, change: Callable[[Creature], Creature]) -> "Encounter":
        """Return it with `change` applied to the creature of every squad."""

        def changed(squads: tuple[Squad, ...]) -> tuple[Squad, ...]:
            return tuple(replace(squad, creature=change(squad.creature)) for squad in squads)

        waves = tuple(replace(wave, squads=changed(wave.squads)) for wave in self.waves)
        return replace(self, squads=changed(self.squads), waves=waves)

    def adding(self, group: int, squad: Squad) -> "Encounter":
        """Return the encounter with the squad added to a group. It merges with one that differs only in its count."""
        for at, alike in enumerate(self.groups[group]):
            if replace(alike, count=squad.count) == squad:
                return self.with_squad(group, at, replace(alike, count=alike.count + squad.count))
        return self.with_squad(group, len(self.groups[group]), squad)

    def moving(self, group: int, at: int, to: int) -> "Encounter":
        """Return the encounter with one squad moved to the group `to`."""
        return self.with_squad(group, at).adding(to, self.groups[group][at])


class CreatureOutline(Struct, frozen=True):
    name: str
    xp: int | None = None
    hd: float | None = None


class SquadOutline(Struct, frozen=True):
    creature: CreatureOutline
    count: int = 1
    side: Side = "enemy"


class WaveOutline(Struct, frozen=True):
    squads: tuple[SquadOutline, ...] = ()


class Outline(Struct, frozen=True):
    """Enough of a stored encounter to list, search and rate it, without building its stat blocks."""

    name: str
    folder: str = ""
    notes: str = ""
    squads: tuple[SquadOutline, ...] = ()
    waves: tuple[WaveOutline, ...] = ()

    def mentions(self, words: str) -> bool:
        texts = (self.name, self.folder, self.notes, *(squad.creature.name for squad in all_squads(self)))
        whole = "\n".join(texts).casefold()
        return all(word in whole for word in words.casefold().split())


read_outline = msgspec.json.Decoder(Outline).decode


def all_squads(encounter: Encounter | Outline) -> list[Squad | SquadOutline]:
    squads: list[Squad | SquadOutline] = [*encounter.squads]
    for wave in encounter.waves:
        squads += wave.squads
    return squads


def unused(name: str, taken: Iterable[str]) -> str:
    """Return the name, with a number after it if it is taken."""
    known, free, n = {other.casefold() for other in taken}, name, 1
    while free.casefold() in known:
        n += 1
        free = f"{name} {n}"
    return free


class Parked(Record, frozen=True):
    """A fight that was set aside, to be resumed later."""

    fight: Fight  # as it stood
    effects: dict[int, tuple[Effect, ...]] = {}  # those that parking took off the party
    lapsed: tuple[int, ...] = ()  # whose concentration it ended

    @property
    def title(self) -> str:
        enemies = (who.creature.name for who in self.fight.combatants.values() if who.side == "enemy")
        return self.fight.title or ", ".join([*dict.fromkeys(enemies)][:3]) or "The party alone"

    @property
    def progress(self) -> str:
        left = sum(who.standing and not who.friendly for who in self.fight.combatants.values())
        stage = f"round {self.fight.round}" if self.fight.round else "not started"
        return f"{stage} · {left} left"
