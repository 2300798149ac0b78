"""What the last hit has changed, with all that came of it, and how things stand without it."""

from msgspec.structs import replace

from flatfoot.fight.answered import Answered
from flatfoot.fight.combat.resolve_attack import asked, changes
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.state import Change, Fight, Question
from flatfoot.rules.combatant import Combatant

KEPT_KINDS = ("rider", "concentration")  # of the questions whose answers outlast an amendment


def taken_back(fight: Fight) -> list[Combatant] | None:
    """Those whom the last hit changed, without it. None if what it changed has changed again."""
    hit = fight.last_hit
    if not hit or any(who not in fight.combatants for who in (hit.target, hit.by or hit.target)):
        return None
    restored = []
    for change in hit.changes:
        now = fight.combatants.get(change.before.id)
        if now is None or (who := _without(change, now)) is None:
            return None
        restored.append(who)
    return restored


def changed_since(fight: Fight) -> Combatant | None:
    """One whom the last hit changed, and who has changed again in the same way."""
    for change in fight.last_hit.changes if fight.last_hit else ():
        if (now := fight.combatants.get(change.before.id)) and _without(change, now) is None:
            return now
    return None


def follow(draft: FightDraft, before: Fight, since: int) -> None:
    """Counts what has happened since `before` as part of its last hit, such as the concentration that it broke."""
    if hit := before.last_hit:
        merged = {change.before.id: change for change in hit.changes}
        for change in changes(draft, since):
            first = merged.get(change.before.id)
            start = _without(first, change.before) if first else change.before
            merged[change.before.id] = Change(start or change.before, change.after)
        questions = hit.questions + asked(before, draft.fight)
        draft.set(last_hit=replace(hit, changes=tuple(merged.values()), questions=questions))


def keep_answer(draft: FightDraft, question: Question, answer: Answered) -> None:
    """Moves one of the last hit's questions to its answers."""
    if (hit := draft.fight.last_hit) and question in hit.questions and question.kind in KEPT_KINDS:
        waiting = list(hit.questions)
        waiting.remove(question)
        draft.set(last_hit=replace(hit, questions=tuple(waiting), answers=(*hit.answers, answer)))


def _without(change: Change, now: Combatant) -> Combatant | None:
    """The combatant as it is now, less this change. None if a field that it changed has changed again."""
    before, after = change.before, change.after
    fields = (name for name in Combatant.__struct_fields__ if name != "effects")
    earlier = {name: getattr(before, name) for name in fields if getattr(before, name) != getattr(after, name)}
    if now.ticked != after.ticked:  # its turn has refilled them
        earlier.pop("points_spent", None)
    if any(getattr(now, name) != getattr(after, name) for name in earlier):
        return None
    ended_since = [effect for effect in after.effects if effect not in now.effects]
    gained_since = [effect for effect in now.effects if effect not in after.effects + before.effects]
    kept = [effect for effect in before.effects if effect not in ended_since]
    return replace(now, **earlier, effects=(*kept, *gained_since))
