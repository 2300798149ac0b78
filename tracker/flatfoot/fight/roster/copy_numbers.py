"""Copies' numbers, which match miniatures, and the letters of copies that the players have not seen."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from flatfoot.fight.draft import FightDraft
from flatfoot.fight.public_names import impostors_numbers


def number_copies(draft: FightDraft, ids: Sequence[int]) -> None:
    """Number the copies of one creature that the players now see. A lone one has none until a second joins."""
    name = draft[ids[0]].creature.name
    for who in ids:
        draft.change(who, letter="")
    fresh = [who for who in ids if not draft[who].number]
    copies = [c for c in draft.combatants.values() if c.creature.name == name and not c.letter and not c.character]
    last = draft.fight.numbers.get(name, 0)
    taken = Counter(who.name.casefold() for who in draft.combatants.values())
    newcomers = set(fresh)
    others = {who.id: who for who in draft.combatants.values() if who.id not in newcomers}
    reserved = set() if draft[ids[0]].alias else impostors_numbers(replace(draft.fight, combatants=others), name)
    if len(copies) == 1 and not last and not reserved and taken[name.casefold()] <= 1:
        return
    taken.update(who.alias.casefold() for who in others.values())
    for who in [c.id for c in copies if not c.number and c.id not in newcomers] + fresh:
        last += 1
        while last in reserved or f"{name} {last}".casefold() in taken:
            last += 1
        draft.change(who, number=last)
    draft.set(numbers={**draft.fight.numbers, name: last})


def letter_copies(draft: FightDraft, ids: Sequence[int]) -> None:
    """Give concealed copies letters. Before the start the newest give up their numbers, to leave no gap."""
    fight = draft.fight
    name = draft[ids[0]].creature.name
    given = fight.letters.get(name, 0)
    last = fight.numbers.get(name, 0)
    held = {draft[who].number for who in ids}
    while last in held and last and not fight.round:
        last -= 1
    for count, who in enumerate(ids, given + 1):
        draft.change(who, letter=_letters(count), number=draft[who].number if draft[who].number <= last else 0)
    draft.set(letters={**fight.letters, name: given + len(ids)}, numbers={**fight.numbers, name: last})


def _letters(count: int) -> str:
    rest, last = divmod(count - 1, 26)
    return (_letters(rest) if rest else "") + chr(ord("A") + last)
