"""Import and export: other programs' files and Flatfoot's own, in and out of a campaign."""
