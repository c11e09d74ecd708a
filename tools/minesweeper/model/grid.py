"""Which cells touch which."""

from functools import lru_cache

from minesweeper.engine import Cell

Neighbours = dict[Cell, tuple[Cell, ...]]


@lru_cache(maxsize=32)
def neighbour_table(width: int, height: int) -> Neighbours:
    """Each cell's neighbours. The cells and their neighbours are both in reading order."""
    return {
        (row, col): tuple(
            (r, c)
            for r in range(max(row - 1, 0), min(row + 2, height))
            for c in range(max(col - 1, 0), min(col + 2, width))
            if (r, c) != (row, col)
        )
        for row in range(height)
        for col in range(width)
    }
