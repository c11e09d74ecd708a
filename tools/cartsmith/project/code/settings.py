"""What all of a build's compiles and its link share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from cartsmith.engine.state.digests import own_code
from cartsmith.toolchain.compile.object_cache import Cache, objects_folder
from cartsmith.toolchain.install.choice import Choice
from cartsmith.toolchain.install.find import find_toolchain
from cartsmith.toolchain.programs.dependencies import normal, relative
from cartsmith.toolchain.programs.installation import Toolchain

Defines = tuple[tuple[str, str], ...]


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
        return find_toolchain(self.toolchain)

    @property
    def cache(self) -> Cache | None:
        return Cache(objects_folder(), own_code()) if self.uses_cache else None

    @property
    def portable(self) -> dict[str, Any]:
        """What a compile needs, as JSON, with paths that hold for a project that is moved."""
        headers = (header for same in self.generated_headers.values() for header in same)
        return {
            "root": relative(self.root, self.build_dir),
            "toolchain": (self.compiler.name, self.toolchain.version),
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
