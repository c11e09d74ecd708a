"""A question that every step asks about paths, and that pathlib is slow to answer."""

import os
from pathlib import Path


def name_inside(folder: Path, path: Path) -> str:
    """The path from `folder`, with forward slashes. Empty for one that lies outside it."""
    lead, name = f"{folder}{os.sep}", str(path)
    is_inside = name.startswith(lead) or os.path.normcase(name).startswith(os.path.normcase(lead))
    return name[len(lead) :].replace(os.sep, "/") if is_inside else ""
