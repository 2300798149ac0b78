"""Resolving one attack: its d20, its damage, and the questions that its riders leave."""

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.combat.decoys import against_decoy, destroy_decoy, meets_decoy
from flatfoot.fight.combat.interrupts import cast_before_hit
from flatfoot.fight.combat.reactions import take_reaction
from flatfoot.fight.combat.riders import ask_about_riders
from flatfoot.fight.d20_rolls import D20Result, advantage_words, roll_d20
from flatfoot.fight.damage.apply_damage import Losses, apply_damage
from flatfoot.fight.damage.armor_wear import mark_armor
from flatfoot.fight.damage.roll_damage import damage_request, note_if_above_maximum, roll_damage, with_corrected_totals
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.feature_uses import pay_for_ticked
from flatfoot.fight.effects.remove_effects import lose_effects
from flatfoot.fight.effects.wards import is_foiled, note_if_harm_forbidden
from flatfoot.fight.features.interpreter import pay_for, play
from flatfoot.fight.features.nearness import note_attack
from flatfoot.fight.roll_modifiers import attack_as_made, sparing_rule
from flatfoot.fight.rolls import Roll, RollRequest
from flatfoot.rules.armor.defenses import defense_bounds, defense_text
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.attack import DART, Attack
from flatfoot.rules.combat.attack_roll import AttackRoll, as_suffered, attack_moment, attack_roll_for, d20
from flatfoot.rules.combat.damage_resolution import damage_rolls_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.damage import DamagePart, parse_damage, with_first_dice
from flatfoot.rules.damage_roll import Damage, DamageRoll
from flatfoot.rules.dice import Dice
from flatfoot.rules.moments.moment import Moment, is_bloodied

NO_ONE = Combatant(0)
LOGGED_FLAGS = frozenset(("direct", "exact", "touch", "halved", "full", "ranged", DART))  # for amendments and reactions


def resolve_attack(
    draft: FightDraft,
    by: int | None,
    who: int,
    attack: Attack,
    called: Roll | None = None,
    *,
    rolled: int | None = None,
    number: int = 0,
) -> bool:
    """Resolve an attack, with any amendment that the GM has since made to it. Return whether it hits.

    `called` is what the table said of the d20, and `rolled` what its damage dice showed. `number` keys the attack's
    rolls, and is by default the step's next.
    """
    number, first_target = number or draft.next_attack(), who
    amendment = next((a for a in draft.amendments if a.place == (number, who)), None)
    if amendment:
        who, attack = amendment.target or who, replace(attack, flags=attack.flags | amendment.flags)
        cast_before_hit(draft, amendment)
        for reaction in amendment.reactions:
            attack = take_reaction(draft, who, reaction, attack)
    attacker, target = NO_ONE if by is None else draft[by], draft[who]
    named = by is not None and (not attack.bare or (attack.signed and by != who))
    flags = tuple(sorted(attack.flags & LOGGED_FLAGS))
    if by is not None and (named or DART in attack.flags):
        note_if_harm_forbidden(draft, by, who)
    draft.log(
        events.Attacked(who, by, number, attack.name, flags, named, None if who == first_target else first_target)
    )
    if by is not None and not attack.bare:
        lose_effects(draft, by, lambda effect: effect.label == "hidden", quietly=True)
    moment = attack_moment(attack, attacker, target)
    if ward := sparing_rule(draft.fight, as_suffered(moment, "targeted")):
        draft.log(events.NoDamageTaken())
        draft.log(events.RuleApplied(ward))
        play(draft, as_suffered(moment, "targeted"))
        return False
    with draft.dice.for_attack(number):
        if not attack.bare and is_foiled(draft, as_suffered(moment, "targeted")):
            play(draft, moment)
            return False
        if attack.given:
            attack = replace(attack, given=with_corrected_totals(draft, attack.given))
        attack, roll = attack_as_made(draft.fight, attack, attacker, target)
        if by is not None and not attack.bare:
            note_attack(draft, by, who, melee=attack.melee and "remote" not in attack.flags)
        on_decoy = meets_decoy(draft, roll, has_hit=False)
        roll = against_decoy(draft, roll) if on_decoy else roll
        result, hits = _roll_to_hit(
            draft, roll, attack, attacker, target, called, amendment.hits if amendment else None
        )
        if roll.defender is not target:
            draft.change(who, armor_state=roll.defender.armor_state)
        lost = Losses()
        if hits and (on_decoy or meets_decoy(draft, roll, has_hit=True)):
            destroy_decoy(draft, roll)
            hits = False
        elif hits:
            lost = _hit(draft, attack, roll, result, attacker, target, None if rolled is None else Roll(rolled))
        else:
            draft.log(events.AttackMissed())
            if roll.marks_on_miss(result.face, result.total) and target.state != "dead":
                mark_armor(draft, who, crit=False, missed=True)
        if not attack.bare:
            moment = replace(moment, amount=lost.total, by_type=lost.by_type, face=result.face)
            _play_rules(draft, roll, moment, hits=hits, face=result.face, remote="remote" in attack.flags)
    return hits


