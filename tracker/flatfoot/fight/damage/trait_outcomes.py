"""What a combatant's rules make of damage to it: scaling it, answering it, and not dropping."""

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.features.interpreter import Playing, pay, pay_for, play_candidate, run
from flatfoot.fight.rolls import RollRequest
from flatfoot.rules.combat.damage_resolution import DamageResolution, IncomingDamage
from flatfoot.rules.combat.scaled_damage import ScaledDamage, SharedDamage, scaled_damage
from flatfoot.rules.damage import TYPES
from flatfoot.rules.damage_roll import Damage
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.features.outcomes import ReduceDamage, SetHitPoints, SetLifeState, TakeDamage
from flatfoot.rules.features.rule import Rule, outcomes_of
from flatfoot.rules.held_rules import HeldRule, remembers_damage, taken_key
from flatfoot.rules.hit_points import max_hp
from flatfoot.rules.moments.modifiers import modifiers_at
from flatfoot.rules.moments.moment import Moment, candidates, is_bloodied


def amounts_by_type(resolution: DamageResolution, incoming: IncomingDamage) -> dict[str, int]:
    amounts: dict[str, int] = {}
    for roll, amount in zip(resolution.damage_rolls, incoming.amounts, strict=True):
        amounts[roll.type] = amounts.get(roll.type, 0) + amount
    return amounts


def absorb(
    draft: FightDraft, who: int, by: int | None, resolution: DamageResolution, incoming: IncomingDamage
) -> ScaledDamage:
    """Return what is left of each type of damage once the target's rules have scaled it, and pay for those."""
    incoming = _lessened(draft, who, resolution, incoming) if draft[who].effects else incoming
    scaled = scaled_damage(draft.fight, draft[who], draft.combatants.get(by or 0), resolution, incoming)
    if scaled.incoming.amounts == incoming.amounts:
        return ScaledDamage(incoming)
    pay_for(draft, scaled.modifiers)
    reasons = [scaled.modifiers.reasons(), *dict.fromkeys(f"{share.rule}: shared" for share in scaled.shared)]
    if any(reasons):
        draft.log(events.RuleApplied(", ".join(filter(None, reasons))))
    return scaled


def _lessened(draft: FightDraft, who: int, resolution: DamageResolution, incoming: IncomingDamage) -> IncomingDamage:
    """Roll the dice that the target's rules take off its damage, each from the first part that it fits."""
    amounts, rolls = list(incoming.amounts), resolution.damage_rolls
    for one in modifiers_at(draft.fight, Moment("damaged", draft[who])).found:
        for less in outcomes_of([one.held.rule], ReduceDamage):
            at = next((n for n, roll in enumerate(rolls) if amounts[n] and less.only in ("", roll.type)), None)
            if at is not None:
                dice, name = parse_dice(less.dice), one.held.name
                request = RollRequest("reduction", draft[who], f"{name}: roll {dice}", dice, about=who)
                taken_off = min(amounts[at], draft.dice.roll(request).value(dice))
                amounts[at] -= taken_off
                draft.log(events.RuleApplied(f"{name}: {taken_off} less"))
                pay(draft, who, one.held)
    if amounts == list(incoming.amounts):
        return incoming
    return replace(
        incoming, amounts=amounts, physical=sum(a for roll, a in zip(rolls, amounts, strict=True) if roll.physical)
    )


def deal_shares(draft: FightDraft, who: int, shared: tuple[SharedDamage, ...]) -> None:
    """Deal the parts of a combatant's damage that others take."""
    for share in (share for share in shared if share.amount and who in draft.combatants):
        rule = Rule("damaged", (TakeDamage(f"{share.amount} {share.type}"),))
        run(draft, Playing(HeldRule(share.rule, rule), who, (share.who,), Moment("damaged", draft[who])))


def after_damage(
    draft: FightDraft, who: int, by: int | None, damage: Damage, dealt: dict[str, int], taken: dict[str, int]
) -> None:
    """Play the rules that answer damage: as it was dealt, and then as it was taken.

    A rule's amount is that of the types that it names, or else of all.
    """
    if who not in draft.combatants:
        return
    target, kinds = draft[who], [kind for kind, amount in taken.items() if amount]
    if kinds and remembers_damage(target, draft.rules):
        counted = {taken_key(kind): target.spent.get(taken_key(kind), 0) + taken[kind] for kind in kinds}
        draft.change(who, took=tuple(sorted({*target.took, *kinds})), spent=target.spent | counted)
    flags = damage.flags & {"spell", "magic", "silvered", "adamantine", "exact"} | ({"crit"} if damage.crit else set())
    dealer = draft.combatants.get(by or 0)
    flags |= {"hostile"} if dealer and dealer.friendly != target.friendly else set()
    earlier = draft.before.combatants.get(who, target)
    flags |= {"bloodying"} if is_bloodied(target, draft.rules) and not is_bloodied(earlier, draft.rules) else set()
    moment = Moment("damaged", target, dealer, flags | ({"attack"} if damage.attack else set()))
    if "exact" not in damage.flags:
        _answer_damage(draft, replace(moment, when="subjected"), dealt)
    _answer_damage(draft, moment, taken)


def _answer_damage(draft: FightDraft, moment: Moment, amounts: dict[str, int]) -> None:
    for candidate in list(candidates(draft.fight, moment)):
        named: list[str] = [kind for kind in candidate.held.rule.test.by if kind in TYPES]
        if amount := sum(amounts.get(kind, 0) for kind in named or amounts):
            means = moment.means | {kind for kind, some in amounts.items() if some}
            effect = candidate.held.effect
            means |= {"its-source"} if effect and moment.other and effect.source == moment.other.id else set()
            play_candidate(draft, candidate, replace(moment, means=means, amount=amount))


def survives_zero(draft: FightDraft, who: int, by: int | None, damage: int, means: frozenset[str]) -> bool:
    """Play the rules of one whom damage has left at 0 hit points. Return whether one of them settled its fate."""
    target = draft[who]
    moment = Moment(
        "zero" if target.up else "damaged-down", target, draft.combatants.get(by or 0), means, amount=damage
    )
    for candidate in list(candidates(draft.fight, moment)):
        if target.at_zero and any(outcomes_of([candidate.held.rule], kind) for kind in (SetHitPoints, SetLifeState)):
            continue  # the GM has said what happens to it
        played = play_candidate(draft, candidate, moment)
        now = draft[who]
        if now.state != target.state or (now.up and now.lost < (max_hp(now, draft.rules) or 0)):
            return True
        if played and not target.up and outcomes_of([candidate.held.rule], SetLifeState):
            return True
    return False
