"""Compiles the bundled bestiary from its sources, when the program is built."""
