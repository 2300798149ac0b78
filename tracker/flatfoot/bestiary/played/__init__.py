"""Which sentences of a stat block the program plays, which are the GM's to apply, and which are scenery."""
