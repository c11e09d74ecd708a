"""Pixels in, Game Boy bytes out. docs/reference/graphics.md has an example.

Each name is imported on first use: the build reads `options` from this package on every run,
and must not pay for Pillow.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cartsmith.gfx.drawing import preview, render
    from cartsmith.gfx.graphics import Graphics
    from cartsmith.gfx.loading import load_picture
    from cartsmith.gfx.options import Options
    from cartsmith.gfx.picture import Picture
    from cartsmith.gfx.picture_errors import PictureError
    from cartsmith.gfx.pipeline import convert, convert_together
    from cartsmith.gfx.reverse import from_bytes
    from cartsmith.gfx.symbols import c_files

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
    "options",
    "picture",
    "loading",
    "graphics",
    "picture_errors",
    "pipeline",
    "drawing",
    "reverse",
    "symbols",
)


def __getattr__(name: str) -> object:
    for home in _HOMES if name in __all__ else ():
        module = import_module(f"{__name__}.{home}")
        if hasattr(module, name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
