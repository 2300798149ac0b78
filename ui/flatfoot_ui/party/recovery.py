"""The rests and repairs that the Party tab offers, and their keys."""

from flatfoot.rules.armor.wear import wear_of
from flatfoot_ui.shell.window_context import WindowContext

# The keys of the Party tab. The fight's grid has other uses for these, and the armor panel for S.
LETTERS = {"O": "short-rest", "L": "long-rest", "R": "repair", "H": "hit-die"}


def has_short_rests(window: WindowContext) -> bool:
    return window.session.rules.game.has_short_rests


def has_dungeon_turns(window: WindowContext) -> bool:
    return window.session.rules.game.has_dungeon_turns


def shows_wear(window: WindowContext) -> bool:
    """Return whether armor wears under these rules, or someone's is worn all the same."""
    fight = window.session.fight
    return fight.rules.wear or any(who.marks or who.steps for who in fight.combatants.values())


def to_repair(window: WindowContext) -> dict[int, float]:
    """Return the repair price of each selected combatant whose armor is worn. The dead are left out."""
    fight = window.session.fight
    picked = (fight.combatants[who] for who in window.selected())
    wears = {who.id: wear_of(who, fight.rules) for who in picked if who.state != "dead"}
    return {who: wear.repair_price for who, wear in wears.items() if wear.marks or wear.steps}
