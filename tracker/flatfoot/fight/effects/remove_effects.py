"""Taking effects off a combatant."""

from collections.abc import Callable

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.draft import FightDraft
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.effect import Effect
from flatfoot.rules.hit_points import hp, max_hp


def lose_effects(draft: FightDraft, who: int, ends: Callable[[Effect], bool], *, quietly: bool = False) -> bool:
    bearer = draft[who]
    ended = [effect for effect in bearer.effects if ends(effect)]
    if not ended:
        return False
    set_effects(draft, who, tuple(effect for effect in bearer.effects if effect not in ended))
    if not quietly:
        for title in dict.fromkeys(effect.title for effect in ended):
            draft.log(events.EffectEnded(who, title))
    return True


def set_effects(draft: FightDraft, who: int, effects: tuple[Effect, ...], *, gained: bool = False) -> Combatant:
    """Replace a combatant's effects. A gain that raises its maximum adds hit points; other changes only cap them."""
    old = draft[who]
    new = replace(old, effects=effects)
    before, after = max_hp(old, draft.rules), max_hp(new, draft.rules)
    left = hp(old, draft.rules)
    if before and after and left and before != after and not (gained and after > before):
        new = replace(new, lost=max(0, after - left))
    return draft.put(new)
