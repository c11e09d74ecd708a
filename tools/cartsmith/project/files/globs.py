"""Patterns for file names: `*`, `?` and `[abc]` within a name, and `**` for any folders.

Letter case does not count, so that a pattern gives the same files on every system.
"""

import fnmatch
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

_ANY_FOLDERS = "**"
_MAGIC = re.compile(r"[*?[]")

# The names of a folder's files, and of its folders.
Listing = tuple[set[str], set[str]]
# How many of a pattern's parts a path can use up. There are several ways past a `**`.
_Reached = frozenset[int]


def is_pattern(text: str) -> bool:
    return bool(_MAGIC.search(text))


def escape(text: str) -> str:
    return _MAGIC.sub(r"[\g<0>]", text)


class Glob:
    """`parts` count from `folder`. With none, it stands for that one file or folder."""

    def __init__(self, folder: Path, parts: Sequence[str] = ()) -> None:
        self.folder, self.parts = folder, parts

    def matches(self, path: Path, *, or_a_parent: bool = False) -> bool:
        lead, pattern = self.folder.parts, self._pattern(or_a_parent)
        if path.parts[: len(lead)] != lead:
            return False
        return pattern.end in pattern.reached(path.parts[len(lead) :])

    def may_hold_matches(self, names: Sequence[str]) -> bool:
        """For a folder, given as its names from `self.folder`."""
        return bool(self._pattern(or_a_parent=True).reached(names))

    def select(self, listing: Callable[[str], Listing], *, or_a_parent: bool) -> Iterator[str]:
        """The files that match: a folder's own by name, then those of its folders. It asks only
        for the listings that could hold one.
        """
        pattern = self._pattern(or_a_parent)
        pending = [(str(self.folder), pattern.start)]
        while pending:
            folder, reached = pending.pop()
            (files, folders), lead = listing(folder), folder.rstrip(os.sep) + os.sep
            for name, after in sorted(pattern.step(reached, files).items()):
                if pattern.end in after:
                    yield lead + name
            for name, after in sorted(pattern.step(reached, folders).items(), reverse=True):
                if min(after) < pattern.end:
                    pending.append((lead + name, after))

    def _pattern(self, or_a_parent: bool) -> "_Pattern":
        return _pattern(*self.parts, *[_ANY_FOLDERS] * or_a_parent)


class _Pattern:
    def __init__(self, *parts: str) -> None:
        self._matchers = [
            None if part == _ANY_FOLDERS else re.compile(fnmatch.translate(part), re.IGNORECASE)
            for part in parts
        ]
        self.end = len(parts)
        # A `**` may also stand for no folder at all, so to reach it is to reach the next part too.
        self._with_skips = [frozenset([at]) for at in range(self.end + 1)]
        for at in reversed(range(self.end)):
            if parts[at] == _ANY_FOLDERS:
                self._with_skips[at] |= self._with_skips[at + 1]
        self.start = self._with_skips[0]

    def reached(self, names: Iterable[str]) -> _Reached:
        reached = self.start
        for name in names:
            reached = self.step(reached, [name]).get(name, frozenset())
        return reached

    def step(self, reached: _Reached, names: Iterable[str]) -> dict[str, _Reached]:
        """Where each of the names leads from there, if anywhere."""
        after: dict[str, _Reached] = {}
        for at in reached:
            if at < self.end:
                matcher = self._matchers[at]
                further = self._with_skips[at + bool(matcher)]
                for name in filter(matcher.match, names) if matcher else names:
                    after[name] = further | after[name] if name in after else further
        return after


_pattern = cache(_Pattern)
