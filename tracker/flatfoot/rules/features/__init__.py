"""The rule record: the closed vocabulary in which traits, spells, features and house rules are written."""
