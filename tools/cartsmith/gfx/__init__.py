"""Pixels in, Game Boy bytes out. docs/reference/python.md has an example.

__init__.pyi lists the public names. Each is imported on first use: the build reads `options` from
this package whenever it reads assets.yaml, and must not pay for Pillow.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
