"""The entries of assets.yaml, grouped into build tasks."""

from dataclasses import dataclass
from pathlib import Path

from cartsmith.gfx.options import Options


@dataclass(frozen=True)
class Asset:
    """One entry. `bank` is None when unbanked, and 255 when the linker chooses."""

    name: str
    file: Path
    options: Options
    bank: int | None = None
    share_tiles: bool = False

    @property
    def characters(self) -> str | None:
        """A font's characters in tile order; None for the other kinds."""
        return self.options.characters


@dataclass(frozen=True)
class AssetJob:
    """One build task: an asset, then those that share its palettes or tiles."""

    assets: tuple[Asset, ...]

    @property
    def name(self) -> str:
        return self.assets[0].name

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The pictures. The job's repr holds everything else that the outputs depend on."""
        return tuple(dict.fromkeys(asset.file for asset in self.assets))

    @property
    def banked(self) -> bool:
        return any(asset.bank is not None for asset in self.assets)

    def headers(self, folder: Path) -> tuple[Path, ...]:
        return tuple(folder / f"{asset.name}.h" for asset in self.assets)

    def sources(self, folder: Path) -> tuple[Path, ...]:
        return tuple(folder / f"{asset.name}.s" for asset in self.assets)

    def summary(self, folder: Path) -> Path:
        return folder / f"{self.name}.json"

    def outputs(self, folder: Path) -> tuple[Path, ...]:
        return (*self.headers(folder), *self.sources(folder), self.summary(folder))
