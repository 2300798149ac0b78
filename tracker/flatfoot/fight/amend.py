"""“Shield!”: the last attack lands differently, with the same dice and as things stood then."""

from typing import Literal, get_args

from msgspec.structs import replace

from flatfoot.fight.aftermath import KEPT_KINDS, changed_since, follow, taken_back
from flatfoot.fight.answered import Answered
from flatfoot.fight.landing import settle
from flatfoot.fight.passed_over import make_up_turn
from flatfoot.fight.questions import Answer, Dismiss, stands
from flatfoot.fight.rolls import Kept
from flatfoot.fight.scene import Command, Scene
from flatfoot.fight.state import Fight, LastHit
from flatfoot.fight.strike import as_they_were, is_signed, moment_of, strike
from flatfoot.rules.aim import aim
from flatfoot.rules.damage import Part, damage_text, parse_damage
from flatfoot.rules.dice import Dice
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.swing import ORDINARY, Swing

How = Literal["hit", "halve", "miss", "crit", "full", "target"]
HOWS: tuple[How, ...] = get_args(How)
_FLAGS = {"halve": "halved", "crit": "crit", "full": "full"}
_WORDS = {
    "hit": "a hit",
    "halve": "halved",
    "miss": "a miss",
    "crit": "a crit",
    "full": "a full blow",
    "target": "another target",
}


class Amend(Command, frozen=True):
    how: How
    target: int | None = None

    def apply(self, scene: Scene) -> str:
        if why := why_not(scene.fight, self.how):
            raise Refusal(why)
        hit, restored = scene.fight.last_hit, taken_back(scene.fight)
        assert hit and restored is not None
        unamended = replace(scene.fight, combatants=dict(scene.combatants))
        for who in restored:
            scene.put(who)
        for question in hit.questions:
            scene.withdraw(question)
        scene.set(last_hit=None, questions=(*hit.withdrawn, *scene.fight.questions))
        if any(change.before.state != change.after.state for change in hit.changes):
            scene.set(shaken=hit.shaken)
        scene.say("amended", how=_WORDS[self.how])

        swing, kept = hit.swing, hit.dice
        target = hit.target if self.target is None else self.target
        called = replace(hit.roll, passed=self.how != "miss")
        if self.how == "target":
            called = replace(hit.roll, passed=not hit.missed if hit.roll.total is None else None)
            kept = tuple(k for k in kept if k.purpose != "verdict")
        elif self.how in _FLAGS:
            flags = swing.flags | {_FLAGS[self.how]}
            swing = replace(swing, flags=flags | {"crit"} if hit.crit else flags)
        if self.how == "crit":
            swing, kept = _as_ordinary_roll(scene, hit, swing)
        moment, turn = hit.moment, scene.fight.turn
        if moment and target != hit.target:
            moment = replace(moment_of(scene, hit.by, target), turn=moment.turn, attacker=moment.attacker)
        scene.set(turn=moment.turn if moment else turn)
        strike(scene, hit.by, target, swing, called, kept, moment)
        if scene.fight.turn != turn:  # damage that would wait for the end of that turn has nothing left to wait for
            before, since = scene.fight, len(scene.replaced)
            settle(scene)
            follow(scene, before, since)
            scene.set(turn=turn)
        if target == hit.target:
            _answer_again(scene, hit.answers)
        make_up_turn(scene, unamended)
        return "amending the last attack"


def offered(fight: Fight) -> list[How]:
    hit = fight.last_hit
    if not hit or taken_back(fight) is None:
        return []
    if hit.missed:
        return ["hit", "target"]
    return [how for how in HOWS if how != "hit" and not _hindrance(fight, hit, how)]


