"""Runs a toolchain's programs, in surroundings that cannot change what they make."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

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


@dataclass(frozen=True)
class Finished:
    """How a program ended, and all that it wrote to either stream."""

    program: str
    status: int
    output: str


def run(
    command: Sequence[str | Path],
    folder: Path | None = None,
    variables: Mapping[str, str] | None = None,
) -> Finished:
    environment = {key: value for key, value in os.environ.items() if key not in _HIDDEN_VARIABLES}
    try:
        result = subprocess.run(
            command,
            cwd=folder,
            env=environment | {"LC_ALL": "C", **(variables or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
    except OSError as error:
        raise CartsmithError(
            f"cannot run it: {error.strerror}", file=command[0], hint="run `cartsmith doctor`"
        ) from error
    output = result.stdout.decode(errors="replace").replace("\r\n", "\n")
    return Finished(Path(command[0]).stem, result.returncode, output)


@contextmanager
def scratch_folder(working_folder: Path | None = None) -> Iterator[tuple[Path, Path]]:
    """A temporary folder, and a name for it that holds no space, comma or accent.

    SDCC splits some options at such characters. Where the system's temporary folder has one,
    the scratch folder is made inside `working_folder` and named relative to it.
    """
    inside = None if _PLAIN_PATH.fullmatch(tempfile.gettempdir()) else working_folder
    with tempfile.TemporaryDirectory(prefix=".cartsmith-", dir=inside) as name:
        folder = Path(name).absolute()
        yield folder, Path(folder.name) if inside else folder
