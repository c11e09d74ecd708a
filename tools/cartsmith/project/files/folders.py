"""What folders hold: now, on the disk; and later, once the build has made its files.

Paths are plain strings here, since a large game has thousands and pathlib is slow.
"""

import os
from collections.abc import Iterable
from contextlib import suppress

from cartsmith.engine.state.digests import is_folder, is_visible
from cartsmith.engine.state.records import RECORDS_FOLDER
from cartsmith.project.files.globs import Listing

NOTHING: Listing = set(), set()


def is_a_tools(files: Iterable[str], folders: Iterable[str]) -> bool:
    """Whether a folder with these in it is a virtual environment, or that of a build."""
    return "pyvenv.cfg" in files or RECORDS_FOLDER in folders


def read_folder(folder: str) -> Listing:
    """What a person has put there."""
    files, folders = set[str](), set[str]()
    with suppress(OSError, ValueError), os.scandir(folder) as entries:
        for entry in entries:
            (folders if is_folder(entry) else files).add(entry.name)
    if is_a_tools(files, folders):
        return NOTHING
    return set(filter(is_visible, files)), set(filter(is_visible, folders))


class Coming:
    """The folders of files that are yet to be made."""

    def __init__(self) -> None:
        self._listings: dict[str, Listing] = {}

    def __contains__(self, folder: str) -> bool:
        return _key(folder) in self._listings

    def listing(self, folder: str) -> Listing:
        return self._listings.get(_key(folder), NOTHING)

    def add(self, path: str, *, is_file: bool = True) -> None:
        folder, _, name = path.rpartition(os.sep)
        key = _key(folder)
        if key not in self._listings:
            self._listings[key] = set(), set()
            if os.sep in folder:
                self.add(folder, is_file=False)
        files, folders = self._listings[key]
        if not is_file:
            folders.add(name)
        elif is_visible(name):
            files.add(name)


def _key(folder: str) -> str:
    return os.path.normcase(folder.rstrip(os.sep))
