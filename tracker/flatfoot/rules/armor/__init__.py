"""Armor: what a combatant wears, the defenses that it gives, and how it wears down."""
