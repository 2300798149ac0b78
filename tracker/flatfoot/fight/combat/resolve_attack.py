"""One attack from its d20 to its last consequence, remembered so that it can be amended."""

from collections.abc import Iterable

from msgspec.structs import replace

from flatfoot.fight.combat.apply_damage import apply_damage, damage_request, note_if_above, roll_damage
from flatfoot.fight.combat.armor_wear import mark_armor
from flatfoot.fight.combat.riders import ask_about_riders
from flatfoot.fight.d20_rolls import ADVANTAGE_WORDS, D20Result, roll_d20
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.remove_effects import lose_effects
from flatfoot.fight.rolls import DiceSource, Kept, KeptDice, Roll, RollRequest, confirmed
from flatfoot.fight.state import Change, Fight, LastHit, Moment, Question
from flatfoot.rules.armor.defenses import defense_bounds, defense_text
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.attack import Attack
from flatfoot.rules.combat.attack_roll import AttackRoll, attack_roll_for, d20
from flatfoot.rules.combat.damage_resolution import damage_rolls_of
from flatfoot.rules.combatant import NOBODY, Combatant
from flatfoot.rules.damage import DamagePart, parse_damage, with_first_dice
from flatfoot.rules.damage_roll import Damage, DamageRoll
from flatfoot.rules.dice import Dice
from flatfoot.rules.ruleset import RuleSet

NO_ONE = Combatant(0)


def resolve_attack(
    draft: FightDraft,
    by: int | None,
    who: int,
    swing: Attack,
    called: Roll | None = None,
    kept: Iterable[Kept] = (),
    moment: Moment | None = None,
) -> LastHit | None:
    """Returns it if it hits. `moment` is that of an attack that is being amended."""
    if moment is None:
        moment = moment_of(draft, by, who)
        if by is not None and not swing.bare:
            lose_effects(draft, by, lambda effect: effect.label == "hidden", quietly=True)
    before = draft.fight
    since = len(draft.replaced)
    dice = KeptDice(draft.dice, kept)
    attacker, target = as_they_were(draft, moment)
    shot = attack_roll_for(swing, attacker, target, draft.rules, moment.round)
    if names_attacker(by, who, swing):
        draft.say("attack", by=attacker.name, who=target.name)
        if swing.name:
            draft.add("note", text=swing.name)
    else:
        draft.say("name", who=target.name)
    rolled, hit = _roll_to_hit(draft, dice, shot, swing, attacker, target, called)
    if shot.defender is not target and draft[who].ticked == target.ticked:  # or its turn has refilled them since
        draft.change(who, points_spent=shot.defender.points_spent)

    blow = shot.blow(rolled.face, rolled.total)
    if hit:
        if blow.crit or not swing.bare:
            draft.add("crit" if blow.crit else "hit")
        if _has_total_of_known_dice(swing):
            by_dice = attack_roll_for(replace(swing, given=""), attacker, target, draft.rules, moment.round)
            blow = _checked_total(draft, dice, blow, by_dice, rolled)
        _hit(draft, dice, blow, swing, by, attacker, target)
    else:
        draft.add("miss")
        if shot.marks_on_miss(rolled.face, rolled.total) and target.state != "dead":
            mark_armor(draft, who, crit=False, missed=True)
    last = LastHit(
        by,
        who,
        swing,
        Roll(rolled.face, rolled.total, rolled.passed),
        crit=hit and blow.crit,
        dice=(*dice.made, *(() if hit else dice.unused)),
        changes=changes(draft, since),
        questions=asked(before, draft.fight),
        morale_causes=before.morale_causes,
        withdrawn=asked(draft.fight, before),
        missed=not hit,
        moment=moment,
    )
    draft.set(last_hit=last)
    return last if hit else None


def names_attacker(by: int | None, who: int, swing: Attack) -> bool:
    """The log names the attacker."""
    return by is not None and (not swing.bare or (swing.signed and by != who))


def moment_of(draft: FightDraft, by: int | None, who: int) -> Moment:
    attacker = NO_ONE if by is None else replace(draft[by], creature=NOBODY)
    return Moment(draft.round, draft.fight.turn, attacker, replace(draft[who], creature=NOBODY))


def as_they_were(draft: FightDraft, moment: Moment) -> tuple[Combatant, Combatant]:
    """The attacker and the target, with the names and stat blocks that they have now."""

    def then(was: Combatant) -> Combatant:
        now = draft.combatants.get(was.id, NO_ONE)
        return replace(was, creature=now.creature, number=now.number, letter=now.letter, nickname=now.nickname)

    return then(moment.attacker), then(moment.target)


def changes(draft: FightDraft, since: int) -> tuple[Change, ...]:
    """Who has changed since `draft.replaced` was that long."""
    first = {old.id: old for old in reversed(draft.replaced[since:])}
    return tuple(Change(replace(old, creature=NOBODY), replace(draft[n], creature=NOBODY)) for n, old in first.items())


def asked(before: Fight, after: Fight) -> tuple[Question, ...]:
    """By identity, because two hits can ask the same question."""
    if after.questions is before.questions:
        return ()
    earlier = set(map(id, before.questions))
    return tuple(question for question in after.questions if id(question) not in earlier)


