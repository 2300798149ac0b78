"""Removing combatants from the fight, with the turns and effects that depend on them."""

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.combat.apply_damage import settle_pending_damage
from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.concentration import end_concentration
from flatfoot.fight.effects.revealing import decide_old_effects
from flatfoot.fight.extra_turns import extra_turn_counts
from flatfoot.fight.turns.next_turn import begin_next_turn
from flatfoot.fight.turns.previous_turn import recording_turn_history
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.effect import Effect, Ending


class Remove(Command, frozen=True):
    who: tuple[int, ...]

    def apply(self, draft: FightDraft) -> str:
        names = draft.names(self.who)
        draft.log(events.Left(self.who))
        turn = draft.fight.turn
        if turn in self.who:
            settle_pending_damage(draft)
        teammates = [c.id for c in draft.order() if draft.fight.acting(c) and c.id not in self.who]
        draft.set(earned=draft.fight.earned + sum(xp_for(draft[who]) for who in self.who))
        remove(draft, self.who)
        if turn in self.who and teammates:
            draft.set(turn=teammates[0])
        elif turn in self.who:
            with recording_turn_history(draft):
                begin_next_turn(draft)
        return f"removing {names}"


def xp_for(who: Combatant) -> int:
    defeated = not who.up or who.away in ("fled", "surrendered")
    return (who.creature.xp or 0) if defeated and not who.in_party else 0


def remove(draft: FightDraft, ids: tuple[int, ...]) -> None:
    """An effect whose anchor leaves ends when that place in the order comes up."""
    gone = set(ids)
    for who in ids:
        end_concentration(draft, who)
    heirs: dict[int | None, int | None] = {}  # who comes next after each that leaves; None after the last
    heir = None
    leaving = {who: draft[who] for who in ids}
    if any(draft[who].concealed or draft[who].alias for who in ids):
        decide_old_effects(draft)
    for other in reversed(draft.order()):
        if other.id in gone:
            heirs[other.id] = heir
            del draft.combatants[other.id]
        else:
            heir = other.id

    def inherited(effect: Effect) -> Effect:
        ends = effect.ends
        if not ends or ends.anchor not in heirs:
            return effect
        heir = heirs[ends.anchor]
        if ends.anchor and (counts := extra_turn_counts(leaving[ends.anchor])[: ends.extra_turn]):
            heir = next((who.id for who in draft.order() if (who.initiative or 0) < counts[-1]), None)
        moved = Ending(ends.round + 1) if heir is None else Ending(ends.round, heir)
        return replace(effect, ends=moved)

    for other in [c for c in draft.combatants.values() if c.effects or c.exposed_by]:
        effects = tuple(map(inherited, other.effects))
        exposed_by = tuple(filter(None, (heirs.get(by, by) for by in other.exposed_by)))
        if (effects, exposed_by) != (other.effects, other.exposed_by):
            draft.change(other.id, effects=effects, exposed_by=exposed_by)
