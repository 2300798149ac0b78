"""A reader for each outside format. `recognize` picks the one for a file."""
