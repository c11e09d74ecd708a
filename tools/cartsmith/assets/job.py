"""The entries of assets.yaml, grouped into the jobs that convert them."""

import posixpath
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cartsmith.assets.ids import Ids
from cartsmith.assets.languages import LANGUAGES, C
from cartsmith.gfx.read.named_files import Locate, beside


@dataclass(frozen=True)
class Asset:
    """One entry. `options` is what its kind made of its keys, and has a field `kind`.

    `bank` is None when unbanked, and 255 when the linker chooses. `folder` is where the header
    goes, counted from the folder of generated files.
    """

    name: str
    file: Path
    options: Any
    bank: int | None = None
    share_tiles: bool = False
    folder: str = ""
    compress: str | None = None
    silence: bool = False
    other_files: tuple[Path, ...] = ()
    # The entry's name as it was typed, if that is no name in C.
    spelled: str | None = None
    language: str = C
    # The entries that its keys name, each with the name as it was typed there.
    links: tuple[tuple[str, "Asset"], ...] = ()
    # The nearest files that match its kind's `nearby_pattern`.
    nearby: tuple[Path, ...] = ()
    line: int | None = field(default=None, repr=False, compare=False)
    # Finds a file that one of the asset's files names. A build may keep generated ones elsewhere.
    locate: Locate = field(default=beside, repr=False, compare=False)
    # Gives the ids of a linked entry. A build has them ready in a file.
    read_ids: Callable[["Asset"], Ids] | None = field(default=None, repr=False, compare=False)

    @property
    def files(self) -> tuple[Path, ...]:
        return (self.file, *self.other_files)

    def linked(self, typed: str) -> "Asset":
        return dict(self.links)[typed.strip()]

    def ids_of(self, typed: str) -> Ids:
        """Those of a linked entry. Each call reads them again."""
        assert self.read_ids
        return self.read_ids(self.linked(typed))

    @property
    def kind(self) -> str:
        return str(self.options.kind)

    @property
    def characters(self) -> str | None:
        """A font's characters in tile order; None for the other kinds."""
        return getattr(self.options, "characters", None)

    @property
    def is_c(self) -> bool:
        """Only the compiler knows how the game lays out its structs. Other data is assembly."""
        return bool(getattr(self.options, "structs", False))

    def source(self, generated: Path) -> Path:
        return self.output(generated, ".c" if self.is_c else LANGUAGES[self.language].source_suffix)

    def output(self, generated: Path, suffix: str) -> Path:
        return generated / self.folder / f"{self.name}{suffix}"

    def ids_file(self, generated: Path) -> Path:
        return self.output(generated, ".ids.json")

    def headers(self, generated: Path) -> list[Path]:
        """NAME.h, then any that includes it under the name as it was typed."""
        names = filter(None, (self.name, self.spelled))
        suffix = LANGUAGES[self.language].header_suffix
        return [generated / self.folder / f"{name}{suffix}" for name in names]

    def header_seen_from(self, other: "Asset") -> str:
        """How the other's header spells an #include of this one's."""
        return posixpath.relpath(f"/{self.folder}/{self.name}.h", f"/{other.folder}")


@dataclass(frozen=True)
class AssetJob:
    """One step of a build: an asset, then those that must be converted together with it."""

    assets: tuple[Asset, ...]

    @property
    def name(self) -> str:
        return self.assets[0].name

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The entries' files. The job's repr holds all of their settings."""
        return tuple(dict.fromkeys(file for asset in self.assets for file in asset.files))

    @property
    def linked(self) -> list[Asset]:
        return [other for asset in self.assets for _, other in asset.links]

    @property
    def banked(self) -> bool:
        return any(asset.bank is not None for asset in self.assets)

    def headers(self, folder: Path) -> tuple[Path, ...]:
        return tuple(header for asset in self.assets for header in asset.headers(folder))

    def sources(self, folder: Path) -> tuple[Path, ...]:
        return tuple(asset.source(folder) for asset in self.assets)

    def summary(self, folder: Path) -> Path:
        return self.assets[0].output(folder, ".json")

    def outputs(self, folder: Path) -> tuple[Path, ...]:
        return (*self.headers(folder), *self.sources(folder), self.summary(folder))

    def error_picture(self, folder: Path) -> Path:
        """Written in place of the outputs, when an error is best shown."""
        return self.assets[0].output(folder, ".errors.png")
