"""A game's folder: its cart.yaml, the steps that follow from it, and how they run."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cartsmith.project.api import Built, build

__all__ = ["Built", "build"]


def __getattr__(name: str) -> object:
    """Imports on first use, since a `doit` with nothing to do needs neither."""
    if name not in __all__:
        raise AttributeError(name)
    from cartsmith.project import api

    return getattr(api, name)
