"""Plays whole fights through the ordinary commands, so it plays whatever a live fight plays."""
