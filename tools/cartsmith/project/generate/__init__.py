"""Runs the game's own rules and templates, and finds out what they read."""
