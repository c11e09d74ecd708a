"""assets.yaml, and the build step for each of its entries. Importing this loads no Pillow."""

from cartsmith.assets.manifest import load_manifest

__all__ = ["load_manifest"]
