"""Adds a feature that is ticked on a hit, such as a smite or Stunning Strike, to the hit that has just been made."""

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.commands.requests import Request, Revise
from flatfoot.fight import events
from flatfoot.fight.combat.attack_commands import MakeAttack, UseAction
from flatfoot.fight.effects.feature_uses import can_pay_for
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Rider
from flatfoot.rules.refusal import Refusal
from flatfoot.storage.campaign import Campaign


class LastHit(Struct, frozen=True):
    step: int
    attacker: Combatant
    is_melee: bool  # with a weapon
    paid: tuple[str, ...]  # the features that it has had


class SmiteOffer(Struct, frozen=True):
    text: str  # such as "Add Divine Smite"
    command: UseAction


def smite_offers(campaign: Campaign) -> list[SmiteOffer]:
    """Return each such feature that takes a use or a slot, if the last step was one melee hit that had none."""
    hit = _last_hit(campaign)
    if not hit or hit.paid or not hit.is_melee:
        return []
    creature = hit.attacker.creature
    names = dict.fromkeys(extra.feature for extra in creature.extras if can_pay_for(hit.attacker, extra))
    entries = filter(None, map(creature.action, names))
    return [SmiteOffer(f"Add {entry.name}", UseAction(hit.attacker.id, entry)) for entry in entries]


def as_smite(request: Request, campaign: Campaign) -> Request:
    """Return the revision of the last hit that using such a feature stands for. Any other request is unchanged."""
    if not isinstance(request, UseAction) or not (who := campaign.fight.combatants.get(request.by)):
        return request
    name = request.action.name
    if not (extras := [extra for extra in who.creature.extras if extra.feature == name]):
        return request
    hit = _last_hit(campaign)
    if not hit or hit.attacker.id != who.id:
        raise Refusal(f"{name} goes with a hit. Tick it before the attack, or use it right after one hit.")
    if name in hit.paid:
        raise Refusal(f"That hit has had {name} already.")
    extra = max((one for one in extras if one.slot <= request.slot), key=lambda one: one.slot, default=extras[0])
    return _revision(campaign, hit.step, replace(extra, slot=max(extra.slot, request.slot)) if extra.slot else extra)


def _last_hit(campaign: Campaign) -> LastHit | None:
    """Return the last step's hit, if that was its one attack."""
    step, entry = next(iter(campaign.latest_entries()), (0, None))
    logged = entry.events if entry else []
    attacks = [event for event in logged if isinstance(event, events.Attacked)]
    attacker = campaign.fight.combatants.get(attacks[0].by or 0) if len(attacks) == 1 else None
    if not attacker or not any(isinstance(event, events.AttackHit) for event in logged):
        return None
    action = attacker.creature.action(attacks[0].action)
    is_melee = "ranged" not in attacks[0].flags and (not action or action.forms.isdisjoint(("ranged", "spell")))
    return LastHit(step, attacker, is_melee, tuple(one.name for one in logged if isinstance(one, events.ExtraPaid)))


def _revision(campaign: Campaign, step: int, extra: Rider) -> Revise:
    """Return the attack's step with the extra ticked. Its rolls stay, and only the new dice are rolled."""
    from flatfoot.session.revise_step import EarlierStep  # with every command and the importer behind it

    with campaign.guarded():
        command = EarlierStep(campaign, step).command
    if isinstance(command, MakeAttack):
        attack = replace(command.attack, extras=(*command.attack.extras, extra))
        return Revise(step, command=replace(command, attack=attack))
    if isinstance(command, UseAction):
        return Revise(step, command=replace(command, extras=(*command.extras, extra)))
    raise Refusal(f"{extra.label} cannot be added to that step. Undo it, and attack with it ticked.")
