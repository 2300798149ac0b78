"""What every parser shares: tidying prose, and reading numbers, damage, conditions and saves out of it."""
