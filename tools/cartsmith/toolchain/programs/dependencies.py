"""Finds the files that a C compiler read, and where it looked for them."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.files.paths import name_inside
from cartsmith.base.files.search import Search
from cartsmith.base.text.textfile import SAVE_AS_UTF8
from cartsmith.toolchain.programs.process import decode_name

_RULE_WORD = re.compile(r"(?:\\[ #]|\S)+")
_RULE_ESCAPE = re.compile(r"\\([ #])|\$(\$)")
# The quote and the name are empty where a macro gives them.
_INCLUDE = re.compile(rb'#[ \t]*(?:include|import|embed)\w*[ \t]*(?:(["<])([^">\r\n]+))?')
_HAS_INCLUDE = re.compile(rb'__has_(?:include|embed)\w*\s*\(\s*(["<])([^">\r\n]+)')


class Compiled(NamedTuple):
    """The files that were read, as absolute paths and the source first; the warnings; and the
    places where a new file could hide one of those.

    `many_more` were read too. They are strings with no `..`, since thousands of Paths are slow.
    """

    dependencies: tuple[Path, ...]
    warnings: tuple[Problem, ...]
    searches: tuple[Search, ...] = ()
    many_more: Sequence[str] = ()


def files_of_rule(rule: Path, folder: Path) -> list[Path]:
    """The prerequisites of the Make rule that a C preprocessor wrote while working in `folder`."""
    text = re.sub(r"\\\r?\n", " ", decode_name(rule.read_bytes()))
    words = _RULE_WORD.findall(re.split(r":\s", text, maxsplit=1)[-1])
    return [normal(folder / _RULE_ESCAPE.sub(r"\1\2", word)) for word in words]


def header_searches(read: Sequence[Path], folders: Sequence[Path]) -> list[Search]:
    """The preprocessor does not say where it looked, so this goes by each #include that it `read`.

    A name is tried in the `folders`, and one in quotes first beside the file that includes it.
    """
    names: set[str] = set()
    beside: dict[str, set[str]] = defaultdict(set)
    for file in read:
        for is_quoted, name in _includes(file):
            spellings = [name] if name else _any_spelling(read, [file.parent, *folders])
            names.update(spellings)
            if is_quoted:
                beside[os.path.dirname(file)].update(spellings)
    return [
        Search(tuple(map(str, folders)), tuple(sorted(names))),
        *(Search((folder,), tuple(sorted(quoted))) for folder, quoted in beside.items()),
    ]


def included_by(source: Path, folders: Sequence[Path]) -> list[Path]:
    """`source` and what it may include, for when the preprocessor has not said."""
    found = [source]
    for file in found:  # This list grows as it is walked.
        for is_quoted, name in _includes(file):
            places = (normal(folder / name) for folder in [file.parent] * is_quoted + [*folders])
            if (header := next(filter(os.path.isfile, places), None)) and header not in found:
                found.append(header)
    return found


def refuse_wide_text(files: Iterable[Path]) -> None:
    """A compiler's own complaints about such a file do not name the cause."""
    for file in files:
        encoding = json.detect_encoding(read_input(file))
        if not encoding.startswith("utf-8"):
            cause = f"the compiler cannot read {encoding[:6].upper()}"
            raise CartsmithError(cause, file=file, line=1, hint=SAVE_AS_UTF8)


def read_input(file: Path) -> bytes:
    try:
        with open(file, "rb", buffering=0) as stream:
            return stream.read()
    except OSError as error:
        raise CartsmithError(f"cannot read it: {error.strerror}", file=file) from error


def normal(path: Path) -> Path:
    """Without `..`, except where it leads out of a symbolic link, as that may be changed."""
    if ".." not in path.parts:
        return path
    short = Path()
    for part in path.parts:
        cancels = part == ".." and short.name not in ("", "..") and not short.is_symlink()
        short = short.parent if cancels else short / part
    return short


def relative(path: Path, root: Path) -> str:
    """A name for it that the toolchain's programs can use, while they work in `root`."""
    if (inside := name_inside(root, path)) and ".." not in inside and not inside.startswith("-"):
        return inside
    try:
        name = Path(os.path.relpath(path, root))
    except ValueError:  # It is on another drive.
        return path.as_posix()
    # `..` may lead out of a symbolic link.
    if ".." in (*name.parts, *path.parts) and (root / name).resolve() != path.resolve():
        return path.as_posix()
    return f"./{name.as_posix()}" if str(name).startswith("-") else name.as_posix()


def _includes(file: Path) -> list[tuple[bool, str]]:
    """Whether each name may be in quotes, and the name."""
    text = read_input(file)
    found = _INCLUDE.findall(text) + _HAS_INCLUDE.findall(text)
    return [(quote != b"<", decode_name(name)) for quote, name in found]


def _any_spelling(read: Sequence[Path], folders: Sequence[Path]) -> list[str]:
    """Every name by which one of the files could have been found in one of the folders."""
    tops = set(folders)
    return [str(file.relative_to(top)) for file in read for top in file.parents if top in tops]
