"""The public name of `cartsmith.base.text.yamlfile`, for a game's loaders and scripts."""

from cartsmith.base.text.yamlfile import MAX_PROBLEMS, Data, Node, read, read_data, shown, suggest

__all__ = ["MAX_PROBLEMS", "Data", "Node", "read", "read_data", "shown", "suggest"]
