"""Rolls a blow's damage and its target's armor, and says each step of the arithmetic."""

from collections.abc import Sequence

from msgspec import Struct

from flatfoot.fight.combat.armor_wear import mark_armor
from flatfoot.fight.combat.combined_attrition import defer_damage, pending_divisor, waits_for_end_of_turn
from flatfoot.fight.combat.dying import drop_to_zero, fail_death_saves, makes_death_saves, set_life_state
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.events import dice_sum, throw_prompt, throw_sum
from flatfoot.fight.rolls import DiceSource, Roll, RollRequest
from flatfoot.fight.state import Question
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.combat.damage_resolution import DamageResolution, DamageTaken, IncomingDamage, damage_rolls_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.damage import UNTYPED
from flatfoot.rules.damage_roll import Damage, DamageRoll
from flatfoot.rules.dice import Dice
from flatfoot.rules.hit_points import hp, max_hp
from flatfoot.rules.ruleset import RuleSet


class RolledDamage(Struct, frozen=True):
    damage_rolls: Sequence[DamageRoll]
    sums: Sequence[tuple[int, int]]

    @property
    def total(self) -> int:
        return sum(damage_roll.amount(*shown) for damage_roll, shown in zip(self.damage_rolls, self.sums, strict=True))


def roll_damage(draft: FightDraft, dice: DiceSource, blow: Damage, roller: Combatant | None) -> RolledDamage:
    """A part for which the table calls a total becomes that number, with no dice."""
    damage_rolls: list[DamageRoll] = []
    sums = []
    for n, rolled in enumerate(damage_rolls_of(blow, draft.rules)):
        damage_roll, roll = rolled, Roll()
        if damage_roll.dice.groups:
            ask = damage_request(blow, n, damage_roll, roller, draft.rules)
            roll = dice.roll(ask)
            if roll.total is not None:
                damage_roll = DamageRoll(Dice((), roll.total + ask.completes), damage_roll.type)
        damage_rolls.append(damage_roll)
        sums.append((roll.shown or 0, roll.less))
        arithmetic, amount = throw_sum(damage_roll, roll), damage_roll.amount(*sums[-1])
        if damage_roll.factor > 1 and not arithmetic:
            arithmetic = f"{damage_roll.dice.modifier} × {damage_roll.factor} = "
        draft.add(
            "rolled",
            sum=arithmetic,
            amount=amount,
            type=" damage" if damage_roll.type == UNTYPED else f" {damage_roll.type}",
        )
        if roll.total is not None:
            note_if_above(draft, amount, rolled)
    return RolledDamage(damage_rolls, sums)


def damage_request(
    blow: Damage, n: int, damage_roll: DamageRoll, roller: Combatant | None, rules: RuleSet
) -> RollRequest:
    """Return the request for the nth part of a blow. Proficiency goes to the first part only."""
    what = "Damage" if damage_roll.type == UNTYPED else f"{damage_roll.type.capitalize()} damage"
    completes = blow.completes if n == 0 and not blow.parts[0].rolled_from else 0
    note = system_of(rules).total_note(rules) if n == 0 and blow.attack and "spell" not in blow.flags else ""
    prompt = f"{what}: {throw_prompt(damage_roll.without(completes))}"
    return RollRequest(
        "damage", roller, prompt, damage_roll.dice, damage_roll=damage_roll, completes=completes, note=note
    )


def note_if_above(draft: FightDraft, total: int, damage_roll: DamageRoll) -> None:
    """Log that a typed total is more than its dice can give. It stands: players have bonuses that nobody entered."""
    if total > damage_roll.most:
        draft.add("note", text=f"above the usual maximum of {damage_roll.most}")


