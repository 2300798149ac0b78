"""Finds the stat lines of B/X and its kin in text, and builds creatures from them."""
