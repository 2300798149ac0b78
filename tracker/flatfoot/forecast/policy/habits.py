"""How a forecast's characters use what their players decide about, from forecast.toml."""

from functools import cache

from flatfoot.rules.creatures.action import Action, Rider
from flatfoot.rules.features.predicate import Predicate
from flatfoot.rules.record import Record, table


class Habits(Record, frozen=True, rename="kebab"):
    """The contents of forecast.toml, which explains them."""

    extra_action: tuple[str, ...]
    potion: Action
    ticks: dict[str, Predicate]
    spells: dict[str, dict[str, list[list[str]]]]

    def test_for(self, extra: Rider) -> Predicate | None:
        """Return when an extra is ticked, or None if it never is."""
        label = extra.label.casefold()
        return next((test for word, test in self.ticks.items() if word in label), None)


@cache
def habits() -> Habits:
    return table("forecast", Habits)