def apply_damage(
    draft: FightDraft,
    dice: DiceSource,
    blow: Damage,
    thrown: RolledDamage,
    who: int,
    by: int | None,
    met: Combatant | None = None,
) -> dict[str, int]:
    """Returns the loss from each type of damage, and under "" from all. `met` is the target as the blow found it."""
    draft.set(last_hit=None)
    target = draft[who]
    impact = DamageResolution(blow, thrown.damage_rolls, met or target, draft.rules)
    landed = impact.land(thrown.sums)
    if sum(landed.amounts) != thrown.total:
        draft.add("changed", why=_why_changed(impact, landed), amount=sum(landed.amounts))
    outcome = _through_armor(draft, dice, target, impact, landed)
    if any(outcome.by_type.get(kind) for action in target.creature.actions for kind in action.stopped_by):
        draft.change(who, regeneration_blocked=True)

    defers = waits_for_end_of_turn(draft.fight, blow, by)
    if impact.divisor > 1 and not defers:
        draft.add("divided", damage=outcome.damage, divisor=impact.divisor, lost=outcome.lost)
    if landed.marks and target.state != "dead":
        mark_armor(draft, who, crit=blow.crit)
    if defers:
        defer_damage(draft, target, outcome.by_type, blow)
    else:
        lose_hit_points(
            draft, who, outcome.lost, outcome.damage, by=None if "exact" in blow.flags else by, crit=blow.crit
        )
    return {kind: amount // impact.divisor for kind, amount in outcome.by_type.items()} | {"": outcome.lost}


def _why_changed(impact: DamageResolution, landed: IncomingDamage) -> str:
    reasons = []
    if by_armor := impact.armor_reduction.changes if landed.physical else impact.armor_reduction.repels:
        reasons.append(by_armor)
    if "halved" in impact.blow.flags:
        reasons.append("halved")
    return ", ".join(reasons) or "the least that a hit deals"


def _through_armor(
    draft: FightDraft, dice: DiceSource, target: Combatant, impact: DamageResolution, landed: IncomingDamage
) -> DamageTaken:
    """Rolls the armor's die, and says what armor, damage reduction and resistances take off."""
    armor_reduction = impact.armor_reduction
    roll = Roll()
    if armor_reduction.dice.groups and landed.physical:
        prompt = f"{target.name}: {armor_reduction.label}, roll {Dice(armor_reduction.dice.groups)}"
        roll = dice.roll(RollRequest("armor", target, prompt, armor_reduction.dice, ("shown",)))
    outcome = impact.resolve(landed, roll.value(armor_reduction.dice))
    if roll.shown is not None or outcome.stopped:
        arithmetic = dice_sum(armor_reduction.dice, roll).removesuffix("= ")
        draft.add("guard", label=armor_reduction.label, sum=arithmetic, stopped=outcome.stopped)
    if outcome.reduced:
        draft.add("dr", reduced=outcome.reduced)
    for kind, said in impact.responses.items():
        if said:
            draft.add("response", said=" and ".join(said), type=kind, amount=outcome.by_type[kind])
    return outcome


def roll_and_apply_damage(draft: FightDraft, blow: Damage, who: int, by: int | None = None) -> None:
    """Damage that the program rolls and lands at once."""
    apply_damage(draft, draft.dice, blow, roll_damage(draft, draft.dice, blow, None), who, by)


def settle_pending_damage(draft: FightDraft) -> None:
    """Divides each type's sum of the turn's hits on its own."""
    for target in [who for who in draft.combatants.values() if who.pending]:
        draft.set(last_hit=None)
        draft.change(target.id, pending={}, pending_crit=False)
        draft.say("settles", who=target.name)
        lost = 0
        for kind, amount in target.pending.items():
            divisor = pending_divisor(target, kind, draft.rules)
            lost += amount // divisor
            draft.add("divided", damage=f"{amount} {kind}", divisor=divisor, lost=amount // divisor)
        lose_hit_points(
            draft, target.id, lost, sum(target.pending.values()), by=draft.fight.turn, crit=target.pending_crit
        )


def lose_hit_points(
    draft: FightDraft, who: int, lost: int, damage: int, *, by: int | None = None, crit: bool = False
) -> None:
    """Goes on with the log's line. `damage` is the amount before any division, which sets the concentration DC."""
    target, rules = draft[who], draft.rules
    if not lost or target.state == "dead":
        draft.add("note", text="already dead" if lost else "no loss")
        return
    if by in draft.combatants and draft[by].friendly != target.friendly:
        draft.count(by, dealt=lost)
    draft.count(who, taken=lost)
    if target.concentration and rules.game.concentration:
        dc = min(max(10, damage // 2), rules.game.concentration_cap)
        draft.ask(Question("concentration", who, target.concentration, dc), again=True)
    absorbed = min(target.temp, lost)
    if absorbed:
        draft.add("temp absorbs", before=target.temp, after=target.temp - absorbed)
    draft.change(who, temp=target.temp - absorbed)
    rest = lost - absorbed
    left, most = hp(target, rules), max_hp(target, rules)
    if left is None or most is None:
        draft.change(who, lost=target.lost + rest)
        draft.add("took", lost=target.lost + rest)
    elif left and rest:
        draft.change(who, lost=min(most, most - left + rest))
        draft.add("hp", before=left, after=max(0, left - rest))
    massive = left is not None and most is not None and rest - left >= most and target.at_zero != "stable"
    if massive or (target.state == "stable" and not makes_death_saves(target, rules)):
        set_life_state(draft, who, "dead")
    elif not target.up:
        fail_death_saves(draft, target, 2 if crit else 1)
    elif left is not None and rest >= left:
        drop_to_zero(draft, who)
