"""Planning with forecasts: a day of encounters, and an encounter that is built to a chosen risk."""
