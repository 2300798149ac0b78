"""What a campaign keeps beside its open fight: the GM's creatures, encounters, effects, rule sets and settings."""
