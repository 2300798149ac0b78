"""What the readers share: their result, JSON and XML loading, markup, and the names of fields."""
