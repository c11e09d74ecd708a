"""assets.yaml, and the conversion of each of its entries. Reading the file loads no Pillow."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cartsmith.assets.manifest import load_manifest

__all__ = ["load_manifest"]


def __getattr__(name: str) -> object:
    """Imports on first use, since a link needs `usage` from here, and no YAML reader."""
    if name not in __all__:
        raise AttributeError(name)
    from cartsmith.assets import manifest

    return getattr(manifest, name)
