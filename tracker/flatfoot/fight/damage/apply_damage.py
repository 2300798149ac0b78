"""Applying rolled damage to a target: its armor, its resistances, its hit points, and what comes of losing them."""

from collections.abc import Sequence

from msgspec import Struct

from flatfoot.fight import events
from flatfoot.fight.damage.armor_wear import mark_armor
from flatfoot.fight.damage.combined_attrition import defer_damage, pending_divisor, waits_for_end_of_turn
from flatfoot.fight.damage.dying import drop_to_zero, fail_death_saves, makes_death_saves, set_life_state
from flatfoot.fight.damage.roll_damage import RolledDamage, roll_damage
from flatfoot.fight.damage.trait_outcomes import absorb, after_damage, amounts_by_type, deal_shares, survives_zero
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.forms import damage_past_form
from flatfoot.fight.effects.remove_effects import lose_effects
from flatfoot.fight.rolls import Roll, RollRequest
from flatfoot.fight.state import Question
from flatfoot.rules.combat.damage_resolution import DamageResolution, DamageTaken, IncomingDamage
from flatfoot.rules.combat.scaled_damage import ScaledDamage
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.damage_roll import Damage
from flatfoot.rules.dice import Dice
from flatfoot.rules.hit_points import hp, max_hp


class Losses(Struct, frozen=True):
    """The hit points that some damage cost."""

    total: int = 0
    by_type: dict[str, int] = {}

    def of(self, damage_type: str) -> int:
        """Return the loss from one type of damage, or from all if none is named."""
        return self.by_type.get(damage_type, 0) if damage_type else self.total


