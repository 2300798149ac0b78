"""Offers a reaction to the last attack, and turns taking one into a revision of that attack's step."""

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.commands.requests import Request, Revise
from flatfoot.fight import events
from flatfoot.fight.combat.attack_commands import UseAction
from flatfoot.fight.combat.interrupts import answer_of, spells_that_answer
from flatfoot.fight.combat.reactions import defense_bonus, effects_gained, reaction_rule, reactions_of
from flatfoot.fight.effects.limited_uses import REACTION, is_ready
from flatfoot.fight.features.interpreter import can_react
from flatfoot.fight.roll_modifiers import sparing_rule
from flatfoot.fight.spells.casting import as_cast, source_of
from flatfoot.fight.state import Fight
from flatfoot.rules.armor.defenses import defenses
from flatfoot.rules.attack import DART
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.editions import flip_ac
from flatfoot.rules.features.outcomes import ReduceDamage, ScaleAmount, UseEntry
from flatfoot.rules.features.rule import Rule, outcomes_of
from flatfoot.rules.features.rule_text import outcomes_text
from flatfoot.rules.moments.moment import Moment, holds
from flatfoot.rules.refusal import Refusal
from flatfoot.session.amend_attack import LoggedAttack
from flatfoot.session.react_to_spell import amendment_at, as_counter, counter_offers
from flatfoot.storage.campaign import Campaign

_TURN_PASSED = (events.TurnBegan, events.ExtraTurnBegan, events.SideBegan, events.TurnGivenBack, events.Rested)


class Hit(Struct, frozen=True):
    """A hit as the log has it."""

    step: int
    opening: events.Attacked
    roll: events.AttackRolled | None = None
    critical: bool = False
    hurt: bool = False
    dropped: bool = False  # it took its target's last hit point
    types: frozenset[str] = frozenset()  # of its damage

    @property
    def means(self) -> frozenset[str]:
        flags = frozenset(self.opening.flags)
        return self.types | (flags & {DART, "ranged"} if flags & {"ranged", "direct", "exact"} else {"melee"})


class ReactionOffer(Struct, frozen=True):
    text: str  # such as "Parry: 19 misses"
    command: UseAction


def reaction_offers(campaign: Campaign) -> list[ReactionOffer]:
    """Return each unspent reaction that would change one of the last hits."""
    fight, hits, offers = campaign.fight, _last_hits(campaign), []
    targets = [fight.combatants[who] for who in dict.fromkeys(hit.opening.who for hit in hits)]
    for who in targets:
        for action, rule in reactions_of(who, fight.rules):
            own = [hit for hit in hits if hit.opening.who == who.id]
            change = next(filter(None, (_change(hit, who, rule, fight) for hit in own)), "")
            if change and is_ready(who, action) and not _hindrance(who, own, fight):
                owner = f"{who.name}'s " if len(targets) > 1 else ""
                offers.append(ReactionOffer(f"{owner}{action.name}: {change}", UseAction(who.id, action)))
        offers += _retorts(who, [hit for hit in hits if hit.opening.who == who.id], fight)
    return offers + [ReactionOffer(*offer) for offer in counter_offers(campaign)]


def as_reaction(request: Request, campaign: Campaign) -> Request:
    """Return the revision that using a reaction to one of the last hits stands for. Any other request is unchanged.

    It answers the first hit that it would change, or else the last.
    """
    fight = campaign.fight
    if not isinstance(request, UseAction) or not (who := fight.combatants.get(request.by)):
        return request
    answers = answer_of(request.action, source_of(who, fight.rules))
    if answers == "own-hit":
        return _as_smite(request, campaign)
    if answers == "spell":
        return as_counter(request, campaign) or request
    rule = reaction_rule(who, request.action, fight.rules)
    hits = [hit for hit in _last_hits(campaign) if hit.opening.who == who.id] if rule else []
    if not rule or not (hits := [hit for hit in hits if _answers(hit, who, rule, fight)]):
        return request
    if not request.anyway and (why := _hindrance(who, hits, fight)):
        raise Refusal(f"{who.name} {why}. Add “anyway” to overrule that.")
    hit = next((hit for hit in hits if _change(hit, who, rule, fight)), hits[-1])
    action = as_cast(who, request.action, fight.rules, request.slot) if request.slot else request.action
    return _revision(campaign, hit, action)


def _revision(campaign: Campaign, hit: Hit, action: Action) -> Revise:
    amendment = amendment_at(campaign, hit.step, LoggedAttack(hit.step, hit.opening, "").unamended)
    amendment = replace(amendment, reactions=(*amendment.reactions, action))
    return Revise(hit.step, amendments=(amendment,), amendment_words=action.name)


