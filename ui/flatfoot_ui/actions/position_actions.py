"""The actions for who is near whom, and for where the fight is. They show only while someone's traits care."""

from collections.abc import Iterable

from flatfoot.fight.command import Together
from flatfoot.fight.features.nearness import SetNear, SetSetting, cares_about_setting, cares_who_is_near
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.features.predicate import SETTING_WORDS, SETTINGS, Setting
from flatfoot_ui.actions.action_spec import ActionContext, ActionSpec, in_fight

MOST_TOGETHER = 20  # more than can stand within 5 feet of each other


def _one_of_each_kind(window: ActionContext) -> Iterable[Combatant]:
    """Return a combatant for each stat block's name, since the menus are brought up to date after every step."""
    return {who.creature.name: who for who in window.session.fight.combatants.values()}.values()


def _nearness_matters(window: ActionContext) -> bool:
    return any(cares_who_is_near(who, window.session.rules) for who in _one_of_each_kind(window))


def _setting_action(setting: Setting) -> ActionSpec:
    def is_on(window: ActionContext) -> bool:
        return setting in window.session.fight.settings

    def matters(window: ActionContext) -> bool:
        rules = window.session.rules
        return is_on(window) or any(cares_about_setting(who, setting, rules) for who in _one_of_each_kind(window))

    return ActionSpec(
        setting,
        "Fight",
        SETTING_WORDS[setting].capitalize(),
        lambda window: window.session.perform(SetSetting(setting, on=not is_on(window))),
        shown=matters,
        checked=is_on,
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
    *map(_setting_action, SETTINGS),
)
