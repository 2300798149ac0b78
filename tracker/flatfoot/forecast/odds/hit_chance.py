"""The exact chance that an attack hits, or that a save fails. It needs no NumPy, so it is there from the start."""

from collections.abc import Iterator

from msgspec import Struct

from flatfoot.fight.combat.attack_commands import MakeAttack
from flatfoot.fight.combat.decoys import share_past_decoys
from flatfoot.fight.combat.resolve_attack import NO_ONE
from flatfoot.fight.roll_modifiers import attack_roll_in
from flatfoot.fight.rolls import Roll, RollRequest
from flatfoot.fight.state import Fight
from flatfoot.forecast.odds.dice_sums import totals
from flatfoot.rules.attack import in_one_part
from flatfoot.rules.combat.attack_roll import AttackRoll, d20
from flatfoot.rules.combat.save_modifiers import D20Check
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.dice import Dice
from flatfoot.rules.refusal import Refusal

Hits = dict[bool, dict[int, float]]  # the chance of each way to hit: by crit or not, then by how far it passed


class Chance(Struct, frozen=True):
    hit: float  # crits included
    crit: float


def chance(fight: Fight, attack: MakeAttack) -> Chance:
    return chance_of(aimed(fight, attack)[1])


def chance_of(ways: Hits) -> Chance:
    crit = sum(ways[True].values(), 0.0)
    return Chance(min(1.0, crit + sum(ways[False].values())), min(1.0, crit))


def combatant(fight: Fight, who: int | None) -> Combatant:
    if who is not None and who not in fight.combatants:
        raise Refusal("That combatant has left the fight.")
    return NO_ONE if who is None else fight.combatants[who]


def aimed(fight: Fight, attack: MakeAttack) -> tuple[AttackRoll, Hits]:
    attacker, called = combatant(fight, attack.by), attack.called
    made = attack.attack if attack.rolled is None else in_one_part(attack.attack)
    roll = attack_roll_in(fight, made, attacker, combatant(fight, attack.target))
    settled = called and (
        called.shown in (None, 1)
        or roll.in_crit_range(called.shown)
        or called.total is not None
        or called.passed is not None
    )
    if made.bonus is None and not settled:
        raise Refusal(f"{attacker.name or 'The attacker'} has no attack. Give a weapon (with mace) or a bonus (+4).")
    if called:
        RollRequest("attack", attacker, "", d20(roll.advantage)).checked(called)
    if called and called.passed is None and called.shown is None and called.total is not None and "crit" in made.flags:
        called = Roll(total=called.total, passed=True)
    return roll, hits(roll, called)


def hits(roll: AttackRoll, called: Roll | None = None) -> Hits:
    ways: Hits = {False: {}, True: {}}
    passed, defense = called.passed if called else None, roll.defense.total
    reaches = share_past_decoys(roll)
    for face, total, share in _rolls(roll, called):
        over = 0 if total is None else total - defense
        if passed or (passed is None and total is not None and roll.hits(face, total)):
            by_margin = ways[roll.crits(face)]
            by_margin[over] = by_margin.get(over, 0.0) + share * reaches
    return ways


def passing(check: D20Check, faces: range = range(1, 21)) -> float:
    """The chance that the d20 shows one of these faces and the save is made."""
    if check.passes:
        return 1.0
    if check.fails:
        return 0.0
    shown, bonus = totals(d20(check.advantage)), totals(check.bonus)
    return min(1.0, sum(shown[face] * p for face in faces for more, p in bonus.items() if face + more >= check.target))


def _rolls(roll: AttackRoll, called: Roll | None) -> Iterator[tuple[int | None, int | None, float]]:
    if called and (called.shown is None or called.total is not None):
        yield called.shown, called.total, 1.0
        return
    faces = totals(Dice((), called.shown or 0) if called else d20(roll.advantage))
    for more, other in totals(roll.bonus).items():
        for face, share in faces.items():
            yield face, face + more, share * other
