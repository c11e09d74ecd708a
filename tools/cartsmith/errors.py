"""The public name of `cartsmith.base.errors`, for a game's loaders and scripts."""

from cartsmith.base.errors import (
    EXIT_FAILURE,
    EXIT_INTERRUPTED,
    CartsmithError,
    Problem,
    display_path,
    report,
    run_command,
)

__all__ = [
    "EXIT_FAILURE",
    "EXIT_INTERRUPTED",
    "CartsmithError",
    "Problem",
    "display_path",
    "report",
    "run_command",
]
