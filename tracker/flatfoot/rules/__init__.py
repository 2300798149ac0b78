"""The rules of the games, as pure functions over immutable records: dice, creatures, armor, attacks and damage."""
