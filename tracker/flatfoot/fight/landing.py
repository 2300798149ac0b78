"""Rolls a blow's damage and its target's armor, and says each step of the arithmetic."""

from collections.abc import Sequence

from msgspec import Struct

from flatfoot.fight.armor import full_blow
from flatfoot.fight.pending import defer, pending_divisor, waits
from flatfoot.fight.rolls import Ask, DiceSource, Roll
from flatfoot.fight.scene import Scene
from flatfoot.fight.vitals import lose
from flatfoot.fight.wording import dice_sum, throw_prompt, throw_sum
from flatfoot.rules.blow import Blow, Throw
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.damage import UNTYPED
from flatfoot.rules.dice import Dice
from flatfoot.rules.impact import Impact, Landed, Outcome, throws_of
from flatfoot.rules.ruleset import RuleSet
from flatfoot.rules.systems.roster import system_of


class Thrown(Struct, frozen=True):
    throws: Sequence[Throw]
    sums: Sequence[tuple[int, int]]

    @property
    def total(self) -> int:
        return sum(throw.amount(*shown) for throw, shown in zip(self.throws, self.sums, strict=True))


def throw_damage(scene: Scene, dice: DiceSource, blow: Blow, roller: Combatant | None) -> Thrown:
    """A part for which the table calls a total becomes that number, with no dice."""
    throws: list[Throw] = []
    sums = []
    for n, rolled in enumerate(throws_of(blow, scene.rules)):
        throw, roll = rolled, Roll()
        if throw.dice.groups:
            ask = damage_ask(blow, n, throw, roller, scene.rules)
            roll = dice.roll(ask)
            if roll.total is not None:
                throw = Throw(Dice((), roll.total + ask.completes), throw.type)
        throws.append(throw)
        sums.append((roll.shown or 0, roll.less))
        arithmetic, amount = throw_sum(throw, roll), throw.amount(*sums[-1])
        if throw.factor > 1 and not arithmetic:
            arithmetic = f"{throw.dice.modifier} × {throw.factor} = "
        scene.add(
            "rolled", sum=arithmetic, amount=amount, type=" damage" if throw.type == UNTYPED else f" {throw.type}"
        )
        if roll.total is not None:
            note_if_above(scene, amount, rolled)
    return Thrown(throws, sums)


def damage_ask(blow: Blow, n: int, throw: Throw, roller: Combatant | None, rules: RuleSet) -> Ask:
    """Return the request for the nth part of a blow. Proficiency goes to the first part only."""
    what = "Damage" if throw.type == UNTYPED else f"{throw.type.capitalize()} damage"
    completes = blow.completes if n == 0 and not blow.damage[0].rolled_from else 0
    note = system_of(rules).total_note(rules) if n == 0 and blow.attack and "spell" not in blow.flags else ""
    prompt = f"{what}: {throw_prompt(throw.without(completes))}"
    return Ask("damage", roller, prompt, throw.dice, throw=throw, completes=completes, note=note)


def note_if_above(scene: Scene, total: int, throw: Throw) -> None:
    """Log that a typed total is more than its dice can give. It stands: players have bonuses that nobody entered."""
    if total > throw.most:
        scene.add("note", text=f"above the usual maximum of {throw.most}")


def land(
    scene: Scene, dice: DiceSource, blow: Blow, thrown: Thrown, who: int, by: int | None, met: Combatant | None = None
) -> dict[str, int]:
    """Returns the loss from each type of damage, and under "" from all. `met` is the target as the blow found it."""
    scene.set(last_hit=None)
    target = scene[who]
    impact = Impact(blow, thrown.throws, met or target, scene.rules)
    landed = impact.land(thrown.sums)
    if sum(landed.amounts) != thrown.total:
        scene.add("changed", why=_why_changed(impact, landed), amount=sum(landed.amounts))
    outcome = _through_armor(scene, dice, target, impact, landed)
    if any(outcome.by_type.get(kind) for action in target.creature.actions for kind in action.stopped_by):
        scene.change(who, scorched=True)

    defers = waits(scene.fight, blow, by)
    if impact.divisor > 1 and not defers:
        scene.add("divided", damage=outcome.damage, divisor=impact.divisor, lost=outcome.lost)
    if landed.marks and target.state != "dead":
        full_blow(scene, who, crit=blow.crit)
    if defers:
        defer(scene, target, outcome.by_type, blow)
    else:
        lose(scene, who, outcome.lost, outcome.damage, by=None if "exact" in blow.flags else by, crit=blow.crit)
    return {kind: amount // impact.divisor for kind, amount in outcome.by_type.items()} | {"": outcome.lost}


def _why_changed(impact: Impact, landed: Landed) -> str:
    reasons = []
    if by_armor := impact.guard.changes if landed.physical else impact.guard.repels:
        reasons.append(by_armor)
    if "halved" in impact.blow.flags:
        reasons.append("halved")
    return ", ".join(reasons) or "the least that a hit deals"


def _through_armor(scene: Scene, dice: DiceSource, target: Combatant, impact: Impact, landed: Landed) -> Outcome:
    """Rolls the armor's die, and says what armor, damage reduction and resistances take off."""
    guard = impact.guard
    roll = Roll()
    if guard.dice.groups and landed.physical:
        prompt = f"{target.name}: {guard.label}, roll {Dice(guard.dice.groups)}"
        roll = dice.roll(Ask("armor", target, prompt, guard.dice, ("shown",)))
    outcome = impact.resolve(landed, roll.value(guard.dice))
    if roll.shown is not None or outcome.stopped:
        arithmetic = dice_sum(guard.dice, roll).removesuffix("= ")
        scene.add("guard", label=guard.label, sum=arithmetic, stopped=outcome.stopped)
    if outcome.reduced:
        scene.add("dr", reduced=outcome.reduced)
    for kind, said in impact.responses.items():
        if said:
            scene.add("response", said=" and ".join(said), type=kind, amount=outcome.by_type[kind])
    return outcome


def harm(scene: Scene, blow: Blow, who: int, by: int | None = None) -> None:
    """Damage that the program rolls and lands at once."""
    land(scene, scene.dice, blow, throw_damage(scene, scene.dice, blow, None), who, by)


def settle(scene: Scene) -> None:
    """Divides each type's sum of the turn's hits on its own."""
    for target in [who for who in scene.combatants.values() if who.pending]:
        scene.set(last_hit=None)
        scene.change(target.id, pending={}, pending_crit=False)
        scene.say("settles", who=target.name)
        lost = 0
        for kind, amount in target.pending.items():
            divisor = pending_divisor(target, kind, scene.rules)
            lost += amount // divisor
            scene.add("divided", damage=f"{amount} {kind}", divisor=divisor, lost=amount // divisor)
        lose(scene, target.id, lost, sum(target.pending.values()), by=scene.fight.turn, crit=target.pending_crit)
