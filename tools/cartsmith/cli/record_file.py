"""The FILE of `--record`. It replaces only an earlier recording, and a game played is not lost."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator.recording import HEADING, Recording, write_recording


def check_record_file(path: Path) -> bool:
    """Raises if `path` must not or cannot be written. Returns whether a recording is there."""
    hint = "give --record the name of a new file"
    real = Path(os.path.realpath(path))
    nearest = next(each for each in (real, *real.parents) if os.path.lexists(each))
    start = b""
    if nearest == real:
        if not real.is_file():
            raise CartsmithError("it is not a plain file", file=path, hint=hint)
        with real.open("rb") as stream:
            start = stream.read(len(HEADING))
        if start not in (b"", HEADING.encode()):
            raise CartsmithError("it exists, and --record did not write it", file=path, hint=hint)
    folder = real.parent if nearest == real else nearest
    if not (folder.is_dir() and os.access(folder, os.W_OK) and os.access(nearest, os.W_OK)):
        raise CartsmithError("cannot write it", file=path, hint=hint)
    return bool(start)


def write_record_file(path: Path, recording: Recording) -> None:
    try:
        check_record_file(path)  # Again: something else may have been put there during the game.
        write_recording(Path(os.path.realpath(path)), recording)
    except (CartsmithError, OSError) as error:
        handle, spare = tempfile.mkstemp(".txt", "cartsmith-recording-")
        os.close(handle)
        write_recording(Path(spare), recording)
        if isinstance(error, OSError):
            error = CartsmithError(f"cannot write it: {error.strerror}", file=path)
        hint = f"the recording is in {spare} instead"
        raise CartsmithError([replace(error.problems[0], hint=hint)]) from None
