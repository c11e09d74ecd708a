"""Builds a game that is all assembly, with RGBDS's own programs and no translation."""
