"""Backups of campaigns: taking and finding them, their folders, their rotation, and the thread that makes them."""
