"""Taking combatants out of the order, and handing on the effects that their turns timed."""

from msgspec.structs import replace

from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.concentration import end_concentration
from flatfoot.fight.effects.revealing import decide_old_effects
from flatfoot.fight.extra_turns import extra_turn_counts
from flatfoot.rules.effect import Effect, Ending


def take_out(draft: FightDraft, ids: tuple[int, ...]) -> None:
    """Take them out of the fight. An effect whose anchor leaves ends when that place in the order comes up."""
    gone = set(ids)
    for who in ids:
        end_concentration(draft, who)
    successors: dict[int | None, int | None] = {}  # who comes next after each that leaves; None after the last
    successor = None
    leaving = {who: draft[who] for who in ids}
    if any(draft[who].concealed or draft[who].alias for who in ids):
        decide_old_effects(draft)
    for other in reversed(draft.order()):
        if other.id in gone:
            successors[other.id] = successor
            del draft.combatants[other.id]
        else:
            successor = other.id

    def reanchored(effect: Effect) -> Effect:
        ends = effect.ends
        if not ends or ends.anchor not in successors:
            return effect
        successor = successors[ends.anchor]
        if ends.anchor and (counts := extra_turn_counts(leaving[ends.anchor])[: ends.extra_turn]):
            successor = next((who.id for who in draft.order() if (who.initiative or 0) < counts[-1]), None)
        moved = Ending(ends.round + 1) if successor is None else Ending(ends.round, successor)
        return replace(effect, ends=moved)

    for other in [c for c in draft.combatants.values() if c.effects or c.exposed_by]:
        effects = tuple(map(reanchored, other.effects))
        exposed_by = tuple(filter(None, (successors.get(by, by) for by in other.exposed_by)))
        if (effects, exposed_by) != (other.effects, other.exposed_by):
            draft.change(other.id, effects=effects, exposed_by=exposed_by)
