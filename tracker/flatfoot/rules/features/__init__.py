"""Rules as data: the record, and the wordings of stat blocks that stand for rules."""
