"""Plays the rule vocabulary in many fights at once."""
