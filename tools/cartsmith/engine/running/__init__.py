"""Decides which steps are out of date, runs one, and tells the user. It needs no doit."""
