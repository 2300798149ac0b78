"""Casting a spell, and playing what it does."""