def apply_damage(
    draft: FightDraft, damage: Damage, rolled: RolledDamage, who: int, by: int | None, met: Combatant | None = None
) -> Losses:
    """Take rolled damage through a target's armor and resistances to its hit points, logging each step.

    `met` is the target as the attack found it, if defending has changed it since.
    """
    target = draft[who]
    resolution = DamageResolution(damage, rolled.rolls, met or target, draft.rules)
    incoming = resolution.incoming(rolled.sums)
    if sum(incoming.amounts) != rolled.total:
        armor = resolution.armor_reduction
        by_armor = armor.changes if incoming.physical else armor.repels
        by_armor = by_armor or ("reduced" if damage.reduced else "")
        draft.log(events.DamageAdjusted(sum(incoming.amounts), by_armor, "halved" in damage.flags))
    incoming_by_type = amounts_by_type(resolution, incoming)
    scaled = ScaledDamage(incoming) if "exact" in damage.flags else absorb(draft, who, by, resolution, incoming)
    incoming = scaled.incoming
    taken = _through_armor(draft, target, resolution, incoming)
    deferred = waits_for_end_of_turn(draft.fight, damage, by)
    if resolution.divisor > 1 and not deferred:
        draft.log(events.DamageDivided(taken.damage, resolution.divisor, taken.lost))
    if incoming.marks and target.state != "dead":
        mark_armor(draft, who, crit=damage.crit)
    if deferred:
        defer_damage(draft, target, taken.by_type, damage)
    else:
        types = [kind for kind, amount in taken.by_type.items() if amount]
        dealer = None if "exact" in damage.flags else by
        lose_hit_points(draft, who, taken.lost, taken.damage, by=dealer, crit=damage.crit, types=types)
    deal_shares(draft, who, scaled.shared)
    after_damage(draft, who, by, damage, incoming_by_type, taken.by_type)
    return Losses(taken.lost, {kind: amount // resolution.divisor for kind, amount in taken.by_type.items()})


def _through_armor(
    draft: FightDraft, target: Combatant, resolution: DamageResolution, incoming: IncomingDamage
) -> DamageTaken:
    """Roll the armor's die, and log what armor, damage reduction and resistances take off."""
    armor, roll = resolution.armor_reduction, Roll()
    if armor.dice.groups and incoming.physical:
        prompt = f"{target.name}: {armor.label}, roll {Dice(armor.dice.groups)}"
        roll = draft.dice.roll(RollRequest("armor", target, prompt, armor.dice, ("shown",), about=target.id))
    taken = resolution.resolve(incoming, roll.value(armor.dice))
    if roll.shown is not None or taken.stopped:
        draft.log(events.ArmorStopped(armor.label, taken.stopped, roll.for_log(armor.dice)))
    if taken.reduced:
        draft.log(events.DamageReduced(taken.reduced))
    for kind, responses in resolution.responses.items():
        if responses:
            draft.log(events.DamageResisted(kind, responses, taken.by_type[kind]))
    return taken


def roll_and_apply_damage(draft: FightDraft, damage: Damage, who: int, by: int | None = None) -> None:
    """Deal damage that the program rolls, with no attack or save."""
    apply_damage(draft, damage, roll_damage(draft, damage, None, about=who), who, by)


def settle_pending_damage(draft: FightDraft) -> None:
    """Deal the hits that waited for the end of the turn, dividing each type's sum on its own."""
    for target in [who for who in draft.combatants.values() if who.pending]:
        draft.change(target.id, pending={}, pending_crit=False)
        draft.log(events.DeferredDamageTaken(target.id))
        lost = 0
        for kind, amount in target.pending.items():
            divisor = pending_divisor(target, kind, draft.rules)
            lost += amount // divisor
            draft.log(events.DamageDivided(amount, divisor, amount // divisor, kind))
        damage = sum(target.pending.values())
        types = [kind.split()[0] for kind in target.pending]
        lose_hit_points(draft, target.id, lost, damage, by=draft.fight.turn, crit=target.pending_crit, types=types)


def lose_hit_points(
    draft: FightDraft,
    who: int,
    lost: int,
    damage: int,
    *,
    by: int | None = None,
    crit: bool = False,
    types: Sequence[str] = (),
) -> None:
    """Take hit points off a combatant. `damage` is the amount before any division, which sets the concentration DC."""
    target, rules = draft[who], draft.rules
    if not lost or target.state == "dead":
        draft.log(events.NothingLost(already_dead=bool(lost)))
        return
    if by in draft.combatants and draft[by].friendly != target.friendly:
        draft.count(by, dealt=lost)
    draft.count(who, taken=lost)
    if target.concentration and rules.game.concentration:
        dc = min(max(10, damage // 2), rules.game.concentration_cap)
        draft.ask_about_this_hit(Question("concentration", who, target.concentration, dc))
    absorbed = min(target.temp, lost)
    if absorbed:
        draft.log(events.TempAbsorbed(target.temp, target.temp - absorbed))
    draft.change(who, temp=target.temp - absorbed)
    rest = damage_past_form(draft, who, lost - absorbed)
    target = draft[who]
    left, most = hp(target, rules), max_hp(target, rules)
    if left is None or most is None:
        draft.change(who, lost=target.lost + rest)
        draft.log(events.DamageCounted(target.lost + rest))
    elif left and rest:
        draft.change(who, lost=min(most, most - left + rest))
        draft.log(events.HitPointsChanged(left, max(0, left - rest)))
    lose_effects(draft, who, lambda effect: effect.ends_on_damage, quietly=left is not None and 0 < left <= rest)
    massive = left is not None and most is not None and rest - left >= most and target.at_zero != "stable"
    means = frozenset([*types, *(word for word, is_so in (("crit", crit), ("massive", massive)) if is_so)])
    if left is not None and rest and rest >= left and survives_zero(draft, who, by, damage, means):
        return
    if massive or (target.state == "stable" and not makes_death_saves(target, rules)):
        set_life_state(draft, who, "dead")
    elif not target.up:
        fail_death_saves(draft, target, 2 if crit else 1)
    elif left is not None and rest >= left:
        drop_to_zero(draft, who)
