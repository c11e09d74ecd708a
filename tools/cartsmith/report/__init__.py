"""One self-contained HTML page about a build: memory maps, assets, screenshots and a profile."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cartsmith.project.steps import Provider


def providers() -> "list[Provider]":
    """For a `BuildRequest`, which asks only if it makes a plan."""
    from cartsmith.report.step import PROVIDER

    return [PROVIDER]
