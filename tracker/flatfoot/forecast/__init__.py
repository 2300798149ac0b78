"""Exact odds of one attack, and forecasts of a whole fight that are made by playing it many times."""