def _roll_to_hit(
    draft: FightDraft,
    dice: DiceSource,
    shot: AttackRoll,
    swing: Attack,
    attacker: Combatant,
    target: Combatant,
    called: Roll | None,
) -> tuple[D20Result, bool]:
    defense = defense_text(shot.defense, draft.rules)
    unknown = swing.bonus is None
    ask = RollRequest(
        "attack",
        attacker,
        f"{attacker.name}'s attack roll{ADVANTAGE_WORDS[shot.advantage]}, against {shot.defense_name} {defense}",
        None if unknown and not called else d20(shot.advantage),
        verdicts=("Hit", "Miss"),
        refusal=f"{attacker.name} has no attack. Give a weapon (with mace), a bonus (+4) or the total that was rolled.",
        damage_roll=None if unknown or shot.bonus.groups else DamageRoll(d20(shot.advantage).plus(shot.bonus), ""),
    )
    rolled = roll_d20(dice, ask, shot.bonus, called)
    if rolled.total is not None:
        text = f"natural {rolled.face}" if rolled.face in (1, 20) else rolled.text
        draft.add("against", roll=text, name=shot.defense_name, defense=defense)
    if rolled.passed is not None or rolled.total is None:
        return rolled, bool(rolled.passed)
    if "crit" in swing.flags and rolled.face is None:
        return rolled, True
    unsettled = unknown and rolled.face is not None
    if shot.defense.lacks and not unsettled:
        least, most = defense_bounds(shot.defense, target, draft.rules, touch="touch" in shot.hit.flags)
        unsettled = least <= rolled.total < most
    if unsettled and rolled.face not in (1, 20):
        prompt = f"Does {rolled.total} hit? The {shot.defense_name} of {defense.rstrip('?')} is only an estimate."
        verdict = dice.roll(RollRequest("verdict", None, prompt, None, (), ("Hit", "Miss"))).passed
        if verdict is not None:
            return rolled, verdict
    return rolled, shot.hits(rolled.face, rolled.total)


def _has_total_of_known_dice(swing: Attack) -> bool:
    given, known = parse_damage(swing.given), parse_damage(swing.known)
    return bool(given and known and not swing.bare) and not any(part.dice.groups for part in given)


def _checked_total(draft: FightDraft, dice: KeptDice, blow: Damage, by_dice: AttackRoll, rolled: D20Result) -> Damage:
    """Compare a typed total with the attack's own dice, and return the blow that the table means by it."""
    typed, own = blow.parts[0], by_dice.blow(rolled.face, rolled.total)
    called_as = by_dice.hit if typed.rolled_from else own
    damage_rolls = damage_rolls_of(called_as, draft.rules)
    if typed.type != damage_rolls[0].type or not damage_rolls[0].dice.groups:
        return blow
    ask = damage_request(called_as, 0, damage_rolls[0], None, draft.rules)
    roll = confirmed(dice, ask, Roll(total=typed.dice.modifier - ask.completes))
    if roll.total is None:
        dice.keep(Kept("damage", roll, str(Dice(damage_rolls[0].dice.groups))))
        return own
    total = roll.total + ask.completes
    if len(damage_rolls) == 1:
        note_if_above(draft, total, damage_rolls[0])
    return replace(blow, parts=with_first_dice(blow.parts, Dice((), total)))


def _with_called_damage(dice: DiceSource, blow: Damage, attacker: Combatant, rules: RuleSet) -> Damage:
    refusal = f"{attacker.name}'s damage is not known. Add it, as in “for 7 slashing”."
    prompt, note = "Damage: the total that was rolled", system_of(rules).total_note(rules)
    roll = dice.roll(RollRequest("damage", attacker, prompt, None, ("total",), refusal=refusal, note=note))
    total = max(0, roll.total or 0)
    if "spell" not in roll.flags:
        total += blow.completes
    return replace(blow, parts=(DamagePart(Dice((), total), roll.type),), flags=blow.flags | roll.flags)


def _hit(
    draft: FightDraft,
    dice: DiceSource,
    blow: Damage,
    swing: Attack,
    by: int | None,
    attacker: Combatant,
    target: Combatant,
) -> None:
    who, rules, losses = target.id, draft.rules, {}
    if blow.crit:
        draft.count(by, crits=1)
    if not blow.parts and not swing.harmless:
        blow = _with_called_damage(dice, blow, attacker, rules)
    if blow.parts:
        typed_dice = swing.bare or any(part.dice.groups for part in parse_damage(swing.given))
        thrown = roll_damage(draft, dice, blow, None if typed_dice else attacker)
        losses = apply_damage(draft, dice, blow, thrown, who, by, target)
    elif not swing.riders:
        draft.add("note", text="its entry lists no damage")
    if draft[who].state == "dead" or not blow.attack:
        return
    if by is not None and swing.with_weapon and system_of(rules).exposes(rules) and by not in draft[who].exposed_by:
        draft.change(who, exposed_by=(*draft[who].exposed_by, by))
    ask_about_riders(draft, by, who, swing.name, (r for r in swing.riders if blow.crit or not r.crit_only), losses)
