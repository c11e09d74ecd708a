"""Writes a set of new files: all of them or none, and never over another."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from cartsmith.base.errors import CartsmithError, Problem


def check_clear(folder: Path, paths: Iterable[Path], hint: str) -> None:
    paths = list(paths)
    parents = {parent for path in paths for parent in path.parents}
    in_the_way = {path for path in paths if os.path.lexists(path)}
    in_the_way |= {path for path in parents if os.path.lexists(path) and not path.is_dir()}
    if in_the_way:
        problems = [Problem("this is already there", path) for path in sorted(in_the_way)]
        raise CartsmithError([*problems, Problem("nothing was written", folder, hint=hint)])


def write_all(files: Mapping[Path, bytes]) -> None:
    written: list[Path] = []
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as stream:
                written.append(path)
                stream.write(content)
    except BaseException:
        # Half a project would be in the way of the next attempt.
        for path in written:
            path.unlink(missing_ok=True)
        raise


def as_typed(folder: Path) -> str:
    """For a command that the user may copy."""
    return str(folder) if re.fullmatch(r"[\w./\\:-]+", str(folder)) else f'"{folder}"'
