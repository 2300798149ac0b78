"""The command language: parsing a typed line, completing it, and previewing what it would do."""
