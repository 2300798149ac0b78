"""Flatfoot's core, which needs no Qt: rules, fights, bestiary, forecasts, storage and the command line."""
