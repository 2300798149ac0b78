"""Compares a parsed creature with its text, and reports what was missed or looks wrong."""
