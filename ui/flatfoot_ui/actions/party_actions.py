"""Rests, hit dice and repairs."""

from typing import TYPE_CHECKING

from flatfoot.encounters.rests import Rest, SpendHitDie, hit_dice_left
from flatfoot.fight.combat.armor_wear import Repair
from flatfoot.rules.armor.wear import wear_of
from flatfoot.rules.combatant import Combatant
from flatfoot_ui.actions.action_spec import ActionSpec, has_selection
from flatfoot_ui.actions.fight_actions import doing, to_selected

if TYPE_CHECKING:
    from flatfoot_ui.app.main_window import Window

# The keys of the Party tab. The fight's grid has other uses for these, and the armor panel for S.
LETTERS = {"O": "short-rest", "L": "long-rest", "R": "repair", "H": "hit-die"}


def fifth(window: "Window") -> bool:
    return window.session.rules.game.has_short_rests


def wants_hit_die(who: Combatant) -> bool:
    return bool(who.in_party and who.lost and who.state != "dead" and not who.away and hit_dice_left(who) > 0)


def _anyone(window: "Window") -> bool:
    return bool(window.session.fight.combatants)


def to_repair(window: "Window") -> dict[int, float]:
    """The selected whose armor is worn, with its price. The dead are left out, as their rows show neither."""
    fight = window.session.fight
    picked = (fight.combatants[who] for who in window.selected())
    wears = {who.id: wear_of(who, fight.rules) for who in picked if who.state != "dead"}
    return {who: wear.repair_price for who, wear in wears.items() if wear.marks or wear.steps}


ACTIONS = (
    ActionSpec("short-rest", "Rest", "Short rest", doing(Rest(long=False)), (), _anyone, fifth),
    ActionSpec("long-rest", "Rest", "Long rest", doing(Rest()), (), _anyone),
    ActionSpec(
        "hit-die",
        "Recover",
        "Spend a hit die",
        to_selected(lambda ids: SpendHitDie(ids[0], only_if_hurt=True)),
        (),
        has_selection,
        fifth,
    ),
    ActionSpec(
        "repair", "Recover", "Repair its armor", lambda w: w.session.perform(Repair(tuple(to_repair(w)))), (), to_repair
    ),
)
