"""Runs a ROM: without a window, for tests and reports, or on the desktop, for a player."""
