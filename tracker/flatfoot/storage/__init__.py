"""A campaign's SQLite file: reading and writing it, migrating it, backing it up, and rescuing it."""
