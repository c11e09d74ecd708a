"""Builds Game Boy cartridges from C, assembly and PNGs."""
