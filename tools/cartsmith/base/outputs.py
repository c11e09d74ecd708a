"""The one rule for a file that a command writes at the user's word. docs/files.md is its manual.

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

from cartsmith.base.atomic import write_atomic
from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.file_kinds import kind_of_file, start_of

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


def check_apart(names: Iterable[Path | str], inputs: Iterable[Path | str]) -> None:
    """Raises if an output is an input or another output, by whatever name."""
    folders: dict[str, str] = {}
    read = {_identity(_real(name, folders)) for name in inputs if name != STANDARD_STREAM}
    written = set()
    for name in names:
        identity = _identity(_real(name, folders))
        if (identity in read or identity in written) and not stat.S_ISCHR(_mode(name)):
            is_input = identity in read
            cause = "this is an input, and an output too" if is_input else WRITTEN_TWICE
            raise CartsmithError(cause, file=name, hint=_OTHER_NAME)
        written.add(identity)


def check_outputs(outputs: Sequence[Output], inputs: Iterable[Path | str] = ()) -> list[str | None]:
    """Raises, naming each output that must not be written, or cannot be.

    Returns the real path of each, or None for a stream or a device.
    """
    check_apart((output.name for output in outputs), inputs)
    folders: dict[str, str] = {}
    paths = [None if _is_stream(each.name) else _real(each.name, folders) for each in outputs]
    is_writable, problems = cache(_is_writable), []
    for output, path in zip(outputs, paths, strict=True):
        if path and (problem := _in_the_way(output, path)):
            problems.append(problem)
        elif path and not is_writable(os.path.split(path)[0]):
            problems.append(Problem("cannot write in its folder", output.name, hint=_OTHER_NAME))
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
    """Also by a name such as /dev/stdout, which may lead to a file that the shell has opened."""
    with suppress(OSError):
        status = os.stat(name)
        if status.st_ino and os.path.samestat(status, os.fstat(_STDOUT)):
            return True
    return name == STANDARD_STREAM


def _is_stream(name: Path | str) -> bool:
    mode = _mode(name)
    return stat.S_ISCHR(mode) or stat.S_ISFIFO(mode) or is_stdout(name)


def _real(name: Path | str, folders: dict[str, str]) -> str:
    """`..` may lead back through a missing folder. `folders` is a cache."""
    if name == STANDARD_STREAM:
        return STANDARD_STREAM
    folder, last = os.path.split(name)
    if folder not in folders:
        folders[folder] = os.path.realpath(folder).rstrip(os.sep) + os.sep
    path = folders[folder] + last
    return os.path.realpath(path) if os.path.islink(path) else path  # noqa: PTH114


def _in_the_way(output: Output, path: str) -> Problem | None:
    name, form, content = output
    mode = _mode(path)
    if stat.S_ISDIR(mode) or str(name).endswith(("/", "\\")):
        return Problem("this is a folder; an output must be a file", name, hint=_OTHER_NAME)
    if not mode:
        return None
    if not stat.S_ISREG(mode):
        return Problem("this is not a plain file", name, hint=_OTHER_NAME)
    file, hint = Path(path), f"{_OTHER_NAME}, or delete this file if it is not needed"
    if not os.access(file, os.W_OK):
        return Problem("this file is read-only, so it is kept", name, hint=hint)
    size = file.stat().st_size
    is_same = content is not None and size == len(content) and file.read_bytes() == content
    if not size or is_same or form.is_earlier_output(file):
        return None
    kind = kind_of_file(file)
    if kind == form.noun:
        return Problem(
            f"this is {kind} that cartsmith did not write, so it is kept", name, hint=hint
        )
    cause = f"this is {kind or 'a binary file'}, so it is not replaced with {form.noun}"
    return Problem(cause, name, hint=hint)


def _mode(path: Path | str) -> int:
    """0 if nothing is there."""
    try:
        return 0 if path == STANDARD_STREAM else os.stat(path).st_mode
    except (FileNotFoundError, NotADirectoryError):
        return 0


def _identity(path: Path | str) -> object:
    """The same for any two names of one file, present or not."""
    with suppress(OSError):
        if path != STANDARD_STREAM and (status := os.stat(path)).st_ino:
            return status.st_dev, status.st_ino
    return str(path).casefold() if _IGNORES_CASE else path


def _is_writable(folder: str) -> bool:
    """One that is missing will be made."""
    nearest = next(filter(os.path.lexists, (Path(folder), *Path(folder).parents)), None)
    return nearest is not None and nearest.is_dir() and os.access(nearest, os.W_OK)
