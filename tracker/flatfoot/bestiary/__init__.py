"""The bundled creatures and spells, and all that turns text or a file into a creature."""
