"""The one rule for a file that a command writes at the user's word. See docs/reference/files.md.

An output replaces only an earlier output of its own form. A command gives each of its outputs a
`Form`, and writes them all with one call of `write_outputs`.
"""

import os
import stat
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.files.atomic import write_atomic
from cartsmith.base.files.file_kinds import kind_of_file, start_of

STANDARD_STREAM = "-"
WRITTEN_TWICE = "two outputs would be written here"

_STDOUT = 1
_IGNORES_CASE = sys.platform in ("win32", "darwin")
_OTHER_NAME = "give the output another name"


class Form(NamedTuple):
    """What an output is, as "a recording", and how to tell a file that was written as one."""

    noun: str
    is_earlier_output: Callable[[Path], bool]

    @staticmethod
    def starting_with(noun: str, heading: str) -> "Form":
        return Form(noun, lambda path: start_of(path).startswith(heading.encode()))


class Output(NamedTuple):
    """`content` may be left out for a check that comes before the work."""

    name: Path | str
    form: Form
    content: bytes | None = None


class _Place(NamedTuple):
    """Where a name really leads. `mode` is 0 if nothing is there.

    `identity` is the same for any two names of one file, present or not.
    """

    name: Path | str
    path: str
    identity: object
    mode: int = 0
    size: int = 0


def check_apart(names: Iterable[Path | str], inputs: Iterable[Path | str]) -> None:
    """Raises if an output is an input or another output, by whatever name."""
    _check_apart(_places(names), inputs)


def check_outputs(outputs: Sequence[Output], inputs: Iterable[Path | str] = ()) -> list[str | None]:
    """Raises, naming each output that must not be written, or cannot be.

    Returns the real path of each, or None for a stream or a device.
    """
    places = _places(output.name for output in outputs)
    _check_apart(places, inputs)
    stdout, is_writable = _stdout_identities(), cache(_is_writable)
    paths, problems = list[str | None](), []
    for output, place in zip(outputs, places, strict=True):
        if stat.S_ISCHR(place.mode) or stat.S_ISFIFO(place.mode) or place.identity in stdout:
            paths.append(None)
        elif problem := _in_the_way(output, place):
            problems.append(problem)
        elif not is_writable(os.path.split(place.path)[0]):
            problems.append(Problem("cannot write in its folder", output.name, hint=_OTHER_NAME))
        else:
            paths.append(place.path)
    if problems:
        raise CartsmithError(problems)
    return paths


def write_outputs(outputs: Sequence[Output], inputs: Iterable[Path | str] = ()) -> None:
    """Writes nothing unless all pass `check_outputs`. A symbolic link is written through."""
    for (name, _, content), path in zip(outputs, check_outputs(outputs, inputs), strict=True):
        assert content is not None
        if path:
            write_atomic(Path(path), content)
        elif is_stdout(name):
            sys.stdout.flush()
            sys.stdout.buffer.write(content)
        else:
            Path(name).write_bytes(content)


def is_stdout(name: Path | str) -> bool:
    return _places([name])[0].identity in _stdout_identities()


def _stdout_identities() -> set[object]:
    """A name such as /dev/stdout may lead to a file that the shell has opened."""
    with suppress(OSError):
        status = os.fstat(_STDOUT)
        return {STANDARD_STREAM, (status.st_dev, status.st_ino)}
    return {STANDARD_STREAM}


def _places(names: Iterable[Path | str]) -> list[_Place]:
    real_folder = cache(lambda folder: os.path.realpath(folder).rstrip(os.sep) + os.sep)

    def place(name: Path | str) -> _Place:
        if name == STANDARD_STREAM:
            return _Place(name, STANDARD_STREAM, STANDARD_STREAM)
        # Writing makes missing folders, through which `..` may then lead back.
        folder, last = os.path.split(name)
        path, status = real_folder(folder) + last, None
        with suppress(FileNotFoundError, NotADirectoryError):
            status = os.lstat(path)
            if stat.S_ISLNK(status.st_mode):
                link, path, status = path, os.path.realpath(path), None
                status = os.stat(link)
        spelling = path.casefold() if _IGNORES_CASE else path
        if status is None:
            return _Place(name, path, spelling)
        identity = (status.st_dev, status.st_ino) if status.st_ino else spelling
        return _Place(name, path, identity, status.st_mode, status.st_size)

    return list(map(place, names))


def _check_apart(outputs: list[_Place], inputs: Iterable[Path | str]) -> None:
    read = {place.identity for place in _places(inputs)} - {STANDARD_STREAM}
    written = set()
    for place in (each for each in outputs if not stat.S_ISCHR(each.mode)):
        if place.identity in read or place.identity in written:
            is_input = place.identity in read
            cause = "this is an input, and an output too" if is_input else WRITTEN_TWICE
            raise CartsmithError(cause, file=place.name, hint=_OTHER_NAME)
        written.add(place.identity)


def _in_the_way(output: Output, place: _Place) -> Problem | None:
    name, form, content = output
    if stat.S_ISDIR(place.mode) or str(name).endswith(("/", "\\")):
        return Problem("this is a folder; an output must be a file", name, hint=_OTHER_NAME)
    if not place.mode:
        return None
    if not stat.S_ISREG(place.mode):
        return Problem("this is not a plain file", name, hint=_OTHER_NAME)
    file, hint = Path(place.path), f"{_OTHER_NAME}, or delete this file if it is not needed"
    if not os.access(place.path, os.W_OK):
        return Problem("this file is read-only, so it is kept", name, hint=hint)
    is_same = content is not None and place.size == len(content) and file.read_bytes() == content
    if not place.size or is_same or form.is_earlier_output(file):
        return None
    kind = kind_of_file(file) or "a binary file"
    cause = f"this is {kind}, so it is not replaced with {form.noun}"
    if kind == form.noun:
        cause = f"this is {kind} that cartsmith did not write, so it is kept"
    return Problem(cause, name, hint=hint)


def _is_writable(folder: str) -> bool:
    """One that is missing will be made."""
    nearest = next(filter(os.path.lexists, (Path(folder), *Path(folder).parents)), None)
    return nearest is not None and nearest.is_dir() and os.access(nearest, os.W_OK)
