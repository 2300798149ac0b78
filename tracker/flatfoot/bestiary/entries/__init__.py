"""Reads one entry of a 5e stat block: an attack, a saving throw, a Multiattack or a list of spells."""
