"""What a target's rules make of damage before its armor and resistances do. It takes integers and arrays alike."""

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.rules.combat.damage_resolution import DamageResolution, IncomingDamage
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.damage_roll import Amount
from flatfoot.rules.features.trait_words import ShareDamage
from flatfoot.rules.moments.modifiers import NO_MODIFIERS, Modifiers, modifiers_at
from flatfoot.rules.moments.moment import Candidate, Moment
from flatfoot.rules.moments.scene import Scene


class SharedDamage(Struct, frozen=True):
    rule: str
    who: int
    type: str
    amount: Amount


class ScaledDamage(Struct, frozen=True):
    incoming: IncomingDamage
    modifiers: Modifiers = NO_MODIFIERS  # each rule that scaled it, once
    shared: tuple[SharedDamage, ...] = ()  # what others take of it


def scaled_damage(
    scene: Scene, target: Combatant, by: Combatant | None, resolution: DamageResolution, incoming: IncomingDamage
) -> ScaledDamage:
    amounts, used, shared = list(incoming.amounts), list[Candidate](), []
    for n, roll in enumerate(resolution.damage_rolls):
        known = amounts[n] if isinstance(amounts[n], int) else 0
        modifiers = modifiers_at(scene, Moment("damaged", target, by, frozenset([roll.type]), amount=known))
        if "maximum" in modifiers.scales:
            amounts[n] = amounts[n] * 0 + roll.most // (2 if "halved" in resolution.damage.flags else 1)
        if modifiers.scales:
            amounts[n] = modifiers.scaled(amounts[n])
            used += [one for one in modifiers.found if one not in used]
        for one in modifiers.found:
            if partner := _shares_with(one, scene):
                shared.append(SharedDamage(one.held.name, partner.id, roll.type, amounts[n] - amounts[n] // 2))
                amounts[n] = amounts[n] // 2
    if not (used or shared):
        return ScaledDamage(incoming)
    physical = sum(amount for roll, amount in zip(resolution.damage_rolls, amounts, strict=True) if roll.physical)
    return ScaledDamage(replace(incoming, amounts=amounts, physical=physical), Modifiers(tuple(used)), tuple(shared))


def _shares_with(one: Candidate, scene: Scene) -> Combatant | None:
    share = next((outcome for outcome in one.held.rule.then if isinstance(outcome, ShareDamage)), None)
    if not share:
        return None
    source = one.held.effect.source if one.held.effect else None
    for other in scene.combatants.values():
        has_it = any((e.label.casefold(), e.source) == (share.given, one.me.id) for e in other.effects)
        if other.id != one.me.id and other.state != "dead" and (has_it if share.given else other.id == source):
            return other
    return None
