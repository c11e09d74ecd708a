"""Converts a picture to a Super Game Boy border."""
