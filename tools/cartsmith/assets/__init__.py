"""assets.yaml, and the build step for each of its entries. Importing this loads no Pillow."""

from cartsmith.assets.build import (
    AssetUsage,
    build_asset,
    further_files,
    portray_assets,
    read_usage,
    write_asset,
)
from cartsmith.assets.job import Asset, AssetJob
from cartsmith.assets.kinds.picture import AssetPictures, draw_assets
from cartsmith.assets.manifest import load_manifest

__all__ = [
    "Asset",
    "AssetJob",
    "AssetPictures",
    "AssetUsage",
    "build_asset",
    "draw_assets",
    "further_files",
    "load_manifest",
    "portray_assets",
    "read_usage",
    "write_asset",
]
