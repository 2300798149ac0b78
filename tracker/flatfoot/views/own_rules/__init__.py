"""The GM's own rules in plain words, and as the rule editor holds them."""
