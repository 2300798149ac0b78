"""One attack from its d20 to its last consequence, remembered so that it can be amended."""

from collections.abc import Iterable

from msgspec.structs import replace

from flatfoot.fight.armor import full_blow
from flatfoot.fight.d20 import LEANS, Rolled, roll_d20
from flatfoot.fight.effects import lose_effects
from flatfoot.fight.landing import damage_ask, land, note_if_above, throw_damage
from flatfoot.fight.riders import offer
from flatfoot.fight.rolls import Ask, DiceSource, Kept, KeptDice, Roll, confirmed
from flatfoot.fight.scene import Scene
from flatfoot.fight.state import Change, Fight, LastHit, Moment, Question
from flatfoot.rules.aim import Aim, aim, d20
from flatfoot.rules.blow import Blow, Throw
from flatfoot.rules.combatant import NOBODY, Combatant
from flatfoot.rules.damage import Part, parse_damage, with_first_dice
from flatfoot.rules.defense import defense_bounds, defense_text
from flatfoot.rules.dice import Dice
from flatfoot.rules.impact import throws_of
from flatfoot.rules.ruleset import RuleSet
from flatfoot.rules.swing import Swing
from flatfoot.rules.systems.roster import system_of

NO_ONE = Combatant(0)


def strike(
    scene: Scene,
    by: int | None,
    who: int,
    swing: Swing,
    called: Roll | None = None,
    kept: Iterable[Kept] = (),
    moment: Moment | None = None,
) -> LastHit | None:
    """Returns it if it hits. `moment` is that of an attack that is being amended."""
    if moment is None:
        moment = moment_of(scene, by, who)
        if by is not None and not swing.bare:
            lose_effects(scene, by, lambda effect: effect.label == "hidden", quietly=True)
    before = scene.fight
    since = len(scene.replaced)
    dice = KeptDice(scene.dice, kept)
    attacker, target = as_they_were(scene, moment)
    shot = aim(swing, attacker, target, scene.rules, moment.round)
    if is_signed(by, who, swing):
        scene.say("attack", by=attacker.name, who=target.name)
        if swing.name:
            scene.add("note", text=swing.name)
    else:
        scene.say("name", who=target.name)
    rolled, hit = _roll_to_hit(scene, dice, shot, swing, attacker, target, called)
    if shot.defender is not target and scene[who].ticked == target.ticked:  # or its turn has refilled them since
        scene.change(who, points_spent=shot.defender.points_spent)

    blow = shot.blow(rolled.face, rolled.total)
    if hit:
        if blow.crit or not swing.bare:
            scene.add("crit" if blow.crit else "hit")
        if _has_total_of_known_dice(swing):
            by_dice = aim(replace(swing, given=""), attacker, target, scene.rules, moment.round)
            blow = _checked_total(scene, dice, blow, by_dice, rolled)
        _hit(scene, dice, blow, swing, by, attacker, target)
    else:
        scene.add("miss")
        if shot.marks_on_miss(rolled.face, rolled.total) and target.state != "dead":
            full_blow(scene, who, crit=False, missed=True)
    last = LastHit(
        by,
        who,
        swing,
        Roll(rolled.face, rolled.total, rolled.passed),
        crit=hit and blow.crit,
        dice=(*dice.made, *(() if hit else dice.unused)),
        changes=changes(scene, since),
        questions=asked(before, scene.fight),
        shaken=before.shaken,
        withdrawn=asked(scene.fight, before),
        missed=not hit,
        moment=moment,
    )
    scene.set(last_hit=last)
    return last if hit else None


def is_signed(by: int | None, who: int, swing: Swing) -> bool:
    """The log names the attacker."""
    return by is not None and (not swing.bare or (swing.signed and by != who))


def moment_of(scene: Scene, by: int | None, who: int) -> Moment:
    attacker = NO_ONE if by is None else replace(scene[by], creature=NOBODY)
    return Moment(scene.round, scene.fight.turn, attacker, replace(scene[who], creature=NOBODY))


def as_they_were(scene: Scene, moment: Moment) -> tuple[Combatant, Combatant]:
    """The attacker and the target, with the names and stat blocks that they have now."""

    def then(was: Combatant) -> Combatant:
        now = scene.combatants.get(was.id, NO_ONE)
        return replace(was, creature=now.creature, number=now.number, letter=now.letter, nickname=now.nickname)

    return then(moment.attacker), then(moment.target)


def changes(scene: Scene, since: int) -> tuple[Change, ...]:
    """Who has changed since `scene.replaced` was that long."""
    first = {old.id: old for old in reversed(scene.replaced[since:])}
    return tuple(Change(replace(old, creature=NOBODY), replace(scene[n], creature=NOBODY)) for n, old in first.items())


def asked(before: Fight, after: Fight) -> tuple[Question, ...]:
    """By identity, because two hits can ask the same question."""
    if after.questions is before.questions:
        return ()
    earlier = set(map(id, before.questions))
    return tuple(question for question in after.questions if id(question) not in earlier)


