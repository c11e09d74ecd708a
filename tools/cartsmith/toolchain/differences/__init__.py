"""Finds what a game would do differently on cartsmith's runtime than on GBDK's.

What cannot have worked is an error. What may work, but not as under GBDK, is a warning.
"""
