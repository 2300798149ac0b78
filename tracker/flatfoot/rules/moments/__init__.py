"""The moments at which rules are tried, and the modifiers that they give a roll."""
