"""Pixels in, Game Boy bytes out."""
