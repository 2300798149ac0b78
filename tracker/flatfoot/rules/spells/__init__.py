"""What a spell does as data, and that data with a caster's numbers filled in."""
