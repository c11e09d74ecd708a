"""Writes, locks and finds files, so that a failed run loses nothing."""
