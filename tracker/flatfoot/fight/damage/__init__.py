"""Damage and healing, and what comes of them: wear, dying, drains and morale."""
