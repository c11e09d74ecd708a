"""What the commands of a build make, each traced back to the files that a person wrote."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeAlias

from cartsmith.importer.model.commands import Command, Option
from cartsmith.importer.model.disk import Disk


class MadeFile(NamedTuple):
    """A file that a converter makes. `path` is where it was first written."""

    maker: "Conversion"
    path: Path


File: TypeAlias = Path | MadeFile


class Name(NamedTuple):
    """A word of a command that names a file or a folder, after a `lead` such as `--out=`."""

    lead: str
    typed: str
    file: File


@dataclass(eq=False)
class Conversion:
    """A command that is not the compiler's, then any that edit what it wrote.

    `words` has a list for each command. `text` is what an `echo` wrote.
    """

    commands: list[Command]
    words: list[list[str | Name]] = field(default_factory=list)
    outputs: list[Path] = field(default_factory=list)
    text: str | None = None
    is_used: bool = False

    @property
    def names(self) -> list[Name]:
        return [word for words in self.words for word in words if isinstance(word, Name)]

    @property
    def inputs(self) -> list[File]:
        files = (name.file for name in self.names)
        return [file for file in files if isinstance(file, Path) or file.maker is not self]


@dataclass(frozen=True)
class Unit:
    """An object: a source with its flags in lcc's spelling, or a prebuilt file with none.

    `measures` are the defines that a command works out from the map of an earlier link.
    """

    file: File
    flags: tuple[str, ...] = ()
    measures: tuple[tuple[str, Conversion], ...] = ()


@dataclass(frozen=True)
class Archive:
    units: tuple[Unit, ...]


@dataclass(eq=False)
class Link:
    """`library` holds what is linked only if it is used. `disk` is as the linker found it.

    The rest is for rgblink: the files that its flags name; how many conversions came before it; and
    what then changes its ROM, which is the options of an rgbfix or another command.
    """

    rom: Path
    flags: tuple[str, ...]
    units: list[Unit]
    library: list[Unit]
    disk: Disk
    is_rgbds: bool = False
    files: list[Name] = field(default_factory=list)
    conversion_count: int = 0
    edits: list[list[Option] | Conversion] = field(default_factory=list)


def path_of(file: File) -> Path:
    return file if isinstance(file, Path) else file.path
