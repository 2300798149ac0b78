"""Reads CSV files, Markdown tables and workbooks."""
