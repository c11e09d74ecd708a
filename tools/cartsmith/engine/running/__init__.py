"""Runs one step if it is out of date, and tells the user. It needs no doit."""
