"""Reads a heading's note such as “Wolf or Hybrid Form Only” as what the entry needs."""

import re

from flatfoot.rules.creatures.action import Action, Need
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.features.predicate import Facts, Predicate
from flatfoot.rules.features.trait_words import TakeShape, shape_label

_FORM_ONLY = re.compile(r"(\w+)(?: or (\w+))? form only")


def shape_need(entry: Action, creature: Creature) -> Need | None:
    """Return the shapes that an entry needs, if its creature can take them. Until one is chosen, any will do."""
    found = _FORM_ONLY.search(entry.note.lower()) if entry.note else None
    names = [name for name in found.groups() if name] if found else []
    if not names or not set(names) <= _shapes_of(creature):
        return None
    in_shape = Predicate(me=Facts(has=tuple(map(shape_label, names))))
    return Need(Predicate(any_of=(in_shape, Predicate(me=Facts(shaped=False)))), f"{' or '.join(names)} form")


def _shapes_of(creature: Creature) -> set[str]:
    answers = (answer for entry in creature.actions for rule in entry.rules for answer in rule.answers)
    return {outcome.name for answer in answers for outcome in answer.then if isinstance(outcome, TakeShape)}
