"""The public names of the YAML reader, for a game's loaders and scripts."""

from cartsmith.base.text.yamlfile import Node, read, shown

__all__ = ["Node", "read", "shown"]
