"""What all of a build's compiles and its link share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from cartsmith.engine.state.digests import own_code
from cartsmith.toolchain.compile.object_cache import Cache, objects_folder
from cartsmith.toolchain.install.choice import Choice
from cartsmith.toolchain.install.find import find_toolchain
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
