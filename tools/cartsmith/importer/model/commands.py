"""A command that a project's own build would run, and what the readers of build files share."""

import re
import shlex
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, Protocol

from cartsmith.importer.model.disk import Disk
from cartsmith.importer.model.notes import Notes

_PYTHON = re.compile(r"py|python[\d.]*")
# Far more than any real build has, so it ends a script that waits in a loop.
MAX_STEPS = 200_000
# Stands in a word for what a command will print, by its number among `Listener.printers`.
PRINTED = re.compile("\ue000(\\d+)\ue001")


class Operator(str):
    """`|`, `<`, `>` or `>>`, as opposed to a word that is spelt so."""


class UnreadableError(Exception):
    """A build file, or a line of one, that cannot be followed. The argument says why."""


@dataclass(frozen=True)
class Command:
    """`words` are fully expanded. make runs it for `target`, whose prerequisites are `needs`."""

    words: tuple[str, ...]
    folder: Path
    target: Path | None = None
    needs: tuple[Path, ...] = ()

    @property
    def program(self) -> str:
        """Its name, wherever the author keeps it."""
        name = re.split(r"[/\\]", self.words[0])[-1].strip('" ').lower().removesuffix(".exe")
        return "python" if _PYTHON.fullmatch(name) else name

    @property
    def arguments(self) -> list[str]:
        """Up to any pipe or redirection."""
        operators = (at for at, word in enumerate(self.words) if isinstance(word, Operator))
        return list(self.words[1 : next(operators, None)])

    @property
    def stages(self) -> list["Command"]:
        """The commands between its pipes."""
        pipes = [
            at for at, word in enumerate(self.words) if isinstance(word, Operator) and word == "|"
        ]
        parts = (
            self.words[start + 1 : end] for start, end in pairwise([-1, *pipes, len(self.words)])
        )
        return [replace(self, words=words) for words in parts if words]

    def __str__(self) -> str:
        return " ".join(
            word if isinstance(word, Operator) else shlex.quote(word)
            for word in (self.program, *self.words[1:])
        )


class Option(NamedTuple):
    """Of one of RGBDS's programs.

    `name` is its letter, or its long name if it has none. `typed` is as the build spelt it.
    """

    name: str
    value: str | None
    typed: str

    @property
    def word(self) -> str:
        """As one word."""
        return (
            self.typed
            + "=" * (self.typed[1] == "-" and self.value is not None)
            + (self.value or "")
        )


class Listener(Protocol):
    """Takes each command in turn, and keeps `disk` as that command would leave it.

    `exported` are the variables that the build puts into its programs' environment.
    """

    disk: Disk
    notes: Notes
    exported: set[str]
    printers: list[Command]

    def printed_later(self, command: Command) -> str | None:
        """A stand-in for what it prints, if that depends on a file that the build makes."""

    def run(self, command: Command) -> None: ...

    def text_of(self, script: Path) -> str: ...
