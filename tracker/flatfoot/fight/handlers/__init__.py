"""What each word of a rule's `then` does to the fight."""
