"""What the engine asks of a project."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cartsmith.engine.step import Graph, TaskTargets


class Project(ABC):
    """The task `final` makes the ROMs."""

    root: Path
    build_dir: Path
    final: str
    final_version: str
    # Whether a warning fails the build.
    is_strict: bool
    # All that the graph depends on besides files and tools, such as the profile.
    asked: object

    @property
    @abstractmethod
    def groups(self) -> Mapping[str, str | None]:
        """Those that every graph has, so that they are tasks even while planning fails."""

    @abstractmethod
    def graph(self, targets: TaskTargets) -> Graph:
        """Raises CartsmithError if the project's settings are wrong."""

    @abstractmethod
    def needs_rom(self, tasks: Iterable[str], files: Iterable[Path]) -> bool:
        """Whether one of these tasks or files comes only with, or after, the ROM's objects."""
