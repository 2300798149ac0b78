"""Plays many fights at once, as NumPy arrays."""
