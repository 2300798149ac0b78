"""Playing the rules of traits in a fight, and the facts that stand in for a map."""
