"""Finds the shared-library build of gb/core."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def library_path() -> Path:
    """Brings the library up to date, unless MINESWEEPER_CORE names a build to use instead."""
    if chosen := os.environ.get("MINESWEEPER_CORE"):
        return Path(chosen)
    from cartsmith.project import build

    library = build(ROOT, rom=False, host=True).library
    assert library is not None
    return library
