"""Turns what was followed into cart.yaml, assets.yaml and dodo.py."""
