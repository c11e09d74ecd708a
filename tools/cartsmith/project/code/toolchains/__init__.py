"""What a build asks of a toolchain, and the list of toolchains. The steps know only this."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cartsmith.project.code.settings import CodeSettings, LinkSettings
from cartsmith.toolchain.programs.installation import RGBDS

if TYPE_CHECKING:
    from cartsmith.base.errors import Problem
    from cartsmith.project.code.link_commands import LinkCommands
    from cartsmith.project.code.link_record import LinkRecord
    from cartsmith.project.code.save_layout import Layout
    from cartsmith.rom import Header, Usage
    from cartsmith.rom.debug_info import DebugInfo
    from cartsmith.toolchain.programs.dependencies import Compiled

# Each of these modules has a class, TOOLCHAIN. GBDK and SDCC share the default.
_MODULES, _DEFAULT = {RGBDS: "rgbds"}, "c"


class Linked(NamedTuple):
    """`read` are the files that the link took besides the step's inputs."""

    usage: Usage
    warnings: Sequence[Problem]
    read: Sequence[Path]
    record: LinkRecord
    sram_layout: Layout


class GameToolchain(ABC):
    # The key of assets/languages.py in which it takes assets.
    language: str

    def __init__(self, code: CodeSettings) -> None:
        self.code = code

    @abstractmethod
    def __str__(self) -> str:
        """Its name and version, for the line that ends a build."""

    @abstractmethod
    def identity(self, source: Path | None = None) -> str:
        """That of the programs which compile `source`, or link. It may install them, or raise."""

    @abstractmethod
    def compile(self, source: Path, own_flags: tuple[str, ...], output: Path) -> Compiled:
        """Writes the object `output` in one step."""

    @abstractmethod
    def link_outputs(self, roms: Mapping[Path, Header]) -> list[Path]:
        """Every file that `link` writes."""

    @abstractmethod
    def link_inputs(self, linking: LinkSettings) -> Sequence[Path]:
        """The files that its flags may name, which must be made before the link."""

    @abstractmethod
    def link(self, linking: LinkSettings, commands: LinkCommands) -> Linked:
        """Writes the ROMs last, so that a new one always has its symbols and its map beside it."""

    @staticmethod
    @abstractmethod
    def debug_info(rom: Path, image: bytes, record: LinkRecord, is_trusted: bool) -> DebugInfo:
        """It reads the objects at once, since the next build replaces them."""

    def prepare_to_compile(self) -> None:  # noqa: B027
        """Work that `compile` would do anyway. After an edit, another core does it ahead."""

    def prepare_to_link(self, linking: LinkSettings) -> None:  # noqa: B027
        """The same, for `link`."""


def toolchain_named(name: str) -> type[GameToolchain]:
    """Only that one's modules are imported."""
    found: type[GameToolchain] = import_module(
        f"{__name__}.{_MODULES.get(name, _DEFAULT)}"
    ).TOOLCHAIN
    return found


@lru_cache(maxsize=8)
def toolchain_of(code: CodeSettings) -> GameToolchain:
    return toolchain_named(code.toolchain.name)(code)
