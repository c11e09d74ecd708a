"""Runs a graph of steps as doit tasks, each only when it is out of date. It knows no Game Boy."""
