"""Finds what a game would do differently on cartsmith's runtime than on GBDK's.

What cannot have worked is an error. What may work, but not as under GBDK, is a warning.
"""

from pathlib import Path

from cartsmith.base.errors import Problem, Severity
from cartsmith.toolchain.check_names import GBDK_DIFFERENCE


def difference(
    name: str,
    cause: str,
    hint: str,
    file: Path | str | None = None,
    line: int | None = None,
    severity: Severity = Severity.WARNING,
) -> Problem:
    """`name` is the function, type or macro that differs, as C spells it."""
    return Problem(cause, file, line, None, hint, severity, GBDK_DIFFERENCE, (name,))
