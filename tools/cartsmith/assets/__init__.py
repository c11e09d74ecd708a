"""assets.yaml, and the build step for each of its entries."""

from cartsmith.assets.job import Asset, AssetJob

__all__ = ["Asset", "AssetJob"]
