"""Reads a chapter, a note or a paste block by block, each with the reader that suits it."""
