"""Rests, waiting, hit dice and repairs."""

from flatfoot.encounters.rests import Rest, SpendHitDie
from flatfoot.fight.damage.armor_wear import Repair
from flatfoot.fight.turns.passing_time import Wait
from flatfoot.phrases import counted
from flatfoot_ui.actions.action_spec import ActionContext, ActionSpec, has_selection
from flatfoot_ui.actions.fight_actions import doing, to_selected
from flatfoot_ui.party.recovery import has_dungeon_turns, has_short_rests, shows_wear, to_repair


def _anyone(window: ActionContext) -> bool:
    return bool(window.session.fight.combatants)


ACTIONS = (
    ActionSpec("short-rest", "Rest", "Short rest", doing(Rest(long=False)), (), _anyone, has_short_rests),
    ActionSpec("long-rest", "Rest", "Long rest", doing(Rest()), (), _anyone),
    *(
        ActionSpec(
            f"wait-{count}-{unit}", "Rest", f"Wait {counted(count, unit)}", doing(Wait(count, unit)), (), _anyone
        )
        for count, unit in ((1, "minute"), (10, "minute"), (1, "hour"), (1, "day"))
    ),
    ActionSpec("wait-turn", "Rest", "Wait a dungeon turn", doing(Wait(1, "turn")), (), _anyone, has_dungeon_turns),
    ActionSpec(
        "hit-die",
        "Recover",
        "Spend a hit die",
        to_selected(lambda ids: SpendHitDie(ids[0], only_if_hurt=True)),
        (),
        has_selection,
        has_short_rests,
    ),
    ActionSpec(
        "repair",
        "Recover",
        "Repair its armor",
        lambda w: w.session.perform(Repair(tuple(to_repair(w)))),
        (),
        to_repair,
        shows_wear,
    ),
)
