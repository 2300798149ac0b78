"""The arithmetic of combat: attack rolls, critical hits, damage resolution and saving throws."""
