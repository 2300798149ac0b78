"""The rules, armors and weapons that the GM writes."""
