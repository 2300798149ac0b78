"""What can still turn a save that has just failed: an aura not known to be near, a reroll, Legendary Resistance."""

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.commands.requests import Request, Revise
from flatfoot.fight import events
from flatfoot.fight.combat.attack_commands import UseAction
from flatfoot.fight.combat.reroll_save import REROLL
from flatfoot.fight.combat.settle_save import SECOND_CHANCE
from flatfoot.fight.command import Together
from flatfoot.fight.effects.limited_uses import is_ready
from flatfoot.fight.features.nearness import SetNear
from flatfoot.fight.rolls import PASS, NoDice, Roll
from flatfoot.fight.state import Fight
from flatfoot.fight.step_dice import RecordedRoll
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.features.common_rules import outcomes_at
from flatfoot.rules.features.outcomes import Verdict
from flatfoot.rules.features.rule import outcomes_of
from flatfoot.rules.moments.modifiers import modifiers_at
from flatfoot.rules.moments.moment import Moment
from flatfoot.rules.moments.scene import pair
from flatfoot.rules.moments.watchers import watchers
from flatfoot.storage.campaign import Campaign


class AuraOffer(Struct, frozen=True):
    text: str  # such as "Aura of Protection: Bo saves with 16"
    step: int
    aura: str
    owner: int
    saver: int
    total: int  # of the save, with the aura


def aura_offers(campaign: Campaign) -> list[AuraOffer]:
    """Return each aura that would turn a failed save of the last step into a success."""
    fight = campaign.fight
    owners = watchers(fight)
    latest = next(iter(campaign.latest_entries()), None) if owners else None
    if not latest or latest[1].closes_fight:
        return []
    step, entry = latest
    offers = []
    for began, rolled in _failed_saves(entry.events):
        saver = fight.combatants.get(began.who)
        for owner in (owner for owner in owners if saver and owner.id != saver.id):
            assert saver
            aura, gain = _gain_from_nearness(owner, saver, began.ability, fight)
            if gain > 0 and (total := rolled.roll.total + gain) >= rolled.target:
                text = f"{aura}: {saver.name} saves with {total}"
                offers.append(AuraOffer(text, step, aura, owner.id, saver.id, total))
    return offers


def revision_with_aura(offer: AuraOffer, campaign: Campaign) -> Revise:
    """Return the step with the two near each other. A total that the table called gets the bonus added."""
    from flatfoot.session.revise_step import EarlierStep  # with every command and the importer behind it

    with campaign.guarded():
        step = EarlierStep(campaign, offer.step)
        used = step.play_alone(NoDice()).dice.used
    saves = (one for one in used if one.key.purpose == "save" and one.request.roller and one.passed is False)
    called = [one for one in saves if one.request.roller and one.request.roller.id == offer.saver and one.roll.total]
    corrections = tuple(
        RecordedRoll(one.key, Roll(total=offer.total), one.request.dice_text, corrected=True) for one in called[:1]
    )
    command = Together((SetNear(offer.owner, (offer.saver,)), step.command), step.entry.title)
    return Revise(step.number, command=command, corrections=corrections)


def as_reroll(request: Request, campaign: Campaign) -> Request:
    """Return the revision that using Indomitable or its like after a failed save stands for. Any other is unchanged."""
    if not isinstance(request, UseAction) or Verdict("reroll") not in outcomes_of(request.action.rules, Verdict):
        return request
    step, entry = next(iter(campaign.latest_entries()), (0, None))
    if not entry or all(began.who != request.by for began, _ in _failed_saves(entry.events)):
        return request
    from flatfoot.session.revise_step import EarlierStep  # with every command and the importer behind it

    with campaign.guarded():
        rolls = EarlierStep(campaign, step).stored.rolls
    asked = [one for one in rolls if (one.key.purpose, one.key.who) == (REROLL, request.by) and not one.roll.passed]
    return Revise(step, corrections=(RecordedRoll(asked[-1].key, PASS, corrected=True),)) if asked else request


def as_second_chance(request: Request, campaign: Campaign) -> Request:
    """Return the revision that using Legendary Resistance after a failed save stands for. Any other is unchanged."""
    if not isinstance(request, UseAction) or not (who := campaign.fight.combatants.get(request.by)):
        return request
    passes = Verdict("pass") in outcomes_at(request.action.rules, "save-failed", Verdict)
    latest = next(iter(campaign.latest_entries()), None) if passes and is_ready(who, request.action) else None
    if not latest or latest[1].closes_fight or events.SaveSettled(False) not in latest[1].events:
        return request
    from flatfoot.session.revise_step import EarlierStep  # with every command and the importer behind it

    with campaign.guarded():
        used = EarlierStep(campaign, latest[0]).play_alone(NoDice()).dice.used
    asked = [one.key for one in used if (one.key.purpose, one.key.who) == (SECOND_CHANCE, who.id) and not one.passed]
    return Revise(latest[0], corrections=(RecordedRoll(asked[-1], PASS, corrected=True),)) if asked else request


def _failed_saves(logged: list[events.Event]) -> list[tuple[events.SaveBegan, events.SaveRolled]]:
    failed, began, rolled = [], None, None
    for event in logged:
        if isinstance(event, events.SaveBegan):
            began, rolled = event, None
        elif isinstance(event, events.SaveRolled):
            rolled = event
        elif isinstance(event, events.SaveSettled) and began and rolled and not event.passed:
            failed.append((began, rolled))
    return [(began, rolled) for began, rolled in failed if rolled.roll.total < rolled.target]


def _gain_from_nearness(owner: Combatant, saver: Combatant, ability: str, fight: Fight) -> tuple[str, int]:
    """Return the owner's rule that would bear on the save if the two were near, and what it would surely add."""
    saver = replace(saver, state="up")  # as it was when it rolled
    moment = Moment("save", saver, ability=ability)
    near = modifiers_at(replace(fight, near=(*fight.near, pair(owner.id, saver.id))), moment)
    name = next((one.held.name for one in near.found if one.me.id == owner.id), "")
    return name, near.bonus.modifier - modifiers_at(fight, moment).bonus.modifier