def _roll_to_hit(
    scene: Scene, dice: DiceSource, shot: Aim, swing: Swing, attacker: Combatant, target: Combatant, called: Roll | None
) -> tuple[Rolled, bool]:
    defense = defense_text(shot.defense, scene.rules)
    unknown = swing.bonus is None
    ask = Ask(
        "attack",
        attacker,
        f"{attacker.name}'s attack roll{LEANS[shot.lean]}, against {shot.defense_name} {defense}",
        None if unknown and not called else d20(shot.lean),
        verdicts=("Hit", "Miss"),
        refusal=f"{attacker.name} has no attack. Give a weapon (with mace), a bonus (+4) or the total that was rolled.",
        throw=None if unknown or shot.bonus.groups else Throw(d20(shot.lean).plus(shot.bonus), ""),
    )
    rolled = roll_d20(dice, ask, shot.bonus, called)
    if rolled.total is not None:
        text = f"natural {rolled.face}" if rolled.face in (1, 20) else rolled.text
        scene.add("against", roll=text, name=shot.defense_name, defense=defense)
    if rolled.passed is not None or rolled.total is None:
        return rolled, bool(rolled.passed)
    if "crit" in swing.flags and rolled.face is None:
        return rolled, True
    unsettled = unknown and rolled.face is not None
    if shot.defense.lacks and not unsettled:
        least, most = defense_bounds(shot.defense, target, scene.rules, touch="touch" in shot.hit.flags)
        unsettled = least <= rolled.total < most
    if unsettled and rolled.face not in (1, 20):
        prompt = f"Does {rolled.total} hit? The {shot.defense_name} of {defense.rstrip('?')} is only an estimate."
        verdict = dice.roll(Ask("verdict", None, prompt, None, (), ("Hit", "Miss"))).passed
        if verdict is not None:
            return rolled, verdict
    return rolled, shot.hits(rolled.face, rolled.total)


def _has_total_of_known_dice(swing: Swing) -> bool:
    given, known = parse_damage(swing.given), parse_damage(swing.known)
    return bool(given and known and not swing.bare) and not any(part.dice.groups for part in given)


def _checked_total(scene: Scene, dice: KeptDice, blow: Blow, by_dice: Aim, rolled: Rolled) -> Blow:
    """Compare a typed total with the attack's own dice, and return the blow that the table means by it."""
    typed, own = blow.damage[0], by_dice.blow(rolled.face, rolled.total)
    called_as = by_dice.hit if typed.rolled_from else own
    throws = throws_of(called_as, scene.rules)
    if typed.type != throws[0].type or not throws[0].dice.groups:
        return blow
    ask = damage_ask(called_as, 0, throws[0], None, scene.rules)
    roll = confirmed(dice, ask, Roll(total=typed.dice.modifier - ask.completes))
    if roll.total is None:
        dice.keep(Kept("damage", roll, str(Dice(throws[0].dice.groups))))
        return own
    total = roll.total + ask.completes
    if len(throws) == 1:
        note_if_above(scene, total, throws[0])
    return replace(blow, damage=with_first_dice(blow.damage, Dice((), total)))


def _with_called_damage(dice: DiceSource, blow: Blow, attacker: Combatant, rules: RuleSet) -> Blow:
    refusal = f"{attacker.name}'s damage is not known. Add it, as in “for 7 slashing”."
    prompt, note = "Damage: the total that was rolled", system_of(rules).total_note(rules)
    roll = dice.roll(Ask("damage", attacker, prompt, None, ("total",), refusal=refusal, note=note))
    total = max(0, roll.total or 0)
    if "spell" not in roll.flags:
        total += blow.completes
    return replace(blow, damage=(Part(Dice((), total), roll.type),), flags=blow.flags | roll.flags)


def _hit(
    scene: Scene, dice: DiceSource, blow: Blow, swing: Swing, by: int | None, attacker: Combatant, target: Combatant
) -> None:
    who, rules, losses = target.id, scene.rules, {}
    if blow.crit:
        scene.count(by, crits=1)
    if not blow.damage and not swing.harmless:
        blow = _with_called_damage(dice, blow, attacker, rules)
    if blow.damage:
        typed_dice = swing.bare or any(part.dice.groups for part in parse_damage(swing.given))
        thrown = throw_damage(scene, dice, blow, None if typed_dice else attacker)
        losses = land(scene, dice, blow, thrown, who, by, target)
    elif not swing.riders:
        scene.add("note", text="its entry lists no damage")
    if scene[who].state == "dead" or not blow.attack:
        return
    if by is not None and swing.with_weapon and system_of(rules).exposes(rules) and by not in scene[who].exposed_by:
        scene.change(who, exposed_by=(*scene[who].exposed_by, by))
    offer(scene, by, who, swing.name, (r for r in swing.riders if blow.crit or not r.crit_only), losses)
