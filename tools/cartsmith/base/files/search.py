"""A tool's search for files by name, such as a compiler's for headers."""

from typing import NamedTuple


class Search(NamedTuple):
    """Each name may have been tried in each folder. The folders are absolute.

    If a file appears at one of those places, the tool may read it instead of the one that it found.
    """

    folders: tuple[str, ...]
    names: tuple[str, ...]
