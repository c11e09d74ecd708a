"""Patterns for file names: `*`, `?` and `[abc]` within a name, and `**` for any folders.

Letter case does not count, so that a pattern gives the same files on every system.
"""

import fnmatch
import re
from collections.abc import Sequence
from pathlib import Path

_ANY_FOLDERS = "**"
_MAGIC = re.compile(r"[*?[]")


def is_pattern(text: str) -> bool:
    return bool(_MAGIC.search(text))


def escape(text: str) -> str:
    return _MAGIC.sub(r"[\g<0>]", text)


class Glob:
    """`parts` count from `folder`. With none, it stands for that one file or folder."""

    def __init__(self, folder: Path, parts: Sequence[str] = ()) -> None:
        self.folder, self.parts = folder, parts
        self._matchers = [
            None if part == _ANY_FOLDERS else re.compile(fnmatch.translate(part), re.IGNORECASE)
            for part in parts
        ]

    def matches(self, path: Path, *, or_a_parent: bool = False) -> bool:
        lead = self.folder.parts
        if path.parts[: len(lead)] != lead:
            return False
        return len(self.parts) in self._reached(path.parts[len(lead) :], or_a_parent)

    def may_hold_matches(self, names: Sequence[str]) -> bool:
        """For a folder, given as its names from `self.folder`."""
        return bool(self._reached(names, or_a_parent=True))

    def _reached(self, names: Sequence[str], or_a_parent: bool) -> set[int]:
        """How many of the parts those names can use up. There are several ways past a `**`."""
        end, reached = len(self.parts), self._skipping({0})
        for name in names:
            if or_a_parent and end in reached:
                break
            matchers = [(at, self._matchers[at]) for at in reached if at < end]
            reached = self._skipping(
                {
                    at + bool(matcher)
                    for at, matcher in matchers
                    if not matcher or matcher.match(name)
                }
            )
        return reached

    def _skipping(self, reached: set[int]) -> set[int]:
        """A `**` may also stand for no folder at all."""
        for at, matcher in enumerate(self._matchers):
            if matcher is None and at in reached:
                reached.add(at + 1)
        return reached
