"""The actions for who is near whom, and for sunlight. They show only while someone's traits care."""

from collections.abc import Iterable

from flatfoot.fight.command import Together
from flatfoot.fight.features.nearness import SetNear, SetSetting, cares_about_setting, cares_who_is_near
from flatfoot.rules.combatant import Combatant
from flatfoot_ui.actions.action_spec import ActionContext, ActionSpec, in_fight

MOST_TOGETHER = 20  # more than can stand within 5 feet of each other


def _one_of_each_kind(window: ActionContext) -> Iterable[Combatant]:
    """Return a combatant for each stat block's name, since the menus are brought up to date after every step."""
    return {who.creature.name: who for who in window.session.fight.combatants.values()}.values()


def _nearness_matters(window: ActionContext) -> bool:
    return any(cares_who_is_near(who, window.session.rules) for who in _one_of_each_kind(window))


def _is_sunlit(window: ActionContext) -> bool:
    return "sunlight" in window.session.fight.settings


def _sunlight_matters(window: ActionContext) -> bool:
    return _is_sunlit(window) or any(
        cares_about_setting(who, "sunlight", window.session.rules) for who in _one_of_each_kind(window)
    )


def _bring_together(window: ActionContext) -> None:
    ids = window.selected()
    pairs = tuple(SetNear(who, ids[n + 1 :]) for n, who in enumerate(ids[:-1]))
    window.session.perform(Together(pairs, "who is near whom"))


def _move_apart(window: ActionContext) -> None:
    moves = tuple(SetNear(who, (), near=False) for who in window.selected())
    window.session.perform(Together(moves, "who is near whom"))


ACTIONS = (
    ActionSpec(
        "near",
        "Combatant",
        "These are near each other",
        _bring_together,
        enabled=lambda window: 1 < len(window.selected()) <= MOST_TOGETHER,
        shown=_nearness_matters,
    ),
    ActionSpec("apart", "Combatant", "Has moved away from everyone", _move_apart, (), in_fight, _nearness_matters),
    ActionSpec(
        "sunlight",
        "Fight",
        "In sunlight",
        lambda window: window.session.perform(SetSetting("sunlight", on=not _is_sunlit(window))),
        shown=_sunlight_matters,
        checked=_is_sunlit,
    ),
)
