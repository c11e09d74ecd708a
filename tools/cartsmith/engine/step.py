"""One unit of work in a build, and the graph that a project makes of them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NoReturn

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.files.search import Search


@dataclass(frozen=True)
class Outcome:
    """What an action found on the way.

    `read` may hold missing files: if one appears, the step runs again. It also does if a file
    comes or goes in a folder of `listed` or at a place of `searches`, or if one of the
    environment's `variables` changes. A step that `may_read_more` than those runs at every build.
    What it `also_wrote` is removed with its outputs.
    """

    read: Iterable[Path | str] = ()
    listed: Iterable[Path | str] = ()
    searches: Sequence[Search] = ()
    variables: Iterable[str] = ()
    may_read_more: bool = False
    also_wrote: Iterable[Path] = ()
    warnings: Sequence[Problem] = ()
    printed: str = ""
    summary: str = ""


@dataclass(frozen=True, eq=False)
class Step:
    """Runs when its inputs, its outputs or the reprs of its settings are not as they last were.

    It waits for whatever makes its inputs, and for the tasks in `after`.
    """

    group: str
    name: str
    inputs: Sequence[Path]
    outputs: Sequence[Path]
    # By what `doit info` calls them. A function, since finding a toolchain may install one.
    settings: Callable[[], Mapping[str, object]]
    action: Callable[[], Outcome]
    after: Sequence[str] = ()
    # For a step that learns its inputs only by running: could this file be one of them?
    may_read: Callable[[Path], bool] | None = None
    # Files that it writes only sometimes.
    byproducts: Sequence[Path] = ()
    # Whether the ROM is out of date once this step is.
    feeds_rom: bool = True
    # The file and line that asked for it.
    place: tuple[Path, int | None] | None = None
    # Tells apart the records of one step, such as a source's in two profiles.
    version: str = ""

    @cached_property
    def task(self) -> str:
        """Its name in doit, where '=' and '*' mean something."""
        escaped = self.name.replace("=", "%3D").replace("*", "%2A")
        return f"{self.group}:{escaped}" if self.name else self.group

    @property
    def key(self) -> str:
        return record_key(self.task, self.version)

    def error(self, cause: str, hint: str | None = None) -> CartsmithError:
        file, line = self.place or (None, None)
        return CartsmithError(cause, file=file, line=line, hint=hint)


def failing_step(group: str, error: CartsmithError, *, feeds_rom: bool = True) -> Step:
    """Stands for a step that cannot be planned. It fails only if it is asked for."""

    def fail() -> NoReturn:
        raise error

    return Step(group, "", (), (), fail, fail, feeds_rom=feeds_rom)


def record_key(task: str, version: str) -> str:
    return f"{task}:{version}"


@dataclass(frozen=True)
class Graph:
    """`groups` has the help line of each task that gathers steps. `generated` are the outputs that
    a step's `may_read` is asked about. `alone`: no other build may use the folder meanwhile.
    """

    steps: Sequence[Step]
    groups: Mapping[str, str | None]
    roms: Sequence[Path] = ()
    generated: Iterable[Path] = ()
    warnings: Sequence[Problem] = ()
    silence: Sequence[str] = ()
    alone: bool = False


@dataclass
class TaskTargets:
    """The files and folders that dodo.py's own tasks make, which may not exist yet.

    Planning notes in `needed` those whose contents decide which steps there are.
    """

    paths: frozenset[Path] = frozenset()
    needed: set[Path] = field(default_factory=set)


class Project(ABC):
    """What the engine asks of a project. The task `final` makes the ROMs."""

    root: Path
    build_dir: Path
    final: str
    final_version: str
    # Whether a warning fails the build.
    is_strict: bool
    # The groups that every graph has, so that they are tasks even while planning fails.
    groups: Mapping[str, str | None]

    @abstractmethod
    def graph(self, targets: TaskTargets) -> Graph:
        """Raises CartsmithError if the project's settings are wrong."""

    @abstractmethod
    def needs_rom(self, tasks: Iterable[str], files: Iterable[Path]) -> bool:
        """Whether one of these tasks or files comes only with, or after, the ROM's objects."""
