"""Finds mistakes that link in silence and go wrong at run time. `run.py` lists the checks."""
