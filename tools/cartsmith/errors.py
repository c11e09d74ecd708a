"""The public name of the exception, for a game's loaders and scripts."""

from cartsmith.base.errors import CartsmithError

__all__ = ["CartsmithError"]
