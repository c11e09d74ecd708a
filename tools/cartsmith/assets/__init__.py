"""assets.yaml, and the build step for each of its entries. Importing this loads no Pillow."""

from cartsmith.assets.build import AssetPictures, AssetUsage, build_asset, draw_assets, read_usage
from cartsmith.assets.job import Asset, AssetJob
from cartsmith.assets.manifest import load_manifest

__all__ = [
    "Asset",
    "AssetJob",
    "AssetPictures",
    "AssetUsage",
    "build_asset",
    "draw_assets",
    "load_manifest",
    "read_usage",
]
