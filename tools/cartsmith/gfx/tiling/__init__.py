"""Turns cells into stored tiles and a map, and checks that they fit in VRAM."""
