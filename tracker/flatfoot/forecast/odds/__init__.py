"""The exact odds of one attack or saving throw."""
