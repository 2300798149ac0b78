"""The action that forecasts the open fight."""

from flatfoot_ui.actions.action_spec import ActionContext, ActionSpec


def _show_forecast(window: ActionContext) -> None:
    from flatfoot_ui.forecast.forecast_panel import show_forecast

    show_forecast(window)


ACTIONS: tuple[ActionSpec, ...] = (ActionSpec("forecast", "Fight", "Forecast from here", _show_forecast, ("Ctrl+F",)),)
