"""Reads the text that people write: plain, YAML and CSV."""
