"""The effects that are on offer: the ready-made ones and the GM's own."""

from msgspec.structs import replace

from flatfoot.library.shelves import EFFECTS, Library
from flatfoot.rules.effect import ReadyMade, ready_made


def known_effects(library: Library) -> dict[str, ReadyMade]:
    """Return the ready-made effects and the GM's own, by case-folded label. An edited one keeps its usual duration."""
    made, own = ready_made(), library.all(EFFECTS)
    return made | {key: replace(made.get(key, ReadyMade(effect)), effect=effect) for key, effect in own.items()}
