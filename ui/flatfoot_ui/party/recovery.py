"""The rests and repairs that the Party tab offers, and their keys."""

from flatfoot.rules.armor.wear import wear_of
from flatfoot_ui.shell.window_context import WindowContext

# The keys of the Party tab. The fight's grid has other uses for these, and the armor panel for S.
LETTERS = {"O": "short-rest", "L": "long-rest", "R": "repair", "H": "hit-die"}


def has_short_rests(window: WindowContext) -> bool:
    return window.session.rules.game.has_short_rests


def to_repair(window: WindowContext) -> dict[int, float]:
    """The selected whose armor is worn, with its price. The dead are left out, as their rows show neither."""
    fight = window.session.fight
    picked = (fight.combatants[who] for who in window.selected())
    wears = {who.id: wear_of(who, fight.rules) for who in picked if who.state != "dead"}
    return {who: wear.repair_price for who, wear in wears.items() if wear.marks or wear.steps}
