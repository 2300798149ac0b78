"""The moments at which an effect guards its bearer, and the one at which it has ended."""

from flatfoot.fight import events
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.features.interpreter import play, play_candidate
from flatfoot.rules.features.outcomes import Forbid
from flatfoot.rules.held_rules import HeldRule, lasting_modifiers
from flatfoot.rules.moments.modifiers import modifiers_at
from flatfoot.rules.moments.moment import Candidate, Moment


def is_warded(draft: FightDraft, who: int, against: tuple[str, ...], by: int | None, *, magic: bool) -> bool:
    """Return whether a rule keeps these conditions, or "death", off a combatant. If one does, it is played."""
    means = frozenset(["magic"] if magic else [])
    moment = Moment("afflicted", draft[who], draft.combatants.get(by or 0), means, conditions=against)
    if ward := modifiers_at(draft.fight, moment).verdict("unaffected"):
        draft.log(events.ImmuneToEffect(who, " and ".join(against).capitalize()))
        draft.log(events.RuleApplied(ward))
        play(draft, moment)
    return bool(ward)


def is_foiled(draft: FightDraft, targeted: Moment) -> bool:
    """Play what follows from being taken as a target, and return whether the attack or spell is then lost."""
    logged = len(draft.events)
    play(draft, targeted)
    return any(isinstance(event, events.Foiled) for event in draft.events[logged:])


def note_if_harm_forbidden(draft: FightDraft, by: int, target: int) -> None:
    """Log an attack or a harmful entry that one of its user's effects forbids, because the target gave that effect."""
    given = {name for e in draft[by].effects if e.source == target != by for name in (e.label, *e.includes)}
    for held, forbid in lasting_modifiers(draft[by], Forbid, draft.rules) if given else ():
        event = events.DoneThoughForbidden(by, held.name, "harm to its source")
        if forbid.what == "harm-to-source" and held.effect and held.effect.label in given and event not in draft.events:
            draft.log(event)


def play_endings(draft: FightDraft) -> bool:
    """Play the `ended` rules of the effects that the step has taken off the living. Return whether any followed."""
    followed = False
    for was in [who for who in draft.before.combatants.values() if who.effects]:
        for effect in (effect for effect in was.effects if any(rule.when == "ended" for rule in effect.rules)):
            now = draft.combatants.get(was.id)
            if not now or (now.state == "dead" and not effect.stands):
                continue
            if any(other.label == effect.label for other in now.effects):
                continue
            means = frozenset(["expired"] if (was.id, effect.label) in draft.expired else [])
            if effect.grant and any(action.name == effect.grant.name for _, action in draft.used):
                means |= {"entry"}
            for rule in (rule for rule in effect.rules if rule.when == "ended"):
                source = draft.combatants.get(effect.source or 0)
                ended = Moment("ended", now, source, means, effect.cause or effect.label)
                followed |= play_candidate(draft, Candidate(HeldRule(effect.title, rule), now, source), ended)
    return followed
