"""Flatfoot's data files: rule tables, icons and the compiled bestiary."""

from pathlib import Path

FOLDER = Path(__file__).parent
LUCIDE_ICONS = FOLDER / "compiled" / "lucide" / "icons.json"  # each icon's SVG by its name
