"""One unit of work in a build, and the groups that order them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from cartsmith.base.errors import Problem

PROFILES = ("release", "debug")


class Group(StrEnum):
    """Each is also a doit task, with its steps as subtasks."""

    TIDY = "_tidy"
    ASSET = "asset"
    TEMPLATE = "template"
    COMPILE = "compile"
    COMPILE_COMMANDS = "compile_commands"
    HOST = "host"
    LINK = "link"
    REPORT = "report"


# The groups that the ROMs do not need.
EXTRAS = (Group.HOST, Group.REPORT)
LINK_KEY = f"{Group.LINK}:"

# Which generated headers a source includes is known only once it has been compiled.
_GENERATORS = (Group.TIDY, Group.ASSET, Group.TEMPLATE)
RUNS_AFTER: dict[Group, tuple[Group, ...]] = {
    Group.TIDY: (),
    Group.ASSET: (Group.TIDY,),
    Group.TEMPLATE: (Group.TIDY,),
    Group.COMPILE: _GENERATORS,
    Group.COMPILE_COMMANDS: (Group.TIDY,),
    Group.HOST: _GENERATORS,
    Group.LINK: (Group.COMPILE, Group.COMPILE_COMMANDS),
    Group.REPORT: (Group.LINK,),
}


@dataclass(frozen=True)
class Outcome:
    """`inputs` are those found on the way. One that does not exist must go on not existing."""

    inputs: Iterable[Path] = ()
    warnings: Sequence[Problem] = ()
    summary: str = ""


@dataclass(frozen=True, eq=False)
class Step:
    """Runs when its inputs, its outputs or the repr of its settings are not as they last were.

    `settings` is a function because finding a toolchain may install one, which `doit list`
    should not.
    """

    group: Group
    name: str
    inputs: Sequence[Path]
    outputs: Sequence[Path]
    settings: Callable[[], object]
    action: Callable[[], Outcome]

    @property
    def key(self) -> str:
        """Names the record. Each profile keeps its own objects, so switching costs one link."""
        return str(self.outputs[0]) if self.group is Group.COMPILE else f"{self.group}:{self.name}"

    def outline(self, root: Path) -> tuple[str, str, list[str]]:
        return self.group, self.name, [str(path.relative_to(root)) for path in self.outputs]
