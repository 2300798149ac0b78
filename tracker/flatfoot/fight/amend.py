"""“Shield!”: the last attack lands differently, with the same dice and as things stood then."""

from typing import Literal, get_args

from msgspec.structs import replace

from flatfoot.fight.aftermath import KEPT_KINDS, changed_since, follow, taken_back
from flatfoot.fight.answered import Answered
from flatfoot.fight.combat.apply_damage import settle_pending_damage
from flatfoot.fight.combat.resolve_attack import as_they_were, moment_of, names_attacker, resolve_attack
from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.passed_over import make_up_turn
from flatfoot.fight.questions import Answer, Dismiss, still_applies
from flatfoot.fight.rolls import Kept
from flatfoot.fight.state import Fight, LastHit
from flatfoot.rules.attack import ORDINARY, Attack
from flatfoot.rules.combat.attack_roll import attack_roll_for
from flatfoot.rules.damage import DamagePart, damage_text, parse_damage
from flatfoot.rules.dice import Dice
from flatfoot.rules.refusal import Refusal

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

    def apply(self, draft: FightDraft) -> str:
        if why := why_not(draft.fight, self.how):
            raise Refusal(why)
        hit, restored = draft.fight.last_hit, taken_back(draft.fight)
        assert hit and restored is not None
        unamended = replace(draft.fight, combatants=dict(draft.combatants))
        for who in restored:
            draft.put(who)
        for question in hit.questions:
            draft.withdraw(question)
        draft.set(last_hit=None, questions=(*hit.withdrawn, *draft.fight.questions))
        if any(change.before.state != change.after.state for change in hit.changes):
            draft.set(morale_causes=hit.morale_causes)
        draft.say("amended", how=_WORDS[self.how])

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
            swing, kept = _as_ordinary_roll(draft, hit, swing)
        moment, turn = hit.moment, draft.fight.turn
        if moment and target != hit.target:
            moment = replace(moment_of(draft, hit.by, target), turn=moment.turn, attacker=moment.attacker)
        draft.set(turn=moment.turn if moment else turn)
        resolve_attack(draft, hit.by, target, swing, called, kept, moment)
        if draft.fight.turn != turn:  # damage that would wait for the end of that turn has nothing left to wait for
            before, since = draft.fight, len(draft.replaced)
            settle_pending_damage(draft)
            follow(draft, before, since)
            draft.set(turn=turn)
        if target == hit.target:
            _answer_again(draft, hit.answers)
        make_up_turn(draft, unamended)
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
    named = hit.by in everyone and names_attacker(hit.by, hit.target, hit.swing)
    return f"{everyone[hit.by].name} → {everyone[hit.target].name}" if hit.by and named else everyone[hit.target].name


def _answer_again(draft: FightDraft, answers: tuple[Answered, ...]) -> None:
    """An answer whose question has not come up this time stays in store, for a miss that is made a hit again."""
    spare = []
    for answer in answers:
        hit = draft.fight.last_hit
        waiting = [
            q for q in (hit.questions if hit else ()) if q in draft.fight.questions and still_applies(q, draft.fight)
        ]
        alike = [q for q in waiting if q.kind in KEPT_KINDS and (q.who, q.rider) == (answer.who, answer.rider)]
        question = next((q for q in alike if q.dc == answer.dc), alike[0] if alike else None)
        if not question:
            spare.append(answer)
        elif answer.dismissed:
            Dismiss(question).apply(draft)
        elif answer.settles(question.dc):
            Answer(question, answer.called, kept=answer.dice).apply(draft)
    if spare and (hit := draft.fight.last_hit):
        draft.set(last_hit=replace(hit, answers=(*hit.answers, *spare)))


def _as_ordinary_roll(draft: FightDraft, hit: LastHit, swing: Attack) -> tuple[Attack, tuple[Kept, ...]]:
    """Mark the totals that were typed for a plain hit as ordinary rolls, so that the crit formula applies to them."""
    swing = replace(swing, flags=swing.flags | {ORDINARY})
    totals = [kept.roll.total for kept in hit.dice if kept.purpose == "damage"]
    if swing.given or not swing.known or not totals or None in totals:
        return swing, hit.dice
    moment = hit.moment or moment_of(draft, hit.by, hit.target)
    parts = attack_roll_for(swing, *as_they_were(draft, moment), draft.rules, moment.round).hit.parts
    called = iter(totals)
    given = tuple(DamagePart(Dice((), next(called) or 0), part.type) if part.dice.groups else part for part in parts)
    # The totals include the ticked extras, so those become part of the attack's own dice.
    extras = tuple(rider for rider in swing.extras if rider.crit_only)
    added = [rider.damage for rider in swing.extras if not rider.crit_only]
    known = damage_text(sum(map(parse_damage, [swing.known, *added]), ()))
    swing = replace(swing, known=known, given=damage_text(given), extras=extras)
    return swing, tuple(kept for kept in hit.dice if kept.purpose != "damage")
