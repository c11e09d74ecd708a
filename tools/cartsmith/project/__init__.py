"""A game's folder: its cart.yaml, the steps that follow from it, and how they run."""

from cartsmith.project.runner import Built, build

__all__ = ["Built", "build"]
