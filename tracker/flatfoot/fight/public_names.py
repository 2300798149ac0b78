"""What the players' screen calls each combatant.

Those who pass for one kind of creature share one run of numbers, whatever they really are. A copy that is concealed, or
passes for something else, takes no number in it. A number is stored once the players have seen it.
"""

from itertools import count

from flatfoot.fight.state import Fight
from flatfoot.rules.combatant import Combatant

Numbers = dict[int, int]  # by id; 0 for a lone one, which has no number
_DEPARTED = 0  # stands for the copies that left before a kind's numbers were stored


def public_names(fight: Fight) -> dict[int, str]:
    """Return everyone's name on the players' screen, by id. One who is concealed has its alias or its own name."""
    names = {who.id: who.alias or who.name for who in fight.combatants.values()}
    for kind, numbers in _numbers(fight, fight).items():
        for who in map(fight.combatants.get, numbers):
            if who and not who.concealed and _is_of(who, kind):
                names[who.id] = f"{kind} {numbers[who.id]}" if numbers[who.id] else kind
    return names


def is_on_screen(who: Combatant, fight: Fight) -> bool:
    """Whether the players' screen has a row for this combatant."""
    return not who.concealed and who.away != "absent" and (who.in_party or fight.round > 0)


def numbers_seen(before: Fight, after: Fight) -> dict[str, Numbers]:
    """Return the `public_numbers` to store after a step. Those of combatants not yet on screen may still change."""
    stored = {}
    for kind, numbers in _numbers(after, before).items():
        known = _known(kind, after, before)
        seen = {who: n for who, n in numbers.items() if who in known or is_on_screen(after.combatants[who], after)}
        if seen or after.round:
            stored[kind] = seen
    return stored


def numbers_on_resuming(now: Fight, parked: Fight) -> dict[str, Numbers]:
    """Return the `public_numbers` of a resumed fight. An ally who has since taken an enemy's number gives it back."""
    parked_numbers = numbers_seen(parked, parked)
    spellings = {kind.casefold(): kind for kind in (*now.public_numbers, *parked_numbers)}
    merged = {}
    for kind in spellings.values():
        theirs = parked_numbers.get(kind) or _known(kind, parked, parked)
        ours = {who: n for who, n in _known(kind, now, now).items() if not n or n not in theirs.values()}
        merged[kind] = ours | theirs
    return merged


def impostors_numbers(fight: Fight, kind: str) -> set[int]:
    """Return the numbers of this kind that a real copy must not take, because an impostor has or had them."""
    numbers = next((found for name, found in _numbers(fight, fight).items() if name.casefold() == kind.casefold()), {})
    reals = {who.id for who in fight.combatants.values() if _is_of(who, kind) and not _is_renamed(who)}
    taken = {n for who, n in numbers.items() if n and who not in reals}
    lone = [fight.combatants[who] for who, n in numbers.items() if not n and who in fight.combatants]
    return taken | {1 for who in lone if _is_of(who, kind) and who.id not in reals}


def _is_renamed(who: Combatant) -> bool:
    return who.public_kind.casefold() != who.creature.name.casefold()


def _is_of(who: Combatant, kind: str) -> bool:
    """Return whether the players take a combatant for one of this kind. A character is nobody's copy."""
    return who.public_kind.casefold() == kind.casefold() and bool(who.alias or not who.character)


def _kinds(fight: Fight) -> list[str]:
    """Return the kinds whose numbers on the screen can differ from the GM's, as the players would read them."""
    everyone = fight.combatants.values()
    odd = [who for who in everyone if who.alias or who.nickname or who.concealed]
    if not odd:
        return list(fight.public_numbers)
    kinds = {who.public_kind.casefold(): who.public_kind for who in sorted(odd, key=lambda who: -who.id)}
    kinds |= {who.creature.name.casefold(): who.creature.name for who in odd if who.alias or who.concealed}
    kinds |= {name.casefold(): name for name in {who.creature.name for who in everyone} if name.casefold() in kinds}
    return list((kinds | {kind.casefold(): kind for kind in fight.public_numbers}).values())


def _known(kind: str, fight: Fight, before: Fight) -> Numbers:
    """Return the numbers that the players have seen: those stored, or else the copies' own."""
    for name, numbers in fight.public_numbers.items():
        if name.casefold() == kind.casefold():
            return numbers
    shown = [who for who in before.combatants.values() if _is_of(who, kind) and is_on_screen(who, before)]
    known = {who.id: 0 if who.nickname else who.number for who in shown if not who.alias}
    if before.round and before.numbers.get(kind, 0) > max(known.values(), default=0):
        known[_DEPARTED] = before.numbers[kind]
    return known


def _numbers(fight: Fight, before: Fight) -> dict[str, Numbers]:
    kinds = _kinds(fight)
    if not kinds:
        return {}
    members: dict[str, list[Combatant]] = {}
    for who in sorted(fight.combatants.values(), key=lambda who: who.id):
        if who.alias or not who.character:
            members.setdefault(who.public_kind.casefold(), []).append(who)
    names = {*members, *(who.name.casefold() for who in fight.combatants.values() if who.character)}
    return {
        kind: _number_kind(kind, members.get(kind.casefold(), []), _known(kind, fight, before), names, fight)
        for kind in kinds
    }


def _number_kind(kind: str, members: list[Combatant], known: Numbers, names: set[str], fight: Fight) -> Numbers:
    """Give each a number. `names` holds any, such as "guard 2", that the GM has given by hand."""
    members = [who for who in members if who.id in known or not who.concealed]
    last = max(known.values(), default=0)
    if len(members) == 1 and not last:
        return known | {members[0].id: 0}
    numbers = dict(known)
    if not known and kind not in fight.public_numbers:
        numbers = _own_numbers(kind, members, fight)
    used = set(numbers.values())
    free = (n for n in count(last + 1) if n not in used and f"{kind} {n}".casefold() not in names)
    for who in sorted(members, key=lambda who: who.id not in known):
        if not numbers.get(who.id):
            numbers[who.id] = next(free)
    return numbers


def _own_numbers(kind: str, members: list[Combatant], fight: Fight) -> Numbers:
    """Return the real copies' own numbers, closed up over those that are concealed or pass for something else."""
    copies = [who for who in fight.combatants.values() if who.creature.name == kind and who.number]
    hidden = [who.number for who in copies if who.concealed or (who.alias and _is_renamed(who))]
    reals = [who for who in members if who.number and who.creature.name == kind]
    return {who.id: who.number - sum(n < who.number for n in hidden) for who in reals}
