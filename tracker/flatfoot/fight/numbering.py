"""Copies' numbers, which match miniatures, and the letters of copies that the players have not seen."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from flatfoot.fight.public_names import impostors_numbers
from flatfoot.fight.scene import Scene


def number(scene: Scene, ids: Sequence[int]) -> None:
    """For copies of one creature that the players now see. A lone one has no number until a second joins."""
    name = scene[ids[0]].creature.name
    for who in ids:
        scene.change(who, letter="")
    fresh = [who for who in ids if not scene[who].number]
    copies = [c for c in scene.combatants.values() if c.creature.name == name and not c.letter and not c.character]
    last = scene.fight.numbers.get(name, 0)
    taken = Counter(who.name.casefold() for who in scene.combatants.values())
    newcomers = set(fresh)
    others = {who.id: who for who in scene.combatants.values() if who.id not in newcomers}
    reserved = set() if scene[ids[0]].alias else impostors_numbers(replace(scene.fight, combatants=others), name)
    if len(copies) == 1 and not last and not reserved and taken[name.casefold()] <= 1:
        return
    taken.update(who.alias.casefold() for who in others.values())
    for who in [c.id for c in copies if not c.number and c.id not in newcomers] + fresh:
        last += 1
        while last in reserved or f"{name} {last}".casefold() in taken:
            last += 1
        scene.change(who, number=last)
    scene.set(numbers={**scene.fight.numbers, name: last})


def letter(scene: Scene, ids: Sequence[int]) -> None:
    """Before the start the newest numbers are given up, to leave no gap. Any other is kept for its return."""
    fight = scene.fight
    name = scene[ids[0]].creature.name
    given = fight.letters.get(name, 0)
    last = fight.numbers.get(name, 0)
    held = {scene[who].number for who in ids}
    while last in held and last and not fight.round:
        last -= 1
    for count, who in enumerate(ids, given + 1):
        scene.change(who, letter=_letters(count), number=scene[who].number if scene[who].number <= last else 0)
    scene.set(letters={**fight.letters, name: given + len(ids)}, numbers={**fight.numbers, name: last})


def _letters(count: int) -> str:
    rest, last = divmod(count - 1, 26)
    return (_letters(rest) if rest else "") + chr(ord("A") + last)
