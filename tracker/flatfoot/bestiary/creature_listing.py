"""Creatures as the command line lists them."""

from collections.abc import Sequence

import msgspec

from flatfoot.bestiary.catalog import printed
from flatfoot.rules.creatures.creature import Creature


def listing(creatures: Sequence[Creature], *, as_json: bool) -> str:
    if as_json:
        return msgspec.json.encode([printed(creature) for creature in creatures]).decode()
    width = max((len(creature.name) for creature in creatures), default=0)
    return "\n".join(_line(creature, width) for creature in creatures)


def _line(creature: Creature, width: int) -> str:
    ac, hp = ("?" if number is None else number for number in (creature.ac, creature.hp))
    attacks = [f"{a.name} {a.attack.bonus:+} {a.attack.damage}".strip() for a in creature.attacks if a.attack]
    return f"{creature.name:{width}}  {creature.source:5}  AC {ac:>2}  hp {hp:>3}  {'; '.join(attacks)}".rstrip()
