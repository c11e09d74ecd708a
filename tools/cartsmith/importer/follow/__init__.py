"""Follows plain commands from the files that a person wrote to the ROMs."""
