"""Offers what a character may spend on a melee hit that has just been made, such as a smite or Stunning Strike."""

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.commands.requests import Revise
from flatfoot.fight import events
from flatfoot.fight.combat.attack_commands import MakeAttack, UseAction
from flatfoot.fight.effects.feature_uses import can_pay_for
from flatfoot.rules.creatures.action import Rider
from flatfoot.rules.refusal import Refusal
from flatfoot.storage.campaign import Campaign


class SmiteOffer(Struct, frozen=True):
    text: str  # such as "Add Divine Smite"
    step: int
    extra: Rider


def smite_offers(campaign: Campaign) -> list[SmiteOffer]:
    """Return the cheapest extra of each such feature, if the last step was one melee hit that had none."""
    latest = next(iter(campaign.latest_entries()), None)
    logged = latest[1].events if latest else []
    attacks = [event for event in logged if isinstance(event, events.Attacked)]
    attacker = campaign.fight.combatants.get(attacks[0].by or 0) if len(attacks) == 1 else None
    if not latest or not attacker or not attacker.creature.extras:
        return []
    action = attacker.creature.action(attacks[0].action)
    is_melee = action and action.attack and action.forms.isdisjoint(("ranged", "spell"))
    kinds = {type(event) for event in logged}
    if not is_melee or events.AttackHit not in kinds or events.ExtraPaid in kinds:
        return []
    cheapest: dict[str, Rider] = {}
    for extra in (extra for extra in attacker.creature.extras if can_pay_for(attacker, extra)):
        cheapest.setdefault(extra.feature or extra.label, extra)
    return [SmiteOffer(f"Add {extra.label}", latest[0], extra) for extra in cheapest.values()]


def revision_with_smite(offer: SmiteOffer, campaign: Campaign) -> Revise:
    """Return the attack's step with the extra ticked. Its rolls stay, and only the new dice are rolled."""
    from flatfoot.session.revise_step import EarlierStep  # with every command and the importer behind it

    with campaign.guarded():
        step = EarlierStep(campaign, offer.step)
    command = step.command
    if isinstance(command, MakeAttack):
        attack = replace(command.attack, extras=(*command.attack.extras, offer.extra))
        return Revise(step.number, command=replace(command, attack=attack))
    if isinstance(command, UseAction):
        return Revise(step.number, command=replace(command, extras=(*command.extras, offer.extra)))
    raise Refusal(f"{offer.extra.label} cannot be added to that step. Undo it, and attack with it ticked.")