def _roll_to_hit(
    draft: FightDraft,
    roll: AttackRoll,
    attack: Attack,
    attacker: Combatant,
    target: Combatant,
    called: Roll | None,
    verdict: bool | None,
) -> tuple[D20Result, bool]:
    """Roll the d20 and return it, with whether it hits. `verdict` is the GM's word on that, if there is one."""
    defense = defense_text(roll.defense, draft.rules)
    if roll.foiled_by and verdict is None:
        draft.log(events.RuleApplied(roll.reasons or roll.foiled_by))
        return D20Result(None), False
    if roll.needs_no_roll and verdict is None:
        draft.log(events.RuleApplied("helpless: no roll is needed" if target.effects else roll.reasons))
        return D20Result(None), True
    unknown_bonus = attack.bonus is None
    request = RollRequest(
        "attack",
        attacker,
        f"{attacker.name}'s attack roll{advantage_words(roll)}, against {roll.defense_name} {defense}",
        None if unknown_bonus and not called else d20(roll.advantage),
        verdicts=("Hit", "Miss"),
        refusal=f"{attacker.name} has no attack. Give a weapon (with mace), a bonus (+4) or the total that was rolled.",
        damage_roll=None
        if unknown_bonus or roll.bonus.groups
        else DamageRoll(d20(roll.advantage).plus(roll.bonus), ""),
        crit_range=roll.crit_range,
        modifiers=roll.modifiers,
    )
    result = roll_d20(draft.dice, request, roll.bonus, called)
    if result.roll:
        draft.log(events.AttackRolled(result.roll, roll.defense_name, defense))
    if result.roll and roll.reasons:
        draft.log(events.RuleApplied(roll.reasons))
    if verdict is not None:
        return result, verdict
    if result.passed is not None or result.total is None:
        return result, bool(result.passed)
    if "crit" in attack.flags and result.face is None:
        return result, True
    unsettled = unknown_bonus and result.face is not None
    if roll.defense.lacks and not unsettled:
        least, most = defense_bounds(roll.defense, target, draft.rules, touch="touch" in roll.hit.flags)
        unsettled = least <= result.total < most
    if unsettled and result.face != 1 and not roll.in_crit_range(result.face):
        prompt = f"Does {result.total} hit? The {roll.defense_name} of {defense.rstrip('?')} is only an estimate."
        question = RollRequest(f"verdict on {result.total}", None, prompt, None, (), ("Hit", "Miss"), about=target.id)
        if (verdict := draft.dice.roll(question).passed) is not None:
            return result, verdict
    return result, roll.hits(result.face, result.total)


