"""The phones' side of the table: the only code that uses the network."""
