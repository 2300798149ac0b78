"""Finds 5e stat blocks in text, and builds creatures from them."""
