"""Creatures as the command line lists them."""

from collections.abc import Sequence

import msgspec

from flatfoot.bestiary.catalog import printed
from flatfoot.bestiary.played.sentence_states import yours_in_creature
from flatfoot.bestiary.played.shares import shares, shares_table, spell_shares_table
from flatfoot.rules.creatures.creature import Creature


def listing(creatures: Sequence[Creature], *, as_json: bool, as_shares: bool = False) -> str:
    """Return a line or a JSON object for each creature, or with `as_shares`, how much of them all is played."""
    if as_shares and as_json:
        return msgspec.json.encode(shares(creatures)).decode()
    if as_shares:
        spells = spell_shares_table(dict.fromkeys(creature.source for creature in creatures))
        return "\n\n".join(filter(None, (shares_table(creatures), spells)))
    if as_json:
        records = [printed(creature) | {"yours": yours_in_creature(creature)} for creature in creatures]
        return msgspec.json.encode(records).decode()
    width = max((len(creature.name) for creature in creatures), default=0)
    return "\n".join(_line(creature, width) for creature in creatures)


def _line(creature: Creature, width: int) -> str:
    ac, hp = ("?" if number is None else number for number in (creature.ac, creature.hp))
    attacks = [f"{a.name} {a.attack.bonus:+} {a.attack.damage}".strip() for a in creature.attacks if a.attack]
    return f"{creature.name:{width}}  {creature.source:5}  AC {ac:>2}  hp {hp:>3}  {'; '.join(attacks)}".rstrip()
