"""What all of a build's compiles share, and what its link takes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from cartsmith.engine.state.digests import own_code
from cartsmith.engine.step import Outcome
from cartsmith.project.files.layout import STEM
from cartsmith.rom import Header
from cartsmith.toolchain.compile.object_cache import Cache, objects_folder
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.install.choice import Choice
from cartsmith.toolchain.install.find import find_toolchain
from cartsmith.toolchain.programs.dependencies import normal, relative
from cartsmith.toolchain.programs.installation import Toolchain

Defines = tuple[tuple[str, str], ...]
Command = tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False)
class CodeSettings:
    root: Path
    build_dir: Path
    toolchain: Choice
    # The profile and the variant. Each keeps its own objects, so switching costs at most one link.
    version: str
    include: tuple[Path, ...]
    flags: tuple[str, ...]
    defines: Defines
    is_debug: bool
    uses_cache: bool
    silence: Sequence[str]
    # By their bare names.
    generated_headers: Mapping[str, Sequence[Path]]

    @cached_property
    def compiler(self) -> Toolchain:
        """For C."""
        return find_toolchain(self.toolchain)

    @property
    def cache(self) -> Cache | None:
        return Cache(objects_folder(), own_code()) if self.uses_cache else None

    def defines_for(self, source: Path) -> Defines:
        return tuple((name, value.replace(STEM, source.stem)) for name, value in self.defines)

    def compile_options(
        self, own_flags: tuple[str, ...], source: Path, first: Sequence[Path] = ()
    ) -> CompileOptions:
        """For C. `first` are the headers to include before the source's first line."""
        forced = (f"-Wp-include{relative(header, self.root)}" for header in first)
        flags, defines = (*self.flags, *own_flags, *forced), self.defines_for(source)
        return CompileOptions(self.root, self.include, defines, flags, self.is_debug, self.cache)

    def portable(self, toolchain: str) -> dict[str, Any]:
        """What a compile needs, as JSON, with paths that hold for a project that is moved."""
        headers = (header for same in self.generated_headers.values() for header in same)
        return {
            "root": relative(self.root, self.build_dir),
            "toolchain": (toolchain, self.toolchain.version),
            "include": [relative(folder, self.root) for folder in self.include],
            "flags": self.flags,
            "defines": self.defines,
            "is_debug": self.is_debug,
            "uses_cache": self.uses_cache,
            "headers": [relative(header, self.build_dir) for header in headers],
        }

    @staticmethod
    def from_portable(fields: Mapping[str, Any], build_dir: Path) -> "CodeSettings":
        root, headers = normal(build_dir / fields["root"]), dict[str, list[Path]]()
        for header in map(build_dir.joinpath, fields["headers"]):
            headers.setdefault(header.name, []).append(header)
        return CodeSettings(
            root=root,
            build_dir=build_dir,
            toolchain=Choice(*fields["toolchain"]),
            version="",
            include=tuple(normal(root / folder) for folder in fields["include"]),
            flags=tuple(fields["flags"]),
            defines=tuple((name, value) for name, value in fields["defines"]),
            is_debug=fields["is_debug"],
            uses_cache=fields["uses_cache"],
            silence=(),
            generated_headers=headers,
        )


class ObjectFile(NamedTuple):
    """`source` counts from the root, and is empty for a prebuilt file. `measures` has the command
    that works out each late define.
    """

    file: Path
    source: str
    flags: tuple[str, ...]
    measures: tuple[tuple[str, Command], ...] = ()

    @property
    def measured_file(self) -> Path:
        """The object that has those defines."""
        return self.file.with_suffix(".measured.o")


class LinkSettings(NamedTuple):
    """`libraries` are objects that are linked only if they are used."""

    roms: Mapping[Path, Header]
    outputs: Sequence[Path]
    objects: Sequence[ObjectFile]
    # The flags of all the sources, in which a Makefile may have named libraries.
    own_flags: Sequence[str]
    libraries: Sequence[Path]
    reserve: Mapping[int, int]
    pad: int
    before_header: Sequence[Command]
    finish: Sequence[Command]
    # Runs one of the game's commands. It must be fit to pickle.
    run: Callable[[Sequence[str]], Outcome]
    variant: str
    runs_on_dmg: bool
    # The name of the asset in each generated source, and the files that say how much they store.
    assets: Mapping[Path, str]
    asset_summaries: Sequence[Path]
