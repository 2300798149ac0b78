"""The logic of the creature editor and the combatant form, without their widgets."""
