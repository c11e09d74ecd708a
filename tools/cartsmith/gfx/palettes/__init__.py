"""Chooses palettes and the order of their colours, and reduces colours to fit."""
