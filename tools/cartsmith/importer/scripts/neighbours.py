"""Finds, from the text of Makefiles, what they may read outside the project by a relative path.

It errs toward too much. A variable stands for each word that it is ever given, and one that is
given none for any name.
"""

import glob
import os
import re
from collections.abc import Collection, Iterator
from itertools import islice, pairwise
from pathlib import Path

from cartsmith.base.text.textfile import decode
from cartsmith.importer.scripts.mirror import BULKY

_COMMENT = re.compile(r"(?<!\S)#.*")
_REFERENCE = re.compile(r"\$+[({](\w+)[)}]|\$+([A-Za-z_]\w*)")
_WORD = re.compile(rf"""(?:{_REFERENCE.pattern}|[^\s$(){{}}"'`,;:=|&<>\0])+""")
_ASSIGNMENT = re.compile(r"^[ \t]*(?:(?:export|override) +)*(\w+)[ \t]*[:?+!]*=(.*)", re.MULTILINE)
_CLIMB = re.compile(r"\.\.(?:/.*)?$")
# Ways to a folder above that are not spelt `..`.
_OTHER_CLIMB = re.compile(r"\$[({]dir\b.*(CURDIR|PWD|pwd|patsubst)|dirname|show-toplevel|\.parent")
_SEARCHES_BELOW = ("find", "-r", "-R")
_SCRIPT_SUFFIXES = (".sh", ".py", ".pl", ".js")
_DEEPEST_VARIABLE = 6
_MOST_SPELLINGS = 200
_MOST_MATCHES = 5000


def neighbours(text: str, folders: Collection[Path], root: Path) -> list[Path]:
    """Files and whole folders. A path in `text` may count from any of `folders`."""
    text = _tidy(text)
    text += "".join(f"\n{_tidy(script)}" for script in _scripts(_Words(text), folders))
    words = _Words(text)
    found = list(_bulky(words.all, root))
    # Where a path ends at a folder above the project, any other word may be joined to it.
    above = [root.parent, *_repository(root)] if _OTHER_CLIMB.search(text) else []
    for word in words.all:
        for path in _climbed_to(words.spellings(word), folders):
            if not root.is_relative_to(real := _real(path)) or word in words.searched:
                found.append(path)
            elif word in words.used:
                above.append(real)
    for folder in dict.fromkeys(above):
        names = filter(re.compile(r"\w|\.\w").match, map(_after_variables, words.all))
        joined = (path for name in names for path in _matches(name, folder))
        found += [path for path in joined if not root.is_relative_to(_real(path))]
    # make's pattern rules look for files beside those that are named.
    beside = dict.fromkeys([*(path.parent for path in found if os.path.isfile(path)), *above])
    return [*found, *filter(os.path.isfile, (p for each in beside for p in _matches("*", each)))]


class _Words:
    """`used` leaves out the words that only give a variable its value."""

    def __init__(self, text: str) -> None:
        self._values: dict[str, list[str]] = {"CURDIR": ["."], "PWD": ["."]}
        in_order = _split(text)
        self.all = dict.fromkeys(in_order)
        self.searched = {word for before, word in pairwise(in_order) if before in _SEARCHES_BELOW}
        self.used = set(_split(_ASSIGNMENT.sub("", text)))
        for name, value in _ASSIGNMENT.findall(text):
            self._values.setdefault(name, []).extend(words := _split(value))
            self.used.update(words if words[1:] or name == "VPATH" else ())

    def spellings(self, word: str) -> list[str]:
        return list(islice(self._expanded(word, _DEEPEST_VARIABLE), _MOST_SPELLINGS))

    def _expanded(self, word: str, depth: int) -> Iterator[str]:
        if not (found := _REFERENCE.search(word)):
            yield word
            return
        for value in dict.fromkeys((depth and self._values.get(found[1] or found[2])) or ["*"]):
            for start in self._expanded(value, depth - 1):
                for rest in self._expanded(word[found.end() :], depth):
                    yield word[: found.start()] + start + rest


def _tidy(text: str) -> str:
    return _COMMENT.sub("", re.sub(r"\\\r?\n", " ", text)).replace("\\", "/")


def _split(text: str) -> list[str]:
    """A path in quotes may have spaces."""
    quoted = [found[2] for found in re.finditer(r"""(["'])(\.\./[^\n"'\0]*)\1""", text)]
    return [*(found[0] for found in _WORD.finditer(text)), *quoted]


def _after_variables(word: str) -> str:
    return _REFERENCE.sub("*", word).lstrip("*/") if word[0] in "$/" else word


def _climbed_to(spellings: list[str], folders: Collection[Path]) -> Iterator[Path]:
    """What comes before a `..` may be a folder, or a flag such as -I."""
    for spelling in spellings:
        if climb := _CLIMB.search(spelling):
            is_from_a_folder = spelling[: climb.start()].endswith("/") and spelling[0] not in "/*"
            for pattern in dict.fromkeys([climb[0], spelling if is_from_a_folder else climb[0]]):
                for folder in folders:
                    # With no match, the folders on the way to it are still of use.
                    yield from _matches(pattern, folder) or [folder / pattern]


def _matches(pattern: str, folder: Path) -> list[Path]:
    names = glob.iglob(pattern.replace("%", "*"), root_dir=folder)  # noqa: PTH207
    return [folder / name for name in islice(names, _MOST_MATCHES)]


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _scripts(words: _Words, folders: Collection[Path]) -> Iterator[str]:
    """Those that `$(shell ...)` may run."""
    names = {name for word in words.all for name in words.spellings(word)}
    scripts = sorted(name.removeprefix("*/") for name in names if name.endswith(_SCRIPT_SUFFIXES))
    for file in (folder / name for folder in folders for name in scripts):
        if os.path.isfile(file) and os.access(file, os.R_OK):
            yield decode(file.read_bytes())


def _repository(root: Path) -> list[Path]:
    return [each for each in (root, *root.parents) if os.path.exists(each / ".git")][:1]


def _bulky(words: Collection[str], root: Path) -> Iterator[Path]:
    parts = {part for word in words for part in word.split("/")}
    parts |= {"node_modules"} if {"node", "npx", "npm"} & parts else set()
    yield from (root / name for name in BULKY if name in parts)
    for folder in _repository(root) if "git" in parts else ():
        yield (git := folder / ".git")
        if git.is_file():  # A submodule's names its real place.
            yield folder / os.fsdecode(git.read_bytes()).removeprefix("gitdir:").strip()
