"""Offers a counterspell to the spell that has just been cast, and turns casting one into a revision of that step."""

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.bestiary import catalog
from flatfoot.bestiary.spell_use import spell_of
from flatfoot.commands.requests import Revise
from flatfoot.fight import events
from flatfoot.fight.combat.attack_commands import UseAction
from flatfoot.fight.combat.interrupts import THE_CASTING, spells_that_answer
from flatfoot.fight.draft import Amendment
from flatfoot.fight.effects.limited_uses import is_ready
from flatfoot.fight.features.interpreter import can_react
from flatfoot.fight.spells.casting import as_cast, source_of
from flatfoot.fight.state import Fight
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.refusal import Refusal
from flatfoot.storage.campaign import Campaign


class LastCast(Struct, frozen=True):
    step: int
    by: int
    name: str


def counter_offers(campaign: Campaign) -> list[tuple[str, UseAction]]:
    """Return the counterspell of each enemy of the caster who could have cast it, with the words for its offer."""
    fight, cast = campaign.fight, last_cast(campaign)
    if not cast:
        return []
    enemies = (who for who in fight.combatants.values() if who.friendly != fight.combatants[cast.by].friendly)
    return [
        (f"{who.name}'s {action.name} against {cast.name}", UseAction(who.id, action))
        for who in enemies
        if who.standing and can_react(who, fight.rules)
        for action in spells_that_answer(who, "spell", fight.rules)
        if is_ready(who, action)
    ]


def as_counter(request: UseAction, campaign: Campaign) -> Revise | None:
    """Return the revision that a counterspell stands for, or None if the last step cast nobody else's spell."""
    cast, who = last_cast(campaign), campaign.fight.combatants[request.by]
    if not cast or cast.by == who.id:
        return None
    action = as_cast(who, request.action, campaign.fight.rules, request.slot)
    if not (request.anyway or is_ready(who, action)):
        raise Refusal(f"{who.name} has no {action.name} or no reaction left. Add “anyway” to overrule that.")
    amendment = amendment_at(campaign, cast.step, Amendment(THE_CASTING, cast.by))
    amendment = replace(amendment, interrupts=(*amendment.interrupts, (who.id, action)))
    return Revise(cast.step, amendments=(amendment,), amendment_words=action.name)


def amendment_at(campaign: Campaign, step: int, plain: Amendment) -> Amendment:
    """Return the amendment that a step already has at this place, or else the plain one."""
    from flatfoot.session.revise_step import EarlierStep  # with every command and the importer behind it

    with campaign.guarded():
        earlier = EarlierStep(campaign, step).stored.amendments
    return next((one for one in earlier if one.place == plain.place), plain)


def last_cast(campaign: Campaign) -> LastCast | None:
    """Return the spell that the latest step began by casting, if it did."""
    step, entry = next(iter(campaign.latest_entries()), (0, None))
    logged = entry.events if entry else []
    for event in logged:
        if isinstance(event, events.ActionUsed | events.Attacked):
            by = event.who if isinstance(event, events.ActionUsed) else event.by
            caster = campaign.fight.combatants.get(by or 0)
            is_cast = caster and event.action and _is_spell(caster, event.action, campaign.fight, logged)
            return LastCast(step, caster.id, event.action) if caster and is_cast else None
    return None


def _is_spell(caster: Combatant, name: str, fight: Fight, logged: list[events.Event]) -> bool:
    """A later use of a spell, such as a spiritual weapon's attack, is no casting."""
    granting = {effect.title for effect in caster.effects if effect.grant and effect.grant.name == name}
    if granting and not any(isinstance(e, events.EffectGained) and e.label in granting for e in logged):
        return False
    own, source = caster.creature.action(name), source_of(caster, fight.rules)
    return bool(spell_of(own, source) if own else catalog.spell(name, source))
