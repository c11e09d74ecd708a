"""Reads Aseprite's files."""
