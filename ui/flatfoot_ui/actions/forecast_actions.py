"""The actions that forecast the open fight, and scale its monsters."""

from flatfoot_ui.actions.action_spec import ActionContext, ActionSpec, in_fight


def _show_forecast(window: ActionContext) -> None:
    from flatfoot_ui.forecast.forecast_panel import show_forecast

    show_forecast(window)


def _show_scale(window: ActionContext) -> None:
    from flatfoot_ui.prep.challenge_slider import ScalePanel

    window.show_panel(ScalePanel(window))


def _only_monsters(window: ActionContext) -> bool:
    everyone = window.session.fight.combatants
    return in_fight(window) and all(who in everyone and not everyone[who].character for who in window.selected())


ACTIONS: tuple[ActionSpec, ...] = (
    ActionSpec("forecast", "Fight", "Forecast from here", _show_forecast, ("Ctrl+F",)),
    ActionSpec("scale", "Stat block", "Make it stronger or weaker…", _show_scale, enabled=_only_monsters),
)
