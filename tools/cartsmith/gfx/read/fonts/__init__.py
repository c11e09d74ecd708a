"""Reads a font of any format as a `Typeface`."""
