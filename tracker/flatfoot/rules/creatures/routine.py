"""The choices of a Multiattack: its routines, each a list of steps, and each step one of several entries."""

from collections.abc import Sequence

from flatfoot.rules.record import Record


class RoutineStep(Record, frozen=True):
    choices: tuple[str, ...]  # names of entries, the usual one first
    usual: bool = True  # otherwise it is made only when the GM picks it
    elsewhere: bool = False  # it cannot be made against the target of an earlier step
    ranged: bool = False  # a weapon that can be thrown is


class Routine(Record, frozen=True):
    steps: tuple[RoutineStep, ...]
    count: str = ""  # dice for how many of the steps are made
    in_turn: bool = False  # each use makes only the next of the steps, which share their uses

    @property
    def usual(self) -> tuple[str, ...]:
        return tuple(step.choices[0] for step in self.steps if step.usual)

    def allows(self, names: Sequence[str]) -> bool:
        """Return whether each of these entries can have a step of its own, in any order."""
        taken: dict[int, str] = {}

        def place(name: str, tried: set[int]) -> bool:
            for n, step in enumerate(self.steps):
                if name in step.choices and n not in tried:
                    tried.add(n)
                    if n not in taken or place(taken[n], tried):
                        taken[n] = name
                        return True
            return False

        return all(place(name, set()) for name in names)


def has_choices(routines: Sequence[Routine]) -> bool:
    return len(routines) > 1 or any(step.choices[1:] or not step.usual for one in routines for step in one.steps)