def _as_smite(request: UseAction, campaign: Campaign) -> Request:
    """A spell that is cast on a hit goes into its caster's last hit, or with none waits for the next."""
    hits = [hit for hit in _last_hits(campaign) if hit.opening.by == request.by and hit.means]
    if not hits:
        return request
    hit, who = hits[-1], campaign.fight.combatants[request.by]
    action = as_cast(who, request.action, campaign.fight.rules, request.slot)
    amendment = amendment_at(campaign, hit.step, LoggedAttack(hit.step, hit.opening, "").unamended)
    if amendment.interrupts:
        return request
    amendment = replace(amendment, interrupts=((who.id, action),))
    return Revise(hit.step, amendments=(amendment,), amendment_words=action.name)


def _retorts(who: Combatant, hits: list[Hit], fight: Fight) -> list[ReactionOffer]:
    """Return the spells with which a combatant can strike back at whoever has just hurt it."""
    attacker = next((fight.combatants.get(hit.opening.by or 0) for hit in reversed(hits) if hit.hurt), None)
    if not attacker or attacker.id == who.id or attacker.state == "dead" or not can_react(who, fight.rules):
        return []
    spells = (action for action in spells_that_answer(who, "damage", fight.rules) if is_ready(who, action))
    return [ReactionOffer(f"{one.name} on {attacker.name}", UseAction(who.id, one, (attacker.id,))) for one in spells]


def _last_hits(campaign: Campaign) -> list[Hit]:
    """Return the hits of the latest step with an attack, on those who are still here, unless its turn has passed."""
    for step, entry in campaign.latest_entries():
        if any(isinstance(event, events.Attacked) for event in entry.events):
            return [hit for hit in _hits_in(step, entry.events) if hit.opening.who in campaign.fight.combatants]
        if entry.closes_fight or any(isinstance(event, _TURN_PASSED) for event in entry.events):
            break
    return []


def _hits_in(step: int, logged: list[events.Event]) -> list[Hit]:
    found: list[Hit | None] = []
    for event in logged:
        if isinstance(event, events.Attacked):
            found.append(Hit(step, event))
        elif not found or not (hit := found[-1]):
            continue
        elif isinstance(event, events.AttackMissed):
            found[-1] = None
        elif isinstance(event, events.AttackRolled):
            found[-1] = replace(hit, roll=event)
        elif isinstance(event, events.DamageRolled):
            found[-1] = replace(hit, types=hit.types | {event.type})
        elif isinstance(event, events.AttackHit):
            found[-1] = replace(hit, critical=event.critical)
        elif isinstance(event, events.HitPointsChanged):
            found[-1] = replace(hit, hurt=True, dropped=hit.dropped or event.after == 0)
        elif isinstance(event, (events.TempAbsorbed, events.DamageCounted, events.DamageDeferred)):
            found[-1] = replace(hit, hurt=True)
    return [hit for hit in found if hit]


def _hindrance(who: Combatant, hits: list[Hit], fight: Fight) -> str:
    """Return what keeps a combatant from reacting. Being dropped by one of these hits does not."""
    if who.spent.get(REACTION):
        return "has spent its reaction"
    before = replace(who, state="up") if any(hit.dropped for hit in hits) else who
    if before.surprised or not can_react(before, fight.rules):
        return "cannot take a reaction now"
    return ""


def _answers(hit: Hit, who: Combatant, rule: Rule, fight: Fight) -> bool:
    """Return whether this is a hit that the reaction may be taken against."""
    if DART in hit.means:
        return bool(sparing_rule(fight, Moment("targeted", _guarded(who, rule), means=hit.means)))
    attacker = fight.combatants.get(hit.opening.by or 0)
    was_attack = not {"direct", "exact"} & set(hit.opening.flags)
    return was_attack and holds(rule.test, who, attacker, Moment("struck", who, attacker, hit.means), fight)


def _change(hit: Hit, who: Combatant, rule: Rule, fight: Fight) -> str:
    """Return what the reaction would make of a hit, or "" if it would change nothing."""
    if not _answers(hit, who, rule, fight):
        return ""
    if DART in hit.means:
        return "no damage" if hit.hurt else ""
    if outcomes_of([rule], UseEntry) and not rule.modifiers:
        return "strikes back"
    if ScaleAmount("half") in rule.then:
        return "half damage" if hit.hurt and "halved" not in hit.opening.flags else ""
    if reductions := outcomes_of([rule], ReduceDamage):
        return outcomes_text(reductions) if hit.hurt else ""
    if not hit.roll or hit.roll.roll.face == 20 or (hit.critical and hit.roll.roll.face is None):
        return ""
    shown = int(hit.roll.defense.rstrip("?"))
    defense = flip_ac(shown) if fight.rules.descending else shown
    total = hit.roll.roll.total
    return f"{total} misses" if defense <= total < defense + _defense_gained(hit, who, rule, fight) else ""


def _defense_gained(hit: Hit, who: Combatant, rule: Rule, fight: Fight) -> int:
    guarded = _guarded(who, rule)
    touch = "touch" in hit.opening.flags
    before, after = (defenses(one, fight.rules).against(touch=touch, caught=False).total for one in (who, guarded))
    return after - before + defense_bonus(rule)


def _guarded(who: Combatant, rule: Rule) -> Combatant:
    return replace(who, effects=(*who.effects, *effects_gained(rule)))
