"""Basic Fantasy as data: what its monsters' prose does, and its spells."""