def why_not(fight: Fight, how: How) -> str:
    """Empty if the amendment is on offer."""
    hit, possible = fight.last_hit, offered(fight)
    if how in possible:
        return ""
    if not hit:
        return "There is no attack to amend, or too much has happened since. Undo goes further back."
    if not possible:
        changed = changed_since(fight)
        cause = f"{changed.name} has changed" if changed else "someone has left the fight"
        return f"There is no attack to amend: {cause} since the last one. Undo goes further back."
    if hit.missed:
        return "The last attack missed. It can be made a hit, or given another target."
    if how == "hit":
        return "The last attack hit already."
    if how == "halve":
        return "The last hit cannot be halved again."
    return f"The last hit cannot be made {_WORDS[how]}: {_hindrance(fight, hit, how)}."


def _hindrance(fight: Fight, hit: LastHit, how: How) -> str:
    """What keeps a hit from being made a crit or a full blow."""
    flags, rules, target = hit.swing.flags, fight.rules, fight.combatants[hit.target]
    causes = {
        "it had no attack roll": how in ("crit", "full") and flags & {"direct", "exact"},
        "it is one already": hit.crit if how == "crit" else how in _FLAGS and _FLAGS[how] in flags,
        "these rules have no crits": how == "crit" and rules.crit == "none",
        f"{target.name} is in adamantine": how == "crit" and target.creature.adamantine,
        "armor does not wear under these rules": how == "full" and not rules.wear,
        "a touch attack does not wear armor": how == "full" and "touch" in flags,
    }
    return next((cause for cause, holds in causes.items() if holds), "")


def caption(fight: Fight) -> str:
    """Names the attack that is on offer, as its line of the log begins."""
    hit, everyone = fight.last_hit, fight.combatants
    if not hit or hit.target not in everyone:
        return ""
    named = hit.by in everyone and is_signed(hit.by, hit.target, hit.swing)
    return f"{everyone[hit.by].name} → {everyone[hit.target].name}" if hit.by and named else everyone[hit.target].name


def _answer_again(scene: Scene, answers: tuple[Answered, ...]) -> None:
    """An answer whose question has not come up this time stays in store, for a miss that is made a hit again."""
    spare = []
    for answer in answers:
        hit = scene.fight.last_hit
        waiting = [q for q in (hit.questions if hit else ()) if q in scene.fight.questions and stands(q, scene.fight)]
        alike = [q for q in waiting if q.kind in KEPT_KINDS and (q.who, q.rider) == (answer.who, answer.rider)]
        question = next((q for q in alike if q.dc == answer.dc), alike[0] if alike else None)
        if not question:
            spare.append(answer)
        elif answer.dismissed:
            Dismiss(question).apply(scene)
        elif answer.settles(question.dc):
            Answer(question, answer.called, kept=answer.dice).apply(scene)
    if spare and (hit := scene.fight.last_hit):
        scene.set(last_hit=replace(hit, answers=(*hit.answers, *spare)))


def _as_ordinary_roll(scene: Scene, hit: LastHit, swing: Swing) -> tuple[Swing, tuple[Kept, ...]]:
    """Mark the totals that were typed for a plain hit as ordinary rolls, so that the crit formula applies to them."""
    swing = replace(swing, flags=swing.flags | {ORDINARY})
    totals = [kept.roll.total for kept in hit.dice if kept.purpose == "damage"]
    if swing.given or not swing.known or not totals or None in totals:
        return swing, hit.dice
    moment = hit.moment or moment_of(scene, hit.by, hit.target)
    parts = aim(swing, *as_they_were(scene, moment), scene.rules, moment.round).hit.damage
    called = iter(totals)
    given = tuple(Part(Dice((), next(called) or 0), part.type) if part.dice.groups else part for part in parts)
    # The totals include the ticked extras, so those become part of the attack's own dice.
    extras = tuple(rider for rider in swing.extras if rider.crit_only)
    added = [rider.damage for rider in swing.extras if not rider.crit_only]
    known = damage_text(sum(map(parse_damage, [swing.known, *added]), ()))
    swing = replace(swing, known=known, given=damage_text(given), extras=extras)
    return swing, tuple(kept for kept in hit.dice if kept.purpose != "damage")
