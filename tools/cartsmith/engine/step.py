"""One unit of work in a build, and the graph that a project makes of them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, NoReturn

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.files.search import Search
from cartsmith.engine.state.last_build import LastBuild


class Outcome(NamedTuple):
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


@dataclass(frozen=True, eq=False, repr=False)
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
    # Makes this step again without a plan, for the build after an edit. It must be fit to pickle.
    remake: "Callable[[], Step] | None" = None
    # Work that the action would do anyway. After an edit, another core does it ahead.
    prepare: Callable[[], None] | None = None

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


class Graph(NamedTuple):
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
    # The digests of the files that decided which steps there are.
    planned_from: Callable[[], Mapping[str, str]] = dict
    # Identifies the programs that the steps run. It must be fit to pickle.
    tools: Callable[[], object] = tuple
    # For a graph of only the steps that an edit reaches: all that the others stand on.
    left_out: LastBuild | None = None


@dataclass(eq=False, repr=False)
class TaskTargets:
    """The files and folders that dodo.py's own tasks make, which may not exist yet.

    Planning notes in `needed` those whose contents decide which steps there are.
    """

    paths: frozenset[Path] = frozenset()
    needed: set[Path] = field(default_factory=set)
