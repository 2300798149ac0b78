"""What a character's classes, levels and choices give it."""
