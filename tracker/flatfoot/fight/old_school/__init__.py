"""What only B/X has: energy drain, turning undead, wounds that do not regenerate, natural healing."""
