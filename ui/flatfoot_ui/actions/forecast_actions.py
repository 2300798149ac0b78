from flatfoot_ui.actions.action_spec import ActionSpec, late

ACTIONS = (
    ActionSpec("forecast", "Fight", "Forecast from here", late("forecast.forecast_panel:show_forecast"), ("Ctrl+F",)),
)