def _hit(
    draft: FightDraft,
    attack: Attack,
    roll: AttackRoll,
    result: D20Result,
    attacker: Combatant,
    target: Combatant,
    called: Roll | None,
) -> Losses:
    """Deal a hit's damage, queue its riders, and return what it cost. `called` is what the table's dice showed."""
    who, by, rules, losses = target.id, attacker.id or None, draft.rules, Losses()
    damage = roll.damage_for(result.face, result.total)
    if damage.crit or not attack.bare:
        draft.log(events.AttackHit(damage.crit))
    if named_rules := roll.hit_modifiers.reasons():
        draft.log(events.RuleApplied(named_rules))
    if damage.crit:
        draft.count(by, crits=1)
    if _has_total_of_known_dice(attack):
        by_dice = attack_roll_for(replace(attack, given=""), attacker, target, rules, draft.round)
        damage, called = _checked_total(draft, damage, by_dice, result)
    if not damage.parts and not attack.harmless:
        damage = _with_called_damage(draft, damage, attacker)
    if damage.parts:
        typed_dice = attack.bare or any(part.dice.groups for part in parse_damage(attack.given))
        is_spell = attack.bare and attack.level is not None  # it has no roll to hit, but the dice are its caster's
        rolled = roll_damage(draft, damage, None if typed_dice and not is_spell else attacker, called)
        losses = apply_damage(draft, damage, rolled, who, by, target)
    elif not attack.riders:
        draft.log(events.NoDamageListed())
    if by is not None:
        pay_for_ticked(draft, by, attack)
    if draft[who].state == "dead" or not damage.attack:
        return losses
    if by is not None and attack.with_weapon and system_of(rules).exposes(rules) and by not in draft[who].exposed_by:
        draft.change(who, exposed_by=(*draft[who].exposed_by, by))
    ask_about_riders(draft, by, who, attack.name, (r for r in attack.riders if damage.crit or not r.crit_only))
    for extra in attack.extras:
        if extra.save or extra.conditions:  # its damage was a part of the hit
            ask_about_riders(draft, by, who, extra.label, (replace(extra, damage=""),))
    return losses


def _play_rules(
    draft: FightDraft, roll: AttackRoll, attack: Moment, *, hits: bool, face: int | None, remote: bool
) -> None:
    """Pay for the rules that bore on an attack, and play those that follow it.

    What answers a melee hit does not reach the maker of a `remote` one.
    """
    target = attack.other
    dropped = bool(target and target.up and target.id in draft.combatants and not draft[target.id].up)
    facts = {"crit": hits and roll.crits(face), "fumble": not hits and face == 1, "dropped": dropped}
    facts["on-bloodied"] = bool(target and is_bloodied(target, draft.rules))
    attack = replace(attack, means=roll.means | {word for word, is_so in facts.items() if is_so})
    pay_for(draft, roll.modifiers + roll.hit_modifiers if hits else roll.modifiers)
    play(draft, attack)
    play(draft, as_suffered(attack, "attacked"))
    play(draft, replace(attack, when="hit" if hits else "miss"))
    if hits and target and target.state != "dead" and target.id != attack.who.id:
        play(draft, as_suffered(replace(attack, means=attack.means - {"melee"}) if remote else attack, "struck"))
        if target.up and target.id in draft.combatants and not draft[target.id].up:
            play(draft, replace(attack, when="drops"))


def _has_total_of_known_dice(attack: Attack) -> bool:
    given, known = parse_damage(attack.given), parse_damage(attack.known)
    return bool(given and known and not attack.bare) and not any(part.dice.groups for part in given)


def _checked_total(
    draft: FightDraft, damage: Damage, by_dice: AttackRoll, result: D20Result
) -> tuple[Damage, Roll | None]:
    """Compare a typed total with the attack's own dice, and return the damage that the table means by it.

    If the number was what the dice showed, that roll is returned too.
    """
    typed, own = damage.parts[0], by_dice.damage_for(result.face, result.total)
    called_as = by_dice.hit if typed.rolled_from else own
    rolls = damage_rolls_of(called_as, draft.rules)
    if typed.type != rolls[0].type or not rolls[0].dice.groups:
        return damage, None
    request = damage_request(called_as, 0, rolls[0], None, draft.rules)
    meant = draft.dice.confirmed(request, Roll(total=typed.dice.modifier - request.added_to_total))
    if meant.total is None:
        return own, meant
    total = meant.total + request.added_to_total
    if len(rolls) == 1:
        note_if_above_maximum(draft, total, rolls[0])
    return replace(damage, parts=with_first_dice(damage.parts, Dice((), total))), None


def _with_called_damage(draft: FightDraft, damage: Damage, attacker: Combatant) -> Damage:
    """Ask the table for the damage of an attack that has none on record."""
    refusal = f"{attacker.name}'s damage is not known. Add it, as in “for 7 slashing”."
    prompt, note = "Damage: the total that was rolled", system_of(draft.rules).total_note(draft.rules)
    roll = draft.dice.roll(RollRequest("damage", attacker, prompt, None, ("total",), refusal=refusal, note=note))
    total = max(0, roll.total or 0)
    if "spell" not in roll.flags:
        total += damage.added_to_total
    return replace(damage, parts=(DamagePart(Dice((), total), roll.type),), flags=damage.flags | roll.flags)
