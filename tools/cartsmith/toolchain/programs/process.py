"""Runs a toolchain's programs, in surroundings that cannot change what they make."""

import locale
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError

# Each of these would add search paths or outputs that the build knows nothing of.
_HIDDEN_VARIABLES = {
    "C_INCLUDE_PATH",
    "CPATH",
    "DEPENDENCIES_OUTPUT",
    "GBDKDIR",
    "LCCINPUTS",
    "SDCC_HOME",
    "SDCC_INCLUDE",
    "SDCC_LIB",
    "SUNPRO_DEPENDENCIES",
}
_PLAIN_PATH = re.compile(r"[A-Za-z0-9_./\\:~-]+")


class Finished(NamedTuple):
    """How a program ended, and all that it wrote to either stream."""

    program: str
    status: int
    output: str


def run(
    command: Sequence[str | Path],
    folder: Path | None = None,
    variables: Mapping[str, str] | None = None,
    *,
    text: bytes = b"",
) -> Finished:
    """`text` is its standard input."""
    environment = {key: value for key, value in os.environ.items() if key not in _HIDDEN_VARIABLES}
    try:
        result = subprocess.run(
            command,
            cwd=folder,
            env=environment | {"LC_ALL": "C", **(variables or {})},
            input=text,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
    except OSError as error:
        raise CartsmithError(
            f"cannot run it: {error.strerror}", file=command[0], hint="run `cartsmith doctor`"
        ) from error
    return Finished(Path(command[0]).stem, result.returncode, decode_output(result.stdout))


def decode_output(data: bytes) -> str:
    """Most Windows programs write in the system's code page, and not in UTF-8."""
    try:
        text = data.decode()
    except UnicodeDecodeError:
        text = data.decode(locale.getencoding(), "replace")
    return text.replace("\r\n", "\n")


def decode_name(data: bytes) -> str:
    """A file's name, as a compiler writes or opens it. On Windows it may be in the code page."""
    try:
        return os.fsdecode(data)
    except UnicodeDecodeError:
        return data.decode(locale.getencoding(), "replace")


def in_code_page(name: str) -> bool:
    """Whether GBDK's programs can be given it. On Windows they know only the system's code page."""
    try:
        return os.name != "nt" or name.encode("mbcs").decode("mbcs") == name
    except UnicodeError:
        return False


def survive_lcc(words: Sequence[str]) -> bool:
    """On Windows, lcc passes its arguments on without quotes."""
    return os.name != "nt" or not any(" " in word or '"' in word for word in words)


@contextmanager
def scratch_folder(working_folder: Path | None = None) -> Iterator[tuple[Path, Path]]:
    """A temporary folder, and a name for it that holds no space, comma or accent.

    SDCC splits some options at such characters. Where the system's temporary folder has one,
    the scratch folder is made inside `working_folder` and named relative to it.
    """
    inside = None if _PLAIN_PATH.fullmatch(tempfile.gettempdir()) else working_folder
    # On Windows, a virus scanner may still have one of the files open at the end.
    with tempfile.TemporaryDirectory("", ".cartsmith-", inside, ignore_cleanup_errors=True) as name:
        folder = Path(name).absolute()
        yield folder, Path(folder.name) if inside else folder
