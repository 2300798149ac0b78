"""Stat blocks and character sheets, with their actions, classes and gear."""
