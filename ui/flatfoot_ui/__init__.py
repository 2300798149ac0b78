"""Flatfoot's window: the only code that knows Qt."""
