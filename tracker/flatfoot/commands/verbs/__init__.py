"""The verbs of the command language, grouped by subject. Each turns the rest of a line into a request."""
