"""Readers of the players' own character sheets."""
