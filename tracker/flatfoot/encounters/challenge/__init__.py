"""What a challenge rating is worth in numbers: estimating one, and scaling a creature to another."""
