"""Joins the steps to doit: their tasks, their order, and the game's own dodo.py."""
