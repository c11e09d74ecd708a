"""The rules, written for reading. The C core is tested against this and shares nothing with it."""

from minesweeper.model.game import ModelGame

__all__ = ["ModelGame"]
