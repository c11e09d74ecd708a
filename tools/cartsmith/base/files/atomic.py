"""Writes that leave the old file or the new one, never a part of either."""

import os
import threading
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.base.files import in_use

# What `write_atomic` leaves behind if it is killed, or if the old file is a DLL in use.
PARTIAL_NAME = r"\..+\.\d+-\d+\.partial"


def write_atomic(path: Path, content: bytes | str) -> None:
    """Replaces `path` in one step, making its folder if need be. Text is written as UTF-8."""
    partial = path.with_name(f".{path.name}.{os.getpid()}-{threading.get_ident()}.partial")
    data = content.encode() if isinstance(content, str) else content
    try:
        try:
            _write(partial, data)
            in_use.replace(partial, path)
        except BaseException:
            partial.unlink(missing_ok=True)
            raise
    except OSError as error:
        raise CartsmithError(f"cannot write it: {error.strerror}", file=path) from error


def _write(path: Path, data: bytes) -> None:
    try:
        path.write_bytes(data)
    except FileNotFoundError:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def write_if_changed(path: Path, content: bytes | str) -> None:
    """As `write_atomic`, but a file that already holds `content` keeps its time stamp."""
    data = content.encode() if isinstance(content, str) else content
    if not (path.is_file() and path.read_bytes() == data):
        write_atomic(path, data)
