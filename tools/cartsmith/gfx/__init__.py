"""Pixels in, Game Boy bytes out. docs/reference/graphics.md has an example.

Each name is imported on first use: the build reads `options` from this package on every run,
and must not pay for Pillow.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cartsmith.gfx.diagnose.picture_errors import PictureError
    from cartsmith.gfx.model.graphics import Graphics
    from cartsmith.gfx.model.options import Options
    from cartsmith.gfx.model.picture import Picture
    from cartsmith.gfx.pipeline import convert, convert_together
    from cartsmith.gfx.read.loading import load_picture
    from cartsmith.gfx.write.drawing import preview, render
    from cartsmith.gfx.write.reverse import from_bytes
    from cartsmith.gfx.write.symbols import c_files

__all__ = [
    "Graphics",
    "Options",
    "Picture",
    "PictureError",
    "c_files",
    "convert",
    "convert_together",
    "from_bytes",
    "load_picture",
    "preview",
    "render",
]
_HOMES = (
    "model.options",
    "model.picture",
    "read.loading",
    "model.graphics",
    "diagnose.picture_errors",
    "pipeline",
    "write.drawing",
    "write.reverse",
    "write.symbols",
)


def __getattr__(name: str) -> object:
    for home in _HOMES if name in __all__ else ():
        module = import_module(f"{__name__}.{home}")
        if hasattr(module, name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
